"""The responses to one scale, in the form that statistics are computed from.

A sample has data on individuals, so it never becomes part of an `Analysis`.
"""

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

MOST_GROUPS = 8  # see ItemSample.group
PEOPLE_FOR_GROUPS = 6.25  # g groups need this many times g² people

Shared = TypeVar("Shared")


class Subgroup(NamedTuple):
    """People who have their own distribution of θ: those who took one booklet, or those who took none."""

    people: Mask
    weights: Array  # the share of these people at each of the sample's nodes


@dataclass(frozen=True, eq=False)
class Sample:
    """The responses to one scale, as they are given to a `Statistic` with `per="scale"`.

    Each sequence has one entry for each of `items`. Arrays over people have one entry for each person who answered any
    of the items.

    - `scale`, `items`: the bank's `Scale`, and its items.
    - `responses`: each item's responses in the file's own marks. Their `marks()` are NaN where the item was not given.
    - `scores`: each item's responses as the model's categories, or `NOT_GIVEN`.
    - `ordered`: whether each item's categories are scores that can be added up.
    - `calibrated`: whether the parameters were estimated from these people.
    - `mean`, `sd`: those of θ in the sample, estimated with the items' parameters fixed.
    - `nodes`, `weights`: values of θ, and the share of the people at each.
    - `curves`: each item's probabilities, with the shape (categories, nodes).
    - `posterior`: each person's posterior from the scored items, with the shape (people, nodes). With over 1,000 items
      for one person some weights are negative, so use them only for means.
    - `trusted`: whether each item is scored, and fits its curve well enough to be used in judging the other items.
    - `trusted_posterior`: the posterior from the trusted items only.
    - `curves_at`: a function of `(z, places)` that returns the curves at `z` SDs from the population's mean. `places`
      has the indices of the items; the default is all.
    - `groupings`: a `Grouping` for each column of groups.
    - `cutoffs`: the `Cutoffs` in force, by the name of their interpreter.
    - `subgroups`: if booklets differ in ability, each booklet's `people` as a mask, with its own `weights`.
    """

    scale: Scale
    items: Sequence[Item]
    responses: Sequence[ItemResponses]
    scores: Sequence[Scores]
    ordered: Sequence[bool]
    calibrated: bool
    mean: float
    sd: float
    nodes: Array
    weights: Array
    curves: Sequence[Array]
    posterior: NDArray[Any]
    trusted: Sequence[bool]
    trusted_posterior: NDArray[Any]
    curves_at: Callable[..., list[Array]]
    groupings: Sequence[Grouping]
    cutoffs: Mapping[str, Cutoffs]
    subgroups: Sequence[Subgroup] = ()
    _shared: dict[object, Any] = field(default_factory=dict, repr=False)

    @cached_property
    def complete(self) -> Mask:
        """A mask of the people who were given every scored item."""
        given = np.ones(len(self.posterior), bool)
        for item, scores in zip(self.items, self.scores, strict=True):
            if item.is_scored:
                given &= scores != NOT_GIVEN
        return given

    @cached_property
    def is_one_test(self) -> bool:
        """Whether at least 90% of the people were given every scored item, so that totals can be compared."""
        return bool(self.complete.mean() >= NEARLY_EVERYONE)

    @property
    def is_very_long(self) -> bool:
        """Whether there are too many items for a statistic whose cost grows with the square of their number."""
        return is_very_long(len(self.items), len(self.posterior))

    @cached_property
    def summable(self) -> list[int]:
        """The indices of the scored, ordered items, which make up the total. Empty if there is only one."""
        indices = [index for index, item in enumerate(self.items) if self.ordered[index] and item.is_scored]
        return indices if len(indices) > 1 else []

    @cached_property
    def credit(self) -> float:
        """The marks that the credited items add to every total."""
        pairs = zip(self.items, self.responses, strict=True)
        return sum(responses.maximum for item, responses in pairs if item.status == "credited")

    @cached_property
    def total(self) -> Array | None:
        """Each person's total, or None if the scale has none. An item that was not given counts as its mean mark."""
        if not self.summable:
            return None
        total = np.full(len(self.complete), self.credit, float)
        for index in self.summable:
            responses = self.responses[index]
            counts = responses.counts()
            mean = float(responses.levels @ counts / max(counts.sum(), 1))
            total += responses.marks(not_given=mean)
        return total

    @cached_property
    def abilities(self) -> Array:
        """Each person's θ, estimated as the mean of the posterior (EAP)."""
        return np.asarray(self.posterior @ self.nodes.astype(self.posterior.dtype), float)

    def limits(self, interpreter: str, defaults: Cutoffs) -> Mapping[str, float]:
        """Return the `limits` in force for an interpreter, by name.

        A limit that is missing, as when a plugin has replaced the interpreter, comes from `defaults`.
        """
        return {**defaults.limits, **self.cutoffs.get(interpreter, defaults).limits}

    def shared(self, compute: Callable[["Sample"], Shared]) -> Shared:
        """Return `compute(sample)`. It is computed only once, however many items and statistics ask for it."""
        if compute not in self._shared:
            self._shared[compute] = compute(self)
        value: Shared = self._shared[compute]
        return value


@dataclass(frozen=True, eq=False)
class ItemSample:
    """The responses to one item, as they are given to a `Statistic` with `per="item"`.

    Arrays such as `marks`, `scores`, `total` and `rest` have one entry for each person who was given the item.

    - `sample`: the `Sample` of the item's scale.
    - `place`: the item's index in that sample.
    - `evidence`: the values of the item's statistics that have been computed so far, by name.
    """

    sample: Sample
    place: int
    evidence: dict[str, Any] = field(default_factory=dict)

    @property
    def item(self) -> Item:
        """The bank's `Item`."""
        return self.sample.items[self.place]

    @property
    def ordered(self) -> bool:
        """Whether the item's categories are scores that can be added up."""
        return self.sample.ordered[self.place]

    @cached_property
    def given(self) -> Mask:
        """A mask of the people in the whole `sample` who were given the item."""
        given: Mask = self.sample.scores[self.place] != NOT_GIVEN
        return given

    @cached_property
    def scores(self) -> Scores:
        """Each person's category in the model: 0, 1, 2 and so on."""
        return self.sample.scores[self.place][self.given]

    @property
    def responses(self) -> ItemResponses:
        """The item's responses in the whole `sample`, with its `minimum`, `maximum`, `levels` and `counts()`."""
        return self.sample.responses[self.place]

    @cached_property
    def marks(self) -> Array:
        """Each person's mark, in the file's own marks or codes, after any reversal."""
        return self.responses.marks()[self.given]

    @cached_property
    def choices(self) -> Choices | None:
        """The options' `labels`, which are `right`, and the index of each person's in `chosen`; or None."""
        choices = self.responses.choices
        return choices.among(self.given) if choices else None

    @cached_property
    def total(self) -> Array:
        """Each person's total. It is θ instead if the scale has no total, or over 10% were not given every item."""
        total = self._total_of_one_test
        return self.sample.abilities[self.given] if total is None else total

    @cached_property
    def rest(self) -> Array:
        """Each person's rest score, which is like `total` but without this item."""
        total = self._total_of_one_test
        if total is None:
            return self.ability
        return total - self.marks if self.ordered and self.item.is_scored else total

    @property
    def ability(self) -> Array:
        """Each person's θ, estimated from the other trusted items only."""
        return self._without_this_item[:, 0]

    @property
    def predicted(self) -> Array:
        """Each person's probability of each category, from the other trusted items, as (people, categories)."""
        return self._without_this_item[:, 1:]

    @cached_property
    def group(self) -> NDArray[np.intp]:
        """Each person's index among up to eight groups of about equal size, in order of rising `ability`."""
        count = min(max(round(math.sqrt(len(self.scores) / PEOPLE_FOR_GROUPS)), 1), MOST_GROUPS)
        population = self.sample.scale.population
        # Rounded, so that people with the same answers stay in one group.
        rounded = ((self.ability - population.mean) / population.sd).round(4)
        ranks = ((len(rounded) - 1) * (np.arange(1, count) / count)).astype(int)  # of each group's last person
        group = np.searchsorted(np.sort(rounded)[ranks], rounded)
        without_gaps: NDArray[np.intp] = (np.bincount(group) > 0).cumsum()[group] - 1
        return without_gaps

    def by_group(self, codes: Scores, width: int) -> Array:
        """Return how many people in each `group` have each code, with the shape (groups, width).

        `codes` has a whole number from 0 to `width` - 1 for each person.
        """
        cells = (self.group.max() + 1) * width
        return np.bincount(self.group * width + codes, minlength=cells).reshape(-1, width).astype(float)

    @cached_property
    def observed_and_expected(self) -> tuple[Array, Array]:
        """The observed and the expected number of people with each score, both as (groups, categories)."""
        expected = np.column_stack([np.bincount(self.group, chances) for chances in self.predicted.T]).astype(float)
        return self.by_group(self.scores, expected.shape[1]), expected

    @cached_property
    def _total_of_one_test(self) -> Array | None:
        """Each person's total, or None if totals cannot be compared."""
        total = self.sample.total
        return total[self.given] if total is not None and self.sample.is_one_test else None

    @cached_property
    def _without_this_item(self) -> Array:
        """A row for each person, from the other trusted items: θ, and then the probability of each category."""
        sample = self.sample
        scores, curves, posterior = sample.scores[self.place], sample.curves[self.place], sample.trusted_posterior
        if sample.shared(_is_interpolated):
            return self._approximately_without_this_item()
        moments = np.vstack([np.ones_like(sample.nodes), sample.nodes, curves])
        means = np.empty((len(scores), len(moments) - 1))
        for category, chance in enumerate(curves):
            # Dividing by the probability of the observed score removes this item from the posterior.
            who = np.flatnonzero(scores == category)
            weights = moments / chance if sample.trusted[self.place] else moments
            sums = posterior.take(who, axis=0) @ weights.T.astype(posterior.dtype)
            means[who] = sums[:, 1:] / sums[:, :1]
        return means[self.given]

    def _approximately_without_this_item(self) -> Array:
        """Return a first-order approximation of `_without_this_item`, for a posterior with negative weights.

        With such weights, dividing by a steep curve could give any value.
        """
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
