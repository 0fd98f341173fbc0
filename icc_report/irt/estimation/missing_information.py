"""The information that is lost because θ is not observed (Louis, 1982)."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.irt.estimation.posterior import Patterns
from icc_report.support.progress import track

MOST_TERMS = 12
NEGLIGIBLE = 1e-4  # of the first term
SMALLEST_NORM = 0.01  # a posterior on so few nodes has no polynomial of a higher degree

# Of one free value: its item (None for the population's), and its derivatives as (categories, nodes).
ScoreFunction = tuple[int | None, Array]


def missing_information(patterns: Patterns, log_p: Array, score_functions: Sequence[ScoreFunction]) -> Array:
    """The sum over people of the posterior covariance of their score functions.

    A covariance is the sum of squares of the coefficients on polynomials that are orthonormal under the posterior.
    Score functions are smooth, so a few polynomials do the work of a pass for every node.
    """
    table, first_rows = _stacked(score_functions, patterns)
    items = [item or 0 for item, _ in score_functions]
    has_item = np.array([[item is not None] for item, _ in score_functions])
    total = np.zeros((len(score_functions), len(score_functions)))
    for people, _, posterior, _ in track(patterns.blocks(log_p), "Standard errors, block"):
        # A person's score picks their row of the table. A value of the population has one row, for everyone.
        rows = first_rows + np.where(has_item, patterns.scores[items, people], 0)
        size = posterior.shape[1]
        cells = rows * size + np.arange(size)
        weights = np.sqrt(patterns.weights[people]).astype(posterior.dtype)
        first_variances = None
        for polynomial in _orthonormal(patterns.z.astype(posterior.dtype)[:, None], posterior):
            coefficients = (table @ (posterior * polynomial * weights)).take(cells)
            term = coefficients @ coefficients.T
            total += term
            if first_variances is None:
                first_variances = term.diagonal()
            if (term.diagonal() <= NEGLIGIBLE * np.maximum(first_variances, first_variances.mean())).all():
                break
    return total


def _stacked(score_functions: Sequence[ScoreFunction], patterns: Patterns) -> tuple[Array, NDArray[np.intp]]:
    """All derivatives in one table, and the row of each function's score 0.

    A row of zeros comes before each function, so that NOT_GIVEN, which is -1, adds nothing.
    """
    rows: list[Array] = []
    first_rows = []
    for _, derivatives in score_functions:
        rows.append(np.zeros(len(patterns.z)))
        first_rows.append([len(rows)])
        rows.extend(derivatives)
    return np.array(rows, patterns.precision), np.array(first_rows)


def _orthonormal(z: Array, posterior: Array) -> Iterator[Array]:
    """Each person's polynomials of degree 1, 2…, by the three-term recurrence."""
    before, current, norm = np.zeros_like(posterior), np.ones_like(posterior), np.zeros_like(posterior[0])
    for _ in range(MOST_TERMS):
        raised = z * current
        following = raised - np.einsum("qn,qn,qn->n", posterior, raised, current) * current - norm * before
        norm = np.sqrt(np.einsum("qn,qn,qn->n", posterior, following, following))
        before, current = current, following * np.where(norm > SMALLEST_NORM, 1 / norm.clip(SMALLEST_NORM), 0)
        yield current
