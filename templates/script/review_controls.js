// The buttons and the note under each item, and the sign in its row of the index.
const SIGNS = { accept: "\u2713", revise: "\u270e", reject: "\u2715" }; // a tick, a pencil and a cross
let itemAtHand = null; // the last to have the focus
const undoable = []; // each decision of this visit, as the item and its mark before

function reviewPart(selector) {
  return document.importNode(one(selector, one("#review-parts").content), true);
}

function wordFor(mark) {
  return words[mark.decision || (mark.note ? "comment" : "none")];
}

function change(item, changes) {
  item.cleared = null;
  changeMark(item, changes);
  showControls(item);
  showSign(item);
  showProgress();
  say("");
}

function decide(item, decision) {
  undoable.push([item, item.mark]);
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

function clearOrUndo(item) {
  if (!saysSomething(item.mark)) {
    change(item, { ...item.cleared, time: item.mark.time + 1 });
    return;
  }
  const before = item.mark;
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
    decide(item, item.mark.decision);
    note.focus(); // the button has gone
  });
  item.controls = controls;
  cardOf(item).append(controls);
  cardOf(item).addEventListener("focusin", () => (itemAtHand = item));
  cardOf(item).addEventListener("keydown", (event) => onCardKey(item, event));
}

function showControls(item) {
  if (!item.controls) addControls(item);
  const { controls, mark } = item;
  const note = one("textarea", controls);
  const clear = one("[name=clear]", controls);
  if (note.value !== (mark?.note ?? "")) note.value = mark?.note ?? ""; // setting it moves the caret
  for (const button of all("[value]", controls)) button.setAttribute("aria-pressed", button.value === decisionOn(item));
  controls.dataset.decision = decisionOn(item);
  clear.disabled = !saysSomething(mark) && !item.cleared;
  clear.textContent = !saysSomething(mark) && item.cleared ? words.undo : words.clear;
  one(".stale", controls).hidden = !isStale(item);
  if (!isStale(item)) return;
  const reason = hasChanged(item, mark.fingerprint) ? words.stale : words.newFlag;
  one(".stale span", controls).textContent = fill(reason, { decision: wordFor(mark), flag: newFlagOn(item)?.[1] });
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
