"""The inspect command, which shows how a file would be read."""

from collections.abc import Iterator
from itertools import zip_longest
from pathlib import Path
from typing import TYPE_CHECKING

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import InputOptions
from icc_report.cli.options import PATH, counted
from icc_report.support.errors import some

if TYPE_CHECKING:
    from icc_report.core.responses.layout import Layout
    from icc_report.support.tables.read import Row

FIRST_ROWS = 6
FIRST_COLUMNS = 8  # shown of a table whose layout is not known yet
FIRST_ITEMS = 4  # the columns of this many items are shown, and those of the last item
WIDEST_CELL = 14


@click.command(cls=GroupedCommand)
@click.argument("file", type=PATH)
@options.inputs
@options.plugins
def inspect(file: Path, inputs: InputOptions, plugins: tuple[str, ...]) -> None:
    """Show how a file would be read, and write nothing.

    It takes the same options for reading as build. For answers, it shows the first rows with the role of each row and
    column, the people and items that were found, and whether the marks add up to the file's own total.
    """
    from icc_report.bank.read import summary
    from icc_report.responses.read import inspect_responses

    registry = icc_report.Registry(plugins)
    bank, source = inputs.open(file, registry)
    if source is None:
        assert bank
        click.echo("\n".join(bank.notes or [f"{file}: a bank.", *summary(bank)]))
        return
    found = inspect_responses(source, bank, inputs.models, registry)
    if found.layout and found.head:
        click.echo("\n".join(_table(found.head, found.header_line, found.layout)) + "\n")
    elif found.head:
        rows = [[str(row.line), *map(_short, row.cells[:FIRST_COLUMNS])] for row in found.head[:FIRST_ROWS]]
        click.echo("\n".join(_aligned(rows)) + "\n")
    if found.said:
        click.echo("\n  ".join(found.said))
    if found.error:
        raise found.error


def _table(head: "list[Row]", header_line: int, layout: "Layout") -> Iterator[str]:
    """Yield the first rows as aligned text, with each column's role above it and each row's role before it."""
    roles = _column_roles(layout)
    rows = head[: sum(row.line <= header_line for row in head) + FIRST_ROWS]
    width = max(len(row.cells) for row in rows)
    hidden = [column for item in layout.items[FIRST_ITEMS:-1] for column in item[1:] if column is not None]
    shown = [
        column
        for column in range(width)
        if column not in hidden and any("".join(row.cells[column : column + 1]) for row in rows)
    ]
    table = [["", "", *(roles.get(column, "-") for column in shown)]]
    for row in rows:
        role = _row_role(row.line, header_line, layout)
        table.append([str(row.line), role, *(_short("".join(row.cells[column : column + 1])) for column in shown)])
    yield from _aligned(table)
    if hidden:
        yield f"The columns of {counted(len(layout.items) - FIRST_ITEMS - 1, 'more item')} are not shown."
    if later := [f"{line} ({role})" for line, role in sorted(layout.rows.items()) if line > rows[-1].line]:
        yield f"Later rows that are not people: {some(later)}."


def _aligned(table: list[list[str]]) -> Iterator[str]:
    """Yield each row as a line of text, with its cells padded so that the columns line up."""
    widths = [max(map(len, column)) for column in zip_longest(*table, fillvalue="")]
    for cells in table:
        yield "  ".join(cell.ljust(size) for cell, size in zip(cells, widths, strict=False)).rstrip()


def _row_role(line: int, header_line: int, layout: "Layout") -> str:
    if line in layout.rows:
        return layout.rows[line]
    if line <= header_line:
        return "header" if line == header_line else "-"
    return "person" if layout.item is None else "answer"


def _column_roles(layout: "Layout") -> dict[int | None, str]:
    roles = {layout.person: "person", layout.total: "total", layout.item: "item", layout.version: "version"}
    roles[layout.topic] = "topic"
    for item in layout.items:
        roles |= {item.answer: "answer", item.key: "key", item.score: "score"}
    return roles


def _short(cell: str) -> str:
    """Return a cell's text on one line, cut to at most WIDEST_CELL characters."""
    text = "".join(filter(str.isprintable, " ".join(cell.split())))
    return text if len(text) <= WIDEST_CELL else text[: WIDEST_CELL - 1] + "…"
