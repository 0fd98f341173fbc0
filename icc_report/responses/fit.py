"""Item fit: observed against expected counts, by total score (S-X²; Orlando and Thissen, 2000) or by group."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from icc_report.irt.batch import Array
from icc_report.responses.scoring import Scores

SMALLEST_CELL = 1


class ChiSquare(NamedTuple):
    value: float
    df: int
    p: float


def chi_square(observed: Array, expected: Array, estimated: int) -> ChiSquare | None:
    """Pearson's test on (groups, categories), after pooling sparse cells. None if that leaves no freedom."""
    from scipy.special import chdtrc

    value, df = 0.0, -estimated
    for row in _pooled_rows(np.stack([observed, expected], axis=1)):
        cells = list(row.T)
        while len(cells) > 1 and min(sizes := [cell[1] for cell in cells]) < SMALLEST_CELL:
            at = int(np.argmin(sizes))
            neighbour = min((n for n in (at - 1, at + 1) if 0 <= n < len(cells)), key=sizes.__getitem__)
            cells[neighbour] = cells[neighbour] + cells[at]
            del cells[at]
        value += sum((seen - due) ** 2 / due for seen, due in cells)
        df += len(cells) - 1
    return ChiSquare(float(value), int(df), float(chdtrc(df, value))) if df > 0 else None


def _pooled_rows(rows: Array) -> list[Array]:
    """Each row joins the next until two of its cells are large enough; what is left over joins the last."""
    pooled, pending = [], np.zeros(rows.shape[1:])
    for row in rows:
        pending = pending + row
        if (pending[1] >= SMALLEST_CELL).sum() >= 2:
            pooled.append(pending)
            pending = np.zeros_like(pending)
    return [*pooled[:-1], pooled[-1] + pending] if pooled else []


def summed_score_tables(
    columns: Sequence[Scores], curves: Sequence[Array], weights: Array
) -> Iterator[tuple[Array, Array]]:
    """For each item of a complete table, its observed and expected scores at each total but the two extremes."""
    totals = np.sum(columns, axis=0)
    for column, p, rest in zip(columns, curves, _without_each(weights[None], curves), strict=True):
        joint = np.zeros((len(rest) + len(p) - 1, len(p)))
        for k, chance in enumerate(p):
            joint[k : k + len(rest), k] = rest @ chance
        observed = np.bincount(totals * len(p) + column, minlength=joint.size).reshape(joint.shape).astype(float)
        expected = observed.sum(axis=1, keepdims=True) * joint / joint.sum(axis=1, keepdims=True).clip(1e-300)
        # Near either end some scores are impossible, so those totals are pooled (Kang and Chen, 2008).
        starts = [0, *range(len(p) - 1, len(joint) - len(p))]
        yield np.add.reduceat(observed[1:-1], starts), np.add.reduceat(expected[1:-1], starts)


def _without_each(totals: Array, curves: Sequence[Array]) -> Iterator[Array]:
    """The (total, node) distribution of all items but one, for each in turn. Halving shares most of the work."""
    if len(curves) == 1:
        yield totals
        return
    first, second = curves[: len(curves) // 2], curves[len(curves) // 2 :]
    yield from _without_each(_adding(totals, second), first)
    yield from _without_each(_adding(totals, first), second)


def _adding(totals: Array, curves: Sequence[Array]) -> Array:
    """The recursion of Lord and Wingersky (1984)."""
    for p in curves:
        grown = np.zeros((len(totals) + len(p) - 1, totals.shape[1]))
        for k, chance in enumerate(p):
            grown[k : k + len(totals)] += totals * chance
        totals = np.where(grown < 1e-250, 0, grown)
    return totals
