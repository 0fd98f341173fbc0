// The reviews, and how they are kept in the browser's storage.
// A review is one reviewer's decision and note on one item, with a record of the item and its bank as they were seen:
// { id, decision, note, fingerprint, flags, time, ids, title, neighbours }.
// Each review has its own storage key, which includes the reviewer and the bank's version. So no tab, reviewer or bank
// overwrites another's reviews.
const DECISIONS = ["accept", "revise", "reject"];
const words = data.review.words;
const reviewedById = new Map(itemsWithCards.map((item) => [item.id, item]));
const BANK_KEY = `icc-report ${JSON.stringify([data.review.title, data.review.redacted])} `;
const REVIEW_KEY = "icc-report mark "; // browsers already hold keys with this text, so it must not change
const NAME_KEY = "icc-report reviewer";
const PATTERNS = Object.fromEntries(Object.entries(data.review.patterns).map(([name, each]) => [name, new RegExp(each, "u")]));
const reviewedByChecksum = new Map(itemsWithCards.map((item) => [idChecksum(item.fingerprint), item]));
const wordings = new Set(itemsWithCards.map((item) => wordingOf(item.fingerprint)));
let ownReviews = new Map(); // the latest review by item id, including items that this page leaves out
let reviewer = ""; // the name of the reviewer whose reviews this tab shows
const unstored = new Map(); // the values that the browser refused to store, by key
let hasUnsavedWork = false; // whether a review has changed since the last file was saved

function stored(key) {
  try {
    return unstored.get(key) ?? JSON.parse(localStorage.getItem(key));
  } catch {
    return null;
  }
}

function store(key, value) {
  try {
    localStorage.setItem(key, JSON.stringify(value));
    unstored.delete(key);
  } catch {
    unstored.set(key, value);
  }
}

function storedKeys() {
  try {
    return [...Object.keys(localStorage), ...unstored.keys()];
  } catch {
    return [...unstored.keys()];
  }
}

function forget(key) {
  if (!unstored.delete(key)) localStorage.removeItem(key);
}

function keyOf(id, name = reviewer, version = data.review.version) {
  return REVIEW_KEY + JSON.stringify([data.review.redacted, name.toLowerCase(), version, id]);
}

function normalizeName(text) {
  return text.trim().toUpperCase().toLowerCase(); // like Python's casefold, which turns ß into ss
}

// Returns the part of a fingerprint that is a checksum of the item's id.
function idChecksum(fingerprint) {
  return fingerprint.match(PATTERNS.fingerprint)?.[1];
}

// Returns the parts of a fingerprint for the item's id and content. They stay the same when the item is estimated
// again.
function wordingOf(fingerprint) {
  return fingerprint.split("-", 3).join();
}

// Returns whether an item has changed since it had this fingerprint. It follows the rule in
// analysis/review/fingerprint.py, and gets its weights and limits from there.
function hasChanged(item, fingerprint) {
  if (!fingerprint || !item.fingerprint || fingerprint === item.fingerprint) return false;
  const [then, now] = [fingerprint, item.fingerprint].map((each) => each.match(PATTERNS.fingerprint));
  if (!then) return true;
  if (then[3] === item.formerKey) then[3] = now[3];
  const [content, key, curve] = [2, 3, 4].map((part) => [then[part], now[part]]);
  if ([content, key].some(([a, b]) => a && b && a !== b)) return true;
  if (!curve[0] || !curve[1]) return curve[0] !== curve[1];
  const [before, after] = curve.map((hex) => hex.match(/../g).map((byte) => parseInt(byte, 16)));
  const square = data.review.weights.reduce((sum, weight, index) => sum + weight * (after[index] - before[index]) ** 2, 0);
  const isByPosition = then[1] !== now[1] || (data.review.redacted && item.id.startsWith("["));
  return Math.sqrt(square) > data.review.leeway[isByPosition ? "byPosition" : "named"];
}

// Returns whether this page has the review's title, and the wording of the reviewed item or of an item beside it.
function sharesTitleAndWording(review) {
  const seen = [review.fingerprint, ...review.neighbours];
  return review.title !== "" && review.title === data.review.title && seen.some((each) => wordings.has(wordingOf(each)));
}

// Returns whether reviews that were stored for another version belong to this bank. The title is not enough, because
// different banks may share a title.
function areOfThisBank(reviews) {
  const here = reviews.filter((review) => review.fingerprint && reviewedById.has(review.id));
  if (here.length === 0) return reviews.some((review) => review.title === data.review.title && review.ids === data.review.ids);
  const unchanged = here.filter((review) => !hasChanged(reviewedById.get(review.id), review.fingerprint));
  return 2 * unchanged.length >= here.length || here.some(sharesTitleAndWording);
}

// Returns the reviewer's reviews on every version of this bank, the oldest first, each with its key and version.
function storedReviews() {
  const byVersion = new Map();
  for (const key of storedKeys().filter((each) => each.startsWith(REVIEW_KEY))) {
    const [redacted, name, version] = JSON.parse(key.slice(REVIEW_KEY.length));
    if (redacted !== data.review.redacted || name !== reviewer.toLowerCase()) continue;
    if (!byVersion.has(version)) byVersion.set(version, []);
    byVersion.get(version).push({ ...stored(key), key, version });
  }
  const own = [...byVersion].filter(([version, reviews]) => version === data.review.version || areOfThisBank(reviews));
  return own.flatMap(([, reviews]) => reviews).sort((a, b) => a.time - b.time);
}

function readReviews() {
  ownReviews = new Map(storedReviews().map((review) => [review.id, review]));
  for (const item of itemsWithCards) item.review = ownReviews.get(item.id) ?? null;
}

// Changes an item's review and stores it. A cleared review is stored as a blank one, because deleting it would bring
// back the review of an earlier version.
function changeReview(item, changes) {
  const blank = { decision: "", note: "", fingerprint: item.fingerprint, flags: item.flags };
  const before = stored(keyOf(item.id)) ?? ownReviews.get(item.id); // another tab may have a newer review
  const time = Math.max(Date.now(), (before?.time ?? 0) + 1);
  const neighbours = [itemsWithCards[item.cardIndex - 1], itemsWithCards[item.cardIndex + 1]].filter(Boolean);
  const bank = { ids: data.review.ids, title: data.review.title, neighbours: neighbours.map((each) => each.fingerprint) };
  item.review = { ...blank, ...(hasContent(before) && before), time, ...changes, ...bank, id: item.id };
  ownReviews.set(item.id, item.review);
  store(keyOf(item.id), item.review);
  hasUnsavedWork = true;
}

function hasContent(review) {
  return Boolean(review?.decision || review?.note.trim());
}

// Returns the code and title of a flag that the reviewer did not see when accepting the item, if there is one.
function newFlagOn({ review, toReview, withoutResponses }) {
  return review.decision === "accept" && toReview.find(([code]) => !(review.flags ?? withoutResponses).includes(code));
}

// Returns whether the reviewer must confirm the review, because the item has changed or has a new flag.
function isStale(item) {
  return Boolean(item.card) && hasContent(item.review) && (hasChanged(item, item.review.fingerprint) || Boolean(newFlagOn(item)));
}

// Returns the decision on an item, or "" if there is none or it is stale.
function decisionOn(item) {
  return isStale(item) ? "" : (item.review?.decision ?? "");
}

// Switches to another reviewer's name. With `movesReviews`, the current reviews move to that name.
function setReviewer(name, movesReviews) {
  const moved = movesReviews ? storedReviews() : [];
  reviewer = name;
  store(NAME_KEY, name);
  for (const { key, version, ...review } of moved) {
    const newKey = keyOf(review.id, name, version);
    if (!(stored(newKey)?.time > review.time)) store(newKey, review);
    if (newKey !== key && (unstored.has(key) || !unstored.has(newKey))) forget(key);
  }
  readReviews();
}

reviewer = stored(NAME_KEY) ?? "";
for (const [id, flags, toReview, withoutResponses, formerKey] of data.review.items) {
  Object.assign(reviewedById.get(id), { flags, toReview, withoutResponses, formerKey });
}
itemsWithCards.forEach((item, cardIndex) => (item.cardIndex = cardIndex));
addEventListener("beforeunload", (event) => {
  if (hasUnsavedWork && [...unstored.keys()].some((key) => key.startsWith(REVIEW_KEY))) event.preventDefault();
});
