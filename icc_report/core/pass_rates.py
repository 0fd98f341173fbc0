"""The types that hold how many people reached each level, such as pass, and how a regrade changed the results.

Every value describes a group of people, and never one person.
"""

from collections.abc import Mapping
from typing import NamedTuple

from icc_report.core.items import ItemId


class LevelCounts(NamedTuple):
    """The number of people at each level, such as fail or pass, in one group of those who took the test."""

    name: str
    at_level: tuple[int, ...]  # those below the lowest cut score, and then those at each cut score from the lowest up
    no_level: int  # those who sat the test but could not be given a level

    @property
    def n(self) -> int:
        """The number of people in the group."""
        return sum(self.at_level) + self.no_level


class Breakdown(NamedTuple):
    """The counts at each level for each form, or for each group that one column defines."""

    column: str  # empty in the breakdown by form
    shown: tuple[LevelCounts, ...]
    others: LevelCounts | None  # all the people who are not in `shown`


class Reached(NamedTuple):
    """The counts at one cut score: `n` people took the test, and `passed` reached this cut score or a higher one."""

    n: int
    passed: int
    no_level: int


class PassRates(NamedTuple):
    """The counts at each level of one scale: for everyone, by form and by group."""

    cuts: tuple[str, ...]  # the names of the cut scores, the lowest first
    everyone: LevelCounts
    by_form: Breakdown | None
    by_group: tuple[Breakdown, ...]
    not_sat: int  # the number of people in the file who have no answer that counts

    def reached(self, cut: str, among: LevelCounts | None = None) -> Reached:
        """Return how many people reached a cut score, in the group `among` or, by default, in all."""
        counts = among or self.everyone
        return Reached(counts.n, sum(counts.at_level[self.cuts.index(cut) + 1 :]), counts.no_level)


class RuleChange(NamedTuple):
    """A change that a regrade made to one marking rule of one item. A redacted report may show None as both values."""

    item: ItemId
    rule: str  # key, status, points or reverse
    before: str | float | None
    after: str | float | None


class MarkingResults(NamedTuple):
    """The results of a test under one set of marking rules: those before a regrade, or those after it."""

    mean: float | None  # the mean total
    maximum: float | None  # None if it differs between people
    mean_percent: float | None
    reliability: float | None
    levels: LevelCounts | None
    # The lowest total that reaches each cut score, if totals on one test decide the levels.
    cut_totals: Mapping[str, float]


class Regrade(NamedTuple):
    """The rules that a regrade changed, and the results of the same `n` people before and after it."""

    changes: tuple[RuleChange, ...]
    n: int
    before: MarkingResults
    after: MarkingResults
    is_alpha: bool  # whether the reliability is Cronbach's alpha; otherwise it is the reliability of θ
    moved_up: int | None  # the number of people whose level rose; None without cut scores, as is `moved_down`
    moved_down: int | None
