"""From a file's sheets to a bank: its tables, their columns, then their rows."""

import re
from functools import partial

from icc_report.bank.fields import to_number
from icc_report.bank.source import Source
from icc_report.builtin.importers.tables.blocks import count_numbers, find_blocks
from icc_report.builtin.importers.tables.columns import Columns
from icc_report.builtin.importers.tables.headers import Headers, matches
from icc_report.builtin.importers.tables.parameters import UnsettledError
from icc_report.builtin.importers.tables.presets import Layout
from icc_report.builtin.importers.tables.rows import RowReader
from icc_report.errors import quoted, some
from icc_report.hooks import Imported, Importer
from icc_report.tables import HEADER_DEPTH, SPREADSHEETS

TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", *SPREADSHEETS}
STATED_CONSTANT = re.compile(r"(?<!\w)D\s*[=＝]\s*(1[.,]7\d*)")


def importer(layout: Layout) -> Importer:
    return Importer(layout.name, partial(_recognizes, layout), partial(_read, layout))


def _recognizes(layout: Layout, source: Source) -> bool:
    if source.path.suffix.lower() not in TABLES:
        return False
    if not layout.signature:
        return layout.name == "table"
    heads = (row.cells for rows in source.sheets.values() for row in rows[:HEADER_DEPTH])
    return any(all(any(matches(sign, cell) for cell in cells) for sign in layout.signature) for cells in heads)


def _read(layout: Layout, source: Source) -> Imported:
    headers, reader = Headers(source, layout), RowReader(source, layout)
    tables = {name: blocks for name, rows in source.sheets.items() if (blocks := list(find_blocks(headers, rows)))}
    if not tables:
        first = (cell for rows in source.sheets.values() for row in rows[:1] for cell in row.cells if cell.strip())
        source.refuse(
            f"No header names a parameter such as a, b or difficulty. The first row has: "
            f"{some(map(quoted, first)) or 'nothing'}. Name the columns, as in --map b=COLUMN, or pass --preset."
        )
    for name in (name for name in source.sheets if name not in tables):
        reader.gathering.set_aside("sheets without parameters", name)
    for name, blocks in tables.items():
        for row in source.sheets[name]:
            if row.line < blocks[0][0].line and count_numbers(row):
                reader.gathering.set_aside("above the header", f"line {row.line}")
        for header, rows in blocks:
            try:
                reader.read_table(Columns(headers, header, rows).settle(), rows, name if len(tables) > 1 else "")
            except UnsettledError as error:
                source.refuse(str(error), header.line)
    if source.options.D is None and not any(
        "D" in settings for settings in [layout.settings, *reader.settings.values()]
    ):
        _refuse_stated_constant(source)
    scales = {name: reader.settings.get(name, {}) for name, _ in reader.gathering.items}
    return reader.gathering.finish({**layout.settings, "scales": scales})


def _refuse_stated_constant(source: Source) -> None:
    """A title or a footnote may say that D is not the 1 that we would take."""
    for row in (row for rows in source.sheets.values() for row in rows):
        if (stated := STATED_CONSTANT.search(",".join(row.cells))) and count_numbers(row) < 2:
            constant = to_number(stated[1])
            source.refuse(f"This line says D = {constant:g}. Pass --D {constant:g} to use that, or --D 1.", row.line)
