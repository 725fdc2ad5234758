"use strict";
// The page is whole without this. It hides the exhibits that the search and the filters leave out.
const form = document.querySelector("form");
const exhibits = [...document.querySelectorAll("section")].map((node) => ({
  node,
  text: node.textContent.toLowerCase(),
}));

function filter() {
  const words = form.elements.search.value.toLowerCase().split(/\s+/);
  const chosen = [...form.querySelectorAll("select")].filter((select) => select.value);
  for (const { node, text } of exhibits) {
    const fits = chosen.every((select) => node.dataset[select.name] === select.value);
    node.hidden = !(fits && words.every((word) => text.includes(word)));
  }
  const shown = exhibits.filter(({ node }) => !node.hidden).length;
  form.querySelector("output").textContent = `${shown} of ${exhibits.length}`;
}

form.addEventListener("input", filter);
form.addEventListener("submit", (event) => event.preventDefault());
form.hidden = false;
filter();
