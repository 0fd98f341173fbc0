"""From a file's sheets to a bank: its tables, their columns, then their rows."""

import re
from functools import partial

from icc_report import Imported, Importer, Source
from icc_report.builtin.importers.parameter_tables.bracketed_errors import split_errors
from icc_report.builtin.importers.parameter_tables.columns import Columns
from icc_report.builtin.importers.parameter_tables.find_tables import Block, count_numbers, find_blocks, first_block
from icc_report.builtin.importers.parameter_tables.headers import Headers, matches
from icc_report.builtin.importers.parameter_tables.presets import Layout
from icc_report.builtin.importers.parameter_tables.rows import RowReader
from icc_report.builtin.importers.parameter_tables.statements import notes_of_blocks, question_about_metric, text_cells
from icc_report.builtin.importers.parameter_tables.workbook import bank_settings, item_summaries
from icc_report.toolkit import HEADER_DEPTH, SPREADSHEETS, Row, quoted, some, suggest

TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", *SPREADSHEETS}
SHEETS_NAMED = 20
NUMBER_START = re.compile(r"\W*\d")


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
        settings = bank_settings(sheets["scales"], source)
        if summaries := sheets.get("observed"):
            settings["observed"] = item_summaries(summaries, source)
        sheets = {"items": sheets["items"]}
    tables = {
        name: [split_errors(headers, block) for block in find_blocks(headers, rows)] for name, rows in sheets.items()
    }
    tables = {name: blocks for name, blocks in tables.items() if blocks}
    # A sheet of notes may explain what a and b mean, and so seem to have a header.
    with_numbers = {name: blocks for name, blocks in tables.items() if _have_parameters(headers, blocks)}
    if with_numbers or len(sheets) > 1:
        tables = with_numbers
    if not tables:
        _refuse_unnamed(headers, reader)
    _refuse_absent_choices(headers, [block.header for blocks in tables.values() for block in blocks])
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
    has_constant = source.options.D is not None or any("D" in each for each in stated)
    items = [item for _, item in collector.items.values()]
    if not has_constant and (question := question_about_metric(notes, cells, items)):
        collector.ask(question)
    own = settings.pop("scales", {})
    scales = {name: reader.settings.get(name, {}) | own.get(name, {}) for name, _ in collector.items}
    return collector.finish({**layout.settings, **settings, "scales": scales})


def _set_aside_above(reader: RowReader, rows: list[Row], first: Block) -> None:
    for row in rows:
        if row.line < first.header.line and count_numbers(row):
            reader.collector.set_aside("above the header", f"line {row.line}")


def _have_parameters(headers: Headers, blocks: list[Block]) -> bool:
    """Return whether any cell under a parameter's header starts as a number does, even if it is mistyped."""
    for header, rows in blocks:
        columns = [column for column in headers.read(header) if column.is_parameter]
        if any(NUMBER_START.match(row.cells[column.at]) for row in rows for column in columns):
            return True
    return False


def _refuse_absent_choices(headers: Headers, header_rows: list[Row]) -> None:
    """Refuse a --map whose column is in none of the tables."""
    known = [cell.strip() for row in header_rows for cell in row.cells]
    for column in headers.chosen(known):
        if column.at < 0:
            message = f"There is no column {quoted(column.header)}. {suggest(column.header, filter(None, known))}"
            headers.source.refuse(message, header_rows[0].line)


def _refuse_unnamed(headers: Headers, reader: RowReader) -> None:
    """Ask about the columns that could be parameters, or else refuse the file. No header names a parameter."""
    source = headers.source
    blocks = [block for rows in source.sheets.values() if (block := first_block(source, rows))]
    if blocks:
        _refuse_absent_choices(headers, [block.header for block in blocks])
    for block in blocks:
        Columns(headers, *block, reader.collector.ask).settle()
    reader.collector.raise_questions()
    if len(source.sheets) > 1:
        found = f"The sheets are {some(map(quoted, source.sheets), SHEETS_NAMED)}, and --sheet NAME chooses one."
    else:
        first = [quoted(cell) for rows in source.sheets.values() for row in rows[:1] for cell in row.cells if cell]
        found = f"The first row has: {some(first) or 'nothing'}."
    source.refuse(
        f"No header names a parameter such as a, b or difficulty. {found} "
        "Name the columns, as in --map b=COLUMN, or pass --preset. If it holds responses, pass --items."
    )
