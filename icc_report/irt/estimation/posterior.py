"""This module has the E-step, which finds each person's posterior at the quadrature nodes and the expected counts.

The work is done by matrix products over blocks of people. `log_p` is always the log probability of every score at every
node, with shape (categories of all items, nodes).
"""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array, normal_weights
from icc_report.core.responses.data import NOT_GIVEN, Scores

BLOCK_CELLS = 120_000  # a block of this size fits in the processor's cache
FEW_ITEMS = 16  # with up to this many items, many people have the same response pattern
SHORT_TEST = 120  # the highest total score of a test that counts as short
MANY_PATTERNS = 5000  # with this many patterns, the speed of single precision is worth its rounding error
SMALLEST_BLOCK = 500  # people; with smaller blocks, Python's loop takes most of the time
SMALLEST_PROBABILITY = 1e-9  # so that no single answer makes a θ impossible
SPARSE_SHARE = 0.25  # if people were given a smaller share of the items, a sparse matrix is quicker
MANY_CELLS = 1_000_000  # items × people; with fewer, a sparse matrix saves less time than importing SciPy takes
UNLIKELY_LOG = -25  # a node is skipped if the log posterior is this far below its peak for a whole block
LOWEST_LOG = -60  # the log posterior, relative to its peak, is clipped here, because tiny numbers are slow


class ExpectedCounts(NamedTuple):
    """The result of an E-step."""

    log_likelihood: float  # the marginal log likelihood
    counts: Array  # shape (categories of all items, nodes): the expected number of people with each score
    people: Array  # shape (nodes,): the expected number of people


class PersonBlock(NamedTuple):
    """The posteriors of a run of consecutive people, or response patterns."""

    people: slice
    nodes: slice  # the nodes at which any of their posteriors is not negligible
    indicators: NDArray[Any]  # shape (indicators, people)
    posterior: NDArray[Any]  # shape (those nodes, people)
    log_likelihoods: Array  # shape (people,)


class Patterns:
    """People's response patterns, held as a matrix of indicators for the E-step.

    The matrix has a column for each pattern. It has a row for each score on each item, and a last row of ones. An item
    that everyone was given needs no row for the score 0, because the other rows imply it.
    """

    smallest_count = 0.0  # a lower expected count is rounding error

    def __init__(self, columns: Sequence[Scores], categories: Sequence[int], only_sums: bool = False) -> None:
        """Build the indicators from each item's scores and its number of categories.

        Pass `only_sums` if only sums over people are needed. Equal patterns are then merged, or the people are sorted,
        and nodes that add nothing to the sums are skipped.
        """
        scores, self.only_sums = np.array(columns), only_sums
        self.weights = np.ones(scores.shape[1])
        if only_sums and len(scores) <= FEW_ITEMS:
            scores, self.weights = _distinct_patterns(scores)
        elif only_sums:  # people with similar totals have similar θ, so a sorted block needs few nodes
            scores = scores.take(scores.sum(axis=0, dtype=np.int32).argsort(kind="stable"), axis=1)
        self.scores = scores  # shape (items, patterns)
        self.starts = np.cumsum([0, *categories])  # the first row of each item in `log_p`
        self.complete = scores.min(axis=1) != NOT_GIVEN
        indicated = []
        for item, count in enumerate(categories):
            lowest = 1 if self.complete[item] else 0
            indicated += [(item, score) for score in range(lowest, count)]
        self.item, self.score = np.array(indicated, np.intp).reshape(-1, 2).T  # of each indicator; there may be none
        shares = np.array([np.count_nonzero(column != NOT_GIVEN) for column in scores]) / scores.shape[1]
        self.is_sparse = scores.size >= MANY_CELLS and shares.mean() < SPARSE_SHARE
        self.indicators = _sparse(scores, indicated) if self.is_sparse else _dense(scores, indicated)
        self.precision: Any = np.float32 if scores.shape[1] >= MANY_PATTERNS else np.float64
        # The mean over people of the highest total score on the items that they were given.
        self.mean_maximum_score = float(shares @ np.subtract(categories, 1))
        self.z = np.linspace(-6, 6, _node_count(self.mean_maximum_score))

    def sums(
        self, table: Array, constant: Array | float = 0, precision: Any = None
    ) -> Iterator[tuple[slice, NDArray[Any], NDArray[Any]]]:
        """Yield, block by block, each person's sum of `constant` and the rows of `table` that their scores select.

        `table` has a row for each category of each item. Each yielded tuple has the block's people as a slice, their
        indicators, and the sums with shape (columns of the table, people).
        """
        precision = precision or self.precision
        # The last row also holds the score 0 of each item that everyone was given. The indicators add the difference.
        baseline = np.where(self.complete[:, None], table[self.starts[:-1]], 0)
        differences = table[self.starts[self.item] + self.score] - baseline[self.item]
        terms = np.ascontiguousarray(np.vstack([differences, baseline.sum(axis=0) + constant]).T, precision)
        size = max(BLOCK_CELLS // (len(terms) if self.is_sparse else max(terms.shape)), SMALLEST_BLOCK)
        for start in range(0, len(self.weights), size):
            people = slice(start, start + size)
            indicators = self.indicators[:, people].astype(precision)
            yield people, indicators, terms @ indicators

    def blocks(self, log_p: Array, precision: Any = None, z: Array | None = None) -> Iterator[PersonBlock]:
        """Yield the posteriors block by block. `z` has the nodes, in SDs of the prior, if they are not `self.z`."""
        log_prior = np.log(normal_weights(self.z if z is None else z).clip(1e-300))
        for people, indicators, log_joint in self.sums(log_p, log_prior, precision):
            yield self.block(people, indicators, log_joint)

    def block(self, people: slice, indicators: NDArray[Any], log_joint: NDArray[Any]) -> PersonBlock:
        """Return one block's posteriors. `log_joint` is the log of prior × likelihood, with shape (nodes, people)."""
        peak = log_joint.max(axis=0)
        log_joint -= peak
        nodes = _likely_nodes(log_joint) if self.only_sums else slice(None)
        posterior = log_joint[nodes].clip(LOWEST_LOG, 0)
        np.exp(posterior, out=posterior)
        total = posterior.sum(axis=0)
        posterior *= 1 / total
        return PersonBlock(people, nodes, indicators, posterior, np.log(total, dtype=float) + peak)

    def posterior(self, log_p: Array, z: Array) -> NDArray[Any]:
        """Return everyone's posterior at the nodes `z`, with shape (people, nodes)."""
        posterior = np.zeros((len(self.weights), len(z)), self.precision)
        for block in self.blocks(log_p, z=z):
            posterior[block.people, block.nodes] = block.posterior.T
        return posterior

    def e_step(self, log_p: Array, precision: Any = None) -> ExpectedCounts:
        """Run the E-step, and return the log likelihood and the expected counts."""
        sums, log_likelihood = np.zeros((self.indicators.shape[0], len(self.z))), 0.0
        merged = self.weights.max() > 1
        for people, nodes, indicators, posterior, log_likelihoods in self.blocks(log_p, precision):
            log_likelihood += float(log_likelihoods @ self.weights[people])
            if merged:
                posterior *= self.weights[people]
            sums[:, nodes] += indicators @ posterior.T
        counts = np.zeros_like(log_p)
        counts[self.starts[self.item] + self.score] = sums[:-1]
        # On an item that everyone was given, the count for the score 0 is what the other scores leave.
        zeros = (sums[-1] - np.add.reduceat(counts, self.starts[:-1])).clip(self.smallest_count)
        counts[self.starts[:-1][self.complete]] = zeros[self.complete]
        return ExpectedCounts(log_likelihood, counts, sums[-1])


def _likely_nodes(log_posterior: NDArray[Any]) -> slice:
    """Return the range of nodes at which any person's posterior is not negligible."""
    likely = np.flatnonzero(log_posterior.max(axis=1) > UNLIKELY_LOG)
    return slice(likely[0], likely[-1] + 1)


def _distinct_patterns(scores: Scores) -> tuple[Scores, Array]:
    """Return the distinct response patterns, with shape (items, patterns), and how many people have each."""
    # A person's scores are viewed as one string of bytes, which sorts far faster than a row of numbers.
    as_bytes = np.ascontiguousarray(scores.T).view(f"V{len(scores)}")[:, 0]
    _, first, counts = np.unique(as_bytes, return_index=True, return_counts=True)
    return scores[:, first], counts.astype(float)


def _dense(scores: Scores, indicated: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
    """Return the indicator matrix, with a row for each (item, score) in `indicated` and a last row of ones."""
    indicators = np.ones((len(indicated) + 1, scores.shape[1]), bool)
    for row, (item, score) in enumerate(indicated):
        np.equal(scores[item], score, out=indicators[row])
    return indicators


def _sparse(scores: Scores, indicated: Sequence[tuple[int, int]]) -> Any:
    """Return the same matrix as `_dense` in compressed columns, from which a block of people is quick to take."""
    from scipy.sparse import csr_array

    people = scores.shape[1]
    rows = [*(np.flatnonzero(scores[item] == score) for item, score in indicated), np.arange(people)]
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(starts[-1], bool), np.concatenate(rows), starts), (len(rows), people)).tocsc()


def _node_count(maximum_score: float) -> int:
    """Return the number of quadrature nodes. A longer test has narrower posteriors, and needs closer nodes."""
    if maximum_score <= SHORT_TEST:
        return 61  # 0.2 SD apart
    if maximum_score <= 500:
        return 121
    return 241
