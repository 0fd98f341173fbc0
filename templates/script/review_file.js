// The file of decisions: what is saved, and what a loaded one would change.
const COLUMNS = data.review.columns;
const HEADERS = new Map(Object.entries(data.review.headers));
// As in analysis/review.py: what a spreadsheet may make of an id, and an id that it leaves alone.
const NUMBER_OR_DATE = /^[\d\s.,/:+E年月日-]+$/u;
const DATE_WITH_MONTH = /^(?:\d+[.\s-]+\p{L}{3}\.?|\p{L}{3}[\s-]\d+)$/u;
const SAFE_NUMBER = /^[1-9]\d{0,10}$/;
const SPELLINGS = new Map(Object.entries(data.review.spellings).map(([typed, word]) => [typed, word ?? ""]));

// A blank mark is written as "undecided", which takes back the decision in an earlier file.
function saveFile(marks) {
  const name = reviewer;
  const rows = marks.map((mark) => [
    mark.id,
    saysSomething(mark) ? mark.decision : "undecided",
    mark.note,
    name,
    mark.fingerprint,
    mark.time ? new Date(mark.time).toISOString() : "",
    mark.flags?.join("; ") ?? data.review.unknownFlags,
  ]);
  const link = document.createElement("a");
  const stem = ["decisions", data.review.title.slice(0, 30), name.slice(0, 30)].join(" ");
  link.download = `${stem.match(/[\p{L}\p{M}\p{N}]+/gu).join("-")}.csv`;
  link.href = URL.createObjectURL(new Blob([csvOf([COLUMNS, ...rows])], { type: "text/csv" }));
  link.click();
  hasUnsavedWork = false;
  return link.download;
}

// The rows that hold a decision or a note, each with its line and columns.
function recordsOf(text) {
  const namesIn = (row) => row.cells.map((cell) => HEADERS.get(cell.toLowerCase()));
  const namesOf = (line, sign) => namesIn({ cells: line.split(sign).map((cell) => cell.replaceAll('"', "").trim()) });
  const lines = text.split("\n");
  const delimiter = [",", ";", "\t"].find((sign) => lines.some((line) => namesOf(line, sign).includes("decision")));
  const rows = delimiter ? csvRows(text, delimiter) : [];
  const header = rows.find((row) => namesIn(row).includes("id") && namesIn(row).includes("decision"));
  if (!header) throw new Unreadable(words.noColumns);
  const names = namesIn(header);
  const records = rows.slice(rows.indexOf(header) + 1).map(({ line, cells }) => {
    if (cells.slice(names.length).some(Boolean)) throw new Unreadable(fill(words.longRow, { line }));
    const joined = (name, sign) => cells.filter((cell, at) => cell && names[at] === name).join(sign);
    const record = Object.fromEntries(COLUMNS.map((name) => [name, cells[names.indexOf(name)] ?? ""]));
    const listed = joined("flags", ";");
    const isKnown = names.includes("flags") && listed !== data.review.unknownFlags;
    const flags = isKnown ? listed.split(/[;,]/).map((flag) => flag.split(":")[0].trim()).filter(Boolean) : null;
    return { ...record, line, note: joined("note", "\n"), flags };
  });
  return records.filter((record) => saysSomething(record) && HEADERS.get(record.decision.toLowerCase()) !== "decision");
}

function asTyped(id) {
  return id.toLowerCase().replace(/^0+(?=\d+$)/, "");
}

// A function from a record to its item, if that is under review.
function itemFinder() {
  const alike = new Map();
  for (const item of itemsWithCards) alike.set(asTyped(item.id), alike.has(asTyped(item.id)) ? null : item);
  return ({ id, fingerprint }) => {
    const owner = reviewedByFingerprint.get(fingerprint.toLowerCase());
    const mayBeConverted = NUMBER_OR_DATE.test(id) || (DATE_WITH_MONTH.test(id) && !reviewedById.has(id));
    if (owner && mayBeConverted && !SAFE_NUMBER.test(owner.id)) return owner;
    return reviewedById.get(id) ?? alike.get(asTyped(id));
  };
}

// The file's marks by item, the rows that cannot be used, and the doubts to put to the reviewer. It changes nothing.
function readDecisions(bytes) {
  const records = recordsOf(decoded(bytes));
  if (records.length === 0) throw new Unreadable(words.emptyFile);
  const names = [...new Set(records.map((record) => record.reviewer).filter(Boolean))];
  if (names.length > 1) throw new Unreadable(fill(words.severalReviewers, { first: names[0], second: names[1] }));
  const itemOf = itemFinder();
  const indexed = new Set(items.map((item) => item.id));
  if (!records.some((record) => itemOf(record) || indexed.has(record.id))) throw new Unreadable(words.otherBank);
  const marks = new Map();
  const problems = [];
  for (const record of records) {
    const item = itemOf(record);
    const decision = SPELLINGS.get(record.decision.normalize("NFKC").toLowerCase().replace(/[.。]+$/, ""));
    const { note, flags } = record;
    const time = record.decided_at ? Date.parse(record.decided_at) : 0;
    const isTooLong = note.length > data.review.mostNote || record.reviewer.length > data.review.mostName;
    if (!item) problems.push(fill(indexed.has(record.id) ? words.noCard : words.unknownId, record));
    else if (decision === undefined) problems.push(fill(words.unknownWord, record));
    else if (Number.isNaN(time)) problems.push(fill(words.badTime, record));
    else if (isTooLong) problems.push(fill(words.tooLong, record));
    else if (marks.has(item)) problems.push(fill(words.repeatedId, record));
    else marks.set(item, { decision, note, time, flags, fingerprint: record.fingerprint.toLowerCase() || item.fingerprint });
  }
  const [name = ""] = names;
  return { name, marks, problems, doubts: doubtsAbout(name, marks) };
}

function doubtsAbout(name, marks) {
  const doubts = [];
  const isAllStale = marks.size > 0 && [...marks].every(([item, mark]) => hasChanged(item, mark.fingerprint));
  if (isAllStale) doubts.push(words.allStale);
  if (name && reviewer && name !== reviewer) doubts.push(fill(words.otherReviewer, { name, own: reviewer }));
  return doubts;
}

function differsFromOwn(item, mark) {
  return saysSomething(item.mark) && (item.mark.decision !== mark.decision || item.mark.note.trim() !== mark.note);
}
