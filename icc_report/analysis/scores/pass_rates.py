"""Counting the people at each level: in all, by form and by group."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.scores.person_results import Judged
from icc_report.core.bank import Bank
from icc_report.core.pass_rates import Breakdown, LevelCounts, PassRates
from icc_report.core.responses.data import ResponseData
from icc_report.support.tables.cells import Mask

NO_LEVEL = -1
SMALLEST_GROUP = 20  # if a plugin has taken the place of the interpreter whose limit it is


def pass_rates(judged: Judged, bank: Bank, data: ResponseData, takers: Mapping[str, Mask], who: Mask) -> PassRates:
    """Return the counts among the people in `who`. `takers` has the people of each form."""
    ranks, sat = ranks_of(judged), who & (judged.answered > 0)
    limits = bank.cutoffs["dif"].limits if "dif" in bank.cutoffs else {}
    smallest = max(limits.get("smallest", SMALLEST_GROUP), 2)

    def breakdown(column: str, groups: Mapping[str, Mask]) -> Breakdown:
        members = {name: people & sat for name, people in groups.items()}
        shown, others = _safe_to_show(members, sat, ranks != NO_LEVEL, smallest)
        counts = tuple(level_counts(name, ranks[members[name]], judged.levels) for name in shown)
        return Breakdown(column, counts, level_counts("", ranks[others], judged.levels) if others.any() else None)

    has_forms = any(name and (people & sat).any() for name, people in takers.items())
    by_group = [
        breakdown(each.column, {name: each.places == at for at, name in enumerate(each.names)})
        for each in data.groupings
    ]
    return PassRates(
        cuts=judged.levels[1:],
        everyone=level_counts("", ranks[sat], judged.levels),
        by_form=breakdown("", takers) if has_forms else None,
        by_group=tuple(by_group),
        not_sat=len(data.roster.places) - int(sat.sum()) if who.all() else 0,
    )


def ranks_of(judged: Judged) -> NDArray[Any]:
    """Return each person's place among the levels, or NO_LEVEL."""
    ranks = np.full(len(judged.level), NO_LEVEL, np.int16)
    for rank, name in enumerate(judged.levels):
        ranks[judged.level == name] = rank
    return ranks


def level_counts(name: str, ranks: NDArray[Any], levels: Sequence[str]) -> LevelCounts:
    """Return how many of these people are at each level."""
    no_level, *at_level = np.bincount(ranks + 1, minlength=len(levels) + 1).tolist()
    return LevelCounts(name, tuple(at_level), no_level)


def _safe_to_show(members: Mapping[str, Mask], sat: Mask, has_level: Mask, smallest: float) -> tuple[list[str], Mask]:
    """Return the groups that get a row of their own, and everyone else.

    The others' levels follow from the rest by subtraction. So while they are few, the smallest group joins them.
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
