// Showing the rows and cards that match the filters. A large report shows only a range of them at a time.
const BATCH = isPaged ? 100 : items.length;
const FIRST_BATCH = { start: 0, end: BATCH };
const output = one("output", form);
const rowListing = newListing(items, output.dataset);
// If every row has a card, rows and cards share one listing, and so show the same range.
const cardListing = itemsWithCards.length === items.length ? rowListing : newListing(itemsWithCards, data.cardCounts);
const listings = [...new Set([rowListing, cardListing])];
const afterShowing = []; // functions to call whenever the visible rows and cards change

// A listing has all its `members`, the `matches` among them, and the `range` of those that is shown.
function newListing(members, counts) {
  return { members: new Set(members), counts, matches: members, range: FIRST_BATCH };
}

// Returns the listing that a pager or a notice belongs to.
function listingAt(element) {
  return element.parentNode === cardList.parentNode ? cardListing : rowListing;
}

function shownIn({ matches, range }) {
  return matches.slice(range.start, range.end);
}

// Applies the filters. Each listing shows its range from `ranges` if that is still valid, or else its first batch.
function showMatches(ranges = []) {
  const found = matchingItems();
  listings.forEach((listing, index) => {
    listing.matches = found.filter((item) => listing.members.has(item));
    listing.range = ranges[index]?.start < listing.matches.length ? ranges[index] : FIRST_BATCH;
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

// Replaces the children only if they differ, because replacing them loses the focus and the browser's layout.
function setChildren(parent, elements) {
  const before = [...parent.children];
  if (before.length === elements.length && before.every((child, index) => child === elements[index])) return;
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
    if (isWhole) notice.append(" ", countInWords(listing)); // otherwise the pagers show the count
  }
}

// Shows one more batch. The item at the old end of the range stays where it is on the screen, and the focus moves to
// the first new item beside it.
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
  saveScrollState();
}

// Goes to the match whose number was typed in a pager, or to the nearest one if there is no such number.
function jump(pager) {
  const box = one("input", pager);
  const digits = keyboardForm(box.value).replace(/\D/g, "");
  box.value = "";
  if (!digits) return;
  const listing = listingAt(pager);
  const item = listing.matches.slice(0, Math.max(1, Number(digits))).at(-1);
  const isAtCards = pager.parentNode === cardList.parentNode;
  showBatchOf(item, listing);
  scrollToTopOf(isAtCards ? cardOf(item) : indexBox);
  if (isAtCards) focusHeading(cardOf(item));
  else focusRow(rowOf(item));
  saveScrollState();
}

for (const pager of all(".pager")) {
  one("button", pager).addEventListener("click", () => extendRange(pager));
  // Delayed, or Enter would follow the row's link.
  one("input", pager).addEventListener("change", () => setTimeout(jump, 0, pager));
}

// Printing shows all the matches, and restores the ranges afterwards.
let stateBeforePrinting = null;
addEventListener("beforeprint", () => {
  stateBeforePrinting ??= currentScrollState();
  for (const listing of listings) listing.range = { start: 0, end: items.length };
  showRanges();
});
addEventListener("afterprint", () => {
  if (!stateBeforePrinting) return;
  listings.forEach((listing, index) => (listing.range = stateBeforePrinting.ranges[index]));
  showRanges();
  restoreScrollState(stateBeforePrinting);
  stateBeforePrinting = null;
});
