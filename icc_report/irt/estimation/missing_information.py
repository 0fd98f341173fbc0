"""This module computes the information that is lost because θ is not observed (Louis, 1982)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.estimation.posterior import Patterns, PersonBlock
from icc_report.support.progress import track

MOST_TERMS = 12  # of the expansion in orthonormal polynomials
NEGLIGIBLE = 1e-4  # the expansion stops at a term that is this small, relative to the first
SMALLEST_NORM = 0.01  # a smaller norm means that the posterior is on too few nodes for a higher degree
FEW_PAIRS = 0.04  # if the average person has a smaller share of all pairs of items, sum only their own pairs

# The score function of one free value, which is the derivative of the log probabilities. It is the index of the value's
# item, or None for a value of the population, and the derivatives with shape (categories, nodes).
ScoreFunction = tuple[int | None, Array]


def missing_information(patterns: Patterns, log_p: Array, score_functions: Sequence[ScoreFunction]) -> Array:
    """Return the missing information, with shape (free values, free values).

    It is the sum over people of the posterior covariance of their score functions.
    """
    total = _CovarianceSum(patterns, score_functions)
    add = total.add_each_person if _has_few_pairs(patterns) else total.add_all_at_once
    for block in track(patterns.blocks(log_p), "Standard errors, block"):
        add(block)
    return symmetric(total.upper)


def _has_few_pairs(patterns: Patterns) -> bool:
    """Return whether people were given so few of the items that it is quicker to sum person by person."""
    if not patterns.is_sparse:
        return False
    shares_given = (patterns.scores != NOT_GIVEN).mean(axis=0)
    return bool(np.mean(shares_given**2) < FEW_PAIRS)


def symmetric(upper: Array) -> Array:
    """Return the symmetric matrix that has the same upper triangle as `upper`."""
    return np.where(np.tri(len(upper), dtype=bool), upper.T, upper)


class _CovarianceSum:
    """A running sum of the people's posterior covariances, of which only the upper triangle is valid.

    `table` has the derivatives of all the score functions, with a row for each free value and category. A person's
    score on an item selects one row for each of the item's free values. The first row is all zeros, for items that were
    not given.
    """

    def __init__(self, patterns: Patterns, score_functions: Sequence[ScoreFunction]) -> None:
        self.patterns = patterns
        self.items = np.array([item or 0 for item, _ in score_functions])
        self.has_item = np.array([[item is not None] for item, _ in score_functions])
        tables = [np.zeros((1, len(patterns.z))), *(derivatives for _, derivatives in score_functions)]
        self.table = np.vstack(tables).astype(patterns.precision)
        self.first_rows = np.cumsum([len(table) for table in tables[:-1]], dtype=np.int32)
        self.upper = np.zeros((len(score_functions), len(score_functions)))

    def scores(self, block: PersonBlock) -> Scores:
        """Return each person's score on the item of each free value, with shape (free values, people).

        A free value of the population has only one row in the table, so its score is 0 for everyone.
        """
        scores: Scores = self.patterns.scores[self.items, block.people] * self.has_item
        return scores

    def add_each_person(self, block: PersonBlock) -> None:
        """Add a block's covariances person by person, only for the items that the person was given."""
        table, scores = np.ascontiguousarray(self.table[:, block.nodes]), self.scores(block).T.copy()
        posteriors = np.ascontiguousarray(block.posterior.T)
        roots = np.sqrt(posteriors * self.patterns.weights[block.people, None], dtype=table.dtype)
        given = scores != NOT_GIVEN
        for people in _by_booklet(given):
            (values,) = given[people[0]].nonzero()
            first_rows, total = self.first_rows[values], np.zeros((len(values), len(values)))
            for person in people:
                deviations = table.take(first_rows + scores[person].take(values), axis=0)
                deviations -= (deviations @ posteriors[person])[:, None]
                deviations *= roots[person]
                total += deviations @ deviations.T
            cells = np.add.outer(values * len(self.upper), values)  # the index of each pair in the flattened matrix
            is_upper = _upper_triangle(len(values))
            np.add.at(self.upper.ravel(), cells[is_upper], total[is_upper])

    def add_all_at_once(self, block: PersonBlock) -> None:
        """Add a block's covariances, by expanding the score functions in polynomials.

        The polynomials are orthonormal under each person's posterior, so a covariance is the sum of the products of two
        functions' coefficients. Score functions are smooth, so a few polynomials are enough. That is quicker than a sum
        over all the nodes.
        """
        scores, size = self.scores(block), block.posterior.shape[1]
        rows = (self.first_rows[:, None] + scores) * (scores != NOT_GIVEN)  # row 0 if the item was not given
        cells = rows * np.intp(size) + np.arange(size)  # indices into a flattened array of shape (rows, people)
        z = self.patterns.z[block.nodes, None].astype(self.table.dtype)
        weighted = block.posterior * np.sqrt(self.patterns.weights[block.people], dtype=self.table.dtype)
        first_variances = None
        for polynomial in _orthonormal(z, block.posterior):
            coefficients = (self.table[:, block.nodes] @ (weighted * polynomial)).take(cells)
            term = coefficients @ coefficients.T
            self.upper += term
            if first_variances is None:
                first_variances = term.diagonal()
            if (term.diagonal() <= NEGLIGIBLE * np.maximum(first_variances, first_variances.mean())).all():
                break


def _by_booklet(given: NDArray[np.bool_]) -> Iterable[list[int]]:
    """Return the people's indices, grouped by the items that they were given.

    The people of a group add to the same cells of the matrix, so those scattered cells are written only once.
    """
    booklets: dict[bytes, list[int]] = {}
    for person, row in enumerate(np.packbits(given, axis=1)):
        booklets.setdefault(row.tobytes(), []).append(person)
    return booklets.values()


@lru_cache(64)
def _upper_triangle(size: int) -> NDArray[np.bool_]:
    return np.triu(np.ones((size, size), bool))


def _orthonormal(z: Array, posterior: Array) -> Iterator[Array]:
    """Yield the polynomials of degree 1, 2… that are orthonormal under each person's posterior.

    They come from the three-term recurrence. Each has shape (nodes, people).
    """
    before, current, norm = np.zeros_like(posterior), np.ones_like(posterior), np.zeros_like(posterior[0])
    for _ in range(MOST_TERMS):
        raised = z * current
        following = raised - np.einsum("qn,qn,qn->n", posterior, raised, current) * current - norm * before
        norm = np.sqrt(np.einsum("qn,qn,qn->n", posterior, following, following))
        before, current = current, following * np.where(norm > SMALLEST_NORM, 1 / norm.clip(SMALLEST_NORM), 0)
        yield current
