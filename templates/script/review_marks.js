// The reviewer's marks, and their place in the browser's storage.
// A mark is { decision, note, fingerprint }, with the fingerprint of the item as the reviewer saw it. Each has a key of
// its own, so that two tabs cannot wipe each other's; and the key has the item's fingerprint, so that two banks cannot.
const DECISIONS = ["accept", "revise", "reject"];
const words = data.review.words;
const reviewedById = new Map(itemsWithCards.map((item) => [item.id, item]));
const reviewedByFingerprint = new Map(itemsWithCards.map((item) => [item.fingerprint, item]));
const wordings = new Set(itemsWithCards.map((item) => wordingOf(item.fingerprint)));
const BANK_KEY = `icc-report ${JSON.stringify([data.review.title, data.review.redacted])} `;
const MARK_KEY = `${BANK_KEY}mark `;
const refused = new Map(); // what the browser would not store, by key
let hasUnsavedWork = false; // since the last file was saved

function stored(key) {
  try {
    return refused.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    refused.delete(key);
  } catch {
    refused.set(key, value);
  }
}

function storedKeys() {
  try {
    return [...Object.keys(localStorage), ...refused.keys()];
  } catch {
    return [...refused.keys()];
  }
}

function keyOf(item) {
  return `${MARK_KEY}${item.fingerprint} ${item.id}`;
}

// A fingerprint's first two parts are of the item's id and content, which stay when it is estimated again.
function wordingOf(fingerprint) {
  return fingerprint.split("-", 3).join();
}

// Two banks may share a title, or have none. So the marked item's neighbours must be known too, and the better without one.
function isOfThisBank(mark) {
  if (data.review.title === "") return mark.neighbours.some((fingerprint) => reviewedByFingerprint.has(fingerprint));
  return [mark.fingerprint, ...mark.neighbours].some((fingerprint) => wordings.has(wordingOf(fingerprint)));
}

// An item without a mark of its own gets the latest that was made on another version of it.
function readMarks() {
  for (const item of itemsWithCards) item.mark = null;
  for (const key of storedKeys().filter((each) => each.startsWith(MARK_KEY))) {
    const item = reviewedById.get(key.slice(key.indexOf(" ", MARK_KEY.length) + 1));
    const mark = item && stored(key);
    if (!mark) continue;
    const isLatest = !item.mark || item.mark.time < mark.time;
    if (key === keyOf(item) || (isLatest && isOfThisBank(mark) && !stored(keyOf(item)))) item.mark = mark;
  }
}

// A mark that is cleared is stored blank, or an earlier version's would come back.
function changeMark(item, changes) {
  const blank = { decision: "", note: "", fingerprint: item.fingerprint };
  const before = stored(keyOf(item)) ?? item.mark; // another tab may be ahead of this one
  const mark = { ...blank, ...(saysSomething(before) && before), ...changes };
  const neighbours = [itemsWithCards[item.place - 1], itemsWithCards[item.place + 1]].filter(Boolean);
  item.mark = { ...mark, time: Date.now(), neighbours: neighbours.map((each) => each.fingerprint) };
  store(keyOf(item), item.mark);
  hasUnsavedWork = true;
}

function saysSomething(mark) {
  return Boolean(mark?.decision || mark?.note.trim());
}

function isStale(item) {
  return saysSomething(item.mark) && item.mark.fingerprint !== item.fingerprint;
}

// Empty unless it counts.
function decisionOn(item) {
  return isStale(item) ? "" : (item.mark?.decision ?? "");
}

function reviewerName() {
  return stored(`${BANK_KEY}name`) ?? "";
}

function setReviewerName(name) {
  store(`${BANK_KEY}name`, name);
}

itemsWithCards.forEach((item, place) => (item.place = place));
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork && [...refused.keys()].some((key) => key.startsWith(MARK_KEY))) event.preventDefault();
});
