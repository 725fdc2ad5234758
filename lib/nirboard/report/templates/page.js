"use strict";
// The page is whole without this. It adds tabs and sorting, and uses no storage and no network.
const all = (selector, root = document) => [...root.querySelectorAll(selector)];

function makeTabs(list) {
  const tabs = all("[role=tab]", list);
  const panelOf = (tab) => document.getElementById(tab.getAttribute("aria-controls"));
  const select = (chosen) => {
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      tab.tabIndex = tab === chosen ? 0 : -1;
      panelOf(tab).hidden = tab !== chosen;
    }
  };
  tabs.forEach((tab, place) => {
    panelOf(tab).setAttribute("role", "tabpanel");
    panelOf(tab).setAttribute("aria-labelledby", tab.id);
    panelOf(tab).tabIndex = 0;
    tab.addEventListener("click", () => select(tab));
    tab.addEventListener("keydown", (event) => {
      const to = { ArrowLeft: place - 1, ArrowRight: place + 1, Home: 0, End: -1 }[event.key];
      if (to === undefined || event.altKey || event.metaKey || event.ctrlKey) return;
      event.preventDefault();
      select(tabs.at(to % tabs.length));
      tabs.at(to % tabs.length).focus();
    });
  });
  select(tabs[0]);
  list.hidden = !tabs.length;
}

const byName = new Intl.Collator("en", { numeric: true }).compare;

// A cell with no figure comes last in either direction: it is not a zero.
function compareCells(a, b, sign) {
  if (a.matches(".model")) return sign * byName(a.firstChild.textContent, b.firstChild.textContent);
  const [x, y] = [a.dataset.sort, b.dataset.sort];
  if (x === undefined || y === undefined) return (x === undefined) - (y === undefined);
  return sign * (x - y);
}

function makeSortable(table) {
  const body = table.tBodies[0];
  const rows = [...body.rows];
  const headings = all("th[data-first]", table);
  const sortBy = (heading) => {
    const turned = { ascending: "descending", descending: "ascending" };
    const order = turned[heading.getAttribute("aria-sort")] ?? heading.dataset.first;
    const sign = order === "ascending" ? 1 : -1;
    const cellOf = (row) => row.cells[heading.cellIndex];
    for (const other of headings) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", order);
    body.append(...[...rows].sort((a, b) => compareCells(cellOf(a), cellOf(b), sign)));
  };
  for (const heading of headings) {
    const button = Object.assign(document.createElement("button"), { type: "button" });
    button.append(...heading.childNodes);
    heading.append(button);
    button.addEventListener("click", () => sortBy(heading));
  }
  if (table.matches(".board")) headings[0].setAttribute("aria-sort", "ascending");
}

// A long table below the board starts with its first ten rows, and those that hold a finding.
function makeClippable(table) {
  const count = table.tBodies[0].rows.length;
  if (count <= 14) return;
  const button = Object.assign(document.createElement("button"), { type: "button", className: "unclip" });
  const toggle = () => {
    const clipped = table.classList.toggle("clipped");
    button.textContent = clipped ? `Show all ${count} models` : "Show fewer";
    button.setAttribute("aria-expanded", !clipped);
  };
  button.addEventListener("click", toggle);
  table.parentElement.after(button);
  toggle();
}

// MLflow shows the page from a blob in a sandbox, where no link can be followed.
const isSandboxed = ["blob:", "about:"].includes(location.protocol);

all("[role=tablist]").forEach(makeTabs);
all("table.sortable").forEach(makeSortable);
all("table.clippable").forEach(makeClippable);
if (isSandboxed) for (const link of all("a.beside")) link.removeAttribute("href");
