// Writing and reading CSV, by the same rules as support/tables/read.py.
const FORMULA_START = /^[=+\-@\t\r' ]/;

class UnreadableFile extends Error {}

// Puts an apostrophe before text that a spreadsheet could take for a formula.
function guarded(text) {
  return FORMULA_START.test(text) ? `'${text}` : text;
}

function unguarded(cell) {
  return cell.startsWith("'") && FORMULA_START.test(cell.slice(1)) ? cell.slice(1) : cell;
}

function csvOf(rows) {
  const quoted = (text) => (/[",;|\t\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
  return `\ufeff${rows.map((cells) => `${cells.map(guarded).map(quoted).join(",")}\r\n`).join("")}`;
}

// Returns a file's text, and whether its encoding is a guess. Excel may save UTF-16 or the system's own encoding.
// Non-ASCII bytes come in pairs in Chinese, and mostly alone in Western languages.
function decoded(bytes) {
  const startsWith = (...signature) => signature.every((byte, index) => bytes[index] === byte);
  if (startsWith(0x50, 0x4b, 3, 4) || startsWith(0xd0, 0xcf, 0x11, 0xe0)) throw new UnreadableFile(words.workbook);
  const isBigEndian = !startsWith(0xff, 0xfe) && (startsWith(0xfe, 0xff) || bytes.indexOf(0) % 2 === 0);
  const high = bytes.filter((byte) => byte > 127);
  const paired = bytes.filter((byte, index) => byte > 127 && (bytes[index - 1] > 127 || bytes[index + 1] > 127));
  const guess = paired.length > 0.8 * high.length ? "gb18030" : "windows-1252";
  for (const encoding of bytes.includes(0) ? [isBigEndian ? "utf-16be" : "utf-16le"] : ["utf-8", guess]) {
    try {
      const text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
      return { text: text.replace(/\r\n?/g, "\n"), isGuessed: encoding === guess };
    } catch {
      // Try the next encoding.
    }
  }
  throw new UnreadableFile(words.notUtf8);
}

// Returns the rows that are not blank, each as { line, cells }.
function csvRows(text, delimiter) {
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)"| *(?![ "])([^${delimiter}\n]*))([${delimiter}\n]|$)`, "y");
  const rows = [];
  let line = 1;
  while (cell.lastIndex < text.length) {
    const row = { line, cells: [] };
    let found;
    do {
      found = cell.exec(text);
      if (!found) throw new UnreadableFile(fill(words.badQuotes, { line }));
      row.cells.push(unguarded(found[1]?.replaceAll('""', '"') ?? found[2]).trim());
      line += found[0].split("\n").length - 1;
    } while (found[3] === delimiter);
    if (row.cells.some(Boolean)) rows.push(row);
  }
  return rows;
}
