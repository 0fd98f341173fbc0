"""Item fit: observed against expected counts, by total score (S-X²; Orlando and Thissen, 2000) or by group."""

import math

import numpy as np

from icc_report import Array, ItemSample, Sample, Statistic
from icc_report.toolkit import Z_95, ChiSquare, ObservedPoint, decimal, summed_score_tables

SMALLEST_CELL = 1
SMALLEST_GROUP = 5  # fewer people are not drawn as a point


def _observed_and_expected(item: ItemSample) -> tuple[Array, Array]:
    expected = np.column_stack([np.bincount(item.group, chances) for chances in item.predicted.T]).astype(float)
    return item.by_group(item.scores, expected.shape[1]), expected


def rmsd(item: ItemSample) -> float | None:
    if item.item.unestimated:
        return None
    observed, expected = _observed_and_expected(item)
    sizes = observed.sum(axis=1)
    squares = (((observed - expected) ** 2).sum(axis=1) / sizes).sum()
    by_chance = (item.predicted * (1 - item.predicted)).sum(axis=1) @ (1 / sizes[item.group])
    return math.sqrt(max(squares - by_chance, 0) / len(item.scores) / 2)  # halved, as each gap shows in two categories


def _tables_by_total(sample: Sample) -> dict[int, tuple[Array, Array]]:
    places = [place for place in sample.summable if not sample.items[place].unestimated]
    if len(places) < 2 or not sample.complete.all():
        return {}
    scores = [sample.scores[place] for place in places]
    curves = [sample.curves[place] for place in places]
    return dict(zip(places, summed_score_tables(scores, curves, sample.weights), strict=True))


def s_x2(item: ItemSample) -> ChiSquare | None:
    tables = item.sample.shared(_tables_by_total)
    if item.place not in tables:
        return None
    parameters = sum(int(np.size(value)) for value in item.item.parameters.values())
    return chi_square(*tables[item.place], estimated=parameters if item.sample.calibrated else 0)


def misfit_p(item: ItemSample) -> float | None:
    """With Bonferroni's correction for the number of items."""
    if item.item.unestimated:
        return None
    test = item.evidence["s_x2"] or chi_square(*_observed_and_expected(item), estimated=0)
    return min(test.p * len(item.sample.items), 1) if test else None


def points(item: ItemSample) -> list[ObservedPoint]:
    observed = item.by_group(item.scores, item.predicted.shape[1])
    sizes = observed.sum(axis=1)
    centres = np.bincount(item.group, item.ability) / sizes
    return [_point(centres[group], observed[group]) for group in np.flatnonzero(sizes >= SMALLEST_GROUP)]


def _point(theta: float, counts: Array) -> ObservedPoint:
    """With Wilson's 95% intervals."""
    n = counts.sum()
    centre = (counts + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * np.sqrt(counts * (n - counts) / n + Z_95**2 / 4) / (n + Z_95**2)
    low, high = (centre - half).clip(0, 1), (centre + half).clip(0, 1)
    return ObservedPoint(theta, int(n), tuple(counts / n), tuple(low), tuple(high))


def chi_square(observed: Array, expected: Array, estimated: int) -> ChiSquare | None:
    """Pearson's test on (groups, categories), after pooling sparse cells. None if that leaves no freedom."""
    from scipy.special import chdtrc

    value, df = 0.0, -estimated
    for row in _pooled_rows(np.stack([observed, expected], axis=1)):
        cells = _pooled_cells(row)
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
    if pooled:
        pooled[-1] = pooled[-1] + pending
    return pooled


def _pooled_cells(row: Array) -> list[Array]:
    """Pairs of an observed and an expected count. A sparse category joins its smaller neighbour."""
    cells = list(row.T)
    while len(cells) > 1:
        sizes = [expected for _, expected in cells]
        smallest = int(np.argmin(sizes))
        if sizes[smallest] >= SMALLEST_CELL:
            break
        neighbours = [at for at in (smallest - 1, smallest + 1) if 0 <= at < len(cells)]
        neighbour = min(neighbours, key=lambda at: sizes[at])
        cells[neighbour] = cells[neighbour] + cells[smallest]
        del cells[smallest]
    return cells


def _show_s_x2(test: ChiSquare) -> str:
    chance = "p\xa0<\xa00.001" if test.p < 0.001 else f"p = {decimal(test.p, 3)}"
    return f"S\u2011X²({test.df}) = {decimal(test.value, 1)}, {chance}"


STATISTICS = [
    Statistic("rmsd", rmsd, show=lambda value: f"RMSD = {decimal(value, 3)}", places=["card", "sheet"], public=True),
    Statistic("s_x2", s_x2, show=_show_s_x2, places=["card", "sheet"], public=True),
    Statistic("misfit_p", misfit_p, places=[], public=True),
    Statistic("points", points, places=[], public=True),
]
