"""A Table block, without its caption: the style and width of each column, and where its rows may part."""

import re
from collections.abc import Sequence

from icc_report.core.blocks import Table, Text, plain_text
from icc_report.formats.word import tables
from icc_report.formats.word.markup import USUAL, Look
from icc_report.formats.word.references import References
from icc_report.formats.word.styles import TABLE_SIZE
from icc_report.formats.word.text import Place, paragraphs
from icc_report.support.language import NOTHING

NUMBER = re.compile(rf"[-+−]?[\d.,]+%?|{NOTHING}|")
SHORT_TABLE = 12  # with fewer rows than this, it stays on one page


def table_block(table: Table, place: Place, references: References, is_inside: bool, picture_width: int = 0) -> str:
    """One that `is_inside` another has small type. `picture_width` is that of the pictures in its last column."""
    grid: list[Sequence[Text]] = [table.head, *table.printed()]
    texts = [list(map(plain_text, cells)) for cells in grid]
    columns = list(zip(*texts, strict=True))
    is_small = is_inside or sum(tables.extent(column, TABLE_SIZE).least for column in columns) > place.room
    styles = _column_styles(table, columns, is_small)
    extents = [tables.extent_in(style, column) for style, column in zip(styles, columns, strict=True)]
    if picture_width:
        extents[-1] = tables.Extent(picture_width + tables.GUTTER, picture_width + tables.GUTTER)
    widths = tables.column_widths(extents, tables.snug(extents, place.room) if table.halves else place.room)
    rows = []
    for line, cells in enumerate(grid):
        is_head, is_last = line == 0, line == len(grid) - 1
        keep = place.keep or (not is_last and (is_head or len(table.rows) < SHORT_TABLE))
        look = Look("ColumnTitle") if is_head else USUAL
        written = [
            tables.cell(paragraphs(cell, Place(style, width, keep, look), references), width, at_bottom=is_head)
            for cell, style, width in zip(cells, styles, widths, strict=True)
        ]
        rows.append(tables.row(written, is_head=is_head, may_split=tables.is_tall(texts[line])))
    return tables.table(rows, widths, "ReportTable", table.caption)


def _column_styles(table: Table, columns: Sequence[Sequence[str]], is_small: bool) -> list[str]:
    styles: list[str] = []
    for at, column in enumerate(columns):
        if _holds_numbers(table, at, column):
            styles.append("TableNumber")
        elif styles and styles[-1] == "TableNumber":
            styles.append("TableRemark")
        else:
            styles.append("TableText")
    return [f"Small{style}" for style in styles] if is_small else styles


def _holds_numbers(table: Table, at: int, column: Sequence[str]) -> bool:
    """A table can say only where its words end, so a column of numbers among them is known by its cells."""
    cells = column[1:]
    return at >= table.text_columns or (at > 0 and any(cells) and all(map(NUMBER.fullmatch, cells)))
