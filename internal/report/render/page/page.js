"use strict";
const byId = id => document.getElementById(id);
const rows = [...document.querySelectorAll(".row")];
const choices = [...document.querySelectorAll("nav button")];
const bar = document.querySelector("nav");
const filter = byId("filter"), more = byId("more"), count = byId("count");
const step = Number(more.dataset.step);
const heads = rows.map(row => row.firstElementChild.textContent.toLowerCase());
const index = JSON.parse(byId("index").textContent);
const lines = (index.lines ?? []).map(line => line.toLowerCase());
let chosen = choices[0], linked = null;

// hasWord returns a test of a row's position.
function hasWord(word) {
  const inLine = lines.map(line => line.includes(word));
  return i => heads[i].includes(word) || index.rows[i].some(line => inLine[line]);
}

// Only the first matches are on the screen, so that a keystroke lays out a few hundred rows at most.
function show(limit) {
  const tests = filter.value.toLowerCase().split(/\s+/).filter(Boolean).map(hasWord);
  let matches = 0, left = 0;
  rows.forEach((row, i) => {
    const match = row.matches(chosen.dataset.show) && tests.every(test => test(i));
    const hidden = !match && row !== linked;
    const later = match && ++matches > limit && row !== linked;
    if (row.hidden !== hidden) row.hidden = hidden;
    row.classList.toggle("later", later);
    row.classList.toggle("linked", row === linked);
    left += later;
  });
  for (const choice of choices) choice.setAttribute("aria-pressed", choice === chosen);
  count.textContent = `${matches} of ${rows.length} ${count.dataset.noun}${rows.length === 1 ? "" : "s"}`;
  byId("none").hidden = matches > 0;
  more.hidden = left === 0;
  more.textContent = `Show more (${left} left)`;
  more.onclick = () => {
    const first = document.querySelector(".later > summary");
    show(limit * 2);
    first.focus();
  };
}

// The address is "#ROW", or "#show=failed&filter=WORDS&row=ROW" with those parts that are set. A query would not
// do: a CI system may have signed that.
function address(row) {
  const parts = new URLSearchParams();
  if (chosen !== choices[0]) parts.set("show", chosen.dataset.show.slice(1));
  if (filter.value) parts.set("filter", filter.value);
  if (row && `${parts}`) parts.set("row", row.id);
  return `#${`${parts}` || (row?.id ?? "")}`;
}

function followAddress() {
  const hash = location.hash.slice(1), parts = new URLSearchParams(hash);
  const id = hash.includes("=") ? parts.get("row") : hash;
  chosen = choices.find(choice => choice.dataset.show === `.${parts.get("show")}`) ?? choices[0];
  filter.value = parts.get("filter") ?? "";
  linked = rows.find(row => row.id === id);
  byId("lost").hidden = !id || Boolean(linked);
  show(step);
  if (!linked) return;
  linked.open = true;
  linked.firstElementChild.focus();
  linked.scrollIntoView();
  moveFromBehindBar(linked);
}

function refilter() {
  linked = null;
  byId("lost").hidden = true;
  show(step);
  history.replaceState(null, "", address());
}

const packs = document.querySelectorAll(".pack"), unpacking = [], unpacked = [];

function unpack(pack) {
  return unpacking[pack] ??= (async () => {
    const bytes = Uint8Array.from(atob(JSON.parse(packs[pack].textContent)), letter => letter.charCodeAt(0));
    unpacked[pack] = await new Response(new Response(bytes).body.pipeThrough(new DecompressionStream("gzip"))).json();
  })();
}

// fill gives a row its details, if they are in a pack that has been unpacked.
function fill(row) {
  const details = unpacked[row.dataset.pack];
  if (!details) return;
  delete row.dataset.pack;
  // The markup comes from the same template as the details that are inline, and is escaped alike.
  row.insertAdjacentHTML("beforeend", details[row.dataset.slot]);
}

function centerGraphs(within) {
  for (const scroller of within.querySelectorAll(".scroller")) {
    const node = scroller.querySelector(".installed, .unreached") ?? scroller.querySelector(".visited");
    if (!node) continue;
    const offset = node.getBoundingClientRect().left - scroller.getBoundingClientRect().left;
    scroller.scrollLeft += offset - scroller.clientWidth / 2;
  }
}

document.addEventListener("toggle", async ({ target }) => {
  if (!target.open) return;
  if (target.dataset.pack) await unpack(target.dataset.pack);
  fill(target);
  centerGraphs(target);
}, true);

document.querySelector("main").addEventListener("click", event => {
  if (!event.target.matches("summary a") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  history.pushState(null, "", address(event.target.closest(".row")));
  followAddress();
});

function moveFromBehindBar(element) {
  const overlap = bar.getBoundingClientRect().bottom - element.getBoundingClientRect().top;
  if (overlap > 0) scrollBy(0, -overlap - 2);
}

// A browser scrolls to what has the focus only if that is outside the window, and behind the bar is inside.
document.addEventListener("focusin", ({ target }) => {
  if (target.matches(":is(main, footer) :focus-visible")) moveFromBehindBar(target);
});

for (const choice of choices) choice.addEventListener("click", () => { chosen = choice; refilter(); });
filter.addEventListener("input", refilter);
addEventListener("hashchange", followAddress);
followAddress();
document.querySelectorAll(".row[open]").forEach(centerGraphs);
