"""The total score of a set of items, in the user's own marks: its expectation and its distribution at each θ."""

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
from icc_report.irt.summed_scores import with_items

WIDE = np.concatenate([[-1000, -100, -30], np.linspace(-12, 12, 97), [30, 100, 1000]])  # in SDs, to the asymptotes
ROUNDING = 1e-4  # of a total
LARGEST_DENOMINATOR = 12  # so that 0.33 is a third


@dataclass(frozen=True)
class Totals:
    """A credited item adds its full marks, and one without parameters its one mark, if everyone had the same.

    Items that do not count add nothing.
    """

    items: Sequence[Item]
    scale: Scale
    registry: Registry

    @cached_property
    def estimated(self) -> list[Item]:
        return [item for item in self.items if item.is_scored and not item.unestimated]

    @property
    def are_ordered(self) -> bool:
        """Return whether the items' marks can be added up, with or without curves."""
        return all(self.registry.models[item.model].ordered for item in self.estimated)

    @property
    def exist(self) -> bool:
        return bool(self.estimated) and self.are_ordered

    @cached_property
    def spans(self) -> dict[str, tuple[float, float]]:
        """Return the least and the most that each item that counts can give."""
        spans = {item.id: mark_span(item, self.registry) for item in self.items if item.counts}
        return spans | {item.id: (spans[item.id][1],) * 2 for item in self.items if item.status == "credited"}

    @property
    def maximum(self) -> float:
        return sum(most for _, most in self.spans.values())

    @property
    def step(self) -> float:
        """Return the smallest difference between two totals."""
        return float(self._unit)

    @cached_property
    def _constants(self) -> dict[str, float]:
        fixed = [item for item in self.items if item.status == "credited" or _is_alike(item)]
        return {item.id: certain_mark(item, self.registry) for item in fixed}

    @cached_property
    def _batches(self) -> list[tuple[list[Item], Batch, Array]]:
        """Return the estimated items in batches, each with what its categories earn: (categories, items, 1)."""
        return [
            (members, batch, np.array([item.worth(batch.categories) for item in members], float).T[..., None])
            for members, batch in batches(self.estimated, self.scale, self.registry)
        ]

    def _moments(self, theta: Array, power: int = 1) -> Iterator[Array]:
        """Yield each batch's expected marks, or those of a power of the marks: (items, points)."""
        for _, batch, marks in self._batches:
            with self.registry.blame(batch.model):
                p = batch.probabilities(theta[None])
            yield (marks**power * p).sum(axis=0)

    def expected(self, theta: Array) -> Array:
        constant = np.full(len(theta), sum(self._constants.values()), float)
        return sum((means.sum(axis=0) for means in self._moments(theta)), constant)

    def expected_by_item(self, theta: Array) -> dict[str, Array]:
        ids = [item.id for members, _, _ in self._batches for item in members]
        earned = dict(zip(ids, chain.from_iterable(self._moments(theta)), strict=True))
        return earned | {name: np.full(len(theta), mark) for name, mark in self._constants.items()}

    def variance(self, theta: Array) -> Array:
        moments = zip(self._moments(theta), self._moments(theta, 2), strict=True)
        return sum(((squares - means**2).sum(axis=0) for means, squares in moments), np.zeros(len(theta)))

    def needed(self, cut: str) -> float:
        """Return the total that reaches a cut score on these items."""
        return sum(self.needed_by_item(cut).values())

    def needed_by_item(self, cut: str) -> dict[str, float]:
        """Return each item's part of a cut score: what someone who is exactly at it earns there."""
        stated = self.scale.stated_cuts.get(cut)
        if stated and stated.percent is not None:
            return {name: most * stated.percent / 100 for name, (_, most) in self.spans.items()}
        return self._parts(self.scale.cut_scores[cut], self.scale.stretches.get(cut, 0))

    @cached_property
    def _as_sat(self) -> "Totals":
        """A credited item keeps the part that it had, or else crediting it would fail those who had it right."""
        items = [replace(item, status="") if item.status == "credited" else item for item in self.items]
        return replace(self, items=items)

    def _parts(self, theta: float, stretch: float) -> dict[str, float]:
        expected = self._as_sat.expected_by_item(np.array([theta]))
        parts = {}
        for name, (least, most) in self._as_sat.spans.items():
            part = float(expected[name][0]) if name in expected else least
            parts[name] = part + stretch * (most - part if stretch > 0 else part - least)
        return parts

    def theta_for(self, total: float) -> float:
        """Return the θ at which a total is expected, or a near one if that is out of reach, as full marks are."""
        population = self.scale.population
        if not self.exist:
            return population.mean
        lowest, highest = self.reach
        margin = min(self.step / 2, (highest - lowest) / 4)
        theta = self.theta_at(np.clip([total], lowest + margin, highest - margin))[0]
        low, high = (population.at(side * (FARTHEST - 1e-6)) for side in (-1, 1))
        return population.mean if np.isnan(theta) else float(np.clip(theta, low, high))

    def stretch_for(self, total: float, theta: float) -> float:
        """Return the stretch with which the items' parts at `theta` add up to exactly this total."""
        expected = sum(self._parts(theta, 0).values())
        room = abs(sum(self._parts(theta, 1 if total > expected else -1).values()) - expected)
        return (total - expected) / room if room else 0

    @cached_property
    def _widely(self) -> tuple[Array, Array]:
        theta = self.scale.population.mean + self.scale.population.sd * WIDE
        return theta, self.expected(theta)

    @property
    def reach(self) -> tuple[float, float]:
        """The lowest and the highest expected total. Guessing keeps the first above the least possible."""
        expected = self._widely[1]
        return float(expected.min()), float(expected.max())

    def theta_at(self, totals: Array) -> Array:
        """Where the expected total last rises through each of these. NaN beyond its reach."""
        theta, expected = self._widely
        rises = (expected[:-1] < totals[:, None]) & (expected[1:] >= totals[:, None])
        before = len(rises.T) - 1 - rises[:, ::-1].argmax(axis=1)
        found = find_root(lambda at: self.expected(at) - totals, theta[before], theta[before + 1])
        lowest, highest = self.reach
        return np.where(rises.any(axis=1) & (totals > lowest + 1e-6) & (totals < highest - 1e-6), found, np.nan)

    @cached_property
    def _edges(self) -> list[list[Fraction]]:
        """For each item, the mark at which each category starts, and then its highest."""
        edges = []
        for item in self.estimated:
            starts = item.marks or range(self.registry.categories_of(item))
            highest = item.mark_range[-1] if item.mark_means and item.mark_range else starts[-1]
            edges.append([_fraction(mark) for mark in (*starts, highest)])
        return edges

    @cached_property
    def _unit(self) -> Fraction:
        gaps = [mark - marks[0] for marks in self._edges for mark in marks]
        denominator = math.lcm(*(gap.denominator for gap in gaps))
        return Fraction(math.gcd(*(int(gap * denominator) for gap in gaps)), denominator)

    @cached_property
    def count(self) -> int:
        """Of the totals from the least to the most, in the smallest step that the marks have."""
        return int(sum(marks[-1] - marks[0] for marks in self._edges) / self._unit) + 1

    @cached_property
    def values(self) -> Array:
        least = sum(self._constants.values()) + float(sum(marks[0] for marks in self._edges))
        return (least + float(self._unit) * np.arange(self.count)).round(6)

    def chances(self, theta: Array) -> Array:
        """Of each of `values`: (totals, points). Marks that share a category are taken as equally likely."""
        by_mark = []
        curves = probabilities(self.estimated, self.scale, self.registry, theta)
        for item, marks, p in zip(self.estimated, self._edges, curves, strict=True):
            *starts, last = (int((mark - marks[0]) / self._unit) for mark in marks)
            ends = [*starts[1:], last + 1] if item.mark_means else [start + 1 for start in starts]
            rows = np.zeros((last + 1, len(theta)))
            for start, end, chance in zip(starts, ends, p, strict=True):
                rows[start : max(end, start + 1)] += chance / max(end - start, 1)
            by_mark.append(rows)
        return with_items(np.ones((1, len(theta))), by_mark)


def mark_span(item: Item, registry: Registry) -> tuple[float, float]:
    """Return the least and the most that an item can give."""
    if item.mark_span or not item.parameters:
        return item.mark_span or (0, 1)
    return 0, registry.categories_of(item) - 1


def certain_mark(item: Item, registry: Registry) -> float:
    """Return what an item adds to every total, if it is credited or has no parameters."""
    if item.status == "credited":
        return mark_span(item, registry)[1]
    return item.marks[0] if _is_alike(item) else 0


def _is_alike(item: Item) -> bool:
    """Return whether an item counts by its answers, and everyone had the same mark for it."""
    return bool(item.is_scored and item.unestimated and len(item.marks) == 1)


@lru_cache(maxsize=256)
def _fraction(mark: float) -> Fraction:
    near = Fraction(mark).limit_denominator(LARGEST_DENOMINATOR)
    return near if abs(near - mark) < MARK_ROUNDING else Fraction(round(100 * mark), 100)
