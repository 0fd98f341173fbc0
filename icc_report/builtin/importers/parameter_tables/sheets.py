"""Import a file of parameter tables: find the tables, decide what each column holds, and read the rows as items."""

import re
from functools import partial

from icc_report import Imported, Importer, Source
from icc_report.builtin.importers.parameter_tables.bracketed_errors import split_errors
from icc_report.builtin.importers.parameter_tables.columns import ColumnResolver
from icc_report.builtin.importers.parameter_tables.find_tables import (
    SheetTable,
    count_numbers,
    find_tables,
    table_without_known_header,
)
from icc_report.builtin.importers.parameter_tables.headers import HeaderReader, matches
from icc_report.builtin.importers.parameter_tables.presets import Preset
from icc_report.builtin.importers.parameter_tables.rows import RowReader
from icc_report.builtin.importers.parameter_tables.statements import notes_of_tables, question_about_metric, text_cells
from icc_report.builtin.importers.parameter_tables.workbook import bank_settings, item_summaries
from icc_report.toolkit import HEADER_DEPTH, SPREADSHEETS, Row, quoted, some, suggest

TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".txt", ".dat", *SPREADSHEETS}
SHEETS_NAMED = 20
NUMBER_START = re.compile(r"\W*\d")


def importer(preset: Preset) -> Importer:
    """Return an importer for the kind of table that `preset` describes."""
    return Importer(preset.name, partial(_recognizes, preset), partial(_read, preset))


def _recognizes(preset: Preset, source: Source) -> bool:
    """Return whether a file is a table with the preset's headers. The preset "table" accepts any table."""
    if source.path.suffix.lower() not in TABLE_SUFFIXES:
        return False
    if preset.name == "table":
        return True
    for rows in source.sheets.values():
        for index, row in enumerate(rows[:HEADER_DEPTH]):
            if _has_signature(preset, row) and _has_prefix(preset, rows[index + 1 :]):
                return True
    return False


def _has_signature(preset: Preset, header: Row) -> bool:
    """Return whether a row has every header in one of the sets of headers that identify the preset's tables."""
    return any(
        all(any(matches(pattern, cell) for cell in header.cells) for pattern in signature)
        for signature in preset.signatures
    )


def _has_prefix(preset: Preset, rows: list[Row]) -> bool:
    """Return whether some row starts with the text that the preset's program puts before ids, such as eRm's 'beta '.

    The result is True if the preset has no such prefix.
    """
    return not preset.id_prefix or any(row.cells[0].startswith(preset.id_prefix) for row in rows)


def _read(preset: Preset, source: Source) -> Imported:
    """Return the bank in a file's tables, or raise an error that lists the file's ambiguities or mistakes."""
    headers, reader = HeaderReader(source, preset), RowReader(source, preset)
    collector = reader.collector
    sheets = dict(source.sheets)
    settings = {}
    if preset.verbatim and sheets.keys() >= {"items", "scales"}:  # other sheets are plugins' tables
        settings = bank_settings(sheets["scales"], source)
        if summaries := sheets.get("observed"):
            settings["observed"] = item_summaries(summaries, source)
        sheets = {"items": sheets["items"]}
    tables_by_sheet = {
        name: [split_errors(headers, table) for table in find_tables(headers, rows)] for name, rows in sheets.items()
    }
    tables_by_sheet = {name: tables for name, tables in tables_by_sheet.items() if tables}
    # A sheet of notes may explain what a and b mean, and so seem to have a header.
    with_numbers = {name: tables for name, tables in tables_by_sheet.items() if _have_parameters(headers, tables)}
    if with_numbers or len(sheets) > 1:
        tables_by_sheet = with_numbers
    if not tables_by_sheet:
        _refuse_unknown_headers(headers, reader)
    _refuse_unknown_mapped_columns(headers, [table.header for tables in tables_by_sheet.values() for table in tables])
    notes: list[Row] = []
    cells: list[tuple[int, str, str]] = []
    for name, rows in sheets.items():
        if name not in tables_by_sheet:
            collector.set_aside("sheets without parameters", name)
            notes += rows
            continue
        tables = tables_by_sheet[name]
        _set_aside_above(reader, rows, tables[0])
        for (header, body), table_notes in zip(tables, notes_of_tables(rows, tables), strict=True):
            columns = ColumnResolver(headers, header, body, collector.ask).resolve()
            reader.read_table(columns, header, body, name if len(tables_by_sheet) > 1 else "", table_notes)
            notes += table_notes
            cells += text_cells(columns, body)
    stated = [preset.settings, *reader.settings.values()]
    has_constant = source.options.D is not None or any("D" in each for each in stated)
    items = [item for _, item in collector.items.values()]
    if not has_constant and (question := question_about_metric(notes, cells, items)):
        collector.ask(question)
    of_workbook = settings.pop("scales", {})
    scales = {name: reader.settings.get(name, {}) | of_workbook.get(name, {}) for name, _ in collector.items}
    return collector.finish({**preset.settings, **settings, "scales": scales})


def _set_aside_above(reader: RowReader, rows: list[Row], first: SheetTable) -> None:
    """Record that rows with numbers above the first header were left out."""
    for row in rows:
        if row.line < first.header.line and count_numbers(row):
            reader.collector.set_aside("above the header", f"line {row.line}")


def _have_parameters(headers: HeaderReader, tables: list[SheetTable]) -> bool:
    """Return whether any cell under a parameter's header starts like a number, even a mistyped one."""
    for header, rows in tables:
        columns = [column for column in headers.read(header) if column.is_parameter]
        if any(NUMBER_START.match(row.cells[column.position]) for row in rows for column in columns):
            return True
    return False


def _refuse_unknown_mapped_columns(headers: HeaderReader, header_rows: list[Row]) -> None:
    """Refuse a --map that names a column that is in none of the tables."""
    known = [cell.strip() for row in header_rows for cell in row.cells]
    for column in headers.mapped_columns(known):
        if column.position < 0:
            message = f"There is no column {quoted(column.header)}. {suggest(column.header, filter(None, known))}"
            headers.source.refuse(message, header_rows[0].line)


def _refuse_unknown_headers(headers: HeaderReader, reader: RowReader) -> None:
    """Raise an error for a file in which no header names a parameter.

    If some columns could be parameters, the error is a `QuestionError` that asks the user what they hold.
    """
    source = headers.source
    tables = [table for rows in source.sheets.values() if (table := table_without_known_header(source, rows))]
    if tables:
        _refuse_unknown_mapped_columns(headers, [table.header for table in tables])
    for table in tables:
        ColumnResolver(headers, *table, reader.collector.ask).resolve()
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
