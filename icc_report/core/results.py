"""What the analysis of a bank holds."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import KW_ONLY, dataclass, field
from functools import cached_property, singledispatch
from pathlib import Path
from statistics import median
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from icc_report.core.decisions import Decision, outcome_of
from icc_report.core.evidence import Evidence, ItemEvidence, ScaleCorrelation, ScaleEvidence
from icc_report.core.grid import Array
from icc_report.core.history import SittingSummary, Use
from icc_report.core.items import Calibration, Item, ItemSummary, ReadingRules, Scale
from icc_report.core.pass_rates import PassRates, Regrade
from icc_report.core.plugins.hooks import Cutoffs, Flag, Statistic, Verdict
from icc_report.core.responses.data import DataRecord
from icc_report.core.scores import FormSample, Passing, ScoreRow
from icc_report.support.frozen import freeze_fields
from icc_report.support.language import rounded, speaking

if TYPE_CHECKING:
    from icc_report.core.plugins.registry import Registry

Z_95 = 1.959964  # standard errors on each side of a 95% interval
LARGE_TEST = 2000  # items. Beyond this, a report on responses shows only those that need attention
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


class ScalePoint(NamedTuple):
    """The scale at one θ."""

    theta: float
    information: float
    standard_error: float
    expected_score: float | None


class TopicSummary(NamedTuple):
    name: str
    item_count: int
    median_discrimination: float | None
    median_difficulty: float | None
    mean_expected: float | None  # in percent
    to_review: int

    @classmethod
    def of(cls, name: str, members: Sequence[ItemResult]) -> TopicSummary:
        results = [result for result in members if isinstance(result, ItemAnalysis)]

        def median_of(trait: str) -> float | None:
            verdicts = [result.verdicts[trait] for result in results if trait in result.verdicts]
            numbers = [verdict.number for verdict in verdicts if verdict.number is not None]
            return median(numbers) if numbers else None

        expected = [result.curves.expected_percent for result in results if result.curves.expected_percent is not None]
        mean = float(np.mean(expected)) if expected else None
        return cls(name, len(members), median_of("discrimination"), median_of("difficulty"), mean, _to_review(members))


class TestTaken(NamedTuple):
    form: str  # empty for the whole scale
    test: ScaleAnalysis
    people: int


@dataclass(frozen=True, eq=False)
class ScaleAnalysis:
    """A scale's curves at the chart's points, as if all of `items` were taken."""

    scale: Scale
    items: tuple[ItemAnalysis, ...] = field(repr=False)
    theta: Array = field(repr=False)
    information: Array = field(repr=False)
    standard_error: Array = field(repr=False)
    expected_score: Array | None = field(repr=False)  # of the ordered items; None if there are none
    maximum_score: float
    reliability: float
    peak: ScalePoint
    precise: tuple[tuple[float, float], ...]  # the stretches of θ where local reliability reaches PRECISE
    cuts: Mapping[str, ScalePoint]
    at_ticks: tuple[ScalePoint, ...] = field(repr=False)
    observed: ScaleEvidence | None = field(default=None, repr=False)
    score_table: tuple[ScoreRow, ...] = field(default=(), repr=False)
    passing: Mapping[str, Passing] = field(default_factory=dict, repr=False)  # by cut score
    forms: Mapping[str, ScaleAnalysis] = field(default_factory=dict, repr=False)
    people: int | None = field(default=None, repr=False)  # who took just these items, if people took forms
    in_no_form: frozenset[str] = field(default=frozenset(), repr=False)  # ids that count for nobody, for that reason
    pass_rates: PassRates | None = field(default=None, repr=False)  # with responses and cut scores
    regrade: Regrade | None = field(default=None, repr=False)
    sittings: tuple[SittingSummary, ...] = field(default=(), repr=False)
    everything: tuple[ItemResult, ...] = field(default=(), repr=False)  # `items`, and those without parameters
    sample: FormSample | None = field(default=None, repr=False)  # of a form, or of a scale that stands beside its forms
    is_part: bool = field(default=False, repr=False)  # a selection that nobody takes as a test, so it has no pass mark

    def __post_init__(self) -> None:
        freeze_fields(self, "cuts", "passing", "forms")

    @property
    def evidence(self) -> Evidence | None:
        """Return the statistics by name, with the plugins', or None without responses."""
        return self.observed.by_name if self.observed else None

    @property
    def to_review(self) -> int:
        return _to_review(self.everything)

    @cached_property
    def administered(self) -> tuple[ItemResult, ...]:
        """Return the items that are in use, with or without curves."""
        return tuple(result for result in self.everything if not result.item.is_out_of_use)

    @property
    def item_count(self) -> int:
        return len(self.administered)

    @property
    def is_retired(self) -> bool:
        """Return whether all its items are retired, so that it is no test and has no reliability."""
        return all(result.item.is_out_of_use for result in self.items)

    @property
    def needs_conversion(self) -> bool:
        """Return whether someone will turn totals into scores. Otherwise the totals themselves are the results."""
        return self.observed is None or (self.scale.reported is not None and not self.is_part)

    @cached_property
    def in_use(self) -> tuple[ItemAnalysis, ...]:
        """Return the items that the scale's charts and tables describe: all but the retired."""
        return tuple(result for result in self.items if not result.item.is_out_of_use)

    @property
    def counted(self) -> list[ItemAnalysis]:
        """Return the items whose answers count."""
        return [result for result in self.items if result.item.is_scored and result.item.id not in self.in_no_form]

    @cached_property
    def tests_taken(self) -> list[TestTaken]:
        """Return the forms that people took, with the whole scale if others took that."""
        taken = [TestTaken(name, form, form.people) for name, form in self.forms.items() if form.people]
        return [*taken, TestTaken("", self, self.people)] if taken and self.people else taken

    def at_cut(self, name: str) -> ScalePoint:
        """Return the scale at a cut score. If people took forms, its precision is from their mean information."""
        point = self.cuts[name]
        if not self.tests_taken:
            return point
        people = [each.people for each in self.tests_taken]
        information = float(np.average([each.test.cuts[name].information for each in self.tests_taken], weights=people))
        return point._replace(information=information, standard_error=information**-0.5 if information else np.inf)

    def classification(self, cut: str) -> tuple[float, float] | None:
        """Return the accuracy and the consistency at a cut score, as means over the people if they took forms."""
        taken = self.tests_taken or [TestTaken("", self, 1)]
        if not all(cut in each.test.passing for each in taken):
            return None
        indices = [(each.test.passing[cut].accuracy, each.test.passing[cut].consistency) for each in taken]
        accuracy, consistency = np.average(indices, axis=0, weights=[each.people for each in taken]).tolist()
        return accuracy, consistency

    @property
    def precise_share(self) -> float:
        below = self.scale.population.share_below
        return sum(below(high) - below(low) for low, high in self.precise)

    def share_above(self, cut: str) -> float:
        return 1 - self.scale.population.share_below(self.cuts[cut].theta)

    @cached_property
    def topics(self) -> list[TopicSummary]:
        """Empty unless some item has a topic."""
        by_topic: dict[str, list[ItemResult]] = {}
        for result in self.administered:
            by_topic.setdefault(result.item.topic, []).append(result)
        return [TopicSummary.of(name, results) for name, results in by_topic.items()] if any(by_topic) else []


@dataclass(frozen=True, eq=False)
class Analysis:
    title: str
    language: str
    markdown: bool = field(repr=False)
    scales: tuple[ScaleAnalysis, ...]
    everything: tuple[ItemResult, ...] = field(repr=False)  # the items with and without parameters, in the bank's order
    bank_size: int = field(repr=False)  # more than len(everything) if some were left out by `where`
    where: tuple[str, ...] = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Calibration = field(repr=False)
    registry: Registry = field(repr=False)
    inputs: tuple[Path, ...] = field(repr=False)  # files that no output may replace
    redacted: bool = field(default=False, repr=False)
    data: DataRecord | None = field(default=None, repr=False)
    responses: ReadingRules = field(default_factory=ReadingRules, repr=False)
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # the bank's, as far as selected
    summaries: Mapping[str, ItemSummary] = field(default_factory=dict, repr=False)  # the bank's `observed`, likewise
    origins: Mapping[str, str] = field(default_factory=dict, repr=False)  # by scale; see Bank.origin_of
    has_wider_evidence: bool = field(default=False, repr=False)  # totals count items that are not selected
    undecided_left_out: int = field(default=0, repr=False)  # by a selection on decisions
    is_reviewed: bool = field(default=False, repr=False)  # files of decisions were given
    next_decision_time: str = field(default="", repr=False)  # just after the latest of them
    bank_digests: tuple[str, str] = field(default=("", ""), repr=False)  # by which a page knows its bank
    correlations: tuple[ScaleCorrelation, ...] = field(default=(), repr=False)

    def __getitem__(self, item_id: str) -> ItemAnalysis:
        return self._by_id[item_id]

    def __contains__(self, item_id: object) -> bool:
        return item_id in self._by_id

    def __iter__(self) -> Iterator[str]:
        return iter(self._by_id)

    def __len__(self) -> int:
        return len(self.items)

    def _repr_html_(self) -> str:
        return notebook_html(self)

    @cached_property
    def items(self) -> tuple[ItemAnalysis, ...]:
        """Return the items that have parameters."""
        return tuple(result for result in self.everything if isinstance(result, ItemAnalysis))

    @cached_property
    def unestimated(self) -> tuple[Unestimated, ...]:
        """Return the items without parameters."""
        return tuple(result for result in self.everything if isinstance(result, Unestimated))

    @cached_property
    def _by_id(self) -> dict[str, ItemAnalysis]:
        return {result.item.id: result for result in self.items}

    @cached_property
    def to_review(self) -> int:
        return _to_review(self.everything)

    @cached_property
    def outcomes(self) -> Counter[str]:
        """How many items have each."""
        return Counter(result.outcome for result in self.everything)

    @property
    def has_evidence(self) -> bool:
        return any(scale.observed for scale in self.scales)

    @cached_property
    def is_weighed(self) -> bool:
        """Return whether its items have probabilities of a fault, as those of a long test do."""
        return any(result.observed and result.observed.suspicion for result in self.everything)

    @property
    def is_large(self) -> bool:
        """Return whether there are responses, and too many items to look through."""
        return self.has_evidence and len(self.everything) > LARGE_TEST

    @cached_property
    def all_flagged(self) -> list[ItemResult]:
        """Return the items that have a flag, worst first."""
        return sorted((result for result in self.everything if result.flags), key=worst_first)

    @cached_property
    def finding_ranks(self) -> dict[str, int]:
        """Return the place of each item with an open flag, by its id. The worst has 1."""
        ids = (result.item.id for result in self.all_flagged if result.open_flags)
        return {item_id: place for place, item_id in enumerate(ids, 1)}

    @cached_property
    def flagged(self) -> list[ItemAnalysis]:
        """Return the items that have parameters and a flag, worst first."""
        return [result for result in self.all_flagged if isinstance(result, ItemAnalysis)]

    def speaking(self, scale: Scale | None = None) -> AbstractContextManager[None]:
        """Translate for one scale or, by default, for the whole report."""
        kinds = {scale.kind} if scale else {result.scale.kind for result in self.scales}
        return speaking(self.language, "survey" if kinds == {"survey"} else "test", self.registry.locales)


def rank(flag: Flag) -> tuple[bool, bool, float]:
    return flag.accepted is not None, flag.level != "review", -flag.severity


def worst_first(result: ItemResult) -> list[tuple[bool, bool, float]]:
    return [*map(rank, result.flags), (True, True, float("inf"))]


def _to_review(results: Sequence[ItemResult]) -> int:
    return sum(result.needs_review for result in results)
