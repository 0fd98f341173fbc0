"""The results of the analysis of one scale."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from statistics import median
from typing import NamedTuple

import numpy as np

from icc_report.core.evidence import Evidence, ScaleEvidence
from icc_report.core.grid import Array
from icc_report.core.history import SittingSummary
from icc_report.core.item_results import ItemAnalysis, ItemResult, count_to_review
from icc_report.core.pass_rates import PassRates, Regrade
from icc_report.core.scales import Scale
from icc_report.core.scores import FormSample, Passing, ScoreRow
from icc_report.support.frozen import freeze_fields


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
        return cls(
            name, len(members), median_of("discrimination"), median_of("difficulty"), mean, count_to_review(members)
        )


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
        return count_to_review(self.everything)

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
