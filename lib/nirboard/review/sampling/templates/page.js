"use strict";

const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const one = (selector) => document.querySelector(selector);

const { sample, unit } = document.body.dataset;
const turns = all(".turn");
const labelButtons = all("[data-label]");
const ratingGroups = all("[data-rating]");
const labelNames = labelButtons.map((button) => button.dataset.label);
const ratingNames = ratingGroups.map((group) => group.dataset.rating);

// For each item that was answered: {labels: [...], ratings: {...}}. No text is ever kept.
let answers = stored("") ?? {};
// The answers as the last file had them.
let saved = stored(":saved") ?? {};
// A turn with one label may need another, so work resumes where it stopped.
let place = stored(":place") ?? Math.max(0, turns.findIndex((turn) => !answers[turn.dataset.item]));
let nextRating = 0;

const isUnsaved = () => JSON.stringify(answers) !== JSON.stringify(saved);

function stored(part) {
  try {
    return JSON.parse(localStorage.getItem(`nirboard:${sample}${part}`));
  } catch {
    return null;
  }
}

function store(part, value) {
  try {
    localStorage.setItem(`nirboard:${sample}${part}`, JSON.stringify(value));
  } catch {
    // Storage may be off. The warning on leaving the page still protects the work.
  }
}

function change(edit) {
  const item = turns[place].dataset.item;
  const answer = edit(answers[item] ?? { labels: [], ratings: {} });
  answers = { ...answers, [item]: answer };
  store("", answers);
  show();
}

function toggle(name) {
  const rival = { delivered: "failed", failed: "delivered" }[unit === "tasks" && name];
  change((answer) => ({
    ...answer,
    labels: labelNames.filter(
      (label) => label !== rival && answer.labels.includes(label) !== (label === name),
    ),
  }));
}

function rate(name, value) {
  if (!name || !("rated" in turns[place].dataset)) return;
  nextRating = (ratingNames.indexOf(name) + 1) % ratingNames.length;
  change((answer) => ({ ...answer, ratings: { ...answer.ratings, [name]: value } }));
}

function go(to) {
  turns[place].removeAttribute("aria-current");
  turns[place].closest("article").hidden = true;
  place = Math.min(Math.max(to, 0), turns.length - 1);
  nextRating = 0;
  store(":place", place);
  show();
  turns[place].scrollIntoView({ block: unit === "tasks" ? "start" : "nearest" });
}

function next() {
  change((answer) => answer);
  go(place + 1);
}

function show() {
  const current = turns[place];
  const answer = answers[current.dataset.item];
  const article = current.closest("article");
  article.hidden = false;
  current.setAttribute("aria-current", "true");
  for (const turn of all(".turn", article)) {
    const labels = answers[turn.dataset.item]?.labels;
    const words = labels && (labels.join(" · ").replaceAll("_", "-") || "no label");
    turn.querySelector("output").textContent = words ?? "";
  }
  for (const button of labelButtons) {
    button.setAttribute("aria-pressed", Boolean(answer?.labels.includes(button.dataset.label)));
  }
  one("#ratings").hidden = !("rated" in current.dataset);
  for (const group of ratingGroups) {
    for (const button of all("button", group)) {
      button.setAttribute("aria-pressed", answer?.ratings[group.dataset.rating] === button.value);
    }
  }
  showProgress();
}

function showProgress() {
  const done = turns.filter((turn) => answers[turn.dataset.item]).length;
  Object.assign(one("progress"), { max: turns.length, value: done });
  one("#status").textContent =
    `${done} of ${turns.length} ${unit} labelled${isUnsaved() ? ", not yet saved to a file" : ""}`;
}

function save() {
  const rows = [["item", "none", ...labelNames, ...ratingNames]];
  for (const { dataset } of turns) {
    const answer = answers[dataset.item];
    if (!answer) continue;
    const marks = [!answer.labels.length, ...labelNames.map((name) => answer.labels.includes(name))];
    const ratings = ratingNames.map((name) => answer.ratings[name] ?? "");
    rows.push([dataset.item, ...marks.map((mark) => (mark ? "x" : "")), ...ratings]);
  }
  const file = new Blob(rows.map((row) => `${row.join(",")}\r\n`), { type: "text/csv" });
  const link = document.createElement("a");
  Object.assign(link, { href: URL.createObjectURL(file), download: `labels-${sample}.csv` }).click();
  saved = answers;
  store(":saved", saved);
  showProgress();
}

const keys = {
  enter: next,
  j: () => go(place + 1),
  k: () => go(place - 1),
  s: save,
  u: () => change(() => undefined),
};
for (const button of labelButtons) {
  keys[button.dataset.key] = button.onclick = () => toggle(button.dataset.label);
}
for (const digit of "12345") keys[digit] = () => rate(ratingNames[nextRating], digit);
for (const group of ratingGroups) {
  for (const button of all("button", group)) {
    button.onclick = () => rate(group.dataset.rating, button.value);
  }
}
turns.forEach((turn, index) => (turn.onclick = () => go(index)));
one("#next").onclick = next;
one("#save").onclick = save;

// Enter presses a button that was reached with Tab. A click leaves none in focus, so Enter goes on.
addEventListener("click", (event) => event.detail && document.activeElement.blur());
addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target instanceof HTMLButtonElement) {
    if (event.repeat) event.preventDefault();
    return;
  }
  const action = keys[event.key.toLowerCase()];
  if (!action || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  // A key held down would label turns that nobody has read.
  if (!event.repeat || action === keys.j || action === keys.k) action();
});
addEventListener("storage", () => {
  answers = stored("") ?? answers;
  saved = stored(":saved") ?? saved;
  show();
});
addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
go(place);
