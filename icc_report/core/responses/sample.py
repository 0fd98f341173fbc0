"""The people who took one scale, as a statistic sees them. No Sample enters an Analysis."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from icc_report.core.evidence import NEARLY_EVERYONE, is_very_long
from icc_report.core.grid import Array
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import Cutoffs
from icc_report.core.responses.data import NOT_GIVEN, Choices, Grouping, ItemResponses, Scores
from icc_report.core.scales import Scale
from icc_report.support.tables.cells import Mask

MOST_GROUPS = 8
PEOPLE_FOR_GROUPS = 6.25  # g groups need this many times g² people

Shared = TypeVar("Shared")


class Subgroup(NamedTuple):
    """People with a distribution of θ of their own: those of one booklet, or those of none."""

    people: Mask
    weights: Array  # their share at each of the sample's nodes


@dataclass(frozen=True, eq=False)
class Sample:
    """Sequences run over `items`, and arrays over the people who answered any of them."""

    scale: Scale
    items: Sequence[Item]
    responses: Sequence[ItemResponses]  # in the file's own marks
    scores: Sequence[Scores]  # the model's categories
    ordered: Sequence[bool]  # whether an item's categories are scores that can be summed
    calibrated: bool  # whether the parameters were estimated from these people
    mean: float  # of θ, estimated with the items fixed
    sd: float
    nodes: Array  # values of θ
    weights: Array  # the share of people at each node
    curves: Sequence[Array]  # (categories, nodes)
    posterior: NDArray[Any]  # (people, nodes), from the scored items
    trusted: Sequence[bool]  # whether an item is scored, and near enough to its curve to judge the others
    trusted_posterior: NDArray[Any]  # from those items alone
    curves_at: Callable[..., list[Array]]  # (z, places=all): the same at any SDs from the population's mean
    groupings: Sequence[Grouping]
    cutoffs: Mapping[str, Cutoffs]
    subgroups: Sequence[Subgroup] = ()  # if the booklets differ in ability
    _shared: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def complete(self) -> Mask:
        """Who was given every scored item."""
        given = np.ones(len(self.posterior), bool)
        for item, scores in zip(self.items, self.scores, strict=True):
            if item.is_scored:
                given &= scores != NOT_GIVEN
        return given

    @cached_property
    def is_one_test(self) -> bool:
        """Whether nearly everyone was given every item, so that totals can stand for them all."""
        return bool(self.complete.mean() >= NEARLY_EVERYONE)

    @property
    def is_very_long(self) -> bool:
        """Whether the items are too many for a statistic whose cost grows with their square."""
        return is_very_long(len(self.items), len(self.posterior))

    @cached_property
    def summable(self) -> list[int]:
        """The places of the scored items that make up a total. One item alone makes none."""
        places = [place for place, item in enumerate(self.items) if self.ordered[place] and item.is_scored]
        return places if len(places) > 1 else []

    @cached_property
    def credit(self) -> float:
        """What the credited items add to every total."""
        pairs = zip(self.items, self.responses, strict=True)
        return sum(responses.maximum for item, responses in pairs if item.status == "credited")

    @cached_property
    def total(self) -> Array | None:
        """Each person's total score. An item that someone was not given adds its mean."""
        if not self.summable:
            return None
        total = np.full(len(self.complete), self.credit, float)
        for place in self.summable:
            responses = self.responses[place]
            counts = responses.counts()
            mean = float(responses.levels @ counts / max(counts.sum(), 1))
            total += responses.marks(not_given=mean)
        return total

    @cached_property
    def abilities(self) -> Array:
        """Each person's θ, as the mean of the posterior (EAP)."""
        return np.asarray(self.posterior @ self.nodes.astype(self.posterior.dtype), float)

    def limits(self, interpreter: str, defaults: Cutoffs) -> Mapping[str, float]:
        """Those in force. The defaults stand in if a plugin has taken the interpreter's name."""
        return {**defaults.limits, **self.cutoffs.get(interpreter, defaults).limits}

    def shared(self, compute: Callable[["Sample"], Shared]) -> Shared:
        """`compute(sample)`, worked out once for all the items and statistics that ask."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        value: Shared = self._shared[compute]
        return value


@dataclass(frozen=True, eq=False)
class ItemSample:
    """One item of a Sample. Arrays run over the people who were given it."""

    sample: Sample
    place: int
    evidence: dict[str, Any] = field(default_factory=dict)  # the values of the statistics so far

    @property
    def item(self) -> Item:
        return self.sample.items[self.place]

    @property
    def ordered(self) -> bool:
        return self.sample.ordered[self.place]

    @cached_property
    def given(self) -> Mask:
        """Who, of the whole sample, was given the item."""
        given: Mask = self.sample.scores[self.place] != NOT_GIVEN
        return given

    @cached_property
    def scores(self) -> Scores:
        return self.sample.scores[self.place][self.given]

    @property
    def responses(self) -> ItemResponses:
        return self.sample.responses[self.place]

    @cached_property
    def marks(self) -> Array:
        """In the file's own marks or codes, after any reversal."""
        return self.responses.marks()[self.given]

    @cached_property
    def choices(self) -> Choices | None:
        choices = self.responses.choices
        return choices.among(self.given) if choices else None

    @cached_property
    def total(self) -> Array:
        """The total score or, where over a tenth were not given every item, θ."""
        total = self._total_of_one_test
        return self.sample.abilities[self.given] if total is None else total

    @cached_property
    def rest(self) -> Array:
        """Like `total`, from the other items alone."""
        total = self._total_of_one_test
        if total is None:
            return self.ability
        return total - self.marks if self.ordered and self.item.is_scored else total

    @property
    def ability(self) -> Array:
        """θ from the other trusted items alone."""
        return self._without_this_item[:, 0]

    @property
    def predicted(self) -> Array:
        """Each person's chance of each category, from the same items: (people, categories)."""
        return self._without_this_item[:, 1:]

    @cached_property
    def group(self) -> NDArray[np.intp]:
        """Each person's place among groups of about equal size, by rising `ability`."""
        count = min(max(round(math.sqrt(len(self.scores) / PEOPLE_FOR_GROUPS)), 1), MOST_GROUPS)
        population = self.sample.scale.population
        rounded = ((self.ability - population.mean) / population.sd).round(4)  # so that one pattern is never split
        ranks = ((len(rounded) - 1) * (np.arange(1, count) / count)).astype(int)  # of each group's last person
        group = np.searchsorted(np.sort(rounded)[ranks], rounded)
        without_gaps: NDArray[np.intp] = (np.bincount(group) > 0).cumsum()[group] - 1
        return without_gaps

    def by_group(self, codes: Scores, width: int) -> Array:
        """How many in each group have each code: (groups, width)."""
        cells = (self.group.max() + 1) * width
        return np.bincount(self.group * width + codes, minlength=cells).reshape(-1, width).astype(float)

    @cached_property
    def observed_and_expected(self) -> tuple[Array, Array]:
        """How many in each group have each score, and how many should: (groups, categories)."""
        expected = np.column_stack([np.bincount(self.group, chances) for chances in self.predicted.T]).astype(float)
        return self.by_group(self.scores, expected.shape[1]), expected

    @cached_property
    def _total_of_one_test(self) -> Array | None:
        total = self.sample.total
        return total[self.given] if total is not None and self.sample.is_one_test else None

    @cached_property
    def _without_this_item(self) -> Array:
        sample = self.sample
        scores, curves, posterior = sample.scores[self.place], sample.curves[self.place], sample.trusted_posterior
        if sample.shared(_is_interpolated):
            return self._nearly_without_this_item()
        moments = np.vstack([np.ones_like(sample.nodes), sample.nodes, curves])
        means = np.empty((len(scores), len(moments) - 1))
        for category, chance in enumerate(curves):
            # Dividing by the chance of the score that was given takes this item out of the posterior.
            who = np.flatnonzero(scores == category)
            weights = moments / chance if sample.trusted[self.place] else moments
            sums = posterior.take(who, axis=0) @ weights.T.astype(posterior.dtype)
            means[who] = sums[:, 1:] / sums[:, :1]
        return means[self.given]

    def _nearly_without_this_item(self) -> Array:
        """Take the item out to first order. With negative weights, dividing by a steep curve could give any value."""
        sample = self.sample
        curves, posterior = sample.curves[self.place], sample.trusted_posterior[self.given]
        if sample.trusted[self.place]:
            logs = np.log(curves)[self.scores]
            posterior = posterior * (1 - logs + (posterior * logs).sum(axis=1, keepdims=True))
        chances = (posterior @ curves.T).clip(curves.min())
        return np.column_stack([posterior @ sample.nodes, chances / chances.sum(axis=1, keepdims=True)])


def _is_interpolated(sample: Sample) -> bool:
    """Return whether the posteriors are narrower than the gaps between nodes, so that some weights are negative."""
    return bool(sample.trusted_posterior.min() < 0)
