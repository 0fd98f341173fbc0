// Matching the rows of a loaded file to the items, by the same rules as analysis/review/outcomes.py.
const POSITIONS = new Map(Object.entries(data.review.positions));
const indexedById = new Map(items.map((item) => [item.id, item]));

// Returns an id in a form that survives a spreadsheet, which may turn 007 into 7 or 7.0.
function normalizeId(id) {
  const digits = id.match(PATTERNS.whole)?.[1] ?? id;
  return /^\d+$/.test(digits) ? digits.replace(/^0+/, "") : normalizeName(id);
}

// Returns the item that a redacted report names by its position, such as [7]. If the name could mean two items, the
// fingerprint decides.
function itemAtPosition(name, fingerprint) {
  const candidates = POSITIONS.get(name).map((id) => indexedById.get(id));
  const isAmbiguous = candidates.length > 1 && idChecksum(fingerprint);
  return (isAmbiguous && candidates.find((item) => item.card && !hasChanged(item, fingerprint))) || candidates[0];
}

// Returns a function that finds a record's item. A page that shows only part of the bank accepts unknown ids, so that
// their rows are kept when the file is saved again.
function itemFinder() {
  const alike = new Map();
  for (const item of items) alike.set(normalizeId(item.id), alike.has(normalizeId(item.id)) ? null : item);
  const elsewhere = new Map();
  return ({ id, review: { fingerprint } }) => {
    const checksum = idChecksum(fingerprint);
    const owner = reviewedByChecksum.get(checksum);
    const mayBeConverted = PATTERNS.numberOrDate.test(id) || (PATTERNS.dateWithMonth.test(id) && !indexedById.has(id));
    if (owner && mayBeConverted && !PATTERNS.safeNumber.test(owner.id)) return owner;
    const isPosition = POSITIONS.has(id) && (data.review.redacted || !indexedById.has(id));
    const item = isPosition ? itemAtPosition(id, fingerprint) : (indexedById.get(id) ?? alike.get(normalizeId(id)));
    if (item?.card && checksum && !owner && mayBeConverted) return null; // the row is about a removed item
    if (item || !id || data.review.isWhole) return item;
    if (!elsewhere.has(id)) elsewhere.set(id, { id });
    return elsewhere.get(id);
  };
}

// Returns the review that an item's records amount to. Only the latest records count, and if they disagree the item is
// left undecided.
function reviewOf(item, records) {
  const time = records.reduce((latest, { review }) => Math.max(latest, review.time), -Infinity);
  const latest = records.filter(({ review }) => review.time === time);
  const decided = latest.filter(({ review }) => review.decision);
  const current = decided.filter(({ review }) => !hasChanged(item, review.fingerprint));
  const { review } = current.at(-1) ?? decided.at(-1) ?? latest.at(-1);
  const conflicting = current.find((record) => record.review.decision !== review.decision);
  if (conflicting) conflicting.mistake = words.twoDecisions;
  const note = [...new Set(latest.map((record) => record.review.note))].filter(Boolean).join("\n");
  const fingerprint = review.fingerprint || item.fingerprint || "";
  return { ...review, note, decision: conflicting ? "" : review.decision, fingerprint };
}

// Returns the file's reviews by item, a message for each row that cannot be used, and warnings for the reviewer. It
// changes nothing.
function readDecisions(bytes) {
  const { text, isGuessed } = decoded(bytes);
  const { name, records } = recordsOf(text);
  const itemOf = itemFinder();
  if (!records.some((record) => itemOf(record)?.anchor)) throw new UnreadableFile(words.otherBank);
  const byItem = new Map();
  for (const record of records.filter((each) => !each.mistake)) {
    const item = itemOf(record);
    if (!item) record.mistake = words.unknownId;
    else if (byItem.has(item)) byItem.get(item).push(record);
    else byItem.set(item, [record]);
  }
  const reviews = new Map([...byItem].map(([item, own]) => [item, reviewOf(item, own)]));
  const problems = records.filter((record) => record.mistake).map((record) => fill(record.mistake, record));
  const isOtherReviewer = name && reviewer && normalizeName(name) !== normalizeName(reviewer);
  const warnings = [];
  if (isGuessed) warnings.push(fill(words.guessedText, { sample: text.match(/\p{L}*[^\0-\x7f][^\n",;\t]{0,30}/u)[0] }));
  const areAllStale = [...reviews].every(([item, review]) => hasChanged(item, review.fingerprint));
  if (reviews.size > 0 && areAllStale) warnings.push(words.allStale);
  if (isOtherReviewer) warnings.push(fill(words.otherReviewer, { name, own: reviewer }));
  return { name, reviews, problems, warnings, isOtherReviewer };
}
