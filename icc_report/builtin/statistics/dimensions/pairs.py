"""Compute Pearson's correlation for every pair of items, among the people who were given both items."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report import Array
from icc_report.toolkit import NOT_GIVEN

BLOCK_CELLS = 1_000_000
SMALLEST_BLOCK = 2000  # people; with smaller blocks, adding up the results takes most of the time
SPARSE = 0.1  # if a smaller share of the cells is filled, sparse matrices are faster
FEWEST_FOR_A_PAIR = 3
NO_SPREAD = 1e-9

ScoreColumns = Sequence[NDArray[Any]]  # each item's scores
Expected = Callable[[Any, Any], Array | float]  # takes an index of items and an index of people


class Pairs(NamedTuple):
    """The correlation and the number of people for each pair of items.

    Both arrays are (items, items). A correlation is NaN where it is undefined.
    """

    correlations: Array
    people: Array


def pairwise(columns: ScoreColumns, expected: Expected = lambda rows, people: 0.0) -> Pairs:
    """Return the correlations of the items' scores, after subtracting any `expected` scores."""
    filled = float(np.mean([np.count_nonzero(column != NOT_GIVEN) / len(column) for column in columns]))
    sums_of, stored = (_sparse_sums, filled) if 0 < filled < SPARSE else (_dense_sums, 1)
    size = max(int(BLOCK_CELLS / (stored * len(columns))), SMALLEST_BLOCK)
    totals = [np.zeros((len(columns), len(columns))) for _ in range(4)]
    for start in range(0, len(columns[0]), size):
        for total, part in zip(totals, sums_of(columns, slice(start, start + size), expected), strict=True):
            total += part
    return from_sums(*totals)


def _dense_sums(columns: ScoreColumns, people: slice, expected: Expected) -> Iterator[Any]:
    """Return the four arrays of `_sums` for a block of people."""
    scores = np.array([column[people] for column in columns])
    values, given = scores - expected(slice(None), people), scores != NOT_GIVEN
    if given.all():
        products = values @ values.T
        return iter((values.shape[1], values.sum(axis=1, keepdims=True), products.diagonal()[:, None], products))
    values *= given
    return _sums(given.astype(float), values, values**2)


def _sparse_sums(columns: ScoreColumns, people: slice, expected: Expected) -> Iterator[Array]:
    """Return the four arrays of `_sums` for a block of people who were each given few of the items."""
    from scipy.sparse import csr_array

    given = [people.start + np.flatnonzero(column[people] != NOT_GIVEN) for column in columns]
    values = np.concatenate([columns[row][who] - expected(row, who) for row, who in enumerate(given)])
    people_indexes, starts = np.concatenate(given), np.cumsum([0, *map(len, given)])
    shape = len(columns), len(columns[0])
    matrices = (csr_array((each, people_indexes, starts), shape) for each in (np.ones_like(values), values, values**2))
    return (product.toarray() for product in _sums(*matrices))


def _sums(ones: Any, values: Any, squares: Any) -> Iterator[Any]:
    """Return four arrays with a cell for each pair of items.

    They hold the number of people, the sum of the first item's values, the sum of their squares, and the sum of the
    products of the two items' values.
    """
    return (left @ right.T for left, right in ((ones, ones), (values, ones), (squares, ones), (values, values)))


def from_sums(people: Array, sums: Array, squares: Array, products: Array) -> Pairs:
    """Return the correlations from the four arrays of `_sums`.

    `squares` and `products` are overwritten, to save memory.
    """
    with np.errstate(all="ignore"):
        squares -= sums**2 / people
        products -= sums * sums.T / people
        products /= np.sqrt(squares * squares.T)
    has_spread = squares > NO_SPREAD
    products[~(has_spread & has_spread.T & (people >= FEWEST_FOR_A_PAIR))] = np.nan
    return Pairs(products, people)
