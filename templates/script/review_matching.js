// A loaded file's rows, held against the items as analysis/review/outcomes.py does it.
const POSITIONS = new Map(Object.entries(data.review.positions));
const indexedById = new Map(items.map((item) => [item.id, item]));

function asTyped(id) {
  const digits = id.match(PATTERNS.whole)?.[1] ?? id;
  return /^\d+$/.test(digits) ? digits.replace(/^0+/, "") : fold(id);
}

// The item that a redacted copy called so. Where that may be either of two, the curve tells.
function itemAtPosition(name, fingerprint) {
  const candidates = POSITIONS.get(name).map((id) => indexedById.get(id));
  const isInDoubt = candidates.length > 1 && idDigest(fingerprint);
  return (isInDoubt && candidates.find((item) => item.card && !hasChanged(item, fingerprint))) || candidates[0];
}

// A function from a row to its item. A page that shows part of the bank takes the other ids on trust, to save them again.
function itemFinder() {
  const alike = new Map();
  for (const item of items) alike.set(asTyped(item.id), alike.has(asTyped(item.id)) ? null : item);
  const elsewhere = new Map();
  return ({ id, mark: { fingerprint } }) => {
    const digest = idDigest(fingerprint);
    const owner = reviewedByDigest.get(digest);
    const mayBeConverted = PATTERNS.numberOrDate.test(id) || (PATTERNS.dateWithMonth.test(id) && !indexedById.has(id));
    if (owner && mayBeConverted && !PATTERNS.safeNumber.test(owner.id)) return owner;
    const isPosition = POSITIONS.has(id) && (data.review.redacted || !indexedById.has(id));
    const item = isPosition ? itemAtPosition(id, fingerprint) : (indexedById.get(id) ?? alike.get(asTyped(id)));
    if (item?.card && digest && !owner && mayBeConverted) return null; // the row is of an item that has gone
    if (item || !id || data.review.isWhole) return item;
    if (!elsewhere.has(id)) elsewhere.set(id, { id });
    return elsewhere.get(id);
  };
}

// What an item's rows come to. The latest stand, and two that differ are no decision.
function markOf(item, records) {
  const time = records.reduce((latest, { mark }) => Math.max(latest, mark.time), -Infinity);
  const latest = records.filter(({ mark }) => mark.time === time);
  const decided = latest.filter(({ mark }) => mark.decision);
  const current = decided.filter(({ mark }) => !hasChanged(item, mark.fingerprint));
  const { mark } = current.at(-1) ?? decided.at(-1) ?? latest.at(-1);
  const rival = current.find((record) => record.mark.decision !== mark.decision);
  if (rival) rival.mistake = words.twoDecisions;
  const note = [...new Set(latest.map((record) => record.mark.note))].filter(Boolean).join("\n");
  return { ...mark, note, decision: rival ? "" : mark.decision, fingerprint: mark.fingerprint || item.fingerprint || "" };
}

// The file's marks by item, the rows that cannot be used, and the doubts to put to the reviewer. It changes nothing.
function readDecisions(bytes) {
  const { text, isGuessed } = decoded(bytes);
  const { name, records } = recordsOf(text);
  const itemOf = itemFinder();
  if (!records.some((record) => itemOf(record)?.anchor)) throw new Unreadable(words.otherBank);
  const byItem = new Map();
  for (const record of records.filter((each) => !each.mistake)) {
    const item = itemOf(record);
    if (!item) record.mistake = words.unknownId;
    else if (byItem.has(item)) byItem.get(item).push(record);
    else byItem.set(item, [record]);
  }
  const marks = new Map([...byItem].map(([item, own]) => [item, markOf(item, own)]));
  const problems = records.filter((record) => record.mistake).map((record) => fill(record.mistake, record));
  const isAnothers = name && reviewer && fold(name) !== fold(reviewer);
  const doubts = [];
  if (isGuessed) doubts.push(fill(words.guessedText, { sample: text.match(/\p{L}*[^\0-\x7f][^\n",;\t]{0,30}/u)[0] }));
  if (marks.size > 0 && [...marks].every(([item, mark]) => hasChanged(item, mark.fingerprint))) doubts.push(words.allStale);
  if (isAnothers) doubts.push(fill(words.otherReviewer, { name, own: reviewer }));
  return { name, marks, problems, doubts, isAnothers };
}
