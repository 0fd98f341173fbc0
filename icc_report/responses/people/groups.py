"""Find each person's group in the --group columns, allowing for blanks and different spellings."""

import math
import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.keys import normalize_answer
from icc_report.core.responses.data import NO_GROUP, Grouping
from icc_report.core.responses.exports import ItemColumn
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.columns.names import tidy
from icc_report.responses.people.bands import EACH, band_name, band_readings
from icc_report.responses.people.person_columns import PersonColumn
from icc_report.responses.values import is_blank
from icc_report.support import limits
from icc_report.support.errors import quoted, suggest
from icc_report.support.questions import Question, Reading
from icc_report.support.tables.cells import ABSENT, Cells, Mask
from icc_report.support.text import fold, to_number

MOST_NUMBERS = 12  # with up to this many different numbers, such as school years, each number is a group
FEWEST_TO_LIST = 20  # a message names only groups of at least this size, so that it identifies nobody


class GroupValue(NamedTuple):
    """The meaning of one cell in a group column."""

    name: str  # the cell's label if it has one, or else its text
    group: str  # the name, normalised for comparison
    code: str  # the cell's text, normalised for comparison

    def is_among(self, normalized: Collection[str]) -> bool:
        """Return whether the label or the code is one of these normalised texts."""
        return self.group in normalized or self.code in normalized


GroupValues = dict[str, GroupValue]  # by a cell's text


def find_groupings(source: ResponseSource, columns: Sequence[PersonColumn], people: Mask) -> tuple[Grouping, ...]:
    """Return a `Grouping` for each group column, for the rows that the mask `people` selects.

    If any column needs a question to the user, record the questions and return no groupings.
    """
    columns = [column._replace(rows=column.rows[people]) for column in columns]
    values = [_in_bands(source, column, _cell_values(source, column)) for column in columns]
    found = (_question_about_column(source, column, each) for column, each in zip(columns, values, strict=True))
    if questions := [question for question in found if question]:
        source.questions.extend(questions)
        return ()
    for column, each in zip(columns, values, strict=True):
        _refuse_too_many(source, column, each)
    references = _references(source, columns, values)
    return tuple(_grouping(source, *each) for each in zip(columns, values, references, strict=True))


def codes_only_in_groups(
    codes: Sequence[str], columns: Sequence[PersonColumn], items: Sequence[ItemColumn]
) -> list[str]:
    """Return the codes that occur in a group column but in no item column."""
    if not codes or not columns:
        return []
    texts = (text for column in columns for text in (*column.cells.counts, *column.column.labels.values()))
    normalized = set(map(_normalize_group, texts)) - {
        _normalize_group(text) for item in items for text in (item.answers or item.cells).counts
    }
    return [code for code in codes if _normalize_group(code) in normalized]


def _normalize_group(text: str) -> str:
    """Return a group's name in the form in which names are compared.

    That form ignores letter case, spacing, a final full stop, and how accents and full-width letters are encoded.
    """
    text = fold(unicodedata.normalize("NFKC", text))
    return normalize_answer(text.rstrip(".。") or text)


def _rows_of_people(column: PersonColumn) -> NDArray[np.intp]:
    """Return the indices of the rows that belong to the people, leaving out any rows that were set aside."""
    if column.owners is None:
        return column.rows
    return np.flatnonzero(np.isin(column.owners.codes, column.owners.codes[column.rows]))


def _cell_values(source: ResponseSource, column: PersonColumn) -> GroupValues:
    """Return a `GroupValue` for each distinct text in a group column, except empty cells and --missing codes.

    NA is kept at this step, because it may be the name of a group.
    """
    missing = set(map(_normalize_group, source.options.missing))
    values = {}
    for code in np.unique(column.cells.codes[_rows_of_people(column)]).tolist():
        text = column.cells.texts[code]
        name = tidy(column.column.labels.get(text) or text, limits.NAME_CHARACTERS)
        value = GroupValue(name, _normalize_group(name), _normalize_group(text))
        if name and text != ABSENT and not value.is_among(missing):
            values[text] = value
    return values


def _is_missing_sign(name: str) -> bool:
    """Return whether a cell is a usual way to write a missing value, such as NA.

    "None" does not count here, because it can be a real group. For example, a column of accommodations may have the
    groups "None", "Extra time" and "Reader".
    """
    return is_blank(name) and fold(name) != "none"


def _without_missing_signs(values: GroupValues) -> GroupValues:
    """Return a group column's values without those that stand for a missing value, such as NA."""
    return {text: value for text, value in values.items() if not _is_missing_sign(value.name)}


def _numbers(values: GroupValues) -> dict[str, float]:
    """Return the number for each text of a group column that is a number.

    A code with a value label in words, such as 1 for "Female", does not count as a number.
    """
    numbers = {text: to_number(value.name) for text, value in values.items()}
    return {text: number for text, number in numbers.items() if number is not None and math.isfinite(number)}


def _group_sizes(source: ResponseSource, column: PersonColumn, values: GroupValues) -> Counter[str]:
    """Return the number of people in each group."""
    sizes: Counter[str] = Counter()
    for text, count in _cell_per_person(source, column, _without_missing_signs(values)).counts.items():
        if text in values:
            sizes[values[text].group] += count
    return sizes


def _question_about_column(source: ResponseSource, column: PersonColumn, values: GroupValues) -> Question | None:
    """Return a question for the user if a group column is ambiguous, or else None.

    A column is ambiguous if it has many different numbers, or if its most common value looks like a sign for a missing
    value.
    """
    header, numbers = column.column.header, _numbers(values)
    if not column.bands and len(set(numbers.values())) > MOST_NUMBERS:
        counts = _cell_per_person(source, column, _without_missing_signs(values)).counts
        all_numbers = [number for text, number in numbers.items() for _ in range(counts.get(text, 0))]
        text = (
            f"The column {quoted(header)} has {len(set(all_numbers)):,} different numbers. How should they be grouped?"
        )
        return Question(text, tuple(band_readings(header, all_numbers)))
    real = set(map(_normalize_group, [*source.options.valid, *source.options.reference]))
    for group, size in _group_sizes(source, column, values).most_common(1):
        value = next(value for value in values.values() if value.group == group)
        if _is_missing_sign(value.name) and not value.is_among(real):
            readings = (
                Reading("It is the name of a group", ("--valid", value.name), f"a group of {size:,} people"),
                Reading(
                    "It is a missing value, in this column and in the items",
                    ("--missing", value.name),
                    f"{size:,} people with no group",
                ),
            )
            text = f"The most common value in the column {quoted(header)} is {quoted(value.name)}. What does it mean?"
            return Question(text, readings)
    return None


def _in_bands(source: ResponseSource, column: PersonColumn, values: GroupValues) -> GroupValues:
    """Return the values with each number replaced by its band, if --group gives bands. Words are unchanged."""
    if column.bands in ("", EACH):
        return values
    starts, numbers = sorted(set(map(float, column.bands.split(",")))), _numbers(values)
    if not numbers:
        source.refuse(
            f"The column {quoted(column.column.header)} has no numbers, so it cannot be split into bands. Remove the "
            "colon and the numbers from --group."
        )
    are_whole = all(number.is_integer() for number in [*starts, *numbers.values()])
    names = {text: band_name(number, starts, are_whole) for text, number in numbers.items()}
    return values | {text: GroupValue(name, _normalize_group(name), values[text].code) for text, name in names.items()}


def _refuse_too_many(source: ResponseSource, column: PersonColumn, values: GroupValues) -> None:
    """Raise an error if a column has more groups than the limit."""
    if len({value.group for value in _without_missing_signs(values).values()}) > limits.GROUPS:
        source.refuse(
            f"The column {quoted(column.column.header)} has more values than the limit of {limits.GROUPS} groups. "
            "Merge some groups in the file, or give --group another column."
        )


def _large_groups(source: ResponseSource, column: PersonColumn, values: GroupValues) -> list[str]:
    """Return the names of the groups that are large enough for a message to list."""
    sizes = _group_sizes(source, column, values)
    return [value.name for value in _without_missing_signs(values).values() if sizes[value.group] >= FEWEST_TO_LIST]


def _find_group(name: str, values: GroupValues) -> str | None:
    """Return the normalised name of the group that the user means by `name`, or None if there is no such group.

    `name` is compared first with the groups' labels, such as "Female", and then with their codes, such as 1.
    """
    by_name = {value.code: value.group for value in values.values()}
    by_name |= {value.group: value.group for value in values.values()}
    return by_name.get(_normalize_group(name))


def _references(
    source: ResponseSource, columns: Sequence[PersonColumn], values: Sequence[GroupValues]
) -> list[str | None]:
    """Return the reference group that --reference names in each group column, or None where it names none.

    If there is one name for each column, and each is found there, they are paired in order. Otherwise each name applies
    to every column that contains it.
    """
    names = source.options.reference
    if len(names) == len(columns) and all(paired := list(map(_find_group, names, values))):
        return paired
    for name in names:
        if not any(_find_group(name, each) for each in values):
            known = [group for each in zip(columns, values, strict=True) for group in _large_groups(source, *each)]
            advice = suggest(name, known) if known else "Check its spelling."
            source.refuse(f"--reference {quoted(name)} is not a value of any --group column. {advice}")
    references = []
    for column, each in zip(columns, values, strict=True):
        found = {group for name in names if (group := _find_group(name, each))}
        if len(found) > 1:
            source.refuse(
                f"--reference names {len(found)} groups of the column {quoted(column.column.header)}. "
                "Give one --reference for each --group, in the same order."
            )
        references.append(found.pop() if found else None)
    return references


def _grouping(source: ResponseSource, column: PersonColumn, values: GroupValues, reference: str | None) -> Grouping:
    """Return the grouping for one column, with the reference group first.

    The reference is the largest group unless one is given. Each group is named by its most common spelling.
    """
    real = {reference or "", *map(_normalize_group, source.options.valid)}
    values = {text: value for text, value in values.items() if not _is_missing_sign(value.name) or value.is_among(real)}
    cells = _cell_per_person(source, column, values)
    spellings: dict[str, Counter[str]] = {}
    for text in sorted(cells.counts.keys() & values.keys()):
        spellings.setdefault(values[text].group, Counter())[values[text].name] += cells.counts[text]
    names = {group: counts.most_common(1)[0][0] for group, counts in spellings.items()}
    if len(names) < 2:
        source.refuse(
            f"The column {quoted(column.column.header)} has {'only one group' if names else 'no groups'}, and --group "
            "needs two or more. Blanks, NA and --missing codes do not count as groups. If NA is a real group, pass "
            "--valid NA."
        )
    # Sort by the cell's text and not its label, so that labelled codes keep their author's order.
    order = list(dict.fromkeys(values[text].group for text in sorted(values, key=_natural_sort_key)))
    reference = reference or max(order, key=lambda group: spellings[group].total())
    order.sort(key=lambda group: group != reference)
    group_indices = cells.each(lambda text: order.index(values[text].group) if text in values else NO_GROUP, np.intp)
    return Grouping(column.column.header, tuple(names[group] for group in order), group_indices)


def _cell_per_person(source: ResponseSource, column: PersonColumn, values: GroupValues) -> Cells:
    """Return one cell of the group column for each person.

    A long table may give a person's group in only some of their rows. It is an error if those rows disagree.
    """
    if column.owners is None:
        return column.cells.take(column.rows)
    rows = _rows_of_people(column)
    rows = rows[column.cells.where(values.__contains__)[rows]]
    owners = column.owners.codes
    _, firsts = np.unique(owners[rows], return_index=True)
    group_rows = np.zeros(len(column.owners.texts), np.intp)  # for each person, the row that gives their group
    group_rows[owners[column.rows]] = column.rows
    group_rows[owners[rows[firsts]]] = rows[firsts]
    groups = column.cells.map(lambda text: values[text].group if text in values else "").codes
    differing = rows[groups[rows] != groups[group_rows[owners[rows]]]]
    if len(differing):
        row = differing[0]
        source.refuse(
            f"This person has another {quoted(column.column.header)} on line {column.lines[group_rows[owners[row]]]}. "
            "Correct one of the two rows, so that all of a person's rows name the same group.",
            int(column.lines[row]),
        )
    return column.cells.take(group_rows[owners[column.rows]])


def _natural_sort_key(text: str) -> tuple[bool, float, str]:
    """Return a sort key that orders numbers by value, and puts "Year 9" before "Year 10"."""
    number = to_number(text)
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), " ".join(fold(text).split()))
    return number is None, number or 0, padded
