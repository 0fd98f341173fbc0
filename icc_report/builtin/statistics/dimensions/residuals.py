"""Find pairs of items that are more closely related than θ explains, by Yen's (1984) Q3."""

import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report import Array, Cutoffs, ItemSample, Sample
from icc_report.builtin.statistics.abilities import scored
from icc_report.builtin.statistics.dimensions.correlations import paired_indexes
from icc_report.builtin.statistics.dimensions.duplicate_items import twins
from icc_report.builtin.statistics.dimensions.pairs import Pairs, pairwise
from icc_report.toolkit import NOT_GIVEN, DependentPair, ItemId, Twins, expected_score

CUTOFFS = Cutoffs(limits={"dependent": 0.2, "strong": 0.3}, source="icc-report")
FALSE_DISCOVERY_RATE = 0.05
FEWEST_PEOPLE = 20  # who were given both items
POINTS = 1201  # values of θ from -6 to 6 SD, between which expected scores are interpolated


class Expectations(NamedTuple):
    """The items' expected scores at each person's θ, interpolated from a table for speed."""

    table: Array  # (items, points)
    below: NDArray[np.intp]  # the index of the point just below each person's θ
    beyond: Array  # how far that θ is towards the next point, from 0 to 1

    @classmethod
    def of(cls, sample: Sample) -> "Expectations":
        """Build the table for a sample, and find each person's position in it."""
        curves = sample.curves_at(np.linspace(-6, 6, POINTS))
        position = (sample.shared(scored).z + 6) / 12 * (POINTS - 1)
        below = position.astype(int).clip(0, POINTS - 2)
        table = np.array([expected_score(curves[index]) for index in sample.shared(paired_indexes)])
        return cls(table, below, position - below)

    def at(self, rows: Any, people: Any) -> Array:
        """Return the expected scores of the items in `rows` for the chosen people."""
        table, below = self.table[rows], self.below[people]
        expected: Array = np.diff(table).take(below, axis=-1)
        expected *= self.beyond[people]
        expected += table.take(below, axis=-1)
        return expected


def q3(sample: Sample) -> Pairs:
    """Return Q3 for each pair of items: the correlation of their residuals."""
    columns = [sample.scores[index] for index in sample.shared(paired_indexes)]
    return pairwise(columns, sample.shared(Expectations.of).at)


def dependent_pairs(sample: Sample) -> list[DependentPair]:
    """Return the locally dependent pairs of items, the strongest first.

    The list is empty if the scale has two near-duplicate items that Q3 does not find, because those two items make the
    Q3 of other pairs falsely high.
    """
    return [] if sample.shared(hidden_twins) else sample.shared(_pairs_by_q3)


def hidden_twins(sample: Sample) -> Twins | None:
    """Return two near-duplicate items that Q3 does not find, or None."""
    found = twins(sample)
    return None if found is None or any(pair.items == found.items for pair in sample.shared(_pairs_by_q3)) else found


def twin_of(item: ItemSample) -> Twins | None:
    """Return the near-duplicate pair that this item belongs to, or None."""
    found = item.sample.shared(hidden_twins)
    return found if found and item.item.id in found.items else None


def _pairs_by_q3(sample: Sample) -> list[DependentPair]:
    """Return the pairs whose adjusted Q3 is large and significant, the strongest first.

    A pair is skipped if either item fits its curve very badly, because Q3 then has no meaning.
    """
    indexes = sample.shared(paired_indexes)
    trusted = np.array(sample.trusted)[indexes]
    if len(indexes) < 3:
        return []
    correlations, people = q3(sample)
    table = sample.shared(Expectations.of).table
    falls = table[:, -1] < table[:, 0]
    correlations[np.not_equal.outer(falls, falls)] *= -1  # as if each item with a falling curve were reversed
    is_known = np.triu(np.isfinite(correlations) & (people >= FEWEST_PEOPLE), 1)
    if not is_known.any():
        return []
    adjusted = correlations - correlations[is_known].mean()
    is_large = is_known & np.outer(trusted, trusted) & (adjusted > sample.limits("dependence", CUTOFFS)["dependent"])
    tests = int(is_known.sum())
    # The standard error is at least 1/√n, so that value rules out most pairs before the slow estimate is needed.
    candidates = _significant_pairs(
        {pair: adjusted[pair] * math.sqrt(people[pair]) for pair in _true_cells(is_large)}, tests
    )
    found = _significant_pairs({pair: adjusted[pair] / _standard_error(sample, *pair) for pair in candidates}, tests)
    ids = [ItemId(sample.items[index].id) for index in indexes]
    pairs = [DependentPair((ids[i], ids[j]), correlations[i, j], adjusted[i, j], int(people[i, j])) for i, j in found]
    return sorted(pairs, key=lambda pair: -pair.adjusted)


def _true_cells(chosen: NDArray[Any]) -> Iterator[tuple[int, int]]:
    """Return the row and the column of each true cell in a matrix."""
    return ((int(row), int(column)) for row, column in np.argwhere(chosen))


def _significant_pairs(z_values: dict[tuple[int, int], float], tests: int) -> list[tuple[int, int]]:
    """Return the pairs that are significant by Benjamini and Hochberg's (1995) procedure, one-sided.

    `tests` is the number of all pairs. Those that are not in `z_values` count as not significant.
    """
    ranked = sorted(z_values, key=lambda pair: -z_values[pair])
    while ranked and math.erfc(z_values[ranked[-1]] / math.sqrt(2)) / 2 > FALSE_DISCOVERY_RATE * len(ranked) / tests:
        ranked.pop()
    return ranked


def _standard_error(sample: Sample, first: int, second: int) -> float:
    """Return the standard error of a pair's Q3, estimated from the products of its residuals.

    1/√n is too small for two easy items, which correlate highly if just one able person gets both wrong.
    """
    indexes, expectations = sample.shared(paired_indexes), sample.shared(Expectations.of)
    columns = [sample.scores[indexes[row]] for row in (first, second)]
    both = np.flatnonzero((columns[0] != NOT_GIVEN) & (columns[1] != NOT_GIVEN))
    x, y = (column[both] - expectations.at(row, both) for row, column in zip((first, second), columns, strict=True))
    return max(math.sqrt((x * y).var() * len(both) / (x @ x) / (y @ y)), 1 / math.sqrt(len(both)))


def _by_item(sample: Sample) -> dict[str, list[DependentPair]]:
    """Return the dependent pairs that each item belongs to, by the item's id."""
    by_item: dict[str, list[DependentPair]] = {}
    for pair in sample.shared(dependent_pairs):
        for name in pair.items:
            by_item.setdefault(name, []).append(pair)
    return by_item


def dependent_on(item: ItemSample) -> list[DependentPair]:
    """Return the locally dependent pairs that this item belongs to."""
    return item.sample.shared(_by_item).get(item.item.id, [])
