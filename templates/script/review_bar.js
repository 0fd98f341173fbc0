// The button that starts reviewing, and the bar with the progress, the reviewer's name, the filter, and saving and
// loading.
const OTHER_TAB_PAUSE = 50; // milliseconds. Loading a file in another tab causes many storage events
const REVIEWING_KEY = `${BANK_KEY}reviewing`;
const reviewSwitch = reviewPart("#review-switch");
const bar = reviewPart("#review-bar");
const nameBox = one("[name=reviewer]", bar);
const ownMenu = one("select", bar);
const filePicker = one("[type=file]", bar);
let otherTabTimer;

function isReviewing() {
  return bar.isConnected;
}

// Returns whether a key press may be a shortcut: the reader is reviewing, is not typing, and holds no modifier key.
function isShortcut(event) {
  const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
  return isReviewing() && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey;
}

function showStatus(message) {
  one(".said", bar).textContent = message;
}

function passesOwnMenu(item) {
  if (ownMenu.value === "") return true;
  if (!item.fingerprint) return false;
  if (ownMenu.value === "stale") return isStale(item);
  return (decisionOn(item) || "undecided") === ownMenu.value;
}

// Returns the items with cards that pass the index's filters, ignoring the bar's own filter.
function itemsToDecide() {
  if (ownMenu.value === "") return cardListing.matches;
  menus.delete(ownMenu);
  const found = matchingItems().filter((item) => item.card);
  menus.set(ownMenu, passesOwnMenu);
  return found;
}

function showProgress() {
  const total = itemsToDecide().length;
  const left = itemsToDecide().filter((item) => !decisionOn(item)).length;
  const stale = itemsWithCards.filter(isStale).length;
  const parts = [fill(left > 0 ? words.left : words.noneLeft, { left, total })];
  if (stale > 0) parts.push(fill(words.toConfirm, { count: stale }));
  const progress = one(".progress", bar);
  const text = parts.join(" · ");
  if (progress.textContent !== text) progress.textContent = text; // a screen reader repeats the text whenever it is set
  bar.style.setProperty("--done", `${100 * (1 - left / (total || 1))}%`);
  one("[name=next]", bar).disabled = left === 0;
  one("[name=undo]", bar).hidden = undoable.length === 0;
  one("[role=alert]", bar).hidden = unstored.size === 0;
}

function showReview() {
  if (!isReviewing() || stateBeforePrinting) return;
  shownIn(cardListing).forEach(showControls);
  shownIn(rowListing).forEach(showSign);
  if (document.activeElement !== nameBox) nameBox.value = reviewer;
  showProgress();
}

// Reads the reviews from storage again, because another tab may have changed them.
function reloadReviews() {
  if (!isReviewing()) return;
  readReviews();
  showReview();
}

// Goes to the first undecided item after the current one, in the order shown. After the last item it starts again.
function goToNextUndecided() {
  const order = cardListing.matches;
  const after = order.indexOf(currentItem) + 1;
  const next = [...order.slice(after), ...order.slice(0, after), ...itemsToDecide()].find((item) => !decisionOn(item));
  if (!next) return;
  if (ownMenu.value !== "") showMatches();
  showOptions(false);
  goTo(`#${next.anchor}`);
  currentItem = next;
}

function save() {
  if (!reviewer) {
    showStatus(words.noName);
    showOptions(true);
    nameBox.focus();
    return;
  }
  reloadReviews();
  const here = itemsWithCards.map((item) => item.review).filter(Boolean);
  const reviews = [...here, ...[...ownReviews.values()].filter((review) => !reviewedById.has(review.id))];
  const count = reviews.filter(hasContent).length;
  showStatus(reviews.length > 0 ? fill(words.saved, { count, file: saveFile(reviews) }) : words.nothingToSave);
}

// Switches to the name that was typed. The stored reviews move to that name only if the reader confirms that they are
// theirs, or made them without a name since the page was opened.
async function changeName() {
  const name = nameBox.value.trim();
  const reviews = storedReviews().filter(hasContent);
  let isTheirs = !reviewer && reviews.every((review) => review.time >= performance.timeOrigin);
  if (name && reviews.length > 0 && !isTheirs && name.toLowerCase() !== reviewer.toLowerCase()) {
    const origin = reviewer ? fill(words.workOf, { name: reviewer }) : words.unnamedWork;
    isTheirs = Boolean(await ask(words.whose, [withText("p", origin)], ["apart", "mine"]));
  }
  if (!isTheirs) {
    undoable.length = 0;
    for (const item of itemsWithCards) item.cleared = null;
  }
  setReviewer(name, isTheirs);
  showStatus("");
  showReview();
}

// Opens or closes the part of the bar with the name, the filter and the file. It can be closed only on a phone.
function showOptions(isOpen) {
  one("[name=options]", bar).setAttribute("aria-expanded", isOpen);
}

function setReviewing(isOn) {
  document.documentElement.classList.toggle("reviewing", isOn);
  reviewSwitch.textContent = isOn ? words.stop : words.start;
  store(REVIEWING_KEY, isOn); // this also tests whether the browser can store anything
  if (isOn) {
    one("nav").after(bar);
    menus.set(ownMenu, passesOwnMenu);
    readReviews();
    showOptions(!reviewer);
  } else {
    bar.remove();
    menus.delete(ownMenu);
  }
}

reviewSwitch.addEventListener("click", () => {
  if (ownMenu.value !== "") {
    ownMenu.value = "";
    filtersChanged(ownMenu);
  }
  const state = currentScrollState();
  setReviewing(!isReviewing());
  showReview();
  restoreScrollState(state);
});
nameBox.addEventListener("change", changeName);
ownMenu.addEventListener("input", () => {
  const isPastIndex = indexBox.getBoundingClientRect().bottom < innerHeight / 2;
  filtersChanged(ownMenu);
  if (isPastIndex) scrollToTopOf(one("#cards"));
});
filePicker.addEventListener("change", async () => {
  if (filePicker.files.length > 0) await loadFile(filePicker.files[0]);
  filePicker.value = ""; // so that the same file can be chosen again
});
one("[name=next]", bar).addEventListener("click", goToNextUndecided);
one("[name=undo]", bar).addEventListener("click", undo);
one("[name=save]", bar).addEventListener("click", save);
one("[name=load]", bar).addEventListener("click", () => filePicker.click());
one("[name=options]", bar).addEventListener("click", ({ target }) => {
  showOptions(target.getAttribute("aria-expanded") === "false");
});
addEventListener("keydown", (event) => {
  if (event.key?.toLowerCase() === "n" && isShortcut(event)) goToNextUndecided();
  const isUndo = event.key?.toLowerCase() === "z" && (event.ctrlKey || event.metaKey) && !event.shiftKey;
  if (isUndo && isReviewing() && !event.target.closest("input, textarea, dialog")) undo();
});
addEventListener("storage", () => {
  clearTimeout(otherTabTimer);
  otherTabTimer = setTimeout(reloadReviews, OTHER_TAB_PAUSE);
});
addEventListener("pageshow", (event) => event.persisted && reloadReviews());
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);

afterShowing.push(showReview);
reviewSwitch.textContent = words.start;
one("nav div").append(reviewSwitch);
if (stored(REVIEWING_KEY)) {
  readReviews();
  // All banks without a title share REVIEWING_KEY, so such a bank resumes only if it has reviews of its own.
  if (data.review.title || itemsWithCards.some((item) => item.review)) setReviewing(true);
}
