"""The E-step: where each person may be on θ, by matrix products over blocks of people."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.core.grid import Array, normal_weights
from icc_report.core.response_data import NOT_GIVEN, Scores

BLOCK_CELLS = 120_000  # keeps a block in the processor's cache
FEW_ITEMS = 16  # with no more, many people share a pattern of scores
MANY_PATTERNS = 5000  # from here, single precision is worth its rounding


class Expected(NamedTuple):
    log_likelihood: float
    counts: Array  # (every item's categories, nodes): how many people there gave that score
    people: Array  # (nodes,)


class Patterns:
    """Scores as indicators, and a constant. An item that everyone was given needs none for the score 0."""

    def __init__(self, columns: Sequence[Scores], categories: Sequence[int], merge: bool = True) -> None:
        scores = np.array(columns)
        self.weights = np.ones(scores.shape[1])
        if merge and len(scores) <= FEW_ITEMS:
            rows = np.ascontiguousarray(scores.T).view(f"V{len(scores)}")[:, 0]
            _, first, counts = np.unique(rows, return_index=True, return_counts=True)
            scores, self.weights = scores[:, first], counts.astype(float)
        self.scores = scores  # (items, patterns)
        self.starts = np.cumsum([0, *categories])  # of each item's rows in a table of categories
        self.complete = scores.min(axis=1) != NOT_GIVEN
        slots = [(item, k) for item, count in enumerate(categories) for k in range(int(self.complete[item]), count)]
        self.item, self.score = np.array(slots).T
        self.indicators = np.ones((len(slots) + 1, scores.shape[1]), bool)
        for row, (item, k) in zip(self.indicators, slots, strict=False):
            np.equal(scores[item], k, out=row)
        self.precision: Any = np.float32 if scores.shape[1] >= MANY_PATTERNS else np.float64
        # The more points a person can earn, the narrower their posterior, and the closer the nodes must be.
        points = sum(
            (count - 1) * (column != NOT_GIVEN).mean() for count, column in zip(categories, scores, strict=True)
        )
        self.z = np.linspace(-6, 6, 61 if points <= 120 else 121 if points <= 500 else 241)

    def blocks(self, log_p: Array, precision: Any = None) -> Iterator[tuple[slice, NDArray[Any], NDArray[Any], Array]]:
        """For each block: its people, their indicators and posteriors (a column each), and their log likelihoods."""
        precision = precision or self.precision
        zero = log_p[self.starts[:-1]] * self.complete[:, None]
        own = log_p[self.starts[self.item] + self.score] - zero[self.item]
        terms = np.vstack([own, zero.sum(axis=0) + np.log(normal_weights(self.z))])
        terms = np.ascontiguousarray(terms.T, precision)
        size = max(BLOCK_CELLS // max(terms.shape), 500)
        for start in range(0, len(self.weights), size):
            people = slice(start, start + size)
            indicators = self.indicators[:, people].astype(precision)
            posterior = terms @ indicators
            peak = posterior.max(axis=0)
            posterior -= peak
            np.exp(np.maximum(posterior, -60, out=posterior), out=posterior)  # smaller numbers are slow to work with
            total = posterior.sum(axis=0)
            posterior *= 1 / total
            yield people, indicators, posterior, np.log(total, dtype=float) + peak

    def expect(self, log_p: Array, precision: Any = None) -> Expected:
        """`log_p` has a row for each category of each item, and a column for each node."""
        sums, log_likelihood = np.zeros((len(self.indicators), len(self.z))), 0.0
        merged = self.weights.max() > 1
        for people, indicators, posterior, each in self.blocks(log_p, precision):
            log_likelihood += float(each @ self.weights[people])
            if merged:
                posterior *= self.weights[people]
            sums += indicators @ posterior.T
        counts = np.zeros_like(log_p)
        counts[self.starts[self.item] + self.score] = sums[:-1]
        zeros = (sums[-1] - np.add.reduceat(counts, self.starts[:-1])).clip(0)
        counts[self.starts[:-1][self.complete]] = zeros[self.complete]
        return Expected(log_likelihood, counts, sums[-1])
