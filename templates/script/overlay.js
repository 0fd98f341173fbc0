// The tick boxes in the index, and the overlay: a chart with the curves of the ticked items.
const DASHES = ["none", "34 16", "10 14", "44 14 10 14", "70 14", "22 10 10 10 10 10"]; // one for each colour
const SIDE_BY_SIDE_WIDTH = 1000; // pixels that the window needs to show the overlay beside the index
const overlay = one("#overlay");
const overlayFigure = one("figure", overlay);
const ticked = new Map(); // each ticked item's index into DASHES and the colours, kept until it is unticked

function curveOf(item) {
  return one("path", rowOf(item))?.getAttribute("d");
}

function scaleOf(item) {
  return rowOf(item).dataset.scale;
}

// Returns the reason why an item cannot be ticked, or "" if it can.
function whyNotTickable(item) {
  const [first] = ticked.keys();
  if (ticked.has(item)) return "";
  if (!curveOf(item)) return overlay.dataset.noCurve;
  if (ticked.size === DASHES.length) return overlay.dataset.full;
  if (first && scaleOf(first) !== scaleOf(item)) return overlay.dataset.otherScale;
  return "";
}

function updateTickBox(item) {
  if (!item.tickBox) {
    item.tickBox = build('<input type="checkbox" autocomplete="off">');
    item.tickBox.setAttribute("aria-label", fill(overlay.dataset.tick, { id: item.id }));
    item.tickBox.addEventListener("change", () => toggle(item));
    rowOf(item).cells[0].prepend(item.tickBox);
  }
  const reason = whyNotTickable(item);
  item.tickBox.checked = ticked.has(item);
  item.tickBox.disabled = reason !== "";
  item.tickBox.title = reason;
}

function toggle(item) {
  const isOpening = ticked.size === 0;
  if (ticked.has(item)) {
    ticked.delete(item);
  } else {
    const taken = [...ticked.values()];
    ticked.set(item, DASHES.findIndex((_, series) => !taken.includes(series)));
  }
  if (isOpening) one("details", overlay).open = true;
  drawOverlay();
  overlayChanged();
  if (isOpening) {
    placeOverlay();
    // An overlay below the index makes the index shorter, which can hide the tick box.
    overlay.scrollIntoView({ block: "nearest" });
    item.tickBox.scrollIntoView({ block: "nearest" });
  }
}

function writeOverlay(query) {
  for (const key of [...query.keys()]) if (key.toLowerCase() === "overlay") query.delete(key);
  for (const item of ticked.keys()) query.append("overlay", item.id);
}

function readOverlay(query) {
  const linked = valuesIn(query, "overlay").map((id) => findLinked(items, (item) => item.id, id));
  if (linked.length === ticked.size && linked.every((item) => ticked.has(item))) return; // keep the colours
  ticked.clear();
  for (const item of new Set(linked)) if (item && !whyNotTickable(item)) ticked.set(item, ticked.size);
  drawOverlay();
  placeOverlay();
}

// Puts the overlay beside the index if all the index's columns still fit, and otherwise below it.
function placeOverlay() {
  if (overlay.hidden) return;
  overlay.parentNode.classList.add("beside");
  const fits = innerWidth >= SIDE_BY_SIDE_WIDTH && indexBox.scrollWidth <= indexBox.clientWidth;
  overlay.parentNode.classList.toggle("beside", fits);
}

function seriesLine(series, path) {
  return buildShape(`<g class="series-${series + 1}"><path stroke-dasharray="${DASHES[series]}" d="${path}"/></g>`);
}

function legendEntry([item, series]) {
  const entry = build('<li><svg viewBox="0 0 150 20" aria-hidden="true"></svg></li>');
  one("svg", entry).append(seriesLine(series, "M0 10H150"));
  const name = withText(item.card ? "a" : "span", item.id);
  if (item.card) name.href = `#${item.anchor}`;
  entry.append(name);
  return entry;
}

function tickLabel([x, label]) {
  const text = buildShape(`<text x="${x}"/>`);
  text.textContent = label;
  return text;
}

function drawOverlay() {
  const entries = [...ticked];
  shownIn(rowListing).forEach(updateTickBox);
  overlay.hidden = entries.length === 0;
  one(".lines", overlay).replaceChildren(...entries.map(([item, series]) => seriesLine(series, curveOf(item))));
  one("ul", overlay).replaceChildren(...entries.map(legendEntry));
  if (overlay.hidden) return;
  const scale = scaleOf(entries[0][0]);
  overlayFigure.dataset.scale = scale;
  one(".ticks", overlay).replaceChildren(...data.scales[scale].ticks.map(tickLabel));
  one("[role=status]", overlay).textContent = limitInWords();
}

// Returns a sentence on which items cannot be ticked. A touch screen does not show the tick boxes' tooltips.
function limitInWords() {
  if (ticked.size === DASHES.length) return overlay.dataset.full;
  return Object.keys(data.scales).length > 1 ? overlay.dataset.otherScale : "";
}

// Returns the id and the values of each ticked item, for the tooltip.
function overlayRows() {
  const rows = [];
  for (const item of ticked.keys()) {
    // A right-or-wrong item's values are stored only on its card, to keep the page small.
    const figure = item.card && one("figure[data-values]", cardOf(item));
    const values = data.shares[item.anchor] ?? (figure && JSON.parse(figure.dataset.values)[0]);
    if (values) rows.push([item.id, values]);
  }
  return rows;
}

addEventListener("resize", placeOverlay);
chartKinds.push({ selector: "#overlay figure > svg", floor: overlay.dataset.floor, rowsOf: overlayRows });
one("button", overlay).addEventListener("click", () => {
  ticked.clear();
  drawOverlay();
  overlayChanged();
  indexBox.focus({ preventScroll: true });
});
