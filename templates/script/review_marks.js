// The reviewer's marks, and their place in the browser's storage.
// A mark is { id, decision, note, fingerprint, flags, time, ids, title }, with the item and its bank as they were seen.
// Each has a key of its own, with the reviewer and the bank's version, so that no tab, person or bank wipes another's.
const DECISIONS = ["accept", "revise", "reject"];
const words = data.review.words;
const reviewedById = new Map(itemsWithCards.map((item) => [item.id, item]));
const BANK_KEY = `icc-report ${JSON.stringify([data.review.title, data.review.redacted])} `;
const MARK_KEY = "icc-report mark ";
const NAME_KEY = "icc-report reviewer";
const PATTERNS = Object.fromEntries(Object.entries(data.review.patterns).map(([name, each]) => [name, new RegExp(each, "u")]));
const reviewedByDigest = new Map(itemsWithCards.map((item) => [idDigest(item.fingerprint), item]));
const wordings = new Set(itemsWithCards.map((item) => wordingOf(item.fingerprint)));
let ownMarks = new Map(); // the reviewer's latest on this bank by id, also on items that this page leaves out
let reviewer = ""; // whose marks this tab shows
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

function forget(key) {
  if (!refused.delete(key)) localStorage.removeItem(key);
}

function keyOf(id, name = reviewer, version = data.review.version) {
  return MARK_KEY + JSON.stringify([data.review.redacted, name.toLowerCase(), version, id]);
}

function fold(text) {
  return text.trim().toUpperCase().toLowerCase(); // as Python's casefold, which takes ß for ss
}

function idDigest(fingerprint) {
  return fingerprint.match(PATTERNS.fingerprint)?.[1];
}

// A fingerprint's first two parts are of the item's id and content, which stay when it is estimated again.
function wordingOf(fingerprint) {
  return fingerprint.split("-", 3).join();
}

// The measure of Fingerprint.differs_from, with its weights and limits.
function hasChanged(item, fingerprint) {
  if (!fingerprint || !item.fingerprint || fingerprint === item.fingerprint) return false;
  const [then, now] = [fingerprint, item.fingerprint].map((each) => each.match(PATTERNS.fingerprint));
  if (!then) return true;
  if (then[3] === item.formerKey) then[3] = now[3];
  const [content, key, curve] = [2, 3, 4].map((part) => [then[part], now[part]]);
  if ([content, key].some(([a, b]) => a && b && a !== b)) return true;
  if (!curve[0] || !curve[1]) return curve[0] !== curve[1];
  const [before, after] = curve.map((hex) => hex.match(/../g).map((byte) => parseInt(byte, 16)));
  const square = data.review.weights.reduce((sum, weight, at) => sum + weight * (after[at] - before[at]) ** 2, 0);
  const isByPosition = then[1] !== now[1] || (data.review.redacted && item.id.startsWith("["));
  return Math.sqrt(square) > data.review.leeway[isByPosition ? "byPosition" : "named"];
}

// Whether this page has the wording of a marked item or its neighbour, under the same title.
function sharesTitleAndWording(mark) {
  const seen = [mark.fingerprint, ...mark.neighbours];
  return mark.title !== "" && mark.title === data.review.title && seen.some((each) => wordings.has(wordingOf(each)));
}

// Whether marks that were made on another version are on this bank. A title alone does not say: banks may share one.
function areOfThisBank(marks) {
  const here = marks.filter((mark) => mark.fingerprint && reviewedById.has(mark.id));
  if (here.length === 0) return marks.some((mark) => mark.title === data.review.title && mark.ids === data.review.ids);
  const unchanged = here.filter((mark) => !hasChanged(reviewedById.get(mark.id), mark.fingerprint));
  return 2 * unchanged.length >= here.length || here.some(sharesTitleAndWording);
}

// The reviewer's marks on every version of this bank, each with its key and that version.
function storedMarks() {
  const byVersion = new Map();
  for (const key of storedKeys().filter((each) => each.startsWith(MARK_KEY))) {
    const [redacted, name, version] = JSON.parse(key.slice(MARK_KEY.length));
    if (redacted !== data.review.redacted || name !== reviewer.toLowerCase()) continue;
    if (!byVersion.has(version)) byVersion.set(version, []);
    byVersion.get(version).push({ ...stored(key), key, version });
  }
  const own = [...byVersion].filter(([version, marks]) => version === data.review.version || areOfThisBank(marks));
  return own.flatMap(([, marks]) => marks).sort((a, b) => a.time - b.time);
}

function readMarks() {
  ownMarks = new Map(storedMarks().map((mark) => [mark.id, mark]));
  for (const item of itemsWithCards) item.mark = ownMarks.get(item.id) ?? null;
}

// A mark that is cleared is stored blank, or an earlier one would come back.
function changeMark(item, changes) {
  const blank = { decision: "", note: "", fingerprint: item.fingerprint, flags: item.flags };
  const before = stored(keyOf(item.id)) ?? ownMarks.get(item.id); // another tab may be ahead of this one
  const time = Math.max(Date.now(), (before?.time ?? 0) + 1);
  const neighbours = [itemsWithCards[item.place - 1], itemsWithCards[item.place + 1]].filter(Boolean);
  const bank = { ids: data.review.ids, title: data.review.title, neighbours: neighbours.map((each) => each.fingerprint) };
  item.mark = { ...blank, ...(saysSomething(before) && before), time, ...changes, ...bank, id: item.id };
  ownMarks.set(item.id, item.mark);
  store(keyOf(item.id), item.mark);
  hasUnsavedWork = true;
}

function saysSomething(mark) {
  return Boolean(mark?.decision || mark?.note.trim());
}

// The code and title of a flag that reopens the reviewer's accept, if there is one.
function newFlagOn({ mark, toReview, withoutResponses }) {
  return mark.decision === "accept" && toReview.find(([code]) => !(mark.flags ?? withoutResponses).includes(code));
}

// Whether the mark waits to be confirmed.
function isStale(item) {
  return Boolean(item.card) && saysSomething(item.mark) && (hasChanged(item, item.mark.fingerprint) || Boolean(newFlagOn(item)));
}

// Empty unless it counts.
function decisionOn(item) {
  return isStale(item) ? "" : (item.mark?.decision ?? "");
}

function setReviewer(name, takesTheWork) {
  const moved = takesTheWork ? storedMarks() : [];
  reviewer = name;
  store(NAME_KEY, name);
  for (const { key, version, ...mark } of moved) {
    const newKey = keyOf(mark.id, name, version);
    if (!(stored(newKey)?.time > mark.time)) store(newKey, mark);
    if (newKey !== key && (refused.has(key) || !refused.has(newKey))) forget(key);
  }
  readMarks();
}

reviewer = stored(NAME_KEY) ?? "";
for (const [id, flags, toReview, withoutResponses, formerKey] of data.review.items) {
  Object.assign(reviewedById.get(id), { flags, toReview, withoutResponses, formerKey });
}
itemsWithCards.forEach((item, place) => (item.place = place));
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork && [...refused.keys()].some((key) => key.startsWith(MARK_KEY))) event.preventDefault();
});
