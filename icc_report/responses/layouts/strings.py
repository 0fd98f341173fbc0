"""Read answer strings as scanners write them: the person's id, and then one character for each item."""

import re
from collections import Counter
from dataclasses import replace
from statistics import mode

import numpy as np

from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.layout import ItemIndices, Layout, TableWithLayout
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts.rows import find_rows, role_of_label
from icc_report.responses.vocabulary import TOTAL, VERSION, is_one_of
from icc_report.support.language import N_
from icc_report.support.tables.cells import Cells
from icc_report.support.tables.frames import Frame, refuse_too_many
from icc_report.support.tables.read import Row

ANSWERS = re.compile(r"[a-h \-.*_?#x0-9]{4,}", re.IGNORECASE)
LETTERS = re.compile(r"[A-H.*_?-]{10,}")
MOST_FIELDS = 5  # an id, a name in parts, and the string
MOST_SYMBOLS = 8  # fewer than ten, so that a column of numeric ids is not taken for answers
FEWEST_LINES = 5
OMITTED = " -._"


def _answer_string(row: Row) -> str:
    """Return the cell that could be a row's answer string: a long run of letters, or else the last filled cell."""
    filled = [cell.strip() for cell in row.cells if cell.strip()]
    return next((cell for cell in filled if LETTERS.fullmatch(cell)), filled[-1] if filled else "")


def _head(source: ResponseSource) -> list[Row]:
    """Return the first rows, with the columns that --group and --person name made blank.

    Those columns could otherwise be mistaken for the answer strings.
    """
    is_named = source.options.describes_people
    header = source.header(lambda cells: any(map(is_named, cells)))
    named = {i for i, cell in enumerate(header.cells if header else ()) if is_named(cell)}
    if not named:
        return source.head
    return [Row(line, ["" if i in named else cell for i, cell in enumerate(cells)]) for line, cells in source.head]


def holds_answer_strings(source: ResponseSource) -> bool:
    """Return whether most rows have all of a person's answers in one text, such as BADCA or 10110."""
    if has_joined_fields(source):
        return True
    rows = _head(source)
    strings = [_answer_string(row) for row in rows if sum(map(bool, row.cells)) <= MOST_FIELDS]
    strings = [text for text in strings if ANSWERS.fullmatch(text) and not re.fullmatch(r"-?\d*\.\d+", text)]
    strings = [text for text in strings if text.count(" ") < len(text) / 3]  # more spaces would be separators
    if len(strings) < max(len(rows) / 2, 2):
        return False
    symbols = Counter("".join(strings).casefold())
    usual = sum(count for _, count in symbols.most_common(MOST_SYMBOLS - 2))
    return usual > 0.9 * symbols.total() and len(set(strings)) > 1


def has_joined_fields(source: ResponseSource) -> bool:
    """Return whether the lines are all of one length, with no gap between the id and the answers."""
    lines = [cell for row in source.head for cell in row.cells]
    is_one_field = len(lines) == len(source.head) >= FEWEST_LINES and len(set(map(len, lines))) == 1
    return (
        is_one_field and all(ANSWERS.fullmatch(line[-8:]) for line in lines) and not all(map(ANSWERS.fullmatch, lines))
    )


def lay_out(source: ResponseSource) -> TableWithLayout:
    """Split each person's answer string, such as BADCA, into one column for each item.

    Return the table with those columns added, and its layout.
    """
    if has_joined_fields(source):
        source.refuse(
            "This is fixed-width data, in which nothing shows where the id ends and the answers begin. "
            "Put a space before the answers, or split the columns in a spreadsheet."
        )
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
    own = len(table.header)
    is_the_strings = [cells[0] == strings[0].strip() for cells in table.columns]
    kept = [
        Cells.of([""] * len(table)) if each else cells
        for each, cells in zip(is_the_strings, table.columns, strict=True)
    ]
    table = Frame([*table.header, *[""] * width], [*kept, *columns], table.lines)
    items = tuple(ItemIndices(ItemColumn(str(i + 1)), answer=own + i) for i in range(width))
    others = [i for i in range(own) if not is_the_strings[i] and not source.options.names_groups(table.header[i])]
    # If several columns have headers, the id column is chosen later, by its header.
    person = others[0] if len(others) == 1 or (others and not any(table.header)) else None
    version = next((i for i in others if is_one_of(VERSION, table.header[i])), None)
    total = next((i for i in others if is_one_of(TOTAL, table.header[i])), None)
    rows = find_rows(source, table)
    layout = Layout(
        N_("Answer strings"), items, rows=rows, person=person, version=version, total=total, certain=True, headed=False
    )
    return TableWithLayout(table, layout)


def _delimited(source: ResponseSource) -> tuple[Frame, list[str]]:
    """Return the table and the answer strings of a spreadsheet or a delimited file."""
    first = next(row for row in _head(source) if ANSWERS.fullmatch(_answer_string(row)))
    frame = source.frame(Row(first.line - 1, [""] * len(first.cells)))
    i = max(index for index, cell in enumerate(first.cells) if cell.strip() == _answer_string(first))
    above = [row.cells for row in source.head if row.line < first.line and len(row.cells) == len(first.cells)]
    if above:
        frame = replace(frame, header=[name.strip() for name in above[-1]])
    return frame, [frame[i][row] for row in range(len(frame))]


def _fixed_width(source: ResponseSource) -> tuple[Frame, list[str]]:
    """Return a table of the people's ids, and a list of their answer strings, from a fixed-width file.

    A space inside an answer string is an omitted answer, so spaces do not show where that string starts. It is taken to
    start at the same position in its line as most other strings do.
    """
    texts = {line: text.rstrip() for line, text in enumerate(source.text().splitlines(), 1) if text.strip()}
    widths = {line: len(text.split()[-1]) for line, text in texts.items()}
    width = mode(widths.values())
    usual = mode(len(text) - widths[line] for line, text in texts.items())
    starts = {line: len(text) - width if widths[line] == width else usual for line, text in texts.items()}
    first = next((line for line, text in texts.items() if _is_a_data_line(text, starts[line])), 0)
    lines = [line for line in texts if line >= first]
    for line in lines:
        if starts[line] and texts[line][starts[line] - 1 : starts[line]].strip():
            source.refuse(
                f"The answers start at character {usual + 1} in most lines, but not in this one. Align this line with "
                "the others.",
                line,
            )
    labels = Frame([""], [Cells.of(texts[line][: starts[line]] for line in lines)], np.array(lines))
    return labels, [texts[line][starts[line] :] for line in lines]


def _is_a_data_line(text: str, start: int) -> bool:
    """Return whether a line holds answers or a key, rather than a title or a header."""
    return bool(ANSWERS.fullmatch(text[start:]) or role_of_label(text[:start]) == "key")
