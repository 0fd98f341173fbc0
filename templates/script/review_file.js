// Saving a file of decisions, and reading the rows of one. The headers and spellings come from bank/decisions.py.
const COLUMNS = data.review.columns;
const HEADERS = new Map(Object.entries(data.review.headers));
const SPELLINGS = new Map(Object.entries(data.review.spellings).map(([typed, word]) => [typed, word ?? ""]));

// Returns a name for the file. It includes the time, so that the file does not replace an earlier one whose decisions
// this browser may not have.
function nameForFile() {
  const now = new Date();
  const time = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  const parts = ["decisions", data.review.title.slice(0, 30), reviewer.slice(0, 30), time.replaceAll(":", "").replace("T", " ")];
  return `${parts.join(" ").match(/[\p{L}\p{M}\p{N}]+/gu).join("-")}.csv`;
}

// Downloads the reviews as CSV, and returns the file's name. A cleared review is written as a withdrawal, which cancels
// the decision in any earlier file.
function saveFile(reviews) {
  const rows = reviews.map((review) => [
    review.id,
    hasContent(review) ? review.decision : data.review.withdrawal,
    review.note,
    reviewer,
    review.fingerprint,
    review.time ? new Date(review.time).toISOString() : "",
    review.flags?.join("; ") ?? data.review.unknownFlags,
  ]);
  const link = document.createElement("a");
  link.download = nameForFile();
  link.href = URL.createObjectURL(new Blob([csvOf([COLUMNS, ...rows])], { type: "text/csv" }));
  link.click();
  hasUnsavedWork = false;
  return link.download;
}

function fieldsOf(cells) {
  return cells.map((cell) => HEADERS.get(normalizeName(cell)));
}

function isHeader(cells) {
  return ["id", "decision"].every((name) => fieldsOf(cells).includes(name));
}

// Returns the field that each column holds, and the rows below the header.
function tableOf(text) {
  const lines = text.split("\n");
  const delimiter = [...",;\t| "].find((sign) => lines.some((line) => isHeader(line.replaceAll('"', "").split(sign))));
  const rows = delimiter ? csvRows(text, delimiter) : [];
  const index = rows.slice(0, data.review.headerDepth).findIndex((row) => isHeader(row.cells));
  if (index < 0) throw new UnreadableFile(words.noColumns);
  const fields = fieldsOf(rows[index].cells);
  const isRepeated = (name) => fields.indexOf(name) !== fields.lastIndexOf(name);
  if (data.review.singleColumns.some(isRepeated)) throw new UnreadableFile(fill(words.twoColumns, rows[index]));
  // Files that were joined together repeat the header.
  const body = rows.slice(index + 1).filter((row) => fieldsOf(row.cells).join() !== fields.join());
  return { fields, body };
}

// Returns a cell's time in milliseconds: 0 if the cell is empty, and NaN if it cannot be read.
function timeOf(cell) {
  if (!cell) return 0;
  const [, day, clock = "00:00", zone = "Z"] = cell.toUpperCase().match(PATTERNS.time) ?? [];
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${clock}${zone}`) : NaN;
}

function flagCodesIn(cell) {
  return [...normalizeName(cell).matchAll(new RegExp(PATTERNS.flagCode, "gmu"))].map(([, code]) => code);
}

// Returns a row as a record: its review, line, id and reviewer's name, and a message if the row has a mistake.
function recordOf({ line, cells }, fields) {
  if (cells.slice(fields.length).some(Boolean)) throw new UnreadableFile(fill(words.longRow, { line }));
  const texts = cells.map((cell) => cell.split(PATTERNS.lineBreak).join("\n").split(PATTERNS.control).join("").trim());
  const [id, word, note, name, fingerprint, when, listed] = COLUMNS.map((column) => {
    const own = texts.filter((_, index) => fields[index] === column);
    return (data.review.joinedColumns.includes(column) ? own : own.slice(0, 1)).filter(Boolean).join("\n");
  });
  const spelling = normalizeName(word.normalize("NFKC")).replace(/[.。]+$/, "");
  const hasFlags = fields.includes("flags") && normalizeName(listed) !== data.review.unknownFlags;
  const flags = hasFlags ? flagCodesIn(listed) : null;
  const review = { decision: SPELLINGS.get(spelling), note, fingerprint: normalizeName(fingerprint), flags, time: timeOf(when) };
  const record = { line, id, word, name, review, isWithdrawal: when !== "" && spelling === data.review.withdrawal };
  if (review.decision === undefined) record.mistake = words.unknownWord;
  else if (Number.isNaN(review.time)) record.mistake = words.badTime;
  else if ([...note].length > data.review.mostNote || [...name].length > data.review.mostName) record.mistake = words.tooLong;
  return record;
}

// Returns the records that are not blank, and their reviewer's name. If the file has several reviewers, only the
// current reviewer's records are returned.
function recordsOf(text) {
  const { fields, body } = tableOf(text);
  let records = body.map((row) => recordOf(row, fields));
  let names = [...new Map(records.filter(({ name }) => name).map(({ name }) => [normalizeName(name), name])).values()];
  if (names.length > 1) {
    records = records.filter(({ name }) => name && normalizeName(name) === normalizeName(reviewer));
    if (records.length === 0) throw new UnreadableFile(fill(words.severalReviewers, { first: names[0], second: names[1] }));
    names = [reviewer];
  }
  records = records.filter((record) => record.mistake || record.isWithdrawal || hasContent(record.review));
  if (records.length === 0) throw new UnreadableFile(words.emptyFile);
  return { name: names[0] ?? "", records };
}
