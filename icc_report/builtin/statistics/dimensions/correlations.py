"""The correlations between items, each pair over those who were given both, and those that the curves give."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report import Array, Sample
from icc_report.toolkit import NOT_GIVEN, Mask, normal_weights

MOST_ITEMS = 2000  # as the pairs grow with the square
BLOCK_CELLS = 1_000_000
SPARSE = 0.1  # with fewer of the cells filled, sparse products are quicker
FEWEST_FOR_A_PAIR = 3
NO_SPREAD = 1e-9


class Pairs(NamedTuple):
    """Both are (items, items). A correlation is NaN where it is undefined."""

    correlations: Array
    people: Array


def paired_places(sample: Sample) -> list[int]:
    places = [place for place in sample.summable if not sample.items[place].unestimated]
    return places if 2 <= len(places) <= MOST_ITEMS else []


def score_blocks(sample: Sample) -> Iterator[tuple[slice, NDArray[Any], Mask]]:
    """Some people, their scores as (items, people), and who was given what."""
    places = sample.shared(paired_places)
    size = max(BLOCK_CELLS // len(places), 2000)
    for start in range(0, len(sample.complete), size):
        people = slice(start, start + size)
        scores = np.array([sample.scores[place][people] for place in places])
        yield people, scores, scores != NOT_GIVEN


def pairwise(blocks: Iterable[tuple[Array, Mask]], count: int) -> Pairs:
    """From blocks of values as (items, people), with who was given what."""
    people, sums, squares, products = np.zeros((4, count, count))
    for values, given in blocks:
        if given.all():
            values = values.astype(float, copy=False)
            own = values @ values.T
            people += values.shape[1]
            sums += values.sum(axis=1, keepdims=True)
            squares += own.diagonal()[:, None]
            products += own
        else:
            for total, product in zip((people, sums, squares, products), _products(values, given), strict=True):
                total += product
    with np.errstate(all="ignore"):
        variances = squares - sums**2 / people
        products -= sums * sums.T / people
        products /= np.sqrt(variances * variances.T)
    has_spread = variances > NO_SPREAD
    products[~(has_spread & has_spread.T & (people >= FEWEST_FOR_A_PAIR))] = np.nan
    return Pairs(products, people)


def _products(values: Array, given: Mask) -> Iterator[Array]:
    if given.mean() >= SPARSE:
        x = np.where(given, values, 0.0)
        return _by_pairs(given.astype(float), x, x**2)
    from scipy.sparse import csr_array

    places: Any = np.nonzero(given)
    filled = values[places].astype(float)
    matrices = (csr_array((each, places), given.shape) for each in (np.ones_like(filled), filled, filled**2))
    return (product.toarray() for product in _by_pairs(*matrices))


def _by_pairs(ones: Any, values: Any, squares: Any) -> Iterator[Any]:
    return (left @ right.T for left, right in ((ones, ones), (values, ones), (squares, ones), (values, values)))


def observed(sample: Sample) -> Pairs | None:
    places = sample.shared(paired_places)
    return pairwise((block[1:] for block in score_blocks(sample)), len(places)) if places else None


def implied(curves: list[Array], weights: Array) -> Array:
    """From each item's (categories, nodes), and the share of people at each node."""
    means = np.array([np.arange(len(p)) @ p for p in curves])
    mean_squares = np.array([np.arange(len(p)) ** 2 @ p for p in curves]) @ weights
    overall = means @ weights
    spreads = np.sqrt((mean_squares - overall**2).clip(NO_SPREAD))
    standardized = (means - overall[:, None]) / spreads[:, None]
    correlations: Array = standardized * weights @ standardized.T
    np.fill_diagonal(correlations, 1)
    return correlations


def srmsr(sample: Sample) -> float | None:
    """Maydeu-Olivares (2013)."""
    pairs = sample.shared(observed)
    if pairs is None:
        return None
    z = np.linspace(-6, 6, 121)
    curves = sample.curves_at(z)
    gaps = pairs.correlations - implied([curves[place] for place in sample.shared(paired_places)], normal_weights(z))
    known = gaps[np.triu(np.isfinite(gaps), 1)]
    return float(np.sqrt(np.mean(known**2))) if len(known) else None
