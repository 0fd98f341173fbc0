// The file of decisions: saving one, and reading its rows by the tables of bank/decisions.py.
const COLUMNS = data.review.columns;
const HEADERS = new Map(Object.entries(data.review.headers));
const SPELLINGS = new Map(Object.entries(data.review.spellings).map(([typed, word]) => [typed, word ?? ""]));

// The time keeps it from replacing an earlier file, whose decisions this browser may not hold.
function nameForFile() {
  const now = new Date();
  const time = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 19);
  const parts = ["decisions", data.review.title.slice(0, 30), reviewer.slice(0, 30), time.replaceAll(":", "").replace("T", " ")];
  return `${parts.join(" ").match(/[\p{L}\p{M}\p{N}]+/gu).join("-")}.csv`;
}

// A blank mark is written as a withdrawal, which takes back the decision in an earlier file.
function saveFile(marks) {
  const rows = marks.map((mark) => [
    mark.id,
    saysSomething(mark) ? mark.decision : data.review.withdrawal,
    mark.note,
    reviewer,
    mark.fingerprint,
    mark.time ? new Date(mark.time).toISOString() : "",
    mark.flags?.join("; ") ?? data.review.unknownFlags,
  ]);
  const link = document.createElement("a");
  link.download = nameForFile();
  link.href = URL.createObjectURL(new Blob([csvOf([COLUMNS, ...rows])], { type: "text/csv" }));
  link.click();
  hasUnsavedWork = false;
  return link.download;
}

function fieldsOf(cells) {
  return cells.map((cell) => HEADERS.get(fold(cell)));
}

function isHeader(cells) {
  return ["id", "decision"].every((name) => fieldsOf(cells).includes(name));
}

// The header's fields, and the rows below it.
function tableOf(text) {
  const lines = text.split("\n");
  const delimiter = [...",;\t| "].find((sign) => lines.some((line) => isHeader(line.replaceAll('"', "").split(sign))));
  const rows = delimiter ? csvRows(text, delimiter) : [];
  const at = rows.slice(0, data.review.headerDepth).findIndex((row) => isHeader(row.cells));
  if (at < 0) throw new Unreadable(words.noColumns);
  const fields = fieldsOf(rows[at].cells);
  const isRepeated = (name) => fields.indexOf(name) !== fields.lastIndexOf(name);
  if (data.review.singleColumns.some(isRepeated)) throw new Unreadable(fill(words.twoColumns, rows[at]));
  const body = rows.slice(at + 1).filter((row) => fieldsOf(row.cells).join() !== fields.join()); // joined files repeat it
  return { fields, body };
}

// In milliseconds: 0 for an empty cell, and NaN if it cannot be read.
function timeOf(cell) {
  if (!cell) return 0;
  const [, day, clock = "00:00", zone = "Z"] = cell.toUpperCase().match(PATTERNS.time) ?? [];
  return day && new Date(day).toJSON()?.startsWith(day) ? Date.parse(`${day}T${clock}${zone}`) : NaN;
}

// A row's mark, with its line and reviewer, and the message for its mistake if it has one.
function recordOf({ line, cells }, fields) {
  if (cells.slice(fields.length).some(Boolean)) throw new Unreadable(fill(words.longRow, { line }));
  const texts = cells.map((cell) => cell.split(PATTERNS.lineBreak).join("\n").split(PATTERNS.control).join("").trim());
  const [id, word, note, name, fingerprint, when, listed] = COLUMNS.map((column) => {
    const own = texts.filter((_, at) => fields[at] === column);
    return (data.review.joinedColumns.includes(column) ? own : own.slice(0, 1)).filter(Boolean).join("\n");
  });
  const spelling = fold(word.normalize("NFKC")).replace(/[.。]+$/, "");
  const hasFlags = fields.includes("flags") && fold(listed) !== data.review.unknownFlags;
  const flags = hasFlags ? [...fold(listed).matchAll(new RegExp(PATTERNS.flagCode, "gmu"))].map(([, code]) => code) : null;
  const mark = { decision: SPELLINGS.get(spelling), note, fingerprint: fold(fingerprint), flags, time: timeOf(when) };
  const record = { line, id, word, name, mark, isWithdrawal: when !== "" && spelling === data.review.withdrawal };
  if (mark.decision === undefined) record.mistake = words.unknownWord;
  else if (Number.isNaN(mark.time)) record.mistake = words.badTime;
  else if ([...note].length > data.review.mostNote || [...name].length > data.review.mostName) record.mistake = words.tooLong;
  return record;
}

// The rows that say something, and whose they are. Of several reviewers' rows, only this reviewer's are taken.
function recordsOf(text) {
  const { fields, body } = tableOf(text);
  let records = body.map((row) => recordOf(row, fields));
  let names = [...new Map(records.filter(({ name }) => name).map(({ name }) => [fold(name), name])).values()];
  if (names.length > 1) {
    records = records.filter(({ name }) => name && fold(name) === fold(reviewer));
    if (records.length === 0) throw new Unreadable(fill(words.severalReviewers, { first: names[0], second: names[1] }));
    names = [reviewer];
  }
  records = records.filter((record) => record.mistake || record.isWithdrawal || saysSomething(record.mark));
  if (records.length === 0) throw new Unreadable(words.emptyFile);
  return { name: names[0] ?? "", records };
}
