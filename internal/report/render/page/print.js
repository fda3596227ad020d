
// On paper, a graph that is wider than this goes on in further strips, so that its labels stay legible.
const widestStrip = 1000;

function cutIntoStrips(graph) {
  const { y, width, height } = graph.viewBox.baseVal;
  const column = Number(graph.dataset.column);
  const length = Math.floor(widestStrip / column) * column;
  if (width <= widestStrip + 2 * column || graph.nextElementSibling) return;
  const strips = document.createElement("div");
  strips.className = "strips";
  for (let x = 0; x < width; x += length) {
    const strip = strips.appendChild(graph.cloneNode(true));
    strip.setAttribute("viewBox", `${x} ${y} ${length} ${height}`);
    strip.setAttribute("width", length);
    for (const node of strip.querySelectorAll(".node")) {
      const middle = node.transform.baseVal[0].matrix.e;
      if (middle < x || middle > x + length) node.remove();
    }
  }
  graph.after(strips);
}

let openedForPrint = [];

addEventListener("beforeprint", () => {
  document.querySelectorAll(".printed:not([hidden])").forEach(fill);
  // The style sheet shows these too, but only in browsers that know ::details-content.
  openedForPrint.push(...document.querySelectorAll(":is(.printed, .printed .timeline):not([open], [hidden])"));
  for (const details of openedForPrint) details.open = true;
  document.querySelectorAll(".row[open]:not([hidden]) .graph:not(.whole:not([open]) *, .strips *)").forEach(cutIntoStrips);
});

addEventListener("afterprint", () => {
  for (const details of openedForPrint) details.open = false;
  openedForPrint = [];
  for (const strips of document.querySelectorAll(".strips")) strips.remove();
});

// Printing cannot wait for a pack to be decompressed.
for (const row of document.querySelectorAll(".printed[data-pack]")) unpack(row.dataset.pack);
