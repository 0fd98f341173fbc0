// Links and the browser's history. An entry's query has the filters and the overlay, its fragment the link that was
// followed, and its state the place that the reader had reached.
const SCROLL_PAUSE = 150; // milliseconds
let lastControl = null;
let scrollTimer;

function writeHistory(method, state, address) {
  try {
    history[method](state, "", address);
  } catch {
    // A notebook's frame refuses, and Safari does when asked too often. The page works on without it.
  }
}

function rememberPlace() {
  if (!placeBeforePrinting) writeHistory("replaceState", currentPlace(), location.href);
}

function addressOf(fragment) {
  const address = new URL(location.href);
  writeFilters(address.searchParams);
  writeOverlay(address.searchParams);
  address.hash = fragment;
  return address;
}

function anchorOf(fragment) {
  try {
    return decodeURIComponent(fragment.slice(1));
  } catch {
    return ""; // a stray %
  }
}

// Changes to one control in a row, such as the letters of a search, are one step for Back.
function filtersChanged(control) {
  notFound.replaceChildren();
  showMatches();
  indexBox.scrollTop = 0;
  writeHistory(control === lastControl ? "replaceState" : "pushState", currentPlace(), addressOf("#index"));
  lastControl = control;
}

// Ticking an item is not a step for Back.
function overlayChanged() {
  writeHistory("replaceState", currentPlace(), addressOf(location.hash));
}

// A link may be typed by hand, with the id as the report shows it.
function itemLinkedAs(name) {
  return findNamed(items, (item) => item.anchor, `item-${name}`) ?? findNamed(items, (item) => item.id, name);
}

// A link works even if its card is filtered out or not yet built. An item without a card is shown in the index.
function goTo(fragment) {
  const anchor = anchorOf(fragment);
  const name = anchor.replace(/^item-/i, "");
  const isOtherTarget = name === anchor && (!anchor || document.getElementById(anchor));
  const item = isOtherTarget ? undefined : itemLinkedAs(name);
  const listing = item?.card ? cardListing : rowListing;
  if (item && !listing.matches.includes(item)) {
    clearFilters();
    showMatches();
  }
  if (item) showBatchOf(item, listing);
  const isRowOnly = item && !item.card;
  const target = isRowOnly ? indexBox : document.getElementById(item?.anchor ?? anchor) ?? document.getElementById(anchor.toLowerCase());
  if (!target) {
    if (name) sayNotFound(name);
    return;
  }
  scrollToTopOf(target);
  if (isRowOnly) focusRow(rowOf(item));
  else focusHeading(target);
  writeHistory("replaceState", currentPlace(), addressOf(fragment));
}

function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  const fragment = link?.getAttribute("href");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!fragment || opensElsewhere) return;
  event.preventDefault();
  notFound.replaceChildren();
  link.focus({ preventScroll: true }); // Safari does not focus a link that is clicked
  rememberPlace();
  if (anchorOf(fragment) !== anchorOf(location.hash)) writeHistory("pushState", null, addressOf(fragment));
  lastControl = null;
  goTo(fragment);
}

function showEntry(place) {
  lastControl = null;
  notFound.replaceChildren();
  const query = new URLSearchParams(location.search);
  readFilters(query);
  readOverlay(query);
  showMatches(place?.ranges);
  scrollToEntry(place);
}

function scrollToEntry(place) {
  if (!place) {
    goTo(location.hash);
    return;
  }
  scrollToPlace(place);
  const linked = document.getElementById(anchorOf(location.hash));
  const followed = place.link && linksTo(place.link.fragment)[place.link.position];
  if (followed) followed.focus({ preventScroll: true });
  else if (linked && isInView(linked)) focusHeading(linked);
}

history.scrollRestoration = "manual"; // the browser would scroll before the rows and cards are back
addEventListener("click", followLink);
notFound.addEventListener("click", () => notFound.replaceChildren());
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(rememberPlace, SCROLL_PAUSE);
}, { capture: true });
addEventListener("popstate", (event) => {
  showEntry(event.state);
  // After a fragment is typed in, the browser makes its own jump, which takes the focus. It may after Back too.
  setTimeout(() => scrollToEntry(event.state));
});

// WebKit empties the search box and the tick boxes when Back brings the page out of its cache.
addEventListener("pageshow", (event) => event.persisted && setTimeout(showEntry, 0, history.state));

addEventListener("resize", measureMenu);
measureMenu();
const placeOnOpening = history.state;
showEntry(placeOnOpening);
addEventListener("load", () => setTimeout(() => scrollToEntry(placeOnOpening))); // the charts above now have their heights
