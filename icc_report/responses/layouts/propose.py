"""Infer the layout of a plain table, which is a table that no known testing tool wrote, from its headers and cells."""

from dataclasses import replace

import numpy as np

from icc_report.core.responses.data import SPARE_COLUMNS
from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.layout import ItemIndices, Layout, RowRole, TableWithLayout
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts import columns, strings
from icc_report.responses.layouts.header import header_row
from icc_report.responses.layouts.long import is_long_header, long_layout
from icc_report.responses.layouts.orientation import ask_if_rows_are_items
from icc_report.responses.layouts.row_comparison import LABEL_COLUMNS
from icc_report.responses.layouts.rows import FEWEST_PEOPLE, assign_role, find_rows, role_of_label, without_rows
from icc_report.responses.values import is_blank
from icc_report.responses.vocabulary import OTHER_ID, PERSON_NUMBER, VERSION, is_one_of
from icc_report.support.errors import quoted
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import Cells, identities
from icc_report.support.tables.frames import Frame
from icc_report.support.tables.read import Row
from icc_report.support.text import to_number


def propose_layout(source: ResponseSource) -> TableWithLayout:
    """Read a table that no known testing tool wrote, and return it with the layout that it seems to have.

    The table may have a row for each answer (long), a string of answers such as BADC for each person, or a row for each
    person and a column for each item (wide). A wide table may lack a header.
    """
    if not source.head:
        if source.table_error:
            raise source.table_error
        source.refuse(
            "There are no responses. The table needs a header row of item ids, and then a row for each person."
        )
    if header := source.header(lambda cells: is_long_header(cells, source.options)):
        table = source.frame(header)
        if layout := long_layout(source, table):
            return TableWithLayout(
                table, replace(layout, rows=dict.fromkeys(source.options.rows.get("skip", ()), "skip"))
            )
    if source.path and strings.holds_answer_strings(source):
        return strings.lay_out(source)
    header = header_row(source)
    table = _with_rows_above(source, header, source.frame(header))
    if "item" in source.options.columns:
        columns.mapped_column(source, table, "item")  # this raises the error that no header has that name
    if not any(table.header):
        return TableWithLayout(table, _layout_without_header(source, table))
    ask_if_rows_are_items(source, table)
    rows = find_rows(source, table)
    people = without_rows(table, rows)
    rows |= _repeated_rows(source, people)
    version = next((i for i, name in enumerate(table.header) if is_one_of(VERSION, name)), None)
    return TableWithLayout(
        table, Layout(N_("Table"), tuple(columns.group_question_columns(people)), rows=rows, version=version)
    )


def _with_rows_above(source: ResponseSource, header: Row, table: Frame) -> Frame:
    """Return the table with any rows from above its header that have a role, such as a row of keys or of maximums."""
    stated = [line for lines in source.options.rows.values() for line in lines]
    above = [row for row in source.head if row.line < header.line and sum(map(bool, row.cells)) > 2]
    above = [row for row in above if row.line in stated or any(map(role_of_label, row.cells[:LABEL_COLUMNS]))]
    if not above:
        return table
    padded = [[*row.cells, *[""] * len(table.header)] for row in above]
    joined = [Cells.joined([Cells.of(row[i] for row in padded), cells]) for i, cells in enumerate(table.columns)]
    return Frame(table.header, joined, np.array([*(row.line for row in above), *table.lines]))


def _layout_without_header(source: ResponseSource, table: Frame) -> Layout:
    """Return a layout in which the items are numbered from 1, leaving out columns of names or ids."""
    rows = find_rows(source, table)
    names = [i for i, cells in enumerate(without_rows(table, rows).columns) if _names_people(cells)]
    source.note(SPARE_COLUMNS, len(names))
    indices = [i for i in range(len(table.header)) if i not in names]
    items = tuple(ItemIndices(ItemColumn(str(number)), answer=i) for number, i in enumerate(indices, 1))
    return Layout(N_("Table without a header"), items, rows=rows, person=next(iter(names), None), headed=False)


def _names_people(cells: Cells) -> bool:
    """Return whether a column without a header is empty, or holds names or ids rather than answers."""
    filled = [text for text in cells.counts if not is_blank(text)]
    is_wordy = cells.share(lambda text: len(text) > 2 and to_number(text) is None) > 0.5
    return not filled or is_wordy or len(filled) == len(cells) > 7


def _repeated_rows(source: ResponseSource, people: Frame) -> dict[int, RowRole]:
    """Return the rows that repeat an earlier person's id, each with the role "repeated".

    If such a row differs from the earlier one, the user is asked, unless --map person has named the id column.
    """
    options = source.options
    people = without_rows(people, dict.fromkeys(options.rows.get("repeated", ()), "repeated"))
    index = columns.mapped_column(source, people, "person")
    if index is None and not options.person:
        ids = (i for i, name in enumerate(people.header) if is_one_of(f"{PERSON_NUMBER}|{OTHER_ID}", name))
        index = max(ids, key=lambda i: len(people[i].counts), default=None)
    if index is None or len(people[index].counts) == len(people) or options.ignores(people.header[index]):
        return {}
    is_later = ~_is_first([people[index]]) & ~people[index].where(is_blank)
    # A scanner gives each sheet a new number or time, so columns without any repeated value are not compared.
    compared = [cells for cells in people.columns if len(cells.counts) < max(len(people), FEWEST_PEOPLE)]
    differs = is_later & _is_first(compared)
    differs &= ~np.isin(people.lines, options.rows.get("person", ()))
    if differs.any() and "person" not in options.columns:
        name = people.header[index]
        readings = [
            Reading("They are the same people, so use only each person's first row", ("--map", f"person={name}")),
            Reading("They are different people, so use every row", ("--ignore", name)),
        ]
        text = (
            f"{differs.sum():,} of the rows, such as this one, repeat an earlier id in {quoted(name)}, but differ from "
            "the earlier row in other columns."
        )
        source.ask(text, line=int(people.lines[differs.argmax()]), readings=readings)
    return assign_role(source, people, is_later, "repeated")


def _is_first(cells: list[Cells]) -> np.ndarray[tuple[int], np.dtype[np.bool_]]:
    """Return a mask of the rows that are the first with their combination of values in these columns."""
    is_first = np.zeros(len(cells[0]), bool)
    is_first[np.unique(identities(cells), return_index=True)[1]] = True
    return is_first
