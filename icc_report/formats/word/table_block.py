"""Write a Table block for Word, choosing each column's style and width, and where the table may break across pages."""

import re
from collections.abc import Sequence

from icc_report.core.blocks import Table, Text, plain_text
from icc_report.formats.word import tables
from icc_report.formats.word.markup import PLAIN, RunFormat
from icc_report.formats.word.references import References
from icc_report.formats.word.styles import TABLE_SIZE
from icc_report.formats.word.text import TextContext, paragraphs
from icc_report.support.language import NO_VALUE_DASH

NUMBER = re.compile(rf"[-+−]?[\d.,]+%?|{NO_VALUE_DASH}|")
SHORT_TABLE = 12  # with fewer rows than this, it stays on one page


def table_block(
    table: Table, context: TextContext, references: References, is_inside: bool, picture_width: int = 0
) -> str:
    """Return a table without its caption.

    A table that `is_inside` another, or that is too wide, has small type. `picture_width` is the width of any pictures
    in the last column.
    """
    grid: list[Sequence[Text]] = [table.head, *table.printed()]
    texts = [list(map(plain_text, cells)) for cells in grid]
    columns = list(zip(*texts, strict=True))
    is_small = is_inside or sum(tables.width_range(column, TABLE_SIZE).least for column in columns) > context.room
    styles = _column_styles(table, columns, is_small)
    ranges = [tables.width_range_in(style, column) for style, column in zip(styles, columns, strict=True)]
    if picture_width:
        ranges[-1] = tables.WidthRange(picture_width + tables.GUTTER, picture_width + tables.GUTTER)
    widths = tables.column_widths(ranges, tables.compact_width(ranges, context.room) if table.halves else context.room)
    rows = []
    for line, cells in enumerate(grid):
        is_head, is_last = line == 0, line == len(grid) - 1
        keep = context.keep or (not is_last and (is_head or len(table.rows) < SHORT_TABLE))
        run_format = RunFormat("ColumnTitle") if is_head else PLAIN
        written = [
            tables.cell(
                paragraphs(cell, TextContext(style, width, keep, run_format), references), width, at_bottom=is_head
            )
            for cell, style, width in zip(cells, styles, widths, strict=True)
        ]
        rows.append(tables.row(written, is_head=is_head, may_split=tables.is_tall(texts[line])))
    return tables.table(rows, widths, "ReportTable", table.caption)


def _column_styles(table: Table, columns: Sequence[Sequence[str]], is_small: bool) -> list[str]:
    """Return the paragraph style of each column."""
    styles: list[str] = []
    for index, column in enumerate(columns):
        if _holds_numbers(table, index, column):
            styles.append("TableNumber")
        elif styles and styles[-1] == "TableNumber":
            styles.append("TableRemark")
        else:
            styles.append("TableText")
    return [f"Small{style}" for style in styles] if is_small else styles


def _holds_numbers(table: Table, index: int, column: Sequence[str]) -> bool:
    """Return whether a column holds numbers.

    A Table says only how many of its first columns are text. A numeric column among those is recognised by its cells.
    """
    cells = column[1:]
    return index >= table.text_columns or (index > 0 and any(cells) and all(map(NUMBER.fullmatch, cells)))
