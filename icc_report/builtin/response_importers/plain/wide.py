"""A row a person and a column an item, with whatever a teacher puts above and among the rows."""

import re
from collections.abc import Sequence

import numpy as np

from icc_report import Export, ItemColumn, ResponseSource
from icc_report.builtin.response_importers.plain.long import ITEM
from icc_report.builtin.response_importers.plain.special_rows import LABEL_COLUMNS, is_key_or_maximum, take_special_rows
from icc_report.toolkit import MISSING, N_, Cells, Frame, Row, fold, quoted, to_number, whole_numbers

HEADER_ROWS = 3
OUT_OF = re.compile(r"^(-?[\d.,]+) ?/ ?(\d+)$")  # 3/5
WITH_MAXIMUM = re.compile(
    r"(.*?\w)\s*(?:[(\[]\s*(?:/|max\.? ?)(\d+)\s*[)\]]|[(\[](\d+) ?(?:marks?|p(?:oin)?ts?|分)[)\]]|\s/ ?(\d+))"
)


def body_rows(head: Sequence[Row]) -> list[Row]:
    """The rows from the first that is about as full as any. Those before it are titles."""
    widths = [sum(bool(cell.strip()) for cell in row.cells) for row in head]
    enough = max(0.75 * max(widths, default=0), min(max(widths, default=0), 2))
    first = next((at for at, width in enumerate(widths) if width >= enough), 0)
    return list(head[first:])


def header_row(source: ResponseSource) -> Row:
    """The first row that names the most known items, or the first full one, or else a row of positions."""
    known = {fold(name) for name in source.known}
    rows = body_rows(source.head)
    # A row of keys or of maximums above the header looks like a person.
    candidates = (row for at, row in enumerate(rows[:HEADER_ROWS]) if not _is_a_person(row, rows[at + 1 :]))
    first = next(candidates, None) if source.path else rows[0]
    if first is None or (first is not rows[0] and not _names_columns(first)):
        return Row(rows[0].line - 1, [""] * max(len(row.cells) for row in rows))
    counts = [len(known & set(whole_numbers([fold(cell) for cell in row.cells]))) for row in source.head]
    best = source.head[counts.index(max(counts))]
    return best if max(counts) > len(known) / 2 and source.path else first


def _names_columns(row: Row) -> bool:
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    numbers = [to_number(cell) for cell in filled]
    is_numbered = 1 in numbers and 2 in numbers and numbers.index(2) == numbers.index(1) + 1 and len(filled) > 4
    words = [cell for cell in filled if len(cell) > 1 and to_number(cell) is None]
    is_named = len(words) > len(filled) / 2
    return len(set(filled)) == len(filled) and (is_numbered or is_named)


def _is_a_person(row: Row, below: Sequence[Row]) -> bool:
    """A header's cells all differ. A person's are like those below them, and seldom rise from left to right."""
    cells = [cell.strip() for cell in row.cells]
    short = [(at, cell) for at, cell in enumerate(cells) if to_number(cell) is not None or len(cell) == 1]
    values = [cell for _, cell in short]
    if not below or len(short) < max(len(cells) / 2, 2):
        return False
    if len(set(values)) == len(values) and values == sorted(values, key=lambda cell: (len(cell), cell)):
        return False
    seen_below = {cell.strip() for other in below for cell in other.cells}
    return sum(cell in seen_below for cell in values) >= 0.8 * len(values)


def read(source: ResponseSource) -> Export:
    header = header_row(source)
    first = header.cells[0].strip()
    is_ignored = fold(first) in map(fold, source.options.ignore) or source.options.describes_people(first)
    if re.fullmatch(ITEM, fold(first)) and not source.known and not is_ignored:
        source.refuse(f"The first column is headed {quoted(first)}. Transpose the table, to a row a person.")
    frame = source.frame(header)
    if any(frame.header):
        columns, frame = with_special_rows(source, _with_rows_above(source, header, frame))
        return Export(N_("Table"), [column for column in columns if column.header], frame.lines)
    columns, frame = with_special_rows(source, frame)
    answers = [column for column in columns if not _names_people(column)]
    source.note(N_("Columns that are no items, set aside"), len(columns) - len(answers))
    numbered = [
        ItemColumn(str(at), each.answers, key=each.key, maximum=each.maximum) for at, each in enumerate(answers, 1)
    ]
    person = next((at for at, column in enumerate(columns) if _names_people(column)), None)
    return Export(N_("Table without a header"), numbered, frame.lines, headed=False, person=person)


def _names_people(column: ItemColumn) -> bool:
    filled = {text: count for text, count in column.cells.counts.items() if fold(text) not in MISSING}
    is_wordy = column.cells.share(lambda text: len(text) > 2 and to_number(text) is None) > 0.5
    return not filled or is_wordy or len(filled) == len(column.cells) > 7


def _with_rows_above(source: ResponseSource, header: Row, frame: Frame) -> Frame:
    """A key or the maximums may stand above the header."""
    above = [row for row in source.head if row.line < header.line and len(row.cells) >= len(frame.header)]
    above = [row for row in above if any(is_key_or_maximum(cell) for cell in row.cells[:LABEL_COLUMNS])]
    if not above:
        return frame
    columns = [
        Cells.joined([Cells.of(row.cells[at] for row in above), cells]) for at, cells in enumerate(frame.columns)
    ]
    return Frame(frame.header, columns, np.array([*(row.line for row in above), *frame.lines]))


def with_special_rows(source: ResponseSource, frame: Frame) -> tuple[list[ItemColumn], Frame]:
    """The columns, with what the rows of keys, maximums and wordings say of them, and the frame of people alone."""
    people, *rows = take_special_rows(source, frame)
    names = whole_numbers(list(people.header))
    return [_column(*parts) for parts in zip(names, people.columns, *rows, strict=True)], people


def _column(name: str, cells: Cells, key: str, maximum: str, stem: str) -> ItemColumn:
    short_name = name if stem else ""
    if stated := WITH_MAXIMUM.fullmatch(name):
        before, *maximums = stated.groups("")  # only one way of writing it has matched
        maximum = "".join(maximums)
        short_name = before if len(before.split()) <= 2 else ""
    out_of = {found[2] for text in list(cells.counts)[:200] if (found := OUT_OF.fullmatch(text))}
    if len(out_of) == 1 and not key and cells.share(OUT_OF.fullmatch) > 0.5:
        maximum, cells = out_of.pop(), cells.map(lambda text: OUT_OF.sub(r"\1", text))
    return ItemColumn(name, cells, id=short_name, stem=stem, key=key, maximum=to_number(maximum))
