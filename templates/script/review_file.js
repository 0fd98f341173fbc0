// The file of decisions: what is saved, and what a loaded one would change.
const COLUMNS = ["id", "decision", "note", "reviewer", "fingerprint"];
// As in analysis/review.py: what a spreadsheet may make of an id, and an id that it leaves alone.
const NUMBER_OR_DATE = /^[\d\s.,/:+E年月日-]+$/u;
const DATE_WITH_MONTH = /^(?:\d+[.\s-]+\p{L}{3}\.?|\p{L}{3}[\s-]\d+)$/u;
const SAFE_NUMBER = /^[1-9]\d{0,10}$/;
const SPELLINGS = new Map([
  ...["", "undecided", "none", "na", "n/a", "-"].map((word) => [word, ""]),
  ...DECISIONS.flatMap((word) => [[word, word], [words[word].toLowerCase(), word]]),
  ["accepted", "accept"],
  ["rejected", "reject"],
]);

function saveFile(marked) {
  const name = reviewerName().trim();
  const rows = marked.map(({ id, mark }) => [id, mark.decision, mark.note, name, mark.fingerprint]);
  const link = document.createElement("a");
  const stem = ["decisions", data.review.title.slice(0, 30), name.slice(0, 30)].join(" ");
  link.download = `${stem.match(/[\p{L}\p{M}\p{N}]+/gu).join("-")}.csv`;
  link.href = URL.createObjectURL(new Blob([csvOf([COLUMNS, ...rows])], { type: "text/csv" }));
  link.click();
  hasUnsavedWork = false;
  return link.download;
}

// The rows that hold a decision or a note, each with its line and the five columns.
function recordsOf(text) {
  const delimiter = text.match(/^.*\bdecision\b.*$/im)?.[0].match(/[,;\t]/)?.[0];
  const rows = delimiter ? csvRows(text, delimiter) : [];
  const namesIn = (row) => row.cells.map((cell) => cell.toLowerCase());
  const header = rows.find((row) => namesIn(row).includes("id") && namesIn(row).includes("decision"));
  if (!header) throw new Unreadable(words.noColumns);
  const names = namesIn(header);
  const records = rows.slice(rows.indexOf(header) + 1).map(({ line, cells }) => {
    if (cells.slice(names.length).some(Boolean)) throw new Unreadable(fill(words.longRow, { line }));
    return { line, ...Object.fromEntries(COLUMNS.map((name) => [name, cells[names.indexOf(name)] ?? ""])) };
  });
  return records.filter(saysSomething);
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
    const decision = SPELLINGS.get(record.decision.toLowerCase());
    if (!item) problems.push(fill(indexed.has(record.id) ? words.noCard : words.unknownId, record));
    else if (decision === undefined) problems.push(fill(words.unknownWord, record));
    else if (marks.has(item)) problems.push(fill(words.repeatedId, record));
    else marks.set(item, { decision, note: record.note, fingerprint: record.fingerprint.toLowerCase() || item.fingerprint });
  }
  const [name = ""] = names;
  return { name, marks, problems, doubts: doubtsAbout(name, marks) };
}

function doubtsAbout(name, marks) {
  const doubts = [];
  const isAllStale = marks.size > 0 && [...marks].every(([item, mark]) => mark.fingerprint !== item.fingerprint);
  if (isAllStale) doubts.push(words.allStale);
  const own = reviewerName().trim();
  if (name && own && name !== own) doubts.push(fill(words.otherReviewer, { name, own }));
  return doubts;
}

function differsFromOwn(item, mark) {
  return saysSomething(item.mark) && (item.mark.decision !== mark.decision || item.mark.note.trim() !== mark.note);
}
