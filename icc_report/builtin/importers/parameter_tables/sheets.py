"""From a file's sheets to a bank: its tables, their columns, then their rows."""

from functools import partial

from icc_report import Imported, Importer, Source
from icc_report.builtin.importers.parameter_tables.blocks import Block, count_numbers, find_blocks, first_block
from icc_report.builtin.importers.parameter_tables.brackets import split_errors
from icc_report.builtin.importers.parameter_tables.columns import Columns
from icc_report.builtin.importers.parameter_tables.headers import Headers, matches
from icc_report.builtin.importers.parameter_tables.model_names import LISTS, LOGISTIC
from icc_report.builtin.importers.parameter_tables.presets import Layout
from icc_report.builtin.importers.parameter_tables.rows import RowReader
from icc_report.builtin.importers.parameter_tables.statements import doubt_about_metric, notes_of_blocks, text_cells
from icc_report.builtin.importers.parameter_tables.workbook import bank_settings
from icc_report.toolkit import HEADER_DEPTH, SPREADSHEETS, Row, quoted, some

TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", *SPREADSHEETS}


def importer(layout: Layout) -> Importer:
    return Importer(layout.name, partial(_recognizes, layout), partial(_read, layout))


def _recognizes(layout: Layout, source: Source) -> bool:
    if source.path.suffix.lower() not in TABLES:
        return False
    if layout.name == "table":
        return True
    for rows in source.sheets.values():
        for at, row in enumerate(rows[:HEADER_DEPTH]):
            if _has_signature(layout, row) and _has_prefix(layout, rows[at + 1 :]):
                return True
    return False


def _has_signature(layout: Layout, header: Row) -> bool:
    return any(
        all(any(matches(pattern, cell) for cell in header.cells) for pattern in signature)
        for signature in layout.signatures
    )


def _has_prefix(layout: Layout, rows: list[Row]) -> bool:
    return not layout.id_prefix or any(row.cells[0].startswith(layout.id_prefix) for row in rows)


def _read(layout: Layout, source: Source) -> Imported:
    headers, reader = Headers(source, layout), RowReader(source, layout)
    collector = reader.collector
    sheets = dict(source.sheets)
    settings = {}
    if layout.verbatim and sheets.keys() >= {"items", "scales"}:  # any others are the tables of plugins
        settings, sheets = bank_settings(sheets["scales"], source), {"items": sheets["items"]}
    tables = {
        name: [split_errors(headers, block) for block in find_blocks(headers, rows)] for name, rows in sheets.items()
    }
    tables = {name: blocks for name, blocks in tables.items() if blocks}
    if not tables:
        _refuse_unnamed(headers, reader)
    notes: list[Row] = []
    cells: list[tuple[int, str, str]] = []
    for name, rows in sheets.items():
        if name not in tables:
            collector.set_aside("sheets without parameters", name)
            notes += rows
            continue
        _set_aside_above(reader, rows, tables[name][0])
        for (header, body), own_notes in zip(tables[name], notes_of_blocks(rows, tables[name]), strict=True):
            columns = Columns(headers, header, body, collector.ask).settle()
            reader.read_table(columns, header, body, name if len(tables) > 1 else "", own_notes)
            notes += own_notes
            cells += text_cells(columns, body)
    stated = [layout.settings, *reader.settings.values()]
    if source.options.D is None and not any("D" in each for each in stated):
        models = {item.get("model", "") for _, item in collector.items.values()}
        if question := doubt_about_metric(notes, cells, any_logistic=bool(models & {"", *LOGISTIC, *LISTS})):
            collector.ask(question)
    own = settings.pop("scales", {})
    scales = {name: reader.settings.get(name, {}) | own.get(name, {}) for name, _ in collector.items}
    return collector.finish({**layout.settings, **settings, "scales": scales})


def _set_aside_above(reader: RowReader, rows: list[Row], first: Block) -> None:
    for row in rows:
        if row.line < first.header.line and count_numbers(row):
            reader.collector.set_aside("above the header", f"line {row.line}")


def _refuse_unnamed(headers: Headers, reader: RowReader) -> None:
    """No header names a parameter: ask about the columns that could be one, if any could."""
    source = headers.source
    rows = next(iter(source.sheets.values()), [])
    if block := first_block(source, rows):
        Columns(headers, *block, reader.collector.ask).settle()
        reader.collector.raise_questions()
    first = [quoted(cell) for row in rows[:1] for cell in row.cells if cell.strip()]
    source.refuse(
        f"No header names a parameter such as a, b or difficulty. The first row has: {some(first) or 'nothing'}. "
        "Name the columns, as in --map b=COLUMN, or pass --preset. If it holds responses, pass --items."
    )
