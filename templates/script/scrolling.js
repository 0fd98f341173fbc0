// Scrolling to an exact position, although cards that are off the screen have only estimated heights.
const SCREENS_LAID_OUT = 3; // more than any browser lays out in advance

// Gives the cards just above an element their true heights, and returns those cards. Otherwise they would get their
// true heights only when they came near the screen (content-visibility), which would move the element.
function layOutCardsAbove(element) {
  const isAfterCards = cardList.compareDocumentPosition(element) === Node.DOCUMENT_POSITION_FOLLOWING;
  let card = isAfterCards ? cardList.lastElementChild : element.closest("#card-list > *");
  const laidOut = [];
  let height = 0;
  while (card && height < SCREENS_LAID_OUT * innerHeight) {
    card.classList.add("laid-out");
    if (!card.contains(element)) height += card.offsetHeight;
    laidOut.push(card);
    card = card.previousElementSibling;
  }
  return laidOut;
}

// Scrolls until an element is `offset` pixels below the top of the window.
function scrollToOffset(element, offset) {
  const scroll = () => scrollBy(0, element.getBoundingClientRect().top - offset);
  const pictures = layOutCardsAbove(element).flatMap((card) => all("img", card));
  const loading = pictures.filter((picture) => !picture.complete); // these have no height yet
  scroll();
  if (loading.length) Promise.allSettled(loading.map((picture) => picture.decode())).then(scroll);
}

// Stores the menu's height in a CSS variable, so that a menu of several lines does not cover a link's target.
function measureMenu() {
  document.documentElement.style.setProperty("--menu", `${one("nav")?.offsetHeight ?? 0}px`);
}

function scrollToTopOf(element) {
  scrollToOffset(element, parseFloat(getComputedStyle(document.documentElement).scrollPaddingTop) || 0);
}

function focusHeading(element) {
  const heading = one("h1, h2, h3", element) ?? element;
  if (heading.tabIndex < 0) heading.tabIndex = -1; // lets it take the focus, without becoming a tab stop
  heading.focus({ preventScroll: true });
}

function isInView(element) {
  const { top } = element.getBoundingClientRect();
  return top >= 0 && top < innerHeight;
}

function focusRow(row) {
  const middle = indexBox.getBoundingClientRect().top + indexBox.clientHeight / 2;
  indexBox.scrollTop += row.getBoundingClientRect().top - middle;
  const link = one("a", row);
  if (link) link.focus();
  else focusHeading(row.cells[0]);
}

function linksTo(fragment) {
  return all(`a[href="${CSS.escape(fragment)}"]`);
}

// Returns the focused link as its target and its position among the links to that target. The history cannot store the
// element itself.
function focusedLink() {
  const fragment = document.activeElement?.getAttribute("href");
  return fragment ? { fragment, position: linksTo(fragment).indexOf(document.activeElement) } : null;
}

// Returns what is needed to restore the reader's view. Among the cards, the offset is measured from a visible card,
// because the heights of the cards above may be estimates.
function currentScrollState() {
  const card = [...cardList.children].findLast((each) => each.getBoundingClientRect().top < innerHeight / 2);
  const offset = (card ?? document.documentElement).getBoundingClientRect().top;
  const ranges = listings.map((listing) => listing.range);
  return { ranges, anchor: card?.id, offset, indexTop: indexBox.scrollTop, link: focusedLink() };
}

function restoreScrollState(state) {
  const card = state.anchor && document.getElementById(state.anchor);
  scrollToOffset(card || document.documentElement, state.offset);
  indexBox.scrollTop = state.indexTop;
}
