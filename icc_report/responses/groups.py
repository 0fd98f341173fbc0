"""Each person's group, from a column as people really fill it in."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.exports import ItemColumn
from icc_report.core.keys import normalize_answer
from icc_report.core.response_data import NO_GROUP, Grouping
from icc_report.core.response_source import ResponseSource
from icc_report.responses.background import Background
from icc_report.responses.names import tidy
from icc_report.responses.values import is_blank
from icc_report.support import limits
from icc_report.support.cells import ABSENT, Cells, Mask
from icc_report.support.errors import quoted, suggest
from icc_report.support.text import fold, to_number


class Value(NamedTuple):
    """What a cell says."""

    name: str  # its label, if it has one
    group: str  # the name and the code, in the form in which two are the same
    code: str

    def is_among(self, forms: Collection[str]) -> bool:
        return self.group in forms or self.code in forms


Values = dict[str, Value]  # by a cell's text


def groupings(source: ResponseSource, columns: Sequence[Background], people: Mask) -> tuple[Grouping, ...]:
    """Of those of the export's people who are kept."""
    columns = [column._replace(rows=column.rows[people]) for column in columns]
    values = [_values(source, column) for column in columns]
    references = _references(source, columns, values)
    return tuple(_grouping(source, *each) for each in zip(columns, values, references, strict=True))


def codes_of_groups_alone(
    codes: Sequence[str], columns: Sequence[Background], items: Sequence[ItemColumn]
) -> list[str]:
    """Those that a group column has, and no item."""
    if not codes or not columns:
        return []
    texts = (text for column in columns for text in (*column.cells.counts, *column.column.labels.values()))
    forms = set(map(_same, texts)) - {_same(text) for item in items for text in (item.answers or item.cells).counts}
    return [code for code in codes if _same(code) in forms]


def _same(text: str) -> str:
    """Without regard to case, spacing, a full stop, or the way in which accents and wide letters are encoded."""
    text = fold(unicodedata.normalize("NFKC", text))
    return normalize_answer(text.rstrip(".。") or text)


def _own_rows(column: Background) -> NDArray[np.intp]:
    """Those of the people, and not of keys, labels or attempts that were set aside."""
    if column.owners is None:
        return column.rows
    return np.flatnonzero(np.isin(column.owners.codes, column.owners.codes[column.rows]))


def _values(source: ResponseSource, column: Background) -> Values:
    """All but blanks and --missing codes. Whether NA or None is a group depends on the reference."""
    missing = set(map(_same, source.options.missing))
    values, groups = {}, set()
    for code in np.unique(column.cells.codes[_own_rows(column)]).tolist():
        text = column.cells.texts[code]
        name = tidy(column.column.labels.get(text) or text, limits.NAME_CHARACTERS)
        value = Value(name, _same(name), _same(text))
        if not name or text == ABSENT or value.is_among(missing):
            continue
        values[text] = value
        if not is_blank(name):
            groups.add(value.group)
        if len(groups) > limits.GROUPS:
            source.refuse(
                f"The column {quoted(column.column.header)} is past the limit of {limits.GROUPS} groups. "
                "Merge some, or name another column."
            )
    return values


def _group_called(name: str, values: Values) -> str | None:
    """A label comes before a code."""
    by_form = {value.code: value.group for value in values.values()}
    by_form |= {value.group: value.group for value in values.values()}
    return by_form.get(_same(name))


def _references(source: ResponseSource, columns: Sequence[Background], values: Sequence[Values]) -> list[str | None]:
    """One for each column, in their order; or else each holds in every column that has it."""
    names = source.options.reference
    if len(names) == len(columns) and all(paired := list(map(_group_called, names, values))):
        return paired
    for name in names:
        if not any(_group_called(name, each) for each in values):
            known = [value.name for each in values for value in each.values() if not is_blank(value.name)]
            source.refuse(
                f"--reference {quoted(name)} is in no --group column. {suggest(name, known) if known else ''}"
            )
    references = []
    for column, each in zip(columns, values, strict=True):
        found = {group for name in names if (group := _group_called(name, each))}
        if len(found) > 1:
            source.refuse(
                f"--reference names {len(found)} groups of the column {quoted(column.column.header)}. "
                "Give one for each --group, in the same order."
            )
        references.append(found.pop() if found else None)
    return references


def _grouping(source: ResponseSource, column: Background, values: Values, reference: str | None) -> Grouping:
    real = {reference or "", *map(_same, source.options.valid)}
    values = {text: value for text, value in values.items() if not is_blank(value.name) or value.is_among(real)}
    cells = _a_cell_each(source, column, values)
    spellings: dict[str, Counter[str]] = {}
    for text in sorted(cells.counts.keys() & values.keys()):
        spellings.setdefault(values[text].group, Counter())[values[text].name] += cells.counts[text]
    names = {group: counts.most_common(1)[0][0] for group, counts in spellings.items()}
    if len(names) < 2:
        source.refuse(
            f"The column {quoted(column.column.header)} has {'only one group' if names else 'no groups'}, and --group "
            "needs two or more. Blanks, NA, None and --missing codes are no group, unless --valid names them."
        )
    # Labelled codes have the order that their author gave them.
    order = list(dict.fromkeys(values[text].group for text in sorted(values, key=_naturally)))
    reference = reference or max(order, key=lambda group: spellings[group].total())
    order.sort(key=lambda group: group != reference)
    places = cells.each(lambda text: order.index(values[text].group) if text in values else NO_GROUP, np.intp)
    return Grouping(column.column.header, tuple(names[group] for group in order), places)


def _a_cell_each(source: ResponseSource, column: Background, values: Values) -> Cells:
    """A long table may give a person's group in only some of their rows."""
    if column.owners is None:
        return column.cells.take(column.rows)
    rows = _own_rows(column)
    rows = rows[column.cells.where(values.__contains__)[rows]]
    owners = column.owners.codes
    _, firsts = np.unique(owners[rows], return_index=True)
    telling = np.zeros(len(column.owners.texts), np.intp)  # each owner's row that shows the group
    telling[owners[column.rows]] = column.rows
    telling[owners[rows[firsts]]] = rows[firsts]
    groups = column.cells.map(lambda text: values[text].group if text in values else "").codes
    differing = rows[groups[rows] != groups[telling[owners[rows]]]]
    if len(differing):
        row = differing[0]
        source.refuse(
            f"This person has another {quoted(column.column.header)} on line {column.lines[telling[owners[row]]]}. "
            "All of a person's rows must name the same group.",
            int(column.lines[row]),
        )
    return column.cells.take(telling[owners[column.rows]])


def _naturally(text: str) -> tuple[bool, float, str]:
    """Numbers by their value, and Year 9 before Year 10."""
    number = to_number(text)
    padded = re.sub(r"\d+", lambda digits: digits[0].zfill(20), " ".join(fold(text).split()))
    return number is None, number or 0, padded
