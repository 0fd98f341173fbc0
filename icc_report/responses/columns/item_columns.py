"""Telling items from other columns where no total shows them.

The items are the largest family of like headers, such as Q1 and Q2a, with any other large family whose cells are like
its own; without a family, they are the columns whose cells are alike. Ids, free text, and columns such as age that are
unlike the items are set aside. Any other column is a question.
"""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from icc_report.core.responses.exports import ItemColumn
from icc_report.responses.columns.profiles import Profile, usual_profile
from icc_report.responses.vocabulary import ABOUT_PEOPLE, PERSONAL_QUESTION, mentions, says
from icc_report.support.text import fold

UNIFORM = 0.6  # the share of a family's members that must be alike for its range to count
SMALL_FAMILY, LARGE_FAMILY = 3, 5

Columns = Mapping[int, ItemColumn]
Profiles = Mapping[int, Profile]


class Sorted(NamedTuple):
    items: list[int]
    doubtful: list[int]
    shapes: frozenset[str] = frozenset()  # of the items' headers, if they are families


def shape(name: str) -> str:
    """Return what the headers of one family share: Q1 and Q12b have the shape q#. A name of its own has none."""
    if re.search(r"\d", name):
        return fold(re.sub(r"\d+([_.]\d+)*( ?\([a-z\d]+\)|[a-z]\b)?", "#", fold(name)))
    lettered = re.fullmatch(r"(.+[_. -])?[A-Za-z]", name)
    return f"{fold(lettered[1] or '')}@" if lettered else ""


def is_about_people(column: ItemColumn) -> bool:
    if column.stem:
        return mentions(PERSONAL_QUESTION, column.stem) or says("gender|sex|age", column.stem)
    return not column.topic and mentions(ABOUT_PEOPLE, column.header)


def sort_columns(columns: Columns, profiles: Profiles, is_survey: bool) -> Sorted:
    """Return which of the columns in `profiles` are items, and which are in doubt. The others are set aside."""
    possible = [at for at, each in profiles.items() if each.may_hold_answers or columns[at].key]
    families: dict[str, list[int]] = {}
    for at in possible:
        families.setdefault(shape(columns[at].id), []).append(at)
    loners = families.pop("", [])
    main = max(families.values(), key=lambda members: _size(members, columns, profiles), default=[])
    if len(main) < max(len(loners) / 3, 2):
        return _by_their_cells(columns, {at: profiles[at] for at in possible})
    usual = usual_profile([profiles[at] for at in main])
    is_uniform = is_survey or sum(profiles[at].fits(usual) for at in main) >= UNIFORM * len(main)
    items = [at for at in main if columns[at].key or _belongs(columns[at], profiles[at], usual, is_uniform, is_survey)]
    if is_survey:
        items = _without_outsiders(items, columns, profiles, usual)
    for members in families.values():
        if members is not main and _is_a_second_family(members, main, columns, profiles):
            items += members
    items = _without_copies(items, columns)
    shapes = frozenset(shape(columns[at].id) for at in items)
    others = [at for at in possible if at not in set(items)] if len(items) < len(possible) else []
    doubtful = [at for at in others if _is_in_doubt(columns[at], profiles[at], usual, at in main)]
    unanswered = [at for at, each in profiles.items() if each.kind == "empty" and shape(columns[at].id) in shapes]
    return Sorted(sorted({*items, *(() if is_survey else unanswered)}), doubtful, shapes)


def _size(members: Sequence[int], columns: Columns, profiles: Profiles) -> tuple[int, float]:
    """Return a family's rank. Where answers and their times are as many, the items have the narrower range."""
    count = sum(not is_about_people(columns[at]) for at in members)
    return count or len(members) - 1, -usual_profile([profiles[at] for at in members]).high


def _is_a_second_family(members: Sequence[int], main: Sequence[int], columns: Columns, profiles: Profiles) -> bool:
    """Return whether a family holds further items, as a questionnaire's second scale does."""
    usual = usual_profile([profiles[at] for at in main])
    is_large = len(members) >= min(max(len(main) / 2, SMALL_FAMILY), LARGE_FAMILY)
    is_alike = all(columns[at].key or profiles[at].fits(usual) for at in members)
    if not (is_large and is_alike) or any(is_about_people(columns[at]) for at in members):
        return False
    return not all(_is_a_copy(columns[own], columns[other]) for own, other in zip(members, main, strict=False))


def _belongs(column: ItemColumn, profile: Profile, usual: Profile, is_uniform: bool, is_survey: bool) -> bool:
    """Return whether a member of the largest family is an item."""
    if column.stem and is_about_people(column):
        return False
    if profile.fits(usual) or (profile.kind == usual.kind and not is_uniform):
        return True
    # A test may have a few questions that are worth more than the rest, and on those someone scores little.
    return profile.kind == "numbers" and not is_survey and usual.low <= 0 and profile.low <= 0


def _without_outsiders(items: Sequence[int], columns: Columns, profiles: Profiles, usual: Profile) -> list[int]:
    """Return a survey's items without any, such as consent, that is in no grid and uses little of the scale."""
    grids = {at: re.sub(r"\d+\D?$", "", columns[at].id) for at in items}
    sizes = Counter(grids.values())
    return [at for at in items if sizes[grids[at]] > 1 or profiles[at].is_like(usual)]


def _is_in_doubt(column: ItemColumn, profile: Profile, usual: Profile, is_of_the_family: bool) -> bool:
    if column.key or profile.is_like(usual):
        return True
    could_be_marks = profile.is_ordered and not profile.is_constant
    return (is_of_the_family or could_be_marks) and not is_about_people(column)


def _without_copies(items: Sequence[int], columns: Columns) -> list[int]:
    """Return the items without any such as Q1r, which repeats or reverses the item that it is named after."""
    by_id = {fold(columns[at].id): at for at in items}
    originals = {
        at: by_id.get(re.sub(r"^r_?(?=\w+\d)|(?<=\d)[_.]?[a-z]+$", "", fold(columns[at].id)), at) for at in items
    }
    return [at for at in items if originals[at] == at or not _is_a_copy(columns[at], columns[originals[at]])]


def _is_a_copy(column: ItemColumn, original: ItemColumn) -> bool:
    """Return whether a column repeats or reverses another's numbers."""
    own, other = column.cells.numbers(), original.cells.numbers()
    given = np.isfinite(own + other)
    return bool(given.any()) and 0 in (np.ptp((own - other)[given]), np.ptp((own + other)[given]))


def _by_their_cells(columns: Columns, profiles: Profiles) -> Sorted:
    """Return the items of a table whose headers have no family."""
    keyed = [at for at in profiles if columns[at].key]
    plain = keyed or [at for at in profiles if not is_about_people(columns[at])] or list(profiles)
    if not plain:
        return Sorted([], [])
    ordered = [at for at in plain if profiles[at].is_ordered]
    usual = usual_profile([profiles[at] for at in (ordered if len(ordered) > 1 and not keyed else plain)])
    items = keyed or [at for at in plain if profiles[at].is_like(usual) and not is_about_people(columns[at])]
    others = [at for at in profiles if at not in items]
    doubtful = [at for at in others if _is_in_doubt(columns[at], profiles[at], usual, profiles[at].fits(usual))]
    return Sorted(items, doubtful)
