"""The results of the analysis of one item."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import singledispatch
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from icc_report.core.decisions import Decision, outcome_of
from icc_report.core.evidence import Evidence, ItemEvidence
from icc_report.core.grid import Array
from icc_report.core.history import ItemUse
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import Cutoffs, Flag, Statistic, Verdict
from icc_report.core.scales import Scale
from icc_report.support.frozen import freeze_fields
from icc_report.support.language import rounded

if TYPE_CHECKING:
    from icc_report.core.plugins.registry import Registry


Z_95 = 1.959964  # standard errors on each side of a 95% interval
TRAITS = ("discrimination", "difficulty", "guessing")


class Trait(NamedTuple):
    """One property of an item's curve: its discrimination, its difficulty or its guessing.

    - `value`: the trait on the bank's own scale.
    - `standardized`: the trait on a scale on which the population has mean 0 and SD 1. Labels such as "easy" are based
      on this value.
    - `se`, `standardized_se`: the standard errors of `value` and `standardized`, or None if they are not known.
    - `assumed`: whether the model fixes the trait, so that it says nothing about this item.
    """

    value: float
    standardized: float
    se: float | None = None
    standardized_se: float | None = None
    assumed: bool = False

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of `standardized`, or None without a standard error."""
        if not self.standardized_se:
            return None
        return self.standardized - Z_95 * self.standardized_se, self.standardized + Z_95 * self.standardized_se


class Traits(NamedTuple):
    """The discrimination, difficulty and guessing of an item. Each is None if the item's model does not define it."""

    discrimination: Trait | None
    difficulty: Trait | None
    guessing: Trait | None


class ExpectedMarks(NamedTuple):
    """An item's expected score in the marks or codes of the responses, where those differ from its categories."""

    expected: Array  # at a chart's points
    at_difficulty: float | None
    minimum: float
    maximum: float


class Curves(NamedTuple):
    """One item's curves at a chart's 141 points of θ, and the numbers that are read from them.

    The arrays are read-only. Indexing the points with `TABLE` selects those at -3, -2, ... 3 SDs.
    """

    probabilities: Array  # (categories, points)
    information: Array
    expected_score: Array | None  # None if the categories are not ordered
    expected_percent: float | None  # the population's mean score, as a percentage of the item's range
    peak_theta: float | None  # None if the information has no peak
    peak_information: float
    score_at_difficulty: float | None  # with two categories, the probability of the upper one
    slope_at_difficulty: float | None
    asymptotes: tuple[float, ...]  # the curve's lower and upper limits; empty with more than two categories
    marked: ExpectedMarks | None = None  # None if the item's marks are its categories
    at_ticks: Array | None = None  # a row for each category and one for information, at the population's ticks

    @property
    def maximum(self) -> int:
        """The highest category."""
        return len(self.probabilities) - 1

    @property
    def expected_share(self) -> Array:
        """The expected score as a share of the item's range: 0 at its lowest mark, and 1 at its highest."""
        assert self.expected_score is not None
        if self.marked is None:
            return self.expected_score / self.maximum
        return (self.marked.expected - self.marked.minimum) / (self.marked.maximum - self.marked.minimum)

    @property
    def drawn(self) -> Array:
        """The curves that a chart shows: one for each category or, with two categories, only the upper one."""
        return self.probabilities[1:] if self.maximum == 1 else self.probabilities

    @property
    def inner_asymptotes(self) -> list[float]:
        """The asymptotes that do not round to 0 or 1."""
        return [level for level in self.asymptotes if 0 < rounded(level) < 1]


@dataclass(frozen=True)
class WordingSettings:
    """The report's settings that an item needs in order to be shown on its own, as in a notebook."""

    language: str = "en"
    markdown: bool = False
    registry: Registry | None = None

    @property
    def locales(self) -> tuple[Path, ...]:
        """The folders of the plugins' translations (.po files)."""
        return self.registry.locales if self.registry else ()

    @property
    def statistics(self) -> list[Statistic]:
        """Every `Statistic` that is computed for an item."""
        return list(self.registry.item_statistics.values()) if self.registry else []


class Finding(NamedTuple):
    """One problem with an item, made of the flags that have a common cause.

    These flags have the same `family`. `flag` is the most serious of them, and `symptoms` are the others.
    """

    flag: Flag
    symptoms: tuple[Flag, ...]


@singledispatch
def notebook_html(result: object) -> str:
    """Return a result as HTML for a notebook's cell. `formats/html/notebook.py` registers a function for each type."""
    raise NotImplementedError


@dataclass(frozen=True, slots=True, eq=False)
class ItemResult:
    """The results that every item has, with or without parameters.

    `ItemAnalysis` and `Unestimated` describe the fields.
    """

    item: Item
    scale: Scale = field(repr=False)
    _: KW_ONLY
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()
    observed: ItemEvidence | None = field(default=None, repr=False)
    decisions: tuple[Decision, ...] = field(default=(), repr=False)
    is_reopened: bool = field(default=False, repr=False)
    history: tuple[ItemUse, ...] = field(default=(), repr=False)

    def __post_init__(self) -> None:
        freeze_fields(self, "verdicts")

    @property
    def evidence(self) -> Evidence | None:
        """The item's statistics by name, including those of plugins, or None without responses."""
        return self.observed.by_name if self.observed else None

    @property
    def sample_size(self) -> int | None:
        """The number of people who were given the item, or None if that is not known.

        Without responses, it is the number in the item's largest sitting.
        """
        if self.observed:
            return self.observed.n
        return max((use.n for use in self.history if use.n), default=None)

    @property
    def open_flags(self) -> list[Flag]:
        """The flags that have not been accepted."""
        return [flag for flag in self.flags if flag.accepted is None]

    @property
    def findings(self) -> list[Finding]:
        """The flags that have not been accepted, grouped by their `family`, with the most serious group first."""
        families: dict[str | int, list[Flag]] = {}
        for index, flag in enumerate(self.open_flags):
            families.setdefault(flag.family or index, []).append(flag)
        return [Finding(worst, tuple(others)) for worst, *others in families.values()]

    @property
    def needs_review(self) -> bool:
        """Whether the item has a flag of the level "review" that has not been accepted."""
        return any(flag.level == "review" and flag.accepted is None for flag in self.flags)

    @property
    def outcome(self) -> str:
        """The outcome of the reviewers' decisions: "accept", "revise", "reject", "disputed" or "none"."""
        return outcome_of(self.decisions, self.is_reopened)

    @property
    def is_unsettled(self) -> bool:
        """Whether the reviewers disagree, or all their decisions came before an edit of the item or a new flag."""
        return self.outcome == "disputed" or (self.outcome == "none" and any(each.decision for each in self.decisions))


@dataclass(frozen=True, slots=True, eq=False)
class ItemAnalysis(ItemResult):
    """The results for one item that has parameters: its traits, curves, verdicts and flags.

    - `item`, `scale`: the bank's `Item` and its `Scale`.
    - `traits`: `discrimination`, `difficulty` and `guessing`, each a `Trait` or None.
    - `curves`: `probabilities`, `information` and `expected_score` at 141 points of θ, and numbers such as
      `expected_percent`, `peak_theta` and `peak_information`.
    - `verdicts`: each `Verdict`, by the name of its interpreter. While an interpreter runs, this has the verdicts of
      the earlier interpreters.
    - `flags`: each `Flag`, the most serious first. See also `findings` and `needs_review`.
    - `evidence`: the statistics from responses, or None. `observed` has the built-in ones as typed fields.
    - `decisions`: each reviewer's `Decision`. See also `outcome`.
    - `is_reopened`: whether reviewers accepted the item, but it now has a flag that none of them saw.
    - `history`: the item's results in each sitting, the oldest first.
    - `cutoffs`: the `Cutoffs` that apply, by the name of their interpreter.
    """

    traits: Traits
    curves: Curves = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    wording: WordingSettings = field(default=WordingSettings(), repr=False)

    @property
    def shown_difficulty(self) -> Trait | None:
        """The difficulty to show, or None if its verdict is "undefined", as it is for a falling curve."""
        verdict = self.verdicts.get("difficulty")
        return None if verdict and verdict.label == "undefined" else self.traits.difficulty

    def _repr_html_(self) -> str:
        return notebook_html(self)


@dataclass(frozen=True, slots=True, eq=False)
class Unestimated(ItemResult):
    """The results for one item without parameters: a draft, or an item that could not be estimated.

    `reason` is a sentence that says why the item has no parameters. The result has no traits or curves. Like an
    `ItemAnalysis`, it has `item`, `scale`, `flags`, `needs_review`, `evidence`, `decisions`, `outcome` and `history`.
    """

    reason: str


def flag_sort_key(flag: Flag) -> tuple[bool, bool, float]:
    """Return the key for sorting flags: unaccepted flags first, then those for review, then the most severe."""
    return flag.accepted is not None, flag.level != "review", -flag.severity


def item_sort_key(result: ItemResult) -> list[tuple[bool, bool, float]]:
    """Return the key for sorting items by their flags, with the most serious first."""
    no_more_flags = (True, True, float("inf"))  # sorts after any flag, so an item with further flags comes first
    return [*map(flag_sort_key, result.flags), no_more_flags]


def count_to_review(results: Sequence[ItemResult]) -> int:
    """Return how many of the items need review."""
    return sum(result.needs_review for result in results)
