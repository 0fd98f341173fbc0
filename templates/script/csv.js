// CSV, written and read as support/tables.py does.
const FORMULA_START = /^[=+\-@\t\r' ]/;

class Unreadable extends Error {}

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

function decoded(bytes) {
  const startsWith = (...signature) => signature.every((byte, at) => bytes[at] === byte);
  if (startsWith(0x50, 0x4b, 3, 4) || startsWith(0xd0, 0xcf, 0x11, 0xe0)) throw new Unreadable(words.workbook);
  const encoding = startsWith(0xff, 0xfe) ? "utf-16le" : "utf-8"; // Excel's "Unicode text"
  try {
    return new TextDecoder(encoding, { fatal: true }).decode(bytes).replace(/\r\n?/g, "\n");
  } catch {
    throw new Unreadable(words.notUtf8);
  }
}

// The rows that are not blank, as { line, cells }.
function csvRows(text, delimiter) {
  const cell = new RegExp(`(?: *"([^"]*(?:""[^"]*)*)" *|(?! *")([^${delimiter}\n]*))(${delimiter}|\n|$)`, "y");
  const rows = [];
  let line = 1;
  while (cell.lastIndex < text.length) {
    const row = { line, cells: [] };
    let found;
    do {
      found = cell.exec(text);
      if (!found) throw new Unreadable(fill(words.badQuotes, { line }));
      row.cells.push(unguarded(found[1]?.replaceAll('""', '"') ?? found[2]).trim());
      line += found[0].split("\n").length - 1;
    } while (found[3] === delimiter);
    if (row.cells.some(Boolean)) rows.push(row);
  }
  return rows;
}
