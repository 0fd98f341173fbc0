"""This module computes the expectation and the distribution of a total, in the user's own marks, at each θ."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property, lru_cache
from itertools import chain

import numpy as np

from icc_report.core.grid import Array
from icc_report.core.items import Item
from icc_report.core.plugins.registry import Registry
from icc_report.core.points import MARK_ROUNDING
from icc_report.core.scales import FARTHEST, Scale
from icc_report.irt.batch import Batch
from icc_report.irt.item_batches import batches, probabilities
from icc_report.irt.search import find_root
from icc_report.irt.summed_scores import lord_wingersky

WIDE_GRID = np.concatenate(
    [[-1000, -100, -30], np.linspace(-12, 12, 97), [30, 100, 1000]]
)  # in SDs, out to the asymptotes
ROUNDING = 1e-4  # totals that differ by less than this are equal
LARGEST_DENOMINATOR = 12  # of a mark as a fraction, so that 0.33 is read as a third


@dataclass(frozen=True)
class Totals:
    """The model's predictions for the total of the marks on a set of items.

    A credited item adds its full marks. An item without parameters adds the mark that everyone earned, if everyone
    earned the same. A dropped, retired, draft or pretest item adds nothing. In every method, `theta` has shape
    (points,).
    """

    items: Sequence[Item]
    scale: Scale
    registry: Registry

    @cached_property
    def estimated(self) -> list[Item]:
        """The scored items that have parameters."""
        return [item for item in self.items if item.is_scored and not item.unestimated]

    @property
    def are_ordered(self) -> bool:
        """Whether every item's categories are ordered, so that the marks can be added up."""
        return all(self.registry.models[item.model].ordered for item in self.estimated)

    @property
    def exist(self) -> bool:
        """Whether the model can predict totals: some items have parameters, and all of those are ordered."""
        return bool(self.estimated) and self.are_ordered

    @cached_property
    def spans(self) -> dict[str, tuple[float, float]]:
        """The lowest and the highest mark of each item that counts, by id."""
        spans = {item.id: mark_span(item, self.registry) for item in self.items if item.counts}
        return spans | {item.id: (spans[item.id][1],) * 2 for item in self.items if item.status == "credited"}

    @property
    def maximum(self) -> float:
        """The highest possible total."""
        return sum(most for _, most in self.spans.values())

    @property
    def step(self) -> float:
        """The spacing of the totals in `values`."""
        return float(self._unit)

    @cached_property
    def _constants(self) -> dict[str, float]:
        """The mark of each item that adds the same to every total, by id."""
        fixed = [item for item in self.items if item.status == "credited" or _has_one_mark(item)]
        return {item.id: certain_mark(item, self.registry) for item in fixed}

    @cached_property
    def _batches(self) -> list[tuple[list[Item], Batch, Array]]:
        """The estimated items in batches, each with its categories' marks in shape (categories, items, 1)."""
        return [
            (members, batch, np.array([item.worth(batch.categories) for item in members], float).T[..., None])
            for members, batch in batches(self.estimated, self.scale, self.registry)
        ]

    def _moments(self, theta: Array, power: int = 1) -> Iterator[Array]:
        """Yield, for each batch, the expected value of the marks raised to `power`: shape (items, points)."""
        for _, batch, marks in self._batches:
            with self.registry.blame(batch.model):
                p = batch.probabilities(theta[None])
            yield (marks**power * p).sum(axis=0)

    def expected(self, theta: Array) -> Array:
        """Return the expected total at each θ, which is the test characteristic curve."""
        constant = np.full(len(theta), sum(self._constants.values()), float)
        return sum((means.sum(axis=0) for means in self._moments(theta)), constant)

    def expected_by_item(self, theta: Array) -> dict[str, Array]:
        """Return each item's expected mark at each θ, by id."""
        ids = [item.id for members, _, _ in self._batches for item in members]
        earned = dict(zip(ids, chain.from_iterable(self._moments(theta)), strict=True))
        return earned | {name: np.full(len(theta), mark) for name, mark in self._constants.items()}

    def variance(self, theta: Array) -> Array:
        """Return the variance of the total at each θ."""
        moments = zip(self._moments(theta), self._moments(theta, 2), strict=True)
        return sum(((squares - means**2).sum(axis=0) for means, squares in moments), np.zeros(len(theta)))

    def needed(self, cut: str) -> float:
        """Return the total that a person needs on these items to reach the named cut score."""
        return sum(self.needed_by_item(cut).values())

    def needed_by_item(self, cut: str) -> dict[str, float]:
        """Return each item's part of a cut score: the mark expected of a person who is exactly at the cut score."""
        stated = self.scale.stated_cuts.get(cut)
        if stated and stated.percent is not None:
            return {name: most * stated.percent / 100 for name, (_, most) in self.spans.items()}
        return self._parts(self.scale.cut_scores[cut], self.scale.stretches.get(cut, 0))

    @cached_property
    def _before_credit(self) -> "Totals":
        """The same totals with every credited item scored as usual.

        Cut scores are computed from these, so that giving everyone full marks for an item does not raise a cut score.
        If it did, people who had the item right could pass before the credit and fail after it.
        """
        items = [replace(item, status="") if item.status == "credited" else item for item in self.items]
        return replace(self, items=items)

    def _parts(self, theta: float, stretch: float) -> dict[str, float]:
        """Return each item's expected mark at `theta`, adjusted by `stretch`.

        A positive stretch moves each mark that fraction of the way to the item's highest mark, and a negative stretch
        moves it towards the lowest. So the adjusted marks can add up to a total that is not expected at any θ.
        """
        expected = self._before_credit.expected_by_item(np.array([theta]))
        parts = {}
        for name, (least, most) in self._before_credit.spans.items():
            part = float(expected[name][0]) if name in expected else least
            parts[name] = part + stretch * (most - part if stretch > 0 else part - least)
        return parts

    def theta_for(self, total: float) -> float:
        """Return the θ at which this total is expected.

        Some totals, such as full marks, are not expected at any θ. The θ of a nearby total is then returned.
        """
        population = self.scale.population
        if not self.exist:
            return population.mean
        lowest, highest = self.expected_range
        margin = min(self.step / 2, (highest - lowest) / 4)
        theta = self.theta_at(np.clip([total], lowest + margin, highest - margin))[0]
        low, high = (population.theta(side * (FARTHEST - 1e-6)) for side in (-1, 1))
        return population.mean if np.isnan(theta) else float(np.clip(theta, low, high))

    def stretch_for(self, total: float, theta: float) -> float:
        """Return the `stretch` for which the marks from `_parts(theta, stretch)` add up to exactly this total."""
        expected = sum(self._parts(theta, 0).values())
        room = abs(sum(self._parts(theta, 1 if total > expected else -1).values()) - expected)
        return (total - expected) / room if room else 0

    @cached_property
    def _wide_curve(self) -> tuple[Array, Array]:
        """A wide grid of θ, and the expected total at each of its points."""
        theta = self.scale.population.mean + self.scale.population.sd * WIDE_GRID
        return theta, self.expected(theta)

    @property
    def expected_range(self) -> tuple[float, float]:
        """The lowest and the highest expected total. With guessing, the lowest is above the lowest possible total."""
        expected = self._wide_curve[1]
        return float(expected.min()), float(expected.max())

    def theta_at(self, totals: Array) -> Array:
        """Return the θ at which each of these totals is expected, or NaN for a total outside `expected_range`.

        If the expected total rises through a value more than once, the highest such θ is returned.
        """
        theta, expected = self._wide_curve
        rises = (expected[:-1] < totals[:, None]) & (expected[1:] >= totals[:, None])
        before = len(rises.T) - 1 - rises[:, ::-1].argmax(axis=1)
        roots = find_root(lambda at: self.expected(at) - totals, theta[before], theta[before + 1])
        lowest, highest = self.expected_range
        return np.where(rises.any(axis=1) & (totals > lowest + 1e-6) & (totals < highest - 1e-6), roots, np.nan)

    @cached_property
    def _category_bounds(self) -> list[list[Fraction]]:
        """For each estimated item, the mark at which each category starts, followed by the item's highest mark."""
        edges = []
        for item in self.estimated:
            starts = item.marks or range(self.registry.categories_of(item))
            highest = item.mark_range[-1] if item.mark_means and item.mark_range else starts[-1]
            edges.append([_fraction(mark) for mark in (*starts, highest)])
        return edges

    @cached_property
    def _unit(self) -> Fraction:
        """The greatest common divisor of the differences between each item's marks."""
        gaps = [mark - marks[0] for marks in self._category_bounds for mark in marks]
        denominator = math.lcm(*(gap.denominator for gap in gaps))
        return Fraction(math.gcd(*(int(gap * denominator) for gap in gaps)), denominator)

    @cached_property
    def count(self) -> int:
        """The number of totals in `values`."""
        return int(sum(marks[-1] - marks[0] for marks in self._category_bounds) / self._unit) + 1

    @cached_property
    def values(self) -> Array:
        """The totals from the lowest to the highest, evenly spaced. Some of them may be impossible to earn."""
        least = sum(self._constants.values()) + float(sum(marks[0] for marks in self._category_bounds))
        return (least + float(self._unit) * np.arange(self.count)).round(6)

    def distribution(self, theta: Array) -> Array:
        """Return the probability of each of `values` at each θ, with shape (totals, points).

        Marks that share a category are taken to be equally likely.
        """
        by_mark = []
        curves = probabilities(self.estimated, self.scale, self.registry, theta)
        for item, marks, p in zip(self.estimated, self._category_bounds, curves, strict=True):
            *starts, last = (int((mark - marks[0]) / self._unit) for mark in marks)
            ends = [*starts[1:], last + 1] if item.mark_means else [start + 1 for start in starts]
            rows = np.zeros((last + 1, len(theta)))
            for start, end, probability in zip(starts, ends, p, strict=True):
                rows[start : max(end, start + 1)] += probability / max(end - start, 1)
            by_mark.append(rows)
        return lord_wingersky(np.ones((1, len(theta))), by_mark)


def mark_span(item: Item, registry: Registry) -> tuple[float, float]:
    """Return the lowest and the highest mark of an item."""
    if item.mark_span or not item.parameters:
        return item.mark_span or (0, 1)
    return 0, registry.categories_of(item) - 1


def certain_mark(item: Item, registry: Registry) -> float:
    """Return what an item adds to every total, if it is credited or has no parameters."""
    if item.status == "credited":
        return mark_span(item, registry)[1]
    return item.marks[0] if _has_one_mark(item) else 0


def _has_one_mark(item: Item) -> bool:
    """Return whether an item is scored, and has no parameters because everyone earned the same mark."""
    return bool(item.is_scored and item.unestimated and len(item.marks) == 1)


@lru_cache(maxsize=256)
def _fraction(mark: float) -> Fraction:
    """Return a mark as a simple fraction if it is close to one, and otherwise in hundredths."""
    near = Fraction(mark).limit_denominator(LARGEST_DENOMINATOR)
    return near if abs(near - mark) < MARK_ROUNDING else Fraction(round(100 * mark), 100)
