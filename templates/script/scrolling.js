// Scrolling that ends where it was meant to.
const SCREENS_LAID_OUT = 3; // more than any browser looks ahead

// A card out of sight has a guessed height until it comes near the screen (content-visibility). Its true height would
// then push away what we scrolled to, so the cards just above get theirs first.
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

// Puts an element so many pixels below the top of the window.
function scrollToOffset(element, offset) {
  const scroll = () => scrollBy(0, element.getBoundingClientRect().top - offset);
  const pictures = layOutCardsAbove(element).flatMap((card) => all("img", card));
  const loading = pictures.filter((picture) => !picture.complete); // these have no height yet
  scroll();
  if (loading.length) Promise.allSettled(loading.map((picture) => picture.decode())).then(scroll);
}

// The menu may wrap onto several lines, and must not cover what a link leads to.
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

// The history can hold no element, so a link is known by where it leads and its position among those that do.
function focusedLink() {
  const fragment = document.activeElement?.getAttribute("href");
  return fragment ? { fragment, position: linksTo(fragment).indexOf(document.activeElement) } : null;
}

// Among the cards, a place is measured from one of them, as the heights of those above may be guesses.
function currentPlace() {
  const card = [...cardList.children].findLast((each) => each.getBoundingClientRect().top < innerHeight / 2);
  const offset = (card ?? document.documentElement).getBoundingClientRect().top;
  const ranges = listings.map((listing) => listing.range);
  return { ranges, anchor: card?.id, offset, indexTop: indexBox.scrollTop, link: focusedLink() };
}

function scrollToPlace(place) {
  const card = place.anchor && document.getElementById(place.anchor);
  scrollToOffset(card || document.documentElement, place.offset);
  indexBox.scrollTop = place.indexTop;
}
