"""Find the columns that the user names with options such as --group and --person.

A column is looked for among the export's columns first, and then in the table from which the export was made.
"""

from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.items import Item
from icc_report.core.responses.exports import Export, ItemColumn
from icc_report.core.responses.options import split_bands
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.names import with_names
from icc_report.responses.columns.pairing import match_items
from icc_report.support.errors import quoted, some, suggest
from icc_report.support.tables.cells import Cells
from icc_report.support.tables.frames import Frame
from icc_report.support.text import fold


class PersonColumn(NamedTuple):
    """A column that describes the people, such as their ids or groups, and is not an item."""

    column: ItemColumn
    rows: NDArray[np.intp]  # each person's row index in the column
    lines: NDArray[np.intp]  # the line number of each of the column's rows
    column_index: int | None = None  # the index among the export's columns, if it is one of them
    owners: Cells | None = None  # the person of each row, if the table is long
    bands: str = ""  # what follows the colon in --group age:30,45

    @property
    def cells(self) -> Cells:
        """The answers in the column, even if a tool has also given them marks."""
        return self.column.cells if self.column.answers is None else self.column.answers


def source_table(source: ResponseSource, export: Export) -> tuple[Frame, NDArray[np.intp]]:
    """Return the table from which an export was made, and each person's row index in it.

    If the export's lines cannot be found in that table, the table that is returned has no columns.
    """
    table = source.taken if export.table is None else export.table
    if table is not None and len(table):
        rows = np.searchsorted(table.lines, export.lines).clip(max=len(table) - 1)
        if (table.lines[rows] == export.lines).all():
            return table, rows
    return Frame([], [], export.lines), np.arange(len(export.lines))


def find_person_columns(
    source: ResponseSource, export: Export, known: Sequence[Item], option: str, names: Sequence[str]
) -> list[PersonColumn]:
    """Return the column that each name matches, without duplicates.

    `option` is the command-line option to mention in an error. It is an error to name one of the `known` items.
    """
    if not names:
        return []
    columns, people = with_names(export.columns), np.arange(len(export.lines))
    exported = [PersonColumn(column, people, export.lines, i) for i, column in enumerate(columns)]
    exported += [PersonColumn(column, people, export.lines) for column in export.spare]
    table, rows = source_table(source, export)
    owners = table[export.person] if export.long and export.person is not None and table.columns else None
    in_table = [
        PersonColumn(ItemColumn(header, cells), rows, table.lines, owners=owners)
        for header, cells in zip(table.header, table.columns, strict=True)
        if header
    ]
    items = match_items(source, dict(enumerate(columns)), known) if export.headed else {}
    ids = {fold(item.id) for item in known} if export.headed else set()
    found = {}
    headers = {fold(each.column.header) for each in (*exported, *in_table)}
    for given in names:
        name, bands = (given, "") if fold(given) in headers else split_bands(given)
        each = _column_named(source, option, name, exported, in_table)
        if each.column_index in items or (each.column_index is None and fold(each.column.header) in ids):
            source.refuse(
                f"{option} {quoted(name)} is an item of the bank or the key. Remove that item from the bank or the "
                "key, or name another column."
            )
        source.withdraw(each.column.header)
        found[id(each)] = each._replace(bands=bands)
    return list(found.values())


def _column_named(
    source: ResponseSource, option: str, name: str, exported: Sequence[PersonColumn], in_table: Sequence[PersonColumn]
) -> PersonColumn:
    """Return the one column that a name matches: by header or id, or else by stem, or else as a pattern.

    The export's columns are preferred to the table's, because the importer has applied their labels and missing-value
    codes.
    """
    tests: list[Callable[[ItemColumn], bool]] = [
        lambda column: fold(name) in (fold(column.header), fold(column.id)),
        lambda column: fold(name) == fold(column.stem),
        lambda column: any(fnmatchcase(fold(own), fold(name)) for own in (column.header, column.id)),
    ]
    matches = ([each for each in among if test(each.column)] for test in tests for among in (exported, in_table))
    found = next(filter(None, matches), None)
    if not found or not name.strip():
        known = [own for each in (*in_table, *exported) for own in (each.column.header, each.column.id) if own]
        source.refuse(f"{option} {quoted(name)} matches no column. {suggest(name, known)}")
    if len(found) > 1:
        headers = some(quoted(each.column.header) for each in found)
        source.refuse(
            f"{option} {quoted(name)} matches {len(found):,} columns: {headers}. Give the exact header of one column."
        )
    return found[0]
