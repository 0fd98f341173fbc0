"""Build Word's tables, and estimate the widths of their columns."""

import re
from collections.abc import Iterable, Sequence
from typing import NamedTuple
from unicodedata import east_asian_width

from icc_report.formats.word.markup import MILLIMETRE, POINT, tag
from icc_report.formats.word.styles import CELL_MARGIN, PARAGRAPHS

LETTER, NARROW_LETTER, WIDE_LETTER = 0.6, 0.31, 0.8  # in ems, a little more than Arial's
NARROW = set(" \xa0.,:;!|'()[]-/fijlrtI")
LONGEST_WORD = 12  # ems; a longer one may be broken
UNBREAKABLE = re.compile("[^ \n\u2e80-\uffef]+|.")
GUTTER = round(4 * MILLIMETRE)  # between things side by side
LONGEST_UNSPLIT_CELL = 1500  # characters in a cell
LONGEST_CAPTION = 255  # characters


class WidthRange(NamedTuple):
    """The least and the most width that a column needs: that of its longest word, and of its longest line."""

    least: float
    most: float


def width_range(texts: Sequence[str], size: float) -> WidthRange:
    """Return the widths, in twips, that a column with these texts needs at this font size."""
    distinct = set(texts)
    word = max((_ems(word) for text in distinct for word in UNBREAKABLE.findall(text)), default=0)
    line = max((_ems(line) for text in distinct for line in text.split("\n")), default=0)
    return WidthRange(_cell_width(min(word, LONGEST_WORD), size), _cell_width(line, size))


def width_range_in(style: str, texts: Sequence[str]) -> WidthRange:
    """Return the widths, in twips, that a column with these texts needs in a named paragraph style."""
    size, indent = PARAGRAPHS[style].size, PARAGRAPHS[style].indent
    assert size
    least, most = width_range(texts, size)
    return WidthRange(least + POINT * indent, most + POINT * indent)


def compact_width(columns: Sequence[WidthRange], room: int) -> int:
    """Return the width for a narrow table, whose rows would be hard to follow across a whole page."""
    return min(room, round(2 * sum(column.most for column in columns)))


def is_tall(cells: Iterable[str]) -> bool:
    """Return whether a row may be taller than a page. Word cuts off such a row unless it is allowed to split."""
    return any(len(text) > LONGEST_UNSPLIT_CELL for text in cells)


def _cell_width(ems: float, size: float) -> float:
    """Return the width in twips of a cell for text of this many ems, with its margins and one point to spare."""
    return ems * size * POINT + 2 * CELL_MARGIN + POINT


def _ems(text: str) -> float:
    return sum(map(_letter_width, text))


def _letter_width(letter: str) -> float:
    if letter in NARROW:
        return NARROW_LETTER
    if east_asian_width(letter) in "WF":
        return 1
    return WIDE_LETTER if letter.isupper() or letter in "mw%" else LETTER


def column_widths(columns: Sequence[WidthRange], room: int) -> list[int]:
    """Return widths for the columns that add up to `room`.

    If there is too little room, the text in narrow columns stays on one line, and the text in wide columns wraps.
    """
    least, most = sum(column.least for column in columns), sum(column.most for column in columns)
    if most <= room:
        return [round(column.most + (room - most) / len(columns)) for column in columns]
    if least >= room:
        return [round(column.least * room / least) for column in columns]
    widths = [column.least for column in columns]
    wants = [min(column.most, room) - column.least for column in columns]
    spare, weight = room - least, sum(want**0.5 for want in wants)
    for index in sorted(range(len(columns)), key=wants.__getitem__):
        if wants[index] > 0:
            share = min(wants[index], spare * wants[index] ** 0.5 / weight)
            widths[index] += share
            spare -= share
            weight -= wants[index] ** 0.5
    return [round(width) for width in widths]


def cell(content: str, width: int, *, span: int = 1, at_bottom: bool = False) -> str:
    """Return a table's cell. `span` is the number of columns that it covers."""
    properties = f'<w:tcW w:w="{width}" w:type="dxa"/>'
    if span > 1:
        properties += tag("gridSpan", val=span)
    if at_bottom:
        properties += tag("vAlign", val="bottom")
    return f"<w:tc><w:tcPr>{properties}</w:tcPr>{content}</w:tc>"


def row(cells: Sequence[str], *, is_head: bool = False, may_split: bool = False, height: int = 0) -> str:
    """Return a table's row. A row that `is_head` is repeated on each page."""
    properties = "" if may_split else tag("cantSplit")
    if height:
        properties += tag("trHeight", val=height)
    if is_head:
        properties += tag("tblHeader")
    return tag("tr", tag("trPr", properties) if properties else "", *cells)


def table(rows: Sequence[str], widths: Sequence[int], style: str, caption: str = "") -> str:
    """Return a table with fixed column widths. `caption` is for screen readers, and is not shown."""
    properties = tag(
        "tblPr",
        tag("tblStyle", val=style),
        tag("tblW", w=sum(widths), type="dxa"),
        tag("tblLayout", type="fixed"),
        tag("tblLook", val="0620", firstRow=1, noHBand=1, noVBand=1),
        tag("tblCaption", val=caption[:LONGEST_CAPTION]) if caption else "",
    )
    return tag("tbl", properties, tag("tblGrid", *(tag("gridCol", w=width) for width in widths)), *rows)
