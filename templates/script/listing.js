// The rows and cards on show: all that match, or in a large report a range of them.
const BATCH = isPaged ? 100 : items.length;
let matches = items;
let range = { start: 0, end: BATCH };

function shownItems() {
  return matches.slice(range.start, range.end);
}

function showMatches(newRange = { start: 0, end: BATCH }) {
  matches = matchingItems();
  showRange(newRange.start < matches.length ? newRange : { start: 0, end: BATCH });
}

function showRange(newRange) {
  range = newRange;
  const shown = shownItems();
  shown.forEach(updateTickBox);
  setChildren(rowList, shown.map(rowOf));
  setChildren(cardList, shown.map(cardOf));
  showCounts(shown.length);
}

function showBatchOf(item) {
  if (shownItems().includes(item)) return;
  const start = Math.floor(matches.indexOf(item) / BATCH) * BATCH;
  showRange({ start, end: start + BATCH });
}

// Putting the same elements back would lose the focus, and the browser's layout of them.
function setChildren(parent, elements) {
  const before = [...parent.children];
  if (before.length === elements.length && before.every((child, at) => child === elements[at])) return;
  parent.replaceChildren(...elements);
}

function countInWords(shown) {
  const output = one("output", form);
  if (shown === matches.length) return fill(output.dataset.whole, { shown, total: items.length });
  const message = matches.length < items.length ? output.dataset.rangeOfMatches : output.dataset.range;
  return fill(message, { first: range.start + 1, last: range.start + shown, total: matches.length });
}

function showCounts(shown) {
  const count = countInWords(shown);
  const filters = filtersInWords();
  one("output", form).value = count;
  for (const pager of all(".pager")) {
    pager.hidden = pager.matches(".earlier") ? range.start === 0 : range.end >= matches.length;
    one("span", pager).textContent = count;
  }
  for (const notice of all(".filtered")) {
    notice.hidden = !filters;
    notice.textContent = fill(form.dataset.filtered, { filters });
    if (shown === matches.length) notice.append(" ", count); // otherwise the pagers have it
  }
}

// The reader goes on from the item at the range's old edge, and the focus moves to the new one next to it.
function extendRange(pager) {
  const { start, end } = range;
  const isEarlier = pager.matches(".earlier");
  const edge = matches[isEarlier ? start : end - 1];
  const next = matches[isEarlier ? start - 1 : end];
  const isAtCards = pager.parentNode === cardList.parentNode;
  const held = isAtCards ? cardOf(edge) : indexBox;
  const top = held.getBoundingClientRect().top;
  showRange(isEarlier ? { start: Math.max(0, start - BATCH), end } : { start, end: end + BATCH });
  scrollToOffset(held, top);
  if (isAtCards) {
    focusHeading(cardOf(next));
  } else {
    centreRow(rowOf(next));
    one("a", rowOf(next)).focus();
  }
  rememberPlace();
}

for (const pager of all(".pager")) one("button", pager).addEventListener("click", () => extendRange(pager));

// Paper gets every match.
let placeBeforePrinting = null;
addEventListener("beforeprint", () => {
  placeBeforePrinting ??= currentPlace();
  showRange({ start: 0, end: items.length });
});
addEventListener("afterprint", () => {
  if (!placeBeforePrinting) return;
  showRange(placeBeforePrinting.range);
  scrollToPlace(placeBeforePrinting);
  placeBeforePrinting = null;
});
