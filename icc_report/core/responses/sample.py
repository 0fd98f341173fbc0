"""This module holds the responses to one scale, arranged for computing statistics.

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
PEOPLE_FOR_GROUPS = 6.25  # dividing people into g ability groups needs this number times g² people

Shared = TypeVar("Shared")


class Subgroup(NamedTuple):
    """People who have their own distribution of θ, because they took the same booklet.

    The people who belong to no booklet make up one more subgroup.
    """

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
    - `ordered`: whether each item's categories are ordered, and not nominal, so that they can be added up.
    - `calibrated`: whether the parameters were estimated from these people.
    - `mean`, `sd`: the mean and the SD of θ in the sample, estimated with the items' parameters fixed.
    - `nodes`, `weights`: values of θ, and the share of the people at each.
    - `curves`: each item's probabilities, with the shape (categories, nodes).
    - `posterior`: each person's posterior from the scored items, with the shape (people, nodes). If a person answered
      over 1,000 items, some of these values are negative, so use the posterior only to compute expected values.
    - `trusted`: whether each item is scored, and fits its model well enough to be used for estimating θ when other
      items are evaluated.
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
        """The indices of the items whose marks are added up in `total`: those that are scored and `ordered`.

        The list is empty if there are fewer than two such items.
        """
        indices = [index for index, item in enumerate(self.items) if self.ordered[index] and item.is_scored]
        return indices if len(indices) > 1 else []

    @cached_property
    def credit(self) -> float:
        """The sum of the full marks of the items with the status "credited", which everyone receives."""
        pairs = zip(self.items, self.responses, strict=True)
        return sum(responses.maximum for item, responses in pairs if item.status == "credited")

    @cached_property
    def total(self) -> Array | None:
        """Each person's sum of marks on the scale, or None if fewer than two items can be added up.

        If a person was not given an item, the mean mark of the people who were given that item is used instead.
        """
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
        """Return the thresholds that the named interpreter applies to its statistics, by the name of each threshold.

        A threshold that `cutoffs` lacks, as when a plugin has replaced the interpreter, comes from `defaults`.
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
        """The item's options and each person's choice, or None if the chosen options are not known.

        `labels` names the options, `right` says whether each is a right answer, and `chosen` has each person's index
        into `labels`.
        """
        choices = self.responses.choices
        return choices.among(self.given) if choices else None

    @cached_property
    def total(self) -> Array:
        """Each person's sum of marks on the scale, or their θ if sums cannot be compared.

        θ is used if fewer than two items can be added up, or if over 10% of the people were not given every scored
        item.
        """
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
        """Each person's θ, estimated without this item, from the items that `Sample.trusted` selects."""
        return self._without_this_item[:, 0]

    @property
    def predicted(self) -> Array:
        """Each person's predicted probability of each of this item's categories, as (people, categories).

        The prediction uses the person's answers to the other items that `Sample.trusted` selects.
        """
        return self._without_this_item[:, 1:]

    @cached_property
    def group(self) -> NDArray[np.intp]:
        """Each person's ability group, numbered from 0 for the lowest `ability`.

        There are up to eight groups of about equal size.
        """
        count = min(max(round(math.sqrt(len(self.scores) / PEOPLE_FOR_GROUPS)), 1), MOST_GROUPS)
        population = self.sample.scale.population
        # Rounded, so that people with the same answers stay in one group.
        rounded = ((self.ability - population.mean) / population.sd).round(4)
        ranks = ((len(rounded) - 1) * (np.arange(1, count) / count)).astype(int)  # of each group's last person
        group = np.searchsorted(np.sort(rounded)[ranks], rounded)
        without_gaps: NDArray[np.intp] = (np.bincount(group) > 0).cumsum()[group] - 1
        return without_gaps

    def by_group(self, codes: Scores, width: int) -> Array:
        """Return a table that counts the people by ability group (`group`) and by their value in `codes`.

        `codes` has a whole number from 0 to `width` - 1 for each person, such as their category or chosen option. The
        result has the shape (groups, width).
        """
        cells = (self.group.max() + 1) * width
        return np.bincount(self.group * width + codes, minlength=cells).reshape(-1, width).astype(float)

    @cached_property
    def observed_and_expected(self) -> tuple[Array, Array]:
        """Two tables that count people by ability group and category: the observed and the expected counts."""
        expected = np.column_stack([np.bincount(self.group, chances) for chances in self.predicted.T]).astype(float)
        return self.by_group(self.scores, expected.shape[1]), expected

    @cached_property
    def _total_of_one_test(self) -> Array | None:
        """Each person's total, or None if totals cannot be compared."""
        total = self.sample.total
        return total[self.given] if total is not None and self.sample.is_one_test else None

    @cached_property
    def _without_this_item(self) -> Array:
        """An array with a row for each person: their `ability`, and then their `predicted` probabilities."""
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
