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
    """A scale's information, standard error and expected total at one value of θ."""

    theta: float
    information: float
    standard_error: float
    expected_score: float | None


class TopicSummary(NamedTuple):
    """The summary of a scale's items that have one topic."""

    name: str
    item_count: int
    median_discrimination: float | None
    median_difficulty: float | None
    mean_expected: float | None  # the mean of the items' expected percentages
    to_review: int

    @classmethod
    def of(cls, name: str, members: Sequence[ItemResult]) -> TopicSummary:
        """Return the summary of these items, under the topic's name."""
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
    """A form, or the whole scale, with the number of people who took it."""

    form: str  # empty for the whole scale
    test: ScaleAnalysis
    people: int


@dataclass(frozen=True, eq=False)
class ScaleAnalysis:
    """The results for one scale or form, for a person who takes all of its items.

    - `scale`: the bank's `Scale`.
    - `items`: the `ItemAnalysis` of each item with parameters. `everything` also has the items without.
    - `theta`: 141 values of θ, from 3.5 SDs below the population's mean to 3.5 SDs above it.
    - `information`, `standard_error`, `expected_score`: the scale's curves at those values. `expected_score` is None if
      no item has ordered categories.
    - `maximum_score`: the highest possible total.
    - `reliability`: the reliability that the model predicts for the population.
    - `peak`, `cuts`: the curves' values where the information is highest, and at each cut score by name.
    - `precise`: the intervals of θ in which the local reliability is at least 0.8.
    - `score_table`: a `ScoreRow` for each total.
    - `passing`: for each cut score, the lowest passing `total`, and the `accuracy` and `consistency` of classification.
    - `forms`: the `ScaleAnalysis` of each form, by name.
    - `evidence`: the statistics from responses, or None. `observed` has the built-in ones as typed fields.
    - `pass_rates`: with responses and cut scores, the number of people at each level, such as fail or pass.
    - `regrade`: after a regrade, the rules that changed and the results before and after.
    - `sittings`: a summary of each earlier sitting.
    """

    scale: Scale
    items: tuple[ItemAnalysis, ...] = field(repr=False)
    theta: Array = field(repr=False)
    information: Array = field(repr=False)
    standard_error: Array = field(repr=False)
    expected_score: Array | None = field(repr=False)
    maximum_score: float
    reliability: float
    peak: ScalePoint
    precise: tuple[tuple[float, float], ...]
    cuts: Mapping[str, ScalePoint]
    at_ticks: tuple[ScalePoint, ...] = field(repr=False)
    observed: ScaleEvidence | None = field(default=None, repr=False)
    score_table: tuple[ScoreRow, ...] = field(default=(), repr=False)
    passing: Mapping[str, Passing] = field(default_factory=dict, repr=False)
    forms: Mapping[str, ScaleAnalysis] = field(default_factory=dict, repr=False)
    people: int | None = field(default=None, repr=False)  # if people took forms: how many took all these items
    # The ids of the items that are in no form, and so count for nobody.
    in_no_form: frozenset[str] = field(default=frozenset(), repr=False)
    pass_rates: PassRates | None = field(default=None, repr=False)
    regrade: Regrade | None = field(default=None, repr=False)
    sittings: tuple[SittingSummary, ...] = field(default=(), repr=False)
    everything: tuple[ItemResult, ...] = field(default=(), repr=False)
    sample: FormSample | None = field(default=None, repr=False)  # only for a form, or a scale that has forms
    # The items are a selection that nobody takes as a test, so cut scores do not apply.
    is_part: bool = field(default=False, repr=False)

    def __post_init__(self) -> None:
        freeze_fields(self, "cuts", "passing", "forms")

    @property
    def evidence(self) -> Evidence | None:
        """The scale's statistics by name, including those of plugins, or None without responses."""
        return self.observed.by_name if self.observed else None

    @property
    def to_review(self) -> int:
        """The number of the scale's items that need review."""
        return count_to_review(self.everything)

    @cached_property
    def administered(self) -> tuple[ItemResult, ...]:
        """The items that are neither drafts nor retired, with or without parameters."""
        return tuple(result for result in self.everything if not result.item.is_out_of_use)

    @property
    def item_count(self) -> int:
        """The number of items that are neither drafts nor retired."""
        return len(self.administered)

    @property
    def is_retired(self) -> bool:
        """Whether all the items with parameters are retired, so that the scale has no reliability."""
        return all(result.item.is_out_of_use for result in self.items)

    @property
    def needs_conversion(self) -> bool:
        """Whether readers need a table that converts totals to scores.

        They do if there are no responses, or if the scale has reported scores. Otherwise people are simply told their
        totals.
        """
        return self.observed is None or (self.scale.reported is not None and not self.is_part)

    @cached_property
    def in_use(self) -> tuple[ItemAnalysis, ...]:
        """The items that have parameters and are not retired. The scale's charts and tables describe these."""
        return tuple(result for result in self.items if not result.item.is_out_of_use)

    @property
    def counted(self) -> list[ItemAnalysis]:
        """The items with parameters whose answers count in a person's total."""
        return [result for result in self.items if result.item.is_scored and result.item.id not in self.in_no_form]

    @cached_property
    def tests_taken(self) -> list[TestTaken]:
        """The forms that people took, and the whole scale if some took all items. Empty if nobody took a form."""
        taken = [TestTaken(name, form, form.people) for name, form in self.forms.items() if form.people]
        return [*taken, TestTaken("", self, self.people)] if taken and self.people else taken

    def at_cut(self, name: str) -> ScalePoint:
        """Return the scale's information, standard error and expected total at the named cut score.

        If people took forms, the information is the mean over those people, and the standard error follows from it.
        """
        point = self.cuts[name]
        if not self.tests_taken:
            return point
        people = [each.people for each in self.tests_taken]
        information = float(np.average([each.test.cuts[name].information for each in self.tests_taken], weights=people))
        return point._replace(information=information, standard_error=information**-0.5 if information else np.inf)

    def classification(self, cut: str) -> tuple[float, float] | None:
        """Return the accuracy and the consistency of classification at a cut score, or None if they are unknown.

        If people took forms, these are the means over those people.
        """
        taken = self.tests_taken or [TestTaken("", self, 1)]
        if not all(cut in each.test.passing for each in taken):
            return None
        indices = [(each.test.passing[cut].accuracy, each.test.passing[cut].consistency) for each in taken]
        accuracy, consistency = np.average(indices, axis=0, weights=[each.people for each in taken]).tolist()
        return accuracy, consistency

    @property
    def precise_share(self) -> float:
        """The share of the population whose θ is in one of the `precise` intervals."""
        below = self.scale.population.share_below
        return sum(below(high) - below(low) for low, high in self.precise)

    def share_above(self, cut: str) -> float:
        """Return the predicted share of the population whose true θ reaches a cut score."""
        return 1 - self.scale.population.share_below(self.cuts[cut].theta)

    @cached_property
    def topics(self) -> list[TopicSummary]:
        """A summary of each topic. The list is empty if no item has a topic."""
        by_topic: dict[str, list[ItemResult]] = {}
        for result in self.administered:
            by_topic.setdefault(result.item.topic, []).append(result)
        return [TopicSummary.of(name, results) for name, results in by_topic.items()] if any(by_topic) else []
