"""This module counts the people at each level, such as "pass" or "merit": overall, by form and by group."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.scores.person_results import PersonResults
from icc_report.core.bank import Bank
from icc_report.core.pass_rates import Breakdown, LevelCounts, PassRates
from icc_report.core.responses.data import ResponseData
from icc_report.support.tables.cells import Mask

NO_LEVEL = -1
SMALLEST_GROUP = 20  # the default, for when a plugin has replaced the `dif` interpreter that sets this limit


def pass_rates(
    results: PersonResults, bank: Bank, data: ResponseData, takers: Mapping[str, Mask], who: Mask
) -> PassRates:
    """Return the number of people at each level, such as "pass" or "merit": overall, by form and by group.

    Only people who are in the mask `who` and have answers are counted. `takers` has a mask of the people who took each
    form, by the form's name.
    """
    ranks, sat = ranks_of(results), who & (results.answered > 0)
    limits = bank.cutoffs["dif"].limits if "dif" in bank.cutoffs else {}
    smallest = max(limits.get("smallest", SMALLEST_GROUP), 2)

    def breakdown(column: str, groups: Mapping[str, Mask]) -> Breakdown:
        members = {name: people & sat for name, people in groups.items()}
        shown, others = _safe_to_show(members, sat, ranks != NO_LEVEL, smallest)
        counts = tuple(level_counts(name, ranks[members[name]], results.levels) for name in shown)
        return Breakdown(column, counts, level_counts("", ranks[others], results.levels) if others.any() else None)

    has_forms = any(name and (people & sat).any() for name, people in takers.items())
    by_group = [
        breakdown(each.column, {name: each.places == index for index, name in enumerate(each.names)})
        for each in data.groupings
    ]
    return PassRates(
        cuts=results.levels[1:],
        everyone=level_counts("", ranks[sat], results.levels),
        by_form=breakdown("", takers) if has_forms else None,
        by_group=tuple(by_group),
        not_sat=len(data.roster.places) - int(sat.sum()) if who.all() else 0,
    )


def ranks_of(results: PersonResults) -> NDArray[Any]:
    """Return each person's level as an index into `results.levels`, or NO_LEVEL for a person who has none."""
    ranks = np.full(len(results.level), NO_LEVEL, np.int16)
    for rank, name in enumerate(results.levels):
        ranks[results.level == name] = rank
    return ranks


def level_counts(name: str, ranks: NDArray[Any], levels: Sequence[str]) -> LevelCounts:
    """Return how many people of the group `name` are at each level, and how many have no level.

    `ranks` has each person's index into `levels`, or NO_LEVEL.
    """
    no_level, *at_level = np.bincount(ranks + 1, minlength=len(levels) + 1).tolist()
    return LevelCounts(name, tuple(at_level), no_level)


def _safe_to_show(members: Mapping[str, Mask], sat: Mask, has_level: Mask, smallest: float) -> tuple[list[str], Mask]:
    """Return the names of the groups whose counts can be shown, and a mask of the people in none of those groups.

    To protect privacy, a group needs at least `smallest` people. A reader could work out the counts of the remaining
    people by subtraction from the overall counts. So while those people are fewer than `smallest`, and any of them has
    a level, the smallest shown group is hidden too. `sat` is a mask of the people who took the test.
    """
    shown = [name for name, people in members.items() if people.sum() >= smallest]
    others = sat.copy()
    for name in shown:
        others &= ~members[name]
    while shown and others.sum() < smallest and (others & has_level).any():
        joining = min(reversed(shown), key=lambda name: members[name].sum())
        shown.remove(joining)
        others |= members[joining]
    return shown, others
