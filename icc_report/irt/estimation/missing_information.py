"""The information that is lost because θ is not observed (Louis, 1982)."""

from collections.abc import Iterator, Sequence

import numpy as np

from icc_report.core.grid import Array
from icc_report.irt.estimation.posterior import Patterns
from icc_report.support.progress import track

MOST_TERMS = 12
NEGLIGIBLE = 1e-4  # of the first term


def missing_information(patterns: Patterns, log_p: Array, scores: Sequence[tuple[int | None, Array]]) -> Array:
    """The sum over people of the posterior covariance of their score functions.

    `scores` has, for each free value, its item (None for the population) and its derivatives (categories, nodes).
    A covariance is the sum of squares of the coefficients on polynomials that are orthonormal under the posterior.
    Score functions are smooth, so a few polynomials do the work of a pass for every node.
    """
    nothing = np.zeros((1, len(patterns.z)))  # the row before each value's own, where NOT_GIVEN leads
    table = np.vstack([rows for _, derivatives in scores for rows in (nothing, derivatives)]).astype(patterns.precision)
    starts = np.cumsum([1, *(len(derivatives) + 1 for _, derivatives in scores)])[:-1, None]
    items = [item or 0 for item, _ in scores]
    of_item = np.array([[item is not None] for item, _ in scores])
    total = np.zeros((len(scores), len(scores)))
    for people, _, posterior, _ in track(patterns.blocks(log_p), "Standard errors, block"):
        size = posterior.shape[1]
        cells = (starts + patterns.scores[items, people] * of_item) * size + np.arange(size)
        weights = np.sqrt(patterns.weights[people]).astype(posterior.dtype)
        first = None
        for polynomial in _orthonormal(patterns.z.astype(posterior.dtype)[:, None], posterior):
            coefficients = (table @ (posterior * polynomial * weights)).take(cells)
            total += (term := coefficients @ coefficients.T)
            first = term.diagonal() if first is None else first
            if (term.diagonal() <= NEGLIGIBLE * np.maximum(first, first.mean())).all():
                break
    return total


def _orthonormal(z: Array, posterior: Array) -> Iterator[Array]:
    """Each person's polynomials of degree 1, 2…, by the three-term recurrence."""
    before, current, norm = np.zeros_like(posterior), np.ones_like(posterior), np.zeros_like(posterior[0])
    for _ in range(MOST_TERMS):
        raised = z * current
        following = raised - np.einsum("qn,qn,qn->n", posterior, raised, current) * current - norm * before
        norm = np.sqrt(np.einsum("qn,qn,qn->n", posterior, following, following))
        before, current = current, following * np.where(norm > 0.01, 1 / norm.clip(0.01), 0)
        yield current
