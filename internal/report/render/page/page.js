"use strict";
const rows = [...document.querySelectorAll(".row")];
const packs = document.querySelectorAll(".pack");
const choices = document.querySelectorAll("nav button");
const filter = document.getElementById("filter");
const more = document.getElementById("more");
const step = Number(more.dataset.step);
const texts = rows.map(row => `${row.firstElementChild.textContent} ${row.dataset.keywords}`.toLowerCase());
let chosen = ".row";

// Only the first matches are shown, so that a keystroke lays out a few hundred rows at most.
function show(limit) {
  const words = filter.value.toLowerCase().split(/\s+/);
  let matches = 0;
  rows.forEach((row, i) => {
    const shown = row.matches(chosen) && words.every(word => texts[i].includes(word)) && ++matches <= limit;
    if (row.hidden === shown) row.hidden = !shown;
  });
  document.getElementById("none").hidden = matches > 0;
  more.hidden = matches <= limit;
  more.textContent = `Show more (${matches - limit} left)`;
  more.onclick = () => show(limit * 2);
}

async function unpack(row) {
  const { pack, slot } = row.dataset;
  delete row.dataset.pack;
  const bytes = Uint8Array.from(atob(JSON.parse(packs[pack].textContent)), letter => letter.charCodeAt(0));
  const details = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
  // The markup comes from the same template as the details that are inline, and is escaped alike.
  row.insertAdjacentHTML("beforeend", details[slot]);
}

function centerGraphs(within) {
  for (const scroller of within.querySelectorAll(".scroller")) {
    const node = scroller.querySelector(".installed, .unreached");
    if (!node) continue;
    const offset = node.getBoundingClientRect().left - scroller.getBoundingClientRect().left;
    scroller.scrollLeft += offset - scroller.clientWidth / 2;
  }
}

document.addEventListener("toggle", async ({ target }) => {
  if (!target.open) return;
  if (target.dataset.pack) await unpack(target);
  centerGraphs(target);
}, true);

for (const choice of choices) {
  choice.addEventListener("click", () => {
    chosen = choice.dataset.show;
    for (const other of choices) other.setAttribute("aria-pressed", other === choice);
    show(step);
  });
}
filter.addEventListener("input", () => show(step));
show(step);
centerGraphs(document);
