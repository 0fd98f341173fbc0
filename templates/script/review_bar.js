// The way into reviewing, and the bar with the progress, the name, the filter and the file.
const OTHER_TAB_PAUSE = 50; // milliseconds; a file that is loaded there comes as many changes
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

function isShortcut(event) {
  const isTyping = event.target.closest("input:not([type=checkbox]), textarea, select, dialog");
  return isReviewing() && !isTyping && !event.ctrlKey && !event.metaKey && !event.altKey;
}

function say(message) {
  one(".said", bar).textContent = message;
}

function passesOwnMenu(item) {
  if (ownMenu.value === "") return true;
  if (!item.fingerprint) return false;
  if (ownMenu.value === "stale") return isStale(item);
  return (decisionOn(item) || "undecided") === ownMenu.value;
}

// Those that pass the index's filters. The bar's own filter only hides some of them.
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
  if (progress.textContent !== parts.join(" · ")) progress.textContent = parts.join(" · "); // or it is read out again
  bar.style.setProperty("--done", `${100 * (1 - left / (total || 1))}%`);
  one("[name=next]", bar).disabled = left === 0;
  one("[name=undo]", bar).hidden = undoable.length === 0;
  one("[role=alert]", bar).hidden = refused.size === 0;
}

function showReview() {
  if (!isReviewing() || placeBeforePrinting) return;
  shownIn(cardListing).forEach(showControls);
  shownIn(rowListing).forEach(showSign);
  if (document.activeElement !== nameBox) nameBox.value = reviewer;
  showProgress();
}

function catchUp() {
  if (!isReviewing()) return;
  readMarks();
  showReview();
}

// In the order on show, from the item at hand and round again.
function goToNextUndecided() {
  const order = cardListing.matches;
  const after = order.indexOf(itemAtHand) + 1;
  const next = [...order.slice(after), ...order.slice(0, after), ...itemsToDecide()].find((item) => !decisionOn(item));
  if (!next) return;
  if (ownMenu.value !== "") showMatches();
  showOptions(false);
  goTo(`#${next.anchor}`);
  itemAtHand = next;
}

function save() {
  if (!reviewer) {
    say(words.noName);
    showOptions(true);
    nameBox.focus();
    return;
  }
  catchUp();
  const here = itemsWithCards.map((item) => item.mark).filter(Boolean);
  const marks = [...here, ...[...ownMarks.values()].filter((mark) => !reviewedById.has(mark.id))];
  const count = marks.filter(saysSomething).length;
  say(marks.length > 0 ? fill(words.saved, { count, file: saveFile(marks) }) : words.nothingToSave);
}

// Work goes to a new name only if that person says that it is theirs, or has just done it without a name.
async function changeName() {
  const name = nameBox.value.trim();
  const marks = storedMarks().filter(saysSomething);
  let isTheirs = !reviewer && marks.every((mark) => mark.time >= performance.timeOrigin);
  if (name && marks.length > 0 && !isTheirs && name.toLowerCase() !== reviewer.toLowerCase()) {
    const origin = reviewer ? fill(words.workOf, { name: reviewer }) : words.unnamedWork;
    isTheirs = Boolean(await ask(words.whose, [withText("p", origin)], ["apart", "mine"]));
  }
  if (!isTheirs) {
    undoable.length = 0;
    for (const item of itemsWithCards) item.cleared = null;
  }
  setReviewer(name, isTheirs);
  say("");
  showReview();
}

// On a phone, the name, the filter and the file fold away.
function showOptions(isOpen) {
  one("[name=options]", bar).setAttribute("aria-expanded", isOpen);
}

function setReviewing(isOn) {
  document.documentElement.classList.toggle("reviewing", isOn);
  reviewSwitch.textContent = isOn ? words.stop : words.start;
  store(REVIEWING_KEY, isOn); // which also shows at once whether the browser stores anything
  if (isOn) {
    one("nav").after(bar);
    menus.set(ownMenu, passesOwnMenu);
    readMarks();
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
  const place = currentPlace();
  setReviewing(!isReviewing());
  showReview();
  scrollToPlace(place);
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
  otherTabTimer = setTimeout(catchUp, OTHER_TAB_PAUSE);
});
addEventListener("pageshow", (event) => event.persisted && catchUp());
new ResizeObserver(() => document.documentElement.style.setProperty("--bar", `${bar.offsetHeight}px`)).observe(bar);

afterShowing.push(showReview);
reviewSwitch.textContent = words.start;
one("nav div").append(reviewSwitch);
if (stored(REVIEWING_KEY)) {
  readMarks();
  // All banks without a title share that key, so the marks must be this one's.
  if (data.review.title || itemsWithCards.some((item) => item.mark)) setReviewing(true);
}
