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
from icc_report.core.history import Use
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
    """`standardized` is on the population's scale. `assumed` means that no parameter of the item moves it."""

    value: float
    standardized: float
    se: float | None = None
    standardized_se: float | None = None
    assumed: bool = False

    @property
    def interval(self) -> tuple[float, float] | None:
        """The 95% interval of `standardized`."""
        if not self.standardized_se:
            return None
        return self.standardized - Z_95 * self.standardized_se, self.standardized + Z_95 * self.standardized_se


class Traits(NamedTuple):
    """A trait is None where the model does not define it."""

    discrimination: Trait | None
    difficulty: Trait | None
    guessing: Trait | None


class Marked(NamedTuple):
    """An item's expected score in the file's own marks or codes."""

    expected: Array
    at_difficulty: float | None
    minimum: float
    maximum: float


class Curves(NamedTuple):
    """One item's curves at the chart's points; `[TABLE]` picks the table's seven. Arrays are read-only."""

    probabilities: Array  # (categories, points)
    information: Array
    expected_score: Array | None  # None if the categories are not ordered
    expected_percent: float | None
    peak_theta: float | None  # None if the information has no peak
    peak_information: float
    score_at_difficulty: float | None  # with two categories, the probability of the upper one
    slope_at_difficulty: float | None
    asymptotes: tuple[float, ...]  # the curve's two ends; none with more than two categories
    marked: Marked | None = None  # None if the item's marks are its categories
    at_ticks: Array | None = None  # a row for each category and one for information, at the population's ticks

    @property
    def maximum(self) -> int:
        return len(self.probabilities) - 1

    @property
    def expected_share(self) -> Array:
        """The expected score, from 0 at the least that the item can give to 1 at the most."""
        assert self.expected_score is not None
        if self.marked is None:
            return self.expected_score / self.maximum
        return (self.marked.expected - self.marked.minimum) / (self.marked.maximum - self.marked.minimum)

    @property
    def drawn(self) -> Array:
        """The curves that a chart shows: of two categories, only the upper."""
        return self.probabilities[1:] if self.maximum == 1 else self.probabilities

    @property
    def inner_asymptotes(self) -> list[float]:
        """Those that do not print as 0 or 1."""
        return [level for level in self.asymptotes if 0 < rounded(level) < 1]


@dataclass(frozen=True)
class Wording:
    """What an item needs from its report in order to be shown alone."""

    language: str = "en"
    markdown: bool = False
    registry: Registry | None = None

    @property
    def locales(self) -> tuple[Path, ...]:
        return self.registry.locales if self.registry else ()

    @property
    def statistics(self) -> list[Statistic]:
        return list(self.registry.item_statistics.values()) if self.registry else []


class Finding(NamedTuple):
    """The worst of a family of flags, and the others, which are taken as its symptoms."""

    flag: Flag
    symptoms: tuple[Flag, ...]


@singledispatch
def notebook_html(result: object) -> str:
    """Return a result as HTML for a notebook's cell. `formats/html/notebook.py` registers a function for each type."""
    raise NotImplementedError


@dataclass(frozen=True, slots=True, eq=False)
class ItemResult:
    """What is known of any item, with or without parameters."""

    item: Item
    scale: Scale = field(repr=False)
    _: KW_ONLY
    verdicts: Mapping[str, Verdict] = field(default_factory=dict)
    flags: tuple[Flag, ...] = ()  # worst first
    observed: ItemEvidence | None = field(default=None, repr=False)
    decisions: tuple[Decision, ...] = field(default=(), repr=False)
    is_reopened: bool = field(default=False, repr=False)  # it was accepted, but has a flag that no reviewer saw
    history: tuple[Use, ...] = field(default=(), repr=False)  # the oldest sitting first

    def __post_init__(self) -> None:
        freeze_fields(self, "verdicts")

    @property
    def evidence(self) -> Evidence | None:
        """Return the statistics by name, with the plugins', or None without responses."""
        return self.observed.by_name if self.observed else None

    @property
    def sample_size(self) -> int | None:
        """Return how many people answered it in the responses or, without any, in its largest sitting."""
        if self.observed:
            return self.observed.n
        return max((use.n for use in self.history if use.n), default=None)

    @property
    def open_flags(self) -> list[Flag]:
        return [flag for flag in self.flags if flag.accepted is None]

    @property
    def findings(self) -> list[Finding]:
        """The open flags by cause, worst first."""
        families: dict[str | int, list[Flag]] = {}
        for place, flag in enumerate(self.open_flags):
            families.setdefault(flag.family or place, []).append(flag)
        return [Finding(worst, tuple(others)) for worst, *others in families.values()]

    @property
    def needs_review(self) -> bool:
        return any(flag.level == "review" and flag.accepted is None for flag in self.flags)

    @property
    def outcome(self) -> str:
        """Accept, revise, reject, disputed or none."""
        return outcome_of(self.decisions, self.is_reopened)

    @property
    def is_unsettled(self) -> bool:
        """Its reviewers disagree, or have decided only on an earlier version of it or before a new flag."""
        return self.outcome == "disputed" or (self.outcome == "none" and any(each.decision for each in self.decisions))


@dataclass(frozen=True, slots=True, eq=False)
class ItemAnalysis(ItemResult):
    """The numbers and words of an item that has parameters. An interpreter sees the verdicts of those before it."""

    traits: Traits
    curves: Curves = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    wording: Wording = field(default=Wording(), repr=False)

    @property
    def shown_difficulty(self) -> Trait | None:
        """A falling curve has a midpoint too, but the words call its difficulty undefined."""
        verdict = self.verdicts.get("difficulty")
        return None if verdict and verdict.label == "undefined" else self.traits.difficulty

    def _repr_html_(self) -> str:
        return notebook_html(self)


@dataclass(frozen=True, slots=True, eq=False)
class Unestimated(ItemResult):
    """An item without parameters: a draft, or one that could get none."""

    reason: str


def rank(flag: Flag) -> tuple[bool, bool, float]:
    return flag.accepted is not None, flag.level != "review", -flag.severity


def worst_first(result: ItemResult) -> list[tuple[bool, bool, float]]:
    return [*map(rank, result.flags), (True, True, float("inf"))]


def count_to_review(results: Sequence[ItemResult]) -> int:
    return sum(result.needs_review for result in results)
