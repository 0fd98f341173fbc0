"""The information that is lost because θ is not observed (Louis, 1982)."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array
from icc_report.core.responses.data import NOT_GIVEN, Scores
from icc_report.irt.estimation.posterior import Block, Patterns
from icc_report.support.progress import track

MOST_TERMS = 12
NEGLIGIBLE = 1e-4  # of the first term
SMALLEST_NORM = 0.01  # a posterior on so few nodes has no polynomial of a higher degree
FEW_PAIRS = 0.04  # of all pairs of items; if a person has fewer on average, theirs alone are quicker to sum

# Of one free value: its item (None for the population's), and its derivatives as (categories, nodes).
ScoreFunction = tuple[int | None, Array]


def missing_information(patterns: Patterns, log_p: Array, score_functions: Sequence[ScoreFunction]) -> Array:
    """The sum over people of the posterior covariance of their score functions."""
    total = _Total(patterns, score_functions)
    add = total.add_each_person if _has_few_pairs(patterns) else total.add_all_at_once
    for block in track(patterns.blocks(log_p), "Standard errors, block"):
        add(block)
    return symmetric(total.upper)


def _has_few_pairs(patterns: Patterns) -> bool:
    if not patterns.is_sparse:
        return False
    shares_given = (patterns.scores != NOT_GIVEN).mean(axis=0)
    return bool(np.mean(shares_given**2) < FEW_PAIRS)


def symmetric(upper: Array) -> Array:
    """The matrix of which this has the upper triangle."""
    return np.where(np.tri(len(upper), dtype=bool), upper.T, upper)


class _Total:
    """All derivatives are in one table, from which a person's scores pick their rows. The first row is of zeros."""

    def __init__(self, patterns: Patterns, score_functions: Sequence[ScoreFunction]) -> None:
        self.patterns = patterns
        self.items = np.array([item or 0 for item, _ in score_functions])
        self.has_item = np.array([[item is not None] for item, _ in score_functions])
        tables = [np.zeros((1, len(patterns.z))), *(derivatives for _, derivatives in score_functions)]
        self.table = np.vstack(tables).astype(patterns.precision)
        self.first_rows = np.cumsum([len(table) for table in tables[:-1]], dtype=np.int32)
        self.upper = np.zeros((len(score_functions), len(score_functions)))

    def scores(self, block: Block) -> Scores:
        """(free values, people). A value of the population has one row, for everyone."""
        scores: Scores = self.patterns.scores[self.items, block.people] * self.has_item
        return scores

    def add_each_person(self, block: Block) -> None:
        """Only to the pairs of values of the items that they were given."""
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
            cells = np.add.outer(values * len(self.upper), values)  # of each pair, in the flattened matrix
            is_upper = _upper_triangle(len(values))
            np.add.at(self.upper.ravel(), cells[is_upper], total[is_upper])

    def add_all_at_once(self, block: Block) -> None:
        """A covariance is the sum of squares of the coefficients on polynomials, orthonormal under the posterior.

        Score functions are smooth, so a few polynomials do the work of a pass for every node.
        """
        scores, size = self.scores(block), block.posterior.shape[1]
        rows = (self.first_rows[:, None] + scores) * (scores != NOT_GIVEN)  # the row of zeros, if it was not given
        cells = rows * np.intp(size) + np.arange(size)  # in a flattened (rows, people)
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
    """The people who were given the same items add to the same cells, which are slow to reach."""
    booklets: dict[bytes, list[int]] = {}
    for person, row in enumerate(np.packbits(given, axis=1)):
        booklets.setdefault(row.tobytes(), []).append(person)
    return booklets.values()


@lru_cache(64)
def _upper_triangle(size: int) -> NDArray[np.bool_]:
    return np.triu(np.ones((size, size), bool))


def _orthonormal(z: Array, posterior: Array) -> Iterator[Array]:
    """Each person's polynomials of degree 1, 2…, by the three-term recurrence."""
    before, current, norm = np.zeros_like(posterior), np.ones_like(posterior), np.zeros_like(posterior[0])
    for _ in range(MOST_TERMS):
        raised = z * current
        following = raised - np.einsum("qn,qn,qn->n", posterior, raised, current) * current - norm * before
        norm = np.sqrt(np.einsum("qn,qn,qn->n", posterior, following, following))
        before, current = current, following * np.where(norm > SMALLEST_NORM, 1 / norm.clip(SMALLEST_NORM), 0)
        yield current
