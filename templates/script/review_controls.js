// The buttons and the note under each card, and the decision's symbol in the item's row of the index.
const SIGNS = { accept: "\u2713", revise: "\u270e", reject: "\u2715" }; // a tick, a pencil and a cross
let currentItem = null; // the item whose card last had the focus
const undoable = []; // for each decision since the page was opened: the item, and its earlier review

// Returns a copy of an element of the template html/review.html.j2.
function reviewPart(selector) {
  return document.importNode(one(selector, one("#review-parts").content), true);
}

function wordFor(review) {
  return words[review.decision || (review.note ? "comment" : "none")];
}

function change(item, changes) {
  item.cleared = null;
  changeReview(item, changes);
  showControls(item);
  showSign(item);
  showProgress();
  showStatus("");
}

function decide(item, decision) {
  undoable.push([item, item.review]);
  change(item, { decision, fingerprint: item.fingerprint, flags: item.flags });
}

function undo() {
  if (undoable.length === 0) return;
  const [item, before] = undoable.pop();
  const { decision = "", fingerprint = item.fingerprint, flags = item.flags } = before ?? {};
  change(item, { decision, fingerprint, flags });
  goTo(`#${item.anchor}`);
}

function isCardInView(item) {
  const { top, bottom } = cardOf(item).getBoundingClientRect();
  return bottom > one("nav").getBoundingClientRect().bottom && top < bar.getBoundingClientRect().top;
}

// Clears an item's review or, if it has just been cleared, restores it.
function clearOrUndo(item) {
  if (!hasContent(item.review)) {
    change(item, { ...item.cleared, time: item.review.time + 1 });
    return;
  }
  const before = item.review;
  change(item, { decision: "", note: "" });
  item.cleared = before;
  showControls(item);
}

function onCardKey(item, event) {
  const decision = DECISIONS[Number(event.key) - 1];
  if (isShortcut(event) && decision && isCardInView(item)) {
    decide(item, decision);
    one(`[value=${decision}]`, item.controls).focus();
  }
  if (event.key === "Escape" && !event.isComposing && event.target === one("textarea", item.controls)) {
    one("[value]", item.controls).focus();
  }
}

function addControls(item) {
  const controls = reviewPart(".my-review");
  const note = one("textarea", controls);
  controls.setAttribute("aria-label", fill(words.controls, item));
  note.setAttribute("aria-label", fill(words.note, item));
  note.addEventListener("input", () => change(item, { note: note.value }));
  for (const button of all("[value]", controls)) {
    button.addEventListener("click", () => decide(item, decisionOn(item) === button.value ? "" : button.value));
  }
  one("[name=clear]", controls).addEventListener("click", () => clearOrUndo(item));
  one("[name=confirm]", controls).addEventListener("click", () => {
    decide(item, item.review.decision);
    note.focus(); // the button is now hidden
  });
  item.controls = controls;
  cardOf(item).append(controls);
  cardOf(item).addEventListener("focusin", () => (currentItem = item));
  cardOf(item).addEventListener("keydown", (event) => onCardKey(item, event));
}

function showControls(item) {
  if (!item.controls) addControls(item);
  const { controls, review } = item;
  const note = one("textarea", controls);
  const clear = one("[name=clear]", controls);
  if (note.value !== (review?.note ?? "")) note.value = review?.note ?? ""; // setting it moves the cursor
  for (const button of all("[value]", controls)) button.setAttribute("aria-pressed", button.value === decisionOn(item));
  controls.dataset.decision = decisionOn(item);
  clear.disabled = !hasContent(review) && !item.cleared;
  clear.textContent = !hasContent(review) && item.cleared ? words.undo : words.clear;
  one(".stale", controls).hidden = !isStale(item);
  if (!isStale(item)) return;
  const reason = hasChanged(item, review.fingerprint) ? words.stale : words.newFlag;
  one(".stale span", controls).textContent = fill(reason, { decision: wordFor(review), flag: newFlagOn(item)?.[1] });
}

function showSign(item) {
  const decision = decisionOn(item);
  item.sign?.remove();
  if (!decision) return;
  item.sign = reviewPart(".my-sign");
  item.sign.textContent = SIGNS[decision];
  item.sign.dataset.decision = decision;
  item.sign.title = fill(words.sign, { decision: words[decision] });
  rowOf(item).cells[0].append(item.sign);
}
