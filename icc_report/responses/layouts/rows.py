"""Decide which rows of a table are not people, such as keys, maximums and means. Every importer uses this.

The --row option takes priority, then a row's label, and then a comparison of its cells with the other rows. The user is
asked about an unusual row that none of these explains.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from icc_report.core.responses.layout import RowRole, Rows
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.layouts.row_comparison import EDGE, LABEL_COLUMNS, RowComparison, has_varied_values
from icc_report.responses.values import is_blank
from icc_report.responses.vocabulary import FIRST_NAME, KEY_ROW, MAXIMUM_ROW, PERSON, SUMMARY_ROW, TOPIC, is_one_of
from icc_report.support.errors import quoted, some
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import Mask
from icc_report.support.tables.frames import Frame
from icc_report.support.text import to_number

LABELS: dict[RowRole, str] = {"key": KEY_ROW, "maximum": MAXIMUM_ROW, "summary": SUMMARY_ROW}
STATED: tuple[RowRole, ...] = ("key", "maximum", "skip")
LONGEST_LABEL = 30  # characters
FEWEST_PEOPLE = 10  # rows are compared with each other only if there are more than this
MOST_ROWS = 2000  # a longer table is unlikely to be edited by hand, so only its top and bottom are examined
KEY_OR_NAME = "This row is labelled 'Key'. It could be the answer key, or a person with that name."
MEANINGS = {
    "key": "Use as the answer key",
    "maximum": "Use as each item's maximum mark",
    "skip": "Leave out",
    "person": "Count as a person",
}


def find_rows(source: ResponseSource, table: Frame) -> dict[int, RowRole]:
    """Return the role of each row that is not a person, by line number."""
    stated = {line: role for role in STATED for line in source.options.rows.get(role, ())}
    people = source.options.rows.get("person", ())
    repeated, last_line = source.options.rows.get("repeated", ()), table.lines.max(initial=0)
    if unknown := [line for line in [*stated, *people, *repeated] if line > last_line]:
        source.refuse(
            f"--row names row {unknown[0]}, but the table ends in row {last_line}. Give the row number that a "
            "spreadsheet shows."
        )
    labelled = [*_labelled_rows(source, table), *_rows_of_topics(source, table)]
    found = {line: role for line, role in labelled if line not in people} | stated
    others = without_rows(table, found)
    if len(others) > FEWEST_PEOPLE:
        summaries = [line for line, role in found.items() if role == "summary"]
        found |= _unlabelled_roles(source, others.take(_rows_to_examine(others)), summaries)
    return found


def assign_role(source: ResponseSource, table: Frame, rows: Mask, role: RowRole) -> dict[int, RowRole]:
    """Return {line number: role} for the rows that the mask selects, except those that --row person names."""
    return {line: role for line in table.lines[rows].tolist() if line not in source.options.rows.get("person", ())}


def without_rows(table: Frame, rows: Rows) -> Frame:
    """Return the table without the rows whose line numbers are in `rows`."""
    has_a_role = np.isin(table.lines, list(rows))
    return table.take(~has_a_role) if has_a_role.any() else table


def role_of_label(text: str) -> RowRole | None:
    """Return the role that a row label such as KEY, "Out of" or Mean indicates, or None for any other text."""
    if len(text) > LONGEST_LABEL or text[-2:].isdecimal():  # a quick exit for ids, which mostly end in digits
        return None
    return next((role for role, pattern in LABELS.items() if is_one_of(pattern, text)), None)


def _labelled_rows(source: ResponseSource, table: Frame) -> Iterator[tuple[int, RowRole]]:
    """Yield the line number and role of each row that has a label such as Mean.

    A word such as Mean is not taken as a label if it is in a --group column, or if it occurs more than once in a column
    of answers.
    """
    indices = [i for i, name in enumerate(table.header) if not source.options.names_groups(name)]
    part = table.take(_rows_to_examine(table))
    for i in dict.fromkeys([*indices[:LABEL_COLUMNS], *filter(lambda i: has_varied_values(table[i]), indices[-1:])]):
        labels = {text: role for text in part[i].counts if (role := role_of_label(text))}
        if not labels:
            continue
        rows = np.flatnonzero(table[i].where(labels.__contains__)).tolist()
        for row in rows:
            role = labels[table[i][row]]
            is_a_label = has_varied_values(table[i]) or table[i].counts[table[i][row]] == 1
            if is_a_label and role == "key":
                yield from _row_of_keys(source, table, row, i)
            elif is_a_label:
                if _has_another_name(table, row, i):
                    text = f"This row has {quoted(table[i][row])}, which could be a label or a person's name."
                    _ask_before_marking(source, int(table.lines[row]), text, role)
                yield int(table.lines[row]), role


def _rows_of_topics(source: ResponseSource, table: Frame) -> Iterator[tuple[int, RowRole]]:
    """Yield the line number and role of each row of a transposed table that holds the items' topics."""
    if source.options.transpose:
        for row in np.flatnonzero(table[0].where(lambda text: is_one_of(TOPIC, text))).tolist():
            if any(len(cell) > 1 and to_number(cell) is None and not is_blank(cell) for cell in table.row(row)[1:]):
                yield int(table.lines[row]), "topic"


def _row_of_keys(source: ResponseSource, table: Frame, row: int, index: int) -> Iterator[tuple[int, RowRole]]:
    """Yield the line number and role of a row with a label such as "Key" or "Correct", or ask the user about it.

    The role is usually "key". It is "summary" if the row seems to count the people who answered each item correctly.
    The user is asked if "Key" could be a person's surname.
    """
    line, cells = int(table.lines[row]), table.row(row)
    if sum((to_number(cell) or 0) > 9 or "%" in cell or "." in cell for cell in cells) > len(cells) / 2:
        yield line, "summary"
    elif cells[index] != "Key" or (_is_at_an_edge(table, row) and _count_identifiers(table, row) == 1):
        has_names = table[index].share(lambda text: text[-1].isdecimal()) < 0.5
        if cells[index] == "Key" and source.known and has_names:  # the bank or --key may already give the keys
            _ask_before_marking(source, line, KEY_OR_NAME, "key")
        yield line, "key"
    elif line not in source.options.rows.get("person", ()) + source.options.rows.get("key", ()):
        _ask(source, [line], KEY_OR_NAME, ["key", "person"])


def _has_another_name(table: Frame, row: int, index: int) -> bool:
    """Return whether a row that has a label such as Mean in column `index` also identifies a person elsewhere.

    That is so if another column has an id, an email address or a name that no other row has.
    """
    others = [i for i, name in enumerate(table.header) if i != index and table[i][row]]
    others = [i for i in others if is_one_of(f"{PERSON}|{FIRST_NAME}", table.header[i])]
    return any(table[i].counts[table[i][row]] == 1 and not role_of_label(table[i][row]) for i in others)


def _is_at_an_edge(table: Frame, row: int) -> bool:
    """Return whether a row is among the first two or the last two, or has only labelled rows below it."""
    later = range(row + 1, len(table))
    return row < 2 or len(later) < 2 or all(any(map(role_of_label, table.row(i)[:LABEL_COLUMNS])) for i in later)


def _count_identifiers(table: Frame, row: int) -> int:
    """Return how many of the leading columns of names or ids are filled in this row."""
    return sum(bool(cells[row]) for cells in table.columns[:LABEL_COLUMNS] if has_varied_values(cells))


def _rows_to_examine(table: Frame) -> NDArray[np.intp]:
    """Return the indices of the rows to examine: all of them, or only the top and bottom of a very long table."""
    rows = np.arange(len(table))
    return rows if len(table) <= MOST_ROWS else np.concatenate([rows[: MOST_ROWS // 4], rows[-MOST_ROWS // 4 :]])


def _ask(source: ResponseSource, lines: Sequence[int], text: str, roles: Sequence[str]) -> None:
    """Ask the user which of these roles the rows have."""
    listed = ",".join(map(str, lines))
    source.ask(text, line=lines[0], readings=[Reading(MEANINGS[role], ("--row", f"{role}={listed}")) for role in roles])


def _ask_before_marking(source: ResponseSource, line: int, text: str, role: RowRole) -> None:
    """Record a question about whether a row that was left out is really a person's.

    The user must answer before people are scored, because a wrong guess would leave a person without a result. A report
    can still be made, because one person hardly affects it.
    """
    if not any(line in lines for lines in source.options.rows.values()):
        roles = [role if role in STATED else "skip", "person"]
        source.ask_before_marking(text, [Reading(MEANINGS[each], ("--row", f"{each}={line}")) for each in roles], line)


def _unlabelled_roles(source: ResponseSource, table: Frame, summaries: Sequence[int]) -> dict[int, RowRole]:
    """Return, by line number, the role of each row that has no label but whose cells show that it is not a person.

    The user is asked about unclear rows. `summaries` holds the line numbers of the rows that have a label such as Mean.
    """
    compared, lines = RowComparison(table), table.lines.tolist()
    open_rows = {row for row, line in enumerate(lines) if line not in source.options.rows.get("person", ())}
    rows = [row for row in np.flatnonzero(compared.given > 1).tolist() if row in open_rows]
    unusual = [row for row in rows if compared.is_unusual[row] and not compared.is_one_code(row)]
    if len(unusual) > max(EDGE, len(table) / 5):  # with so many, such rows are normal in this table
        unusual = []
    roles = {lines[row]: role for row in unusual if (role := _role_of_unusual(compared, row))}
    last_summary = max([*summaries, *(line for line, role in roles.items() if role == "summary")], default=0)
    # Summaries come together at the bottom, so a row below one is a summary too if it lacks a name or a total.
    footer = {row for row in open_rows if lines[row] > last_summary >= lines[-EDGE:][0] and lines[row] not in roles}
    roles |= {lines[row]: "summary" for row in footer if compared.is_nameless[row] or compared.gaps[row]}
    uncertain = [row for row in rows if lines[row] not in roles and (row in unusual or row in footer)]
    people = [row for row in rows if lines[row] not in roles and row not in uncertain]
    if uncertain:
        subject = "This row is" if len(uncertain) == 1 else f"The rows {some(lines[row] for row in uncertain)} are"
        may_be_maximums = ["maximum"] if len(uncertain) == 1 and compared.has_highest_marks(uncertain[0]) else []
        text = (
            f"{subject} unlike the other rows or below a summary row, and may hold means or totals instead of answers."
        )
        _ask(source, [lines[row] for row in uncertain], text, ["skip", *may_be_maximums, "person"])
        roles |= dict.fromkeys((lines[row] for row in uncertain), "skip")
    for row in dict.fromkeys([*people[:1], *people[-1:]]):
        if _holds_the_maximums(source, compared, row, people, lines[row]):
            roles[lines[row]] = "maximum"
    _ask_about_keys(source, compared, [row for row in people if lines[row] not in roles], lines)
    for row, line in enumerate(lines):
        if roles.get(line, "skip") != "skip" and compared.may_be_a_person(row):
            _ask_before_marking(
                source, line, "This row is unlike the other rows, but it could still be a person's.", roles[line]
            )
    return roles


def _role_of_unusual(compared: RowComparison, row: int) -> RowRole | None:
    """Return the role of a row with unusual cells, or None if the cells do not show it."""
    if sum(cells[row].startswith("/") for cells in compared.answers) > compared.given[row] / 2:  # such as /20
        return "maximum"
    if row == 0 and compared.holds_text(row):
        return "wording"
    if compared.is_computed(row):
        return "summary"
    if compared.is_nameless[row] or compared.gaps[row] > 1:
        return "maximum" if row == 0 and compared.has_highest_marks(row) else "summary"
    return None


def _holds_the_maximums(
    source: ResponseSource, compared: RowComparison, row: int, people: Sequence[int], line: int
) -> bool:
    """Return whether `row`, which is the first or last of `people`, clearly lists each item's maximum mark.

    If it could also be a person with a perfect result, return False, and ask the user if the row is unusual in some
    other way.
    """
    if not compared.has_highest_marks(row):
        return False
    is_the_only_gap = compared.gaps[row] and np.count_nonzero(compared.gaps[people]) == 1
    if compared.is_nameless[row] and is_the_only_gap:
        return True
    # The last column may be a school grade on a scale where 1 is the best, so it need not be the highest.
    reached, numbers = compared.reaches_highest_marks(row), compared.numbers[row]
    if not reached[:-1].all() or not (reached[-1] or numbers[np.isfinite(numbers)][-1] == 1):
        return False
    is_named = compared.has_a_name_in_words(row)
    if is_the_only_gap or (is_named and (compared.is_far_ahead(row, people) or compared.has_an_unusual_name(row))):
        _ask(
            source,
            [line],
            "This row has the highest mark on every item. It could list the maximum marks, or be a person with a "
            "perfect result.",
            ["maximum", "person"],
        )
    return False


def _ask_about_keys(source: ResponseSource, compared: RowComparison, people: list[int], lines: Sequence[int]) -> None:
    """Ask the user whether rows without a name, an id or a total are rows of keys.

    This is asked only if all such rows are together at the top or at the bottom of the table.
    """
    rows = [row for row in people if compared.gaps[row]]
    if (
        not rows
        or rows not in (people[: len(rows)], people[-len(rows) :])
        or any(map(compared.has_highest_marks, rows))
    ):
        return
    has_options = compared.numbers.shape[1] < len(compared.answers) / 2
    if (has_options or compared.is_nameless[rows].all()) and (compared.given[rows] > len(compared.answers) / 2).all():
        text = "This row lacks a name, an id or a total that the other rows have, so it may not be a person's."
        _ask(source, [lines[row] for row in rows], text, ["key", "skip", "person"])
