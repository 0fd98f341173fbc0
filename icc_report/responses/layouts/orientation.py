"""Detect tables whose rows may be items or single answers rather than people, and ask the user."""

import re
from itertools import permutations

from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts.columns import columns_as_items
from icc_report.responses.values import score_of
from icc_report.responses.vocabulary import ABOUT_PEOPLE, ITEM, WHO, is_one_of, mentions
from icc_report.support.errors import quoted
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import Cells, identities
from icc_report.support.tables.frames import Frame
from icc_report.support.text import fold

NUMBERED_ITEM = rf"({ITEM}|第)( \d+)+( \w)?"
NUMBERED_PERSON = rf"({WHO}) \d+|\d{{4,}}"
FULL_NAME = re.compile(r"[A-ZÀ-Ý][^\W\d]+,?( [A-ZÀ-Ý][^\W\d]*\.?)+")
MOST_COLUMNS = 40  # a wider table is not tested for being a long table
FEWEST_PEOPLE = 5


def ask_if_rows_are_items(source: ResponseSource, table: Frame) -> None:
    """Ask the user if the table is transposed, when its first column looks like item ids or its header like people."""
    first = next(iter(columns_as_items(table)), None)
    if first is None or first.answer is None or _is_orientation_known(source, first.about.header):
        return
    name, cells = first.about.header, table[first.answer]
    has_items = _is_mostly_unique(cells) and (
        is_one_of(ITEM, name) or all(is_one_of(NUMBERED_ITEM, text) for text in _middle_cells(cells))
    )
    is_counted = "1" in table.header  # the columns are numbered from 1, so a header such as 1000 is not a person's id
    numbered = 0 if is_counted else sum(is_one_of(NUMBERED_PERSON, each) for each in table.header)
    named = sum(bool(FULL_NAME.fullmatch(each)) for each in table.header) if _may_number_items(name, cells) else 0
    if has_items or max(numbered, named) > len(table.header) / 2:
        _ask_about_transposing(source, name)


def ask_what_a_row_is(source: ResponseSource, table: Frame) -> None:
    """Ask the user what a row is, if the cells suggest that each row is one answer or one item, and not one person.

    This is for tables whose headers do not show which columns are items.
    """
    columns = {item.about.header: table[item.answer] for item in columns_as_items(table) if item.answer is not None}
    if not columns or _is_orientation_known(source, next(iter(columns))):
        return
    if readings := _long_readings(columns, len(table)):
        readings.append(Reading("If each row is a person, name the item columns with --items."))
        source.stop_to_ask("It is not clear whether each row is one person or one answer.", readings)
    (name, first), *others = columns.items()
    has_names = any(_is_mostly_unique(cells) and score_of(cells[0]) is None for _, cells in others)
    if not has_names and (_may_number_items(name, first) or (not table.header[0] and _is_mostly_unique(first))):
        _ask_about_transposing(source, name)


def _may_number_items(header: str, cells: Cells) -> bool:
    """Return whether a column could hold item ids.

    Its cells must nearly all differ and must have digits, and its header must not have a word such as "student".
    """
    is_numbered = _is_mostly_unique(cells) and all(re.search(r"\d", text) for text in _middle_cells(cells))
    return is_numbered and not mentions(ABOUT_PEOPLE, header)


def _is_orientation_known(source: ResponseSource, first: str) -> bool:
    """Return whether the user's options, bank or key file already show whether the rows are people.

    `first` is the header of the table's first column.
    """
    options = source.options
    has_known_items = not set(map(fold, source.known)).isdisjoint(
        map(fold, source.taken.header if source.taken else ())
    )
    is_described = options.describes_people(first) or fold(first) in map(fold, options.ignore)
    return options.transpose or "person" in options.columns or is_described or has_known_items


def _ask_about_transposing(source: ResponseSource, first: str) -> None:
    """Stop and ask the user whether the people are in the rows or in the columns."""
    readings = [
        Reading("Each row is a person", ("--map", f"person={first}")),
        Reading("Each column is a person", ("--transpose",)),
    ]
    source.stop_to_ask("It is not clear whether the people are in the rows or in the columns.", readings)


def _long_readings(columns: dict[str, Cells], rows: int) -> list[Reading]:
    """Return a `Reading` for each pair of columns that could hold the person and the item, if each row is an answer."""
    repeating = {name: cells for name, cells in columns.items() if 2 < len(cells.counts) <= rows / 3}
    readings = []
    for person, item in permutations(repeating, 2) if len(columns) <= MOST_COLUMNS else ():
        if _is_a_grid(columns[person], columns[item]) and _has_answers(columns, [columns[person], columns[item]]):
            meaning = f"Each row is one answer, with the person in {quoted(person)} and the item in {quoted(item)}"
            readings.append(Reading(meaning, ("--map", f"person={person}", "--map", f"item={item}")))
    return readings


def _is_a_grid(person: Cells, item: Cells) -> bool:
    """Return whether these two columns have about one row for each combination of a person and an item.

    Up to two thirds of the combinations may be missing, but hardly any may be repeated.
    """
    named = item.where(bool)
    person, item = person.take(named), item.take(named)
    people, items, rows = len(person.counts), len(item.counts), len(item)
    is_full = people >= max(items, FEWEST_PEOPLE) and 0.95 * rows <= people * items <= 3 * rows
    return is_full and bool(identities([person, item]).max() + 1 >= 0.95 * rows)


def _has_answers(columns: dict[str, Cells], pair: list[Cells]) -> bool:
    """Return whether some column could hold the answers, if the two columns in `pair` are the person and the item.

    Such a column has few distinct values, and varies both within a person's rows and within an item's rows.
    """
    closed = [cells for cells in columns.values() if len(cells.counts) <= len(cells) / 3]
    return any(all(identities([each, cells]).max() >= len(each.counts) for each in pair) for cells in closed)


def _is_mostly_unique(cells: Cells) -> bool:
    """Return whether nearly every cell of a column is different."""
    return len(cells) > 2 and len(cells.counts) >= 0.9 * len(cells)


def _middle_cells(cells: Cells) -> list[str]:
    """Return up to three cells from the middle of a column, since the first and last may label special rows."""
    middle = len(cells) // 2
    return [cells[row] for row in range(max(middle - 1, 0), min(middle + 2, len(cells)))]
