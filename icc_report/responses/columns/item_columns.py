"""Decide from headers and cells which columns are items, when no column of totals shows which ones count.

A family is a set of headers with the same pattern, such as Q1, Q2 and Q3a. The items are the largest family, together
with any other large family whose cells are similar. If there is no family, the items are the columns whose cells
resemble each other. Ids, free text, and columns such as age that are unlike the items are set aside. The user is asked
about any other column.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from icc_report.core.responses.exports import ItemColumn
from icc_report.responses.columns.profiles import Profile, usual_profile
from icc_report.responses.vocabulary import ABOUT_PEOPLE, PERSONAL_QUESTION, is_one_of, mentions
from icc_report.support.text import fold

UNIFORM = 0.6  # if this share of a family's columns have a similar range, that range is expected of the rest
SMALL_FAMILY, LARGE_FAMILY = 3, 5

Columns = Mapping[int, ItemColumn]
Profiles = Mapping[int, Profile]


class ColumnClasses(NamedTuple):
    """The indices of the columns that are items, and of those that the user must be asked about."""

    items: list[int]
    uncertain: list[int]
    patterns: frozenset[str] = frozenset()  # the patterns of the items' headers, if they form families


def header_pattern(name: str) -> str:
    """Return a header with its numbering replaced by a symbol, so that the headers of a series become equal.

    For example, Q1 and Q12b both give "q#", and "Part A" gives "part@". A header such as "Age", which has no number and
    does not end in a separate letter, gives "".
    """
    if re.search(r"\d", name):
        return fold(re.sub(r"\d+([_.]\d+)*( ?\([a-z\d]+\)|[a-z]\b)?", "#", fold(name)))
    lettered = re.fullmatch(r"(.+[_. -])?[A-Za-z]", name)
    return f"{fold(lettered[1] or '')}@" if lettered else ""


def is_about_people(column: ItemColumn) -> bool:
    """Return whether a column's header or stem suggests a personal detail, such as age or class."""
    if column.stem:
        return mentions(PERSONAL_QUESTION, column.stem) or is_one_of("gender|sex|age", column.stem)
    return not column.topic and mentions(ABOUT_PEOPLE, column.header)


def classify_columns(columns: Columns, profiles: Profiles, is_survey: bool) -> ColumnClasses:
    """Split the columns in `profiles` into items and uncertain columns. Any in neither list is set aside."""
    possible = [i for i, each in profiles.items() if each.may_hold_answers or columns[i].key]
    families: dict[str, list[int]] = {}
    for i in possible:
        families.setdefault(header_pattern(columns[i].id), []).append(i)
    without_family = families.pop("", [])
    main = max(families.values(), key=lambda members: _family_rank(members, columns, profiles), default=[])
    if len(main) < max(len(without_family) / 3, 2):
        return _classify_by_cells(columns, {i: profiles[i] for i in possible})
    usual = usual_profile([profiles[i] for i in main])
    is_uniform = is_survey or sum(profiles[i].fits(usual) for i in main) >= UNIFORM * len(main)
    items = [i for i in main if columns[i].key or _belongs(columns[i], profiles[i], usual, is_uniform, is_survey)]
    if is_survey:
        items = _without_stray_questions(items, columns, profiles, usual)
    for members in families.values():
        if members is not main and _is_a_second_family(members, main, columns, profiles):
            items += members
    items = _without_copies(items, columns)
    patterns = frozenset(header_pattern(columns[i].id) for i in items)
    others = [i for i in possible if i not in set(items)] if len(items) < len(possible) else []
    uncertain = [i for i in others if _is_uncertain(columns[i], profiles[i], usual, i in main)]
    unanswered = [
        i for i, each in profiles.items() if each.kind == "empty" and header_pattern(columns[i].id) in patterns
    ]
    return ColumnClasses(sorted({*items, *(() if is_survey else unanswered)}), uncertain, patterns)


def _family_rank(members: Sequence[int], columns: Columns, profiles: Profiles) -> tuple[int, float]:
    """Return a sort key for a family of columns, such as Q1 to Q20. The family with the greatest key has the items.

    A family with more columns ranks higher. Between families of equal size, such as answers and their response times,
    the family whose highest values are lower ranks higher.
    """
    count = sum(not is_about_people(columns[i]) for i in members)
    return count or len(members) - 1, -usual_profile([profiles[i] for i in members]).high


def _is_a_second_family(members: Sequence[int], main: Sequence[int], columns: Columns, profiles: Profiles) -> bool:
    """Return whether the columns `members` are items too, besides those in `main`, as a second scale would be."""
    usual = usual_profile([profiles[i] for i in main])
    is_large = len(members) >= min(max(len(main) / 2, SMALL_FAMILY), LARGE_FAMILY)
    is_alike = all(columns[i].key or profiles[i].fits(usual) for i in members)
    if not (is_large and is_alike) or any(is_about_people(columns[i]) for i in members):
        return False
    return not all(_is_a_copy(columns[own], columns[other]) for own, other in zip(members, main, strict=False))


def _belongs(column: ItemColumn, profile: Profile, usual: Profile, is_uniform: bool, is_survey: bool) -> bool:
    """Return whether a column in the largest series of headers, such as Q1 to Q20, is really an item.

    Its `profile` is compared with `usual`, which is the typical profile of the columns in that series.
    """
    if column.stem and is_about_people(column):
        return False
    if profile.fits(usual) or (profile.kind == usual.kind and not is_uniform):
        return True
    # A few questions of a test may be worth more than the rest, but their marks still start at 0.
    return profile.kind == "numbers" and not is_survey and usual.low <= 0 and profile.low <= 0


def _without_stray_questions(items: Sequence[int], columns: Columns, profiles: Profiles, usual: Profile) -> list[int]:
    """Return a survey's item columns without single questions that are not ratings, such as a consent box.

    A column is removed if its id is not part of a series such as Q5_1, Q5_2 and Q5_3, and its answers are also unlike
    `usual`, the typical profile of the items.
    """
    grids = {i: re.sub(r"\d+\D?$", "", columns[i].id) for i in items}
    sizes = Counter(grids.values())
    return [i for i in items if sizes[grids[i]] > 1 or profiles[i].is_like(usual)]


def _is_uncertain(column: ItemColumn, profile: Profile, usual: Profile, is_of_the_family: bool) -> bool:
    """Return whether a column that was not taken as an item could still be one."""
    if column.key or profile.is_like(usual):
        return True
    could_be_marks = profile.is_ordered and not profile.is_constant
    return (is_of_the_family or could_be_marks) and not is_about_people(column)


def _without_copies(items: Sequence[int], columns: Columns) -> list[int]:
    """Return the items without recoded copies, such as a column Q1r that repeats or reverses Q1."""
    by_id = {fold(columns[i].id): i for i in items}
    originals = {i: by_id.get(re.sub(r"^r_?(?=\w+\d)|(?<=\d)[_.]?[a-z]+$", "", fold(columns[i].id)), i) for i in items}
    return [i for i in items if originals[i] == i or not _is_a_copy(columns[i], columns[originals[i]])]


def _is_a_copy(column: ItemColumn, original: ItemColumn) -> bool:
    """Return whether a column repeats or reverses another's numbers."""
    own, other = column.cells.numbers(), original.cells.numbers()
    given = np.isfinite(own + other)
    return bool(given.any()) and 0 in (np.ptp((own - other)[given]), np.ptp((own + other)[given]))


def _classify_by_cells(columns: Columns, profiles: Profiles) -> ColumnClasses:
    """Choose the item columns by how alike their cells are, when the headers form no series such as Q1, Q2, Q3."""
    keyed = [i for i in profiles if columns[i].key]
    plain = keyed or [i for i in profiles if not is_about_people(columns[i])] or list(profiles)
    if not plain:
        return ColumnClasses([], [])
    ordered = [i for i in plain if profiles[i].is_ordered]
    usual = usual_profile([profiles[i] for i in (ordered if len(ordered) > 1 and not keyed else plain)])
    items = keyed or [i for i in plain if profiles[i].is_like(usual) and not is_about_people(columns[i])]
    others = [i for i in profiles if i not in items]
    uncertain = [i for i in others if _is_uncertain(columns[i], profiles[i], usual, profiles[i].fits(usual))]
    return ColumnClasses(items, uncertain)
