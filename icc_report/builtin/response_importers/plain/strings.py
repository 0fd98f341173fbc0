"""Answer strings, as scanners write them: a character an item, after the person's id."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.plain.special_rows import KEY_ROW
from icc_report.builtin.response_importers.plain.wide import with_special_rows
from icc_report.toolkit import N_, Cells, Frame, Row, fold, refuse_too_many

ANSWERS = re.compile(r"[a-h \-.*_?#x0-9]{4,}", re.IGNORECASE)
MOST_FIELDS = 5  # an id, a name in parts, and the string
MOST_SYMBOLS = 8  # an id has all ten digits
OMITTED = " -._"


def _last(row: Row) -> str:
    return next((cell.strip() for cell in reversed(row.cells) if cell.strip()), "")


def _head(source: ResponseSource) -> list[Row]:
    """With the groups and named ids blank, as they may stand after the strings, or look like strings."""
    is_named = source.options.describes_people
    header = source.header(lambda cells: any(map(is_named, cells)))
    named = {at for at, cell in enumerate(header.cells if header else ()) if is_named(cell)}
    return [Row(line, ["" if at in named else cell for at, cell in enumerate(cells)]) for line, cells in source.head]


def holds_strings(source: ResponseSource) -> bool:
    """Most rows end in a long run of the same few characters."""
    rows = _head(source)
    strings = [_last(row) for row in rows if sum(map(bool, row.cells)) <= MOST_FIELDS]
    strings = [text for text in strings if ANSWERS.fullmatch(text) and not re.fullmatch(r"-?\d*\.\d+", text)]
    strings = [text for text in strings if text.count(" ") < len(text) / 3]  # more would be separators
    if len(strings) < max(len(rows) / 2, 2):
        return False
    symbols = Counter("".join(strings).casefold())
    usual = sum(count for _, count in symbols.most_common(MOST_SYMBOLS - 2))
    return usual > 0.9 * symbols.total() and len(set(strings)) > 1


def read(source: ResponseSource) -> Export:
    is_delimited = source.path and (source.path.suffix.lower() not in (".dat", ".txt", ".prn") or b"\t" in source.start)
    table, strings = _delimited(source) if is_delimited else _fixed_width(source)
    width = Counter(map(len, strings)).most_common(1)[0][0]
    refuse_too_many(len(strings), width, source.refuse)
    for text, line in zip(strings, table.lines.tolist(), strict=True):
        if len(text.rstrip()) > width or (is_delimited and len(text) != width):
            source.refuse(
                f"This answer string has {len(text)} characters, and most have {width}. Write a blank as '.', and "
                "keep the strings as text: a spreadsheet drops their leading zeros.",
                line,
            )
    characters = np.array([text.ljust(width)[:width] for text in strings]).view("U1").reshape(-1, width)
    columns = [Cells.of(column.tolist()).map(lambda text: text.strip(OMITTED)) for column in characters.T]
    label = _label_place(source, table)
    frame = Frame(["", *map(str, range(1, width + 1))], [table[label], *columns], table.lines)
    items, frame = with_special_rows(source, frame)
    numbered: list[ItemColumn] = items[1:]
    has_ids = table[label][0] != strings[0].strip()  # the strings may be all that there is
    # Among several headed columns, the headers tell an id from a name.
    is_plain = not any(table.header) or sum(not source.options.names_groups(name) for name in table.header) == 2
    person = label if has_ids and is_plain else None
    return Export(N_("Answer strings"), numbered, frame.lines, certain=True, headed=False, table=table, person=person)


def _label_place(source: ResponseSource, table: Frame) -> int:
    return next((at for at, name in enumerate(table.header) if not source.options.names_groups(name)), 0)


def _delimited(source: ResponseSource) -> tuple[Frame, list[str]]:
    """The table, under its header if it has one, and the strings."""
    first = next(row for row in _head(source) if ANSWERS.fullmatch(_last(row)))
    frame = source.frame(Row(first.line - 1, [""] * len(first.cells)))
    at = max(place for place, cell in enumerate(first.cells) if cell.strip())
    above = [row.cells for row in source.head if row.line < first.line and len(row.cells) == len(first.cells)]
    if above:
        frame = replace(frame, header=[name.strip() for name in above[-1]])
    return frame, [frame[at][row] for row in range(len(frame))]


def _fixed_width(source: ResponseSource) -> tuple[Frame, list[str]]:
    """The string starts where it does in most lines, so that a space in it is an omission."""
    numbered = [(line, text.rstrip()) for line, text in enumerate(source.text().splitlines(), 1) if text.strip()]
    starts = Counter(len(text) - len(text.split()[-1]) for _, text in numbered)
    start = starts.most_common(1)[0][0]
    first = next((at for at, (_, text) in enumerate(numbered) if _is_a_persons(text, start)), 0)
    for line, text in numbered[first:]:
        if start and text[start - 1 : start].strip():
            source.refuse(f"The answers start in column {start + 1} in most lines, but not in this one.", line)
    kept = numbered[first:]
    labels = Frame([""], [Cells.of(text[:start] for _, text in kept)], np.array([line for line, _ in kept]))
    return labels, [text[start:] for _, text in kept]


def _is_a_persons(text: str, start: int) -> bool:
    return bool(ANSWERS.fullmatch(text[start:]) or KEY_ROW.fullmatch(fold(text[:start])))
