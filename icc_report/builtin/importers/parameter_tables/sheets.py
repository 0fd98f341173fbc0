"""From a file's sheets to a bank: its tables, their columns, then their rows."""

import re
from collections.abc import Collection
from functools import partial

from icc_report import Imported, Importer, Question, Source
from icc_report.builtin.importers.parameter_tables.blocks import Block, count_numbers, find_blocks, first_block
from icc_report.builtin.importers.parameter_tables.columns import Columns
from icc_report.builtin.importers.parameter_tables.headers import Headers, matches
from icc_report.builtin.importers.parameter_tables.presets import Layout
from icc_report.builtin.importers.parameter_tables.rows import RowReader
from icc_report.builtin.importers.parameter_tables.workbook import bank_settings
from icc_report.toolkit import HEADER_DEPTH, SPREADSHEETS, SUMMARY, Row, fold, quoted, some, to_number

TABLES = {".csv", ".tsv", ".tab", ".txt", ".dat", *SPREADSHEETS}
CAPTION_NUMBER = re.compile(r"(table|figure|section|version|表)\s*[\d.]+", re.IGNORECASE)
STATED_CONSTANT = re.compile(r"(?<![\d.-])1[.,]7(0\d*)?(?!\.?\d)")
NORMAL_METRIC = re.compile(r"normal[- ](metric|ogive)|probit|正态(量尺|尺度|肩形)", re.IGNORECASE)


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
    tables = {name: list(find_blocks(headers, rows)) for name, rows in sheets.items()}
    tables = {name: blocks for name, blocks in tables.items() if blocks}
    if not tables:
        _refuse_unnamed(headers, reader)
    for name, rows in sheets.items():
        if name not in tables:
            collector.set_aside("sheets without parameters", name)
            continue
        _read_sheet(headers, reader, rows, tables[name], name if len(tables) > 1 else "")
    stated = [layout.settings, *reader.settings.values()]
    if source.options.D is None and not any("D" in each for each in stated):
        for name, rows in sheets.items():
            item_lines = {row.line for block in tables.get(name, ()) for row in block.rows if _is_item(row)}
            if question := _stated_constant(rows, item_lines, source):
                collector.ask(question)
    own = settings.pop("scales", {})
    scales = {name: reader.settings.get(name, {}) | own.get(name, {}) for name, _ in collector.items}
    return collector.finish({**layout.settings, **settings, "scales": scales})


def _read_sheet(headers: Headers, reader: RowReader, rows: list[Row], blocks: list[Block], scale: str) -> None:
    for row in rows:
        if row.line < blocks[0].header.line and count_numbers(row):
            reader.collector.set_aside("above the header", f"line {row.line}")
    for header, body in blocks:
        columns = Columns(headers, header, body, reader.collector.ask).settle()
        reader.read_table(columns, header, body, scale)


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
        "Name the columns, as in --map b=COLUMN, or pass --preset."
    )


def _is_item(row: Row) -> bool:
    """A footnote has no cell that is a number, or only the constant that it states."""
    numbers = [cell for cell in row.cells if to_number(cell) is not None]
    states_constant = len(numbers) == 1 and re.search(r"\bD\b|[Cc]onstant|常数", row.cells[0])
    return bool(numbers) and not states_constant


def _stated_constant(rows: list[Row], item_lines: Collection[int], source: Source) -> Question | None:
    """A title, header or footnote may say that D is not the 1 that we would take."""
    for row in rows:
        if row.line in item_lines or count_numbers(row) > 2 or SUMMARY.fullmatch(fold(row.cells[0])):
            continue
        text = CAPTION_NUMBER.sub("", ",".join(row.cells))
        if found := STATED_CONSTANT.search(text):
            constant = f"{to_number(found[0]):g}"
            advice = f"This line says {constant}, the usual scaling constant. Pass --D {constant} to use it, or --D 1."
            return Question(advice, ("--D", constant), row.line)
        if (found := NORMAL_METRIC.search(text)) and not source.options.model:
            advice = f"This line says {quoted(found[0])}. Pass --D 1.7 or --model normal-ogive for that, or --D 1."
            return Question(advice, ("--D", "1.7"), row.line)
    return None
