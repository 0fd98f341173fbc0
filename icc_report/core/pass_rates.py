"""How many people reached each level, and what a regrade did to that. Everything here describes a group."""

from collections.abc import Mapping
from typing import NamedTuple

from icc_report.core.items import ItemId


class LevelCounts(NamedTuple):
    """The people of one group who sat."""

    name: str
    at_level: tuple[int, ...]  # below the lowest cut score, and then at each from the lowest up
    no_level: int

    @property
    def n(self) -> int:
        return sum(self.at_level) + self.no_level


class Breakdown(NamedTuple):
    """The people by form or by a column of groups."""

    column: str  # empty for the forms
    shown: tuple[LevelCounts, ...]
    others: LevelCounts | None  # everyone else together


class Reached(NamedTuple):
    """This counts the people who sat, as `n`, and those who reached a cut score or a higher one, as `passed`."""

    n: int
    passed: int
    no_level: int


class PassRates(NamedTuple):
    cuts: tuple[str, ...]  # from the lowest up
    everyone: LevelCounts
    by_form: Breakdown | None
    by_group: tuple[Breakdown, ...]
    not_sat: int  # rows of the file that have no answer that counts

    def reached(self, cut: str, among: LevelCounts | None = None) -> Reached:
        """Return how many reached a cut score, of everyone or of one group."""
        counts = among or self.everyone
        return Reached(counts.n, sum(counts.at_level[self.cuts.index(cut) + 1 :]), counts.no_level)


class RuleChange(NamedTuple):
    """One rule of one item. Both values are None where they are withheld."""

    item: ItemId
    rule: str  # key, status, points or reverse
    before: str | float | None
    after: str | float | None


class Outcome(NamedTuple):
    """The results under one set of rules."""

    mean: float | None  # of the totals
    maximum: float | None  # None if it differs between people
    mean_percent: float | None
    reliability: float | None
    levels: LevelCounts | None
    cut_totals: Mapping[str, float]  # the lowest that reaches each, if levels go by the total on one test


class Regrade(NamedTuple):
    changes: tuple[RuleChange, ...]
    n: int
    before: Outcome
    after: Outcome
    is_alpha: bool  # or else the reliability is that of θ
    moved_up: int | None  # these two with cut scores
    moved_down: int | None
