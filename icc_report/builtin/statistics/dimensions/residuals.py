"""Pairs of items that go together more than θ explains: Yen's (1984) Q3."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report import Array, Cutoffs, ItemSample, Sample
from icc_report.builtin.statistics.abilities import scored
from icc_report.builtin.statistics.dimensions.correlations import paired_places
from icc_report.builtin.statistics.dimensions.duplicate_items import twins
from icc_report.builtin.statistics.dimensions.pairs import Pairs, pairwise
from icc_report.toolkit import NOT_GIVEN, DependentPair, ItemId, Twins, expected_score

CUTOFFS = Cutoffs(limits={"dependent": 0.2, "strong": 0.3}, source="icc-report")
FALSE_DISCOVERIES = 0.05
FEWEST_PEOPLE = 20  # who were given both
POINTS = 1201  # over ±6 SD, between which an expected score is taken for a straight line


class Expectations(NamedTuple):
    """The items' expected scores at each person's θ, without working out a curve for each person."""

    table: Array  # (items, points)
    below: NDArray[np.intp]  # each person's point
    beyond: Array  # and how far they are towards the next

    @classmethod
    def of(cls, sample: Sample) -> "Expectations":
        curves = sample.curves_at(np.linspace(-6, 6, POINTS))
        position = (sample.shared(scored).z + 6) / 12 * (POINTS - 1)
        below = position.astype(int).clip(0, POINTS - 2)
        table = np.array([expected_score(curves[place]) for place in sample.shared(paired_places)])
        return cls(table, below, position - below)

    def at(self, rows: Any, people: Any) -> Array:
        table, below = self.table[rows], self.below[people]
        expected: Array = np.diff(table).take(below, axis=-1)
        expected *= self.beyond[people]
        expected += table.take(below, axis=-1)
        return expected


def q3(sample: Sample) -> Pairs:
    columns = [sample.scores[place] for place in sample.shared(paired_places)]
    return pairwise(columns, sample.shared(Expectations.of).at)


def dependent_pairs(sample: Sample) -> list[DependentPair]:
    """The strongest first. Where θ follows a pair of twins, the others' Q3 is only a symptom."""
    return [] if sample.shared(hidden_twins) else sample.shared(_by_q3)


def hidden_twins(sample: Sample) -> Twins | None:
    """Those that Q3 misses."""
    found = twins(sample)
    return None if found is None or any(pair.items == found.items for pair in sample.shared(_by_q3)) else found


def twin_of(item: ItemSample) -> Twins | None:
    found = item.sample.shared(hidden_twins)
    return found if found and item.item.id in found.items else None


def _by_q3(sample: Sample) -> list[DependentPair]:
    """A pair with an item that is far from its curve says nothing, and is passed over."""
    places = sample.shared(paired_places)
    trusted = np.array(sample.trusted)[places]
    if len(places) < 3:
        return []
    correlations, people = q3(sample)
    table = sample.shared(Expectations.of).table
    falls = table[:, -1] < table[:, 0]
    correlations[np.not_equal.outer(falls, falls)] *= -1  # as if each item that runs the other way were reversed
    is_known = np.triu(np.isfinite(correlations) & (people >= FEWEST_PEOPLE), 1)
    if not is_known.any():
        return []
    adjusted = correlations - correlations[is_known].mean()
    is_large = is_known & np.outer(trusted, trusted) & (adjusted > sample.limits("dependence", CUTOFFS)["dependent"])
    tests = int(is_known.sum())
    # The plain standard error is the smaller, so it rules out most pairs before the slower one is needed.
    candidates = _discoveries({pair: adjusted[pair] * math.sqrt(people[pair]) for pair in _cells(is_large)}, tests)
    found = _discoveries({pair: adjusted[pair] / _standard_error(sample, *pair) for pair in candidates}, tests)
    ids = [ItemId(sample.items[place].id) for place in places]
    pairs = [DependentPair((ids[i], ids[j]), correlations[i, j], adjusted[i, j], int(people[i, j])) for i, j in found]
    return sorted(pairs, key=lambda pair: -pair.adjusted)


def _cells(chosen: NDArray[Any]) -> Iterator[tuple[int, int]]:
    return ((int(row), int(column)) for row, column in np.argwhere(chosen))


def _discoveries(z_values: dict[tuple[int, int], float], tests: int) -> list[tuple[int, int]]:
    """By Benjamini and Hochberg (1995), one-sided, among `tests` of which the others count as no evidence."""
    ranked = sorted(z_values, key=lambda pair: -z_values[pair])
    while ranked and math.erfc(z_values[ranked[-1]] / math.sqrt(2)) / 2 > FALSE_DISCOVERIES * len(ranked) / tests:
        ranked.pop()
    return ranked


def _standard_error(sample: Sample, first: int, second: int) -> float:
    """From the products themselves: two easy items correlate highly if just one able person misses both."""
    places, expectations = sample.shared(paired_places), sample.shared(Expectations.of)
    columns = [sample.scores[places[row]] for row in (first, second)]
    both = np.flatnonzero((columns[0] != NOT_GIVEN) & (columns[1] != NOT_GIVEN))
    x, y = (column[both] - expectations.at(row, both) for row, column in zip((first, second), columns, strict=True))
    return max(math.sqrt((x * y).var() * len(both) / (x @ x) / (y @ y)), 1 / math.sqrt(len(both)))


def _by_item(sample: Sample) -> dict[str, list[DependentPair]]:
    by_item: dict[str, list[DependentPair]] = {}
    for pair in sample.shared(dependent_pairs):
        for name in pair.items:
            by_item.setdefault(name, []).append(pair)
    return by_item


def dependent_on(item: ItemSample) -> list[DependentPair]:
    return item.sample.shared(_by_item).get(item.item.id, [])
