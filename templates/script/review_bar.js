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

function showProgress() {
  const total = itemsWithCards.length;
  const left = itemsWithCards.filter((item) => !decisionOn(item)).length;
  const stale = itemsWithCards.filter(isStale).length;
  const parts = [fill(left > 0 ? words.left : words.noneLeft, { left, total })];
  if (stale > 0) parts.push(fill(words.toConfirm, { count: stale }));
  const progress = one(".progress", bar);
  if (progress.textContent !== parts.join(" · ")) progress.textContent = parts.join(" · "); // or it is read out again
  bar.style.setProperty("--done", `${100 * (1 - left / total)}%`);
  one("[name=next]", bar).disabled = left === 0;
  one("[role=alert]", bar).hidden = refused.size === 0;
}

function showReview() {
  if (!isReviewing() || placeBeforePrinting) return;
  shownIn(cardListing).forEach(showControls);
  shownIn(rowListing).forEach(showSign);
  if (nameBox.value !== reviewerName()) nameBox.value = reviewerName();
  showProgress();
}

function catchUp() {
  if (!isReviewing()) return;
  readMarks();
  showReview();
}

// In the order on show, from the item at hand and round again; and then among those that are filtered out.
function goToNextUndecided() {
  const order = cardListing.matches;
  const after = order.indexOf(itemAtHand) + 1;
  const next = [...order.slice(after), ...order.slice(0, after), ...itemsWithCards].find((item) => !decisionOn(item));
  if (!next) return;
  if (ownMenu.value !== "") showMatches();
  showOptions(false);
  goTo(`#${next.anchor}`);
  itemAtHand = next;
}

function save() {
  catchUp();
  const marked = itemsWithCards.filter((item) => saysSomething(item.mark));
  say(marked.length > 0 ? fill(words.saved, { count: marked.length, file: saveFile(marked) }) : words.nothingToSave);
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
    showOptions(!reviewerName());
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
nameBox.addEventListener("input", () => {
  setReviewerName(nameBox.value);
  showProgress();
});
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
one("[name=save]", bar).addEventListener("click", save);
one("[name=load]", bar).addEventListener("click", () => filePicker.click());
one("[name=options]", bar).addEventListener("click", ({ target }) => {
  showOptions(target.getAttribute("aria-expanded") === "false");
});
addEventListener("keydown", (event) => {
  if (event.key?.toLowerCase() === "n" && isShortcut(event)) goToNextUndecided();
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
