// Links and the browser's history. In each history entry, the query holds the filters and the overlay, the fragment
// holds the link that was followed, and the state holds the reader's scroll position.
const SCROLL_PAUSE = 150; // milliseconds
let lastControl = null;
let scrollTimer;

function writeHistory(method, state, address) {
  try {
    history[method](state, "", address);
  } catch {
    // A notebook's frame forbids this, and Safari limits how often it is done. The page still works without it.
  }
}

function saveScrollState() {
  if (!stateBeforePrinting) writeHistory("replaceState", currentScrollState(), location.href);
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
    return ""; // the fragment has an invalid % sequence
  }
}

// Shows the new matches. Successive changes to one control, such as the letters of a search, make one history entry.
function filtersChanged(control) {
  notFound.replaceChildren();
  showMatches();
  indexBox.scrollTop = 0;
  writeHistory(control === lastControl ? "replaceState" : "pushState", currentScrollState(), addressOf("#index"));
  lastControl = control;
}

// Updates the address without adding a history entry.
function overlayChanged() {
  writeHistory("replaceState", currentScrollState(), addressOf(location.hash));
}

// Returns the item that a link names: by its anchor or, as a link may be typed by hand, by its id.
function itemLinkedAs(name) {
  return findNamed(items, (item) => item.anchor, `item-${name}`) ?? findNamed(items, (item) => item.id, name);
}

// Scrolls to a link's target, even a card that is filtered out or not yet built. An item without a card is shown in the
// index.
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
  const linked = document.getElementById(item?.anchor ?? anchor) ?? document.getElementById(anchor.toLowerCase());
  const target = isRowOnly ? indexBox : linked;
  if (!target) {
    if (name) showNotFound(name);
    return;
  }
  scrollToTopOf(target);
  if (isRowOnly) focusRow(rowOf(item));
  else focusHeading(target);
  writeHistory("replaceState", currentScrollState(), addressOf(fragment));
}

function followLink(event) {
  const link = event.target.closest('a[href^="#"]');
  const fragment = link?.getAttribute("href");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey || event.altKey;
  if (!fragment || opensElsewhere) return;
  event.preventDefault();
  notFound.replaceChildren();
  link.focus({ preventScroll: true }); // Safari does not focus a link that is clicked
  saveScrollState();
  if (anchorOf(fragment) !== anchorOf(location.hash)) writeHistory("pushState", null, addressOf(fragment));
  lastControl = null;
  goTo(fragment);
}

// Restores the filters, the overlay and the scroll position of a history entry.
function showEntry(state) {
  lastControl = null;
  notFound.replaceChildren();
  const query = new URLSearchParams(location.search);
  readFilters(query);
  readOverlay(query);
  showMatches(state?.ranges);
  scrollToEntry(state);
}

function scrollToEntry(state) {
  if (!state) {
    goTo(location.hash);
    return;
  }
  restoreScrollState(state);
  const linked = document.getElementById(anchorOf(location.hash));
  const followed = state.link && linksTo(state.link.fragment)[state.link.position];
  if (followed) followed.focus({ preventScroll: true });
  else if (linked && isInView(linked)) focusHeading(linked);
}

history.scrollRestoration = "manual"; // the browser would scroll before the rows and cards are restored
addEventListener("click", followLink);
notFound.addEventListener("click", () => notFound.replaceChildren());
addEventListener("scroll", () => {
  clearTimeout(scrollTimer);
  scrollTimer = setTimeout(saveScrollState, SCROLL_PAUSE);
}, { capture: true });
addEventListener("popstate", (event) => {
  showEntry(event.state);
  // Scroll again, because the browser makes its own jump after a typed fragment, and sometimes after Back.
  setTimeout(() => scrollToEntry(event.state));
});

// WebKit empties the search box and the tick boxes when Back brings the page out of its cache.
addEventListener("pageshow", (event) => event.persisted && setTimeout(showEntry, 0, history.state));

addEventListener("resize", measureMenu);
measureMenu();
const stateOnOpening = history.state;
showEntry(stateOnOpening);
addEventListener("load", () => setTimeout(() => scrollToEntry(stateOnOpening))); // the charts now have their heights
