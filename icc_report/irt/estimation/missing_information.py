"""The information that is lost because θ is not observed (Louis, 1982)."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.response_data import NOT_GIVEN
from icc_report.irt.estimation.posterior import Patterns
from icc_report.support.progress import track

MOST_TERMS = 12
NEGLIGIBLE = 1e-4  # of the first term
SMALLEST_NORM = 0.01  # a posterior on so few nodes has no polynomial of a higher degree
FEW_PAIRS = 0.04  # of all pairs of items; if a person has fewer on average, theirs alone are quicker to sum

# Of one free value: its item (None for the population's), and its derivatives as (categories, nodes).
ScoreFunction = tuple[int | None, Array]


class _Derivatives:
    """All score functions in one table, from which a person's scores pick their rows."""

    def __init__(self, score_functions: Sequence[ScoreFunction], patterns: Patterns) -> None:
        self.scores, self.count = patterns.scores, len(score_functions)
        self.items = np.array([item or 0 for item, _ in score_functions])
        self.has_item = np.array([[item is not None] for item, _ in score_functions])
        tables = [np.zeros((1, len(patterns.z))), *(derivatives for _, derivatives in score_functions)]
        self.table = np.vstack(tables).astype(patterns.precision)
        self.first_rows = np.cumsum([len(table) for table in tables[:-1]], dtype=np.int32)[:, None]

    def rows(self, people: slice) -> NDArray[np.int32]:
        """(free values, people). An item that was not given has row 0, of zeros. The population's are for everyone."""
        scores = self.scores[self.items, people] * self.has_item
        rows: NDArray[np.int32] = (self.first_rows + scores) * (scores != NOT_GIVEN)
        return rows


def missing_information(patterns: Patterns, log_p: Array, score_functions: Sequence[ScoreFunction]) -> Array:
    """The sum over people of the posterior covariance of their score functions."""
    derivatives = _Derivatives(score_functions, patterns)
    blocks = (
        (derivatives.rows(people), posterior, patterns.weights[people].astype(posterior.dtype))
        for people, _, posterior, _ in track(patterns.blocks(log_p), "Standard errors, block")
    )
    if patterns.is_sparse and np.mean((patterns.scores != NOT_GIVEN).mean(axis=0) ** 2) < FEW_PAIRS:
        return _person_by_person(derivatives, blocks)
    return _block_by_block(derivatives, blocks, patterns.z)


Blocks = Iterator[tuple[NDArray[np.int32], Array, Array]]  # each one's rows, posteriors and weights


def _person_by_person(derivatives: _Derivatives, blocks: Blocks) -> Array:
    """Each adds to the pairs of values of their own items."""
    count = derivatives.count
    upper = np.zeros((count, count))
    for rows, posteriors, weights in blocks:
        for own_rows, posterior, weight in zip(rows.T.copy(), posteriors.T, weights, strict=True):
            values = np.flatnonzero(own_rows > 0)
            deviations = derivatives.table.take(own_rows[values], axis=0)
            deviations -= (deviations @ posterior)[:, None]
            deviations *= np.sqrt(posterior * weight)
            pairs = _upper_triangle(len(values))
            cells = np.add.outer(values * count, values)[pairs]
            np.add.at(upper.ravel(), cells, (deviations @ deviations.T)[pairs].astype(float))
    return upper + np.triu(upper, 1).T


@lru_cache(64)
def _upper_triangle(size: int) -> NDArray[np.bool_]:
    return np.triu(np.ones((size, size), bool))


def _block_by_block(derivatives: _Derivatives, blocks: Blocks, z: Array) -> Array:
    """A covariance is the sum of squares of the coefficients on polynomials that are orthonormal under the posterior.

    Score functions are smooth, so a few polynomials do the work of a pass for every node.
    """
    total = np.zeros((derivatives.count, derivatives.count))
    for rows, posterior, weights in blocks:
        cells = rows * np.intp(len(weights)) + np.arange(len(weights))
        weighted = posterior * np.sqrt(weights)
        first_variances = None
        for polynomial in _orthonormal(z.astype(posterior.dtype)[:, None], posterior):
            coefficients = (derivatives.table @ (weighted * polynomial)).take(cells)
            term = coefficients @ coefficients.T
            total += term
            if first_variances is None:
                first_variances = term.diagonal()
            if (term.diagonal() <= NEGLIGIBLE * np.maximum(first_variances, first_variances.mean())).all():
                break
    return total


def _orthonormal(z: Array, posterior: Array) -> Iterator[Array]:
    """Each person's polynomials of degree 1, 2…, by the three-term recurrence."""
    before, current, norm = np.zeros_like(posterior), np.ones_like(posterior), np.zeros_like(posterior[0])
    for _ in range(MOST_TERMS):
        raised = z * current
        following = raised - np.einsum("qn,qn,qn->n", posterior, raised, current) * current - norm * before
        norm = np.sqrt(np.einsum("qn,qn,qn->n", posterior, following, following))
        before, current = current, following * np.where(norm > SMALLEST_NORM, 1 / norm.clip(SMALLEST_NORM), 0)
        yield current
