// The rows and cards on show: all that match, or in a large report a range of them.
const BATCH = isPaged ? 100 : items.length;
const FIRST_BATCH = { start: 0, end: BATCH };
const output = one("output", form);
const rowListing = newListing(items, output.dataset);
// Where each row has a card, the two are paged together.
const cardListing = itemsWithCards.length === items.length ? rowListing : newListing(itemsWithCards, data.cardCounts);
const listings = [...new Set([rowListing, cardListing])];
const afterShowing = []; // functions that add to the rows and cards on show

function newListing(members, counts) {
  return { members: new Set(members), counts, matches: members, range: FIRST_BATCH };
}

// The one that a pager or a notice stands beside.
function listingAt(element) {
  return element.parentNode === cardList.parentNode ? cardListing : rowListing;
}

function shownIn({ matches, range }) {
  return matches.slice(range.start, range.end);
}

function showMatches(ranges = []) {
  const found = matchingItems();
  listings.forEach((listing, at) => {
    listing.matches = found.filter((item) => listing.members.has(item));
    listing.range = ranges[at]?.start < listing.matches.length ? ranges[at] : FIRST_BATCH;
  });
  showRanges();
}

function showRanges() {
  shownIn(rowListing).forEach(updateTickBox);
  setChildren(rowList, shownIn(rowListing).map(rowOf));
  setChildren(cardList, shownIn(cardListing).map(cardOf));
  showCounts();
  for (const add of afterShowing) add();
}

function showBatchOf(item, listing) {
  if (shownIn(listing).includes(item)) return;
  const start = Math.floor(listing.matches.indexOf(item) / BATCH) * BATCH;
  listing.range = { start, end: start + BATCH };
  showRanges();
}

// Putting the same elements back would lose the focus, and the browser's layout of them.
function setChildren(parent, elements) {
  const before = [...parent.children];
  if (before.length === elements.length && before.every((child, at) => child === elements[at])) return;
  parent.replaceChildren(...elements);
}

function countInWords(listing) {
  const { members, counts, matches, range } = listing;
  const shown = shownIn(listing).length;
  if (shown === matches.length) return fill(counts.whole, { shown, total: members.size });
  const message = matches.length < members.size ? counts.rangeOfMatches : counts.range;
  return fill(message, { first: range.start + 1, last: range.start + shown, total: matches.length });
}

function showCounts() {
  const filters = filtersInWords();
  output.value = countInWords(rowListing);
  for (const pager of all(".pager")) {
    const listing = listingAt(pager);
    pager.hidden = pager.matches(".earlier") ? listing.range.start === 0 : listing.range.end >= listing.matches.length;
    one("span", pager).textContent = countInWords(listing);
  }
  for (const notice of all(".filtered")) {
    const listing = listingAt(notice);
    notice.hidden = !filters;
    notice.textContent = fill(form.dataset.filtered, { filters });
    const isWhole = shownIn(listing).length === listing.matches.length;
    if (isWhole) notice.append(" ", countInWords(listing)); // otherwise the pagers have it
  }
}

// The reader goes on from the item at the range's old edge, and the focus moves to the new one next to it.
function extendRange(pager) {
  const listing = listingAt(pager);
  const { start, end } = listing.range;
  const isEarlier = pager.matches(".earlier");
  const edge = listing.matches[isEarlier ? start : end - 1];
  const next = listing.matches[isEarlier ? start - 1 : end];
  const isAtCards = pager.parentNode === cardList.parentNode;
  const held = isAtCards ? cardOf(edge) : indexBox;
  const top = held.getBoundingClientRect().top;
  listing.range = isEarlier ? { start: Math.max(0, start - BATCH), end } : { start, end: end + BATCH };
  showRanges();
  scrollToOffset(held, top);
  if (isAtCards) focusHeading(cardOf(next));
  else focusRow(rowOf(next));
  rememberPlace();
}

// Goes to the match at the position that was typed, or to the nearest that there is.
function jump(pager) {
  const box = one("input", pager);
  const digits = plain(box.value).replace(/\D/g, "");
  box.value = "";
  if (!digits) return;
  const listing = listingAt(pager);
  const item = listing.matches.slice(0, Math.max(1, Number(digits))).at(-1);
  const isAtCards = pager.parentNode === cardList.parentNode;
  showBatchOf(item, listing);
  scrollToTopOf(isAtCards ? cardOf(item) : indexBox);
  if (isAtCards) focusHeading(cardOf(item));
  else focusRow(rowOf(item));
  rememberPlace();
}

for (const pager of all(".pager")) {
  one("button", pager).addEventListener("click", () => extendRange(pager));
  one("input", pager).addEventListener("change", () => setTimeout(jump, 0, pager)); // or Enter would follow the row's link
}

// Paper gets every match.
let placeBeforePrinting = null;
addEventListener("beforeprint", () => {
  placeBeforePrinting ??= currentPlace();
  for (const listing of listings) listing.range = { start: 0, end: items.length };
  showRanges();
});
addEventListener("afterprint", () => {
  if (!placeBeforePrinting) return;
  listings.forEach((listing, at) => (listing.range = placeBeforePrinting.ranges[at]));
  showRanges();
  scrollToPlace(placeBeforePrinting);
  placeBeforePrinting = null;
});
