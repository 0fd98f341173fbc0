"""The E-step: where each person may be on θ, by matrix products over blocks of people."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array, normal_weights
from icc_report.core.responses.data import NOT_GIVEN, Scores

BLOCK_CELLS = 120_000  # keeps a block in the processor's cache
FEW_ITEMS = 16  # with no more, many people share a pattern of scores
SHORT_TEST = 120  # points
MANY_PATTERNS = 5000  # from here, single precision is worth its rounding
SMALLEST_BLOCK = 500  # people; with fewer, the time goes to Python's loop
SMALLEST_PROBABILITY = 1e-9  # no single answer rules out a θ altogether
SPARSE_SHARE = 0.25  # of the items; if people were given fewer, a sparse matrix is quicker
MANY_CELLS = 1_000_000  # items × people; with fewer, it saves less time than SciPy takes to load
UNLIKELY_LOG = -25  # of a posterior, from its peak: a node that is lower for a whole block adds nothing to a sum
LOWEST_LOG = -60  # of a posterior, from its peak: smaller numbers are slow to work with


class Expected(NamedTuple):
    log_likelihood: float
    counts: Array  # (every item's categories, nodes): how many people there gave that score
    people: Array  # (nodes,)


class Block(NamedTuple):
    people: slice
    nodes: slice  # where any of them may be
    indicators: NDArray[Any]  # a column a person
    posterior: NDArray[Any]  # (those nodes, people)
    log_likelihoods: Array


class Patterns:
    """Scores as indicators, and a constant. An item that everyone was given needs none for the score 0."""

    smallest_count = 0.0  # a lower one is an error of rounding

    def __init__(self, columns: Sequence[Scores], categories: Sequence[int], only_sums: bool = False) -> None:
        """If only sums over people are wanted, they are merged or sorted, and nodes that add nothing are left out."""
        scores, self.only_sums = np.array(columns), only_sums
        self.weights = np.ones(scores.shape[1])
        if only_sums and len(scores) <= FEW_ITEMS:
            scores, self.weights = _distinct_patterns(scores)
        elif only_sums:  # people with like totals are near each other on θ, so a block of them needs few nodes
            scores = scores.take(scores.sum(axis=0, dtype=np.int32).argsort(kind="stable"), axis=1)
        self.scores = scores  # (items, patterns)
        self.starts = np.cumsum([0, *categories])  # of each item's rows in a table of categories
        self.complete = scores.min(axis=1) != NOT_GIVEN
        indicated = []
        for item, count in enumerate(categories):
            lowest = 1 if self.complete[item] else 0
            indicated += [(item, score) for score in range(lowest, count)]
        self.item, self.score = np.array(indicated, np.intp).reshape(-1, 2).T  # of each indicator, if there is any
        shares = np.array([np.count_nonzero(column != NOT_GIVEN) for column in scores]) / scores.shape[1]
        self.is_sparse = scores.size >= MANY_CELLS and shares.mean() < SPARSE_SHARE
        self.indicators = _sparse(scores, indicated) if self.is_sparse else _dense(scores, indicated)
        self.precision: Any = np.float32 if scores.shape[1] >= MANY_PATTERNS else np.float64
        self.points = float(shares @ np.subtract(categories, 1))  # that the average person could earn
        self.z = np.linspace(-6, 6, _node_count(self.points))

    def sums(
        self, table: Array, constant: Array | float = 0, precision: Any = None
    ) -> Iterator[tuple[slice, NDArray[Any], NDArray[Any]]]:
        """For each block: its people, and a column each of their indicators and of their scores' rows, summed."""
        precision = precision or self.precision
        # The constant also holds the score 0 of each complete item. The indicators add the difference.
        baseline = np.where(self.complete[:, None], table[self.starts[:-1]], 0)
        differences = table[self.starts[self.item] + self.score] - baseline[self.item]
        terms = np.ascontiguousarray(np.vstack([differences, baseline.sum(axis=0) + constant]).T, precision)
        size = max(BLOCK_CELLS // (len(terms) if self.is_sparse else max(terms.shape)), SMALLEST_BLOCK)
        for start in range(0, len(self.weights), size):
            people = slice(start, start + size)
            indicators = self.indicators[:, people].astype(precision)
            yield people, indicators, terms @ indicators

    def blocks(self, log_p: Array, precision: Any = None, z: Array | None = None) -> Iterator[Block]:
        """`z` has the nodes, in SDs of the prior, if they are not the usual ones."""
        log_prior = np.log(normal_weights(self.z if z is None else z).clip(1e-300))
        for people, indicators, log_joint in self.sums(log_p, log_prior, precision):
            yield self.block(people, indicators, log_joint)

    def block(self, people: slice, indicators: NDArray[Any], log_joint: NDArray[Any]) -> Block:
        """Return these people's posteriors, from the log of prior times likelihood: (nodes, people)."""
        peak = log_joint.max(axis=0)
        log_joint -= peak
        nodes = _likely_nodes(log_joint) if self.only_sums else slice(None)
        posterior = log_joint[nodes].clip(LOWEST_LOG, 0)
        np.exp(posterior, out=posterior)
        total = posterior.sum(axis=0)
        posterior *= 1 / total
        return Block(people, nodes, indicators, posterior, np.log(total, dtype=float) + peak)

    def posterior(self, log_p: Array, z: Array) -> NDArray[Any]:
        """(people, nodes)"""
        posterior = np.zeros((len(self.weights), len(z)), self.precision)
        for block in self.blocks(log_p, z=z):
            posterior[block.people, block.nodes] = block.posterior.T
        return posterior

    def expect(self, log_p: Array, precision: Any = None) -> Expected:
        """`log_p` has a row for each category of each item, and a column for each node."""
        sums, log_likelihood = np.zeros((self.indicators.shape[0], len(self.z))), 0.0
        merged = self.weights.max() > 1
        for people, nodes, indicators, posterior, log_likelihoods in self.blocks(log_p, precision):
            log_likelihood += float(log_likelihoods @ self.weights[people])
            if merged:
                posterior *= self.weights[people]
            sums[:, nodes] += indicators @ posterior.T
        counts = np.zeros_like(log_p)
        counts[self.starts[self.item] + self.score] = sums[:-1]
        # Whoever has no other score on a complete item has 0.
        zeros = (sums[-1] - np.add.reduceat(counts, self.starts[:-1])).clip(self.smallest_count)
        counts[self.starts[:-1][self.complete]] = zeros[self.complete]
        return Expected(log_likelihood, counts, sums[-1])


def _likely_nodes(log_posterior: NDArray[Any]) -> slice:
    likely = np.flatnonzero(log_posterior.max(axis=1) > UNLIKELY_LOG)
    return slice(likely[0], likely[-1] + 1)


def _distinct_patterns(scores: Scores) -> tuple[Scores, Array]:
    """Each pattern of scores once, and how many people have it."""
    # A person's scores are viewed as one string of bytes, which sorts far faster than a row of numbers.
    as_bytes = np.ascontiguousarray(scores.T).view(f"V{len(scores)}")[:, 0]
    _, first, counts = np.unique(as_bytes, return_index=True, return_counts=True)
    return scores[:, first], counts.astype(float)


def _dense(scores: Scores, indicated: Sequence[tuple[int, int]]) -> NDArray[np.bool_]:
    """A row for each item and score, and last the constant."""
    indicators = np.ones((len(indicated) + 1, scores.shape[1]), bool)
    for row, (item, score) in enumerate(indicated):
        np.equal(scores[item], score, out=indicators[row])
    return indicators


def _sparse(scores: Scores, indicated: Sequence[tuple[int, int]]) -> Any:
    """The same, held by column so that a block of people is quick to take."""
    from scipy.sparse import csr_array

    people = scores.shape[1]
    rows = [*(np.flatnonzero(scores[item] == score) for item, score in indicated), np.arange(people)]
    starts = np.cumsum([0, *map(len, rows)])
    return csr_array((np.ones(starts[-1], bool), np.concatenate(rows), starts), (len(rows), people)).tocsc()


def _node_count(points: float) -> int:
    """The more points a person can earn, the narrower their posterior, and the closer the nodes must be."""
    if points <= SHORT_TEST:
        return 61  # 0.2 SD apart
    if points <= 500:
        return 121
    return 241
