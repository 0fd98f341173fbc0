"""Item fit: observed against expected counts, by total score (S-X²; Orlando and Thissen, 2000) or by group."""

import math

import numpy as np

from icc_report import Array, ItemSample, Sample, Statistic
from icc_report.toolkit import NOT_GIVEN, ChiSquare, _, decimal, p_value, rounded, summed_score_tables

SMALLEST_CELL = 1


def rmsd(item: ItemSample) -> float | None:
    if item.item.unestimated:
        return None
    observed, expected = item.observed_and_expected
    sizes = observed.sum(axis=1)
    squares = (((observed - expected) ** 2).sum(axis=1) / sizes).sum()
    by_chance = (item.predicted * (1 - item.predicted)).sum(axis=1) @ (1 / sizes[item.group])
    return math.sqrt(max(squares - by_chance, 0) / len(item.scores) / 2)  # halved, as each gap shows in two categories


def _tables_by_total(sample: Sample) -> dict[int, tuple[Array, Array]]:
    """An item that is not scored is held against the same totals, if everyone who has one was given it."""
    if sample.is_very_long or not sample.is_one_test:
        return {}
    places = [
        place
        for place, item in enumerate(sample.items)
        if sample.ordered[place] and not item.unestimated and NOT_GIVEN not in sample.scores[place][sample.complete]
    ]
    trusted = [sample.trusted[place] for place in places]
    if sum(trusted) < 2:
        return {}
    scores = [sample.scores[place][sample.complete] for place in places]
    curves = [sample.curves[place] for place in places]
    return dict(zip(places, summed_score_tables(scores, curves, sample.weights, trusted), strict=True))


def s_x2(item: ItemSample) -> ChiSquare | None:
    tables = item.sample.shared(_tables_by_total)
    if item.place not in tables:
        return None
    parameters = sum(int(np.size(value)) for value in item.item.parameters.values())
    return chi_square(*tables[item.place], estimated=parameters if item.sample.calibrated else 0)


def group_x2(item: ItemSample) -> ChiSquare | None:
    """Where there is no S-X². The parameters were not fitted to these groups, so they cost no freedom."""
    if item.item.unestimated or item.evidence["s_x2"]:
        return None
    return chi_square(*item.observed_and_expected, estimated=0)


def misfit_p(item: ItemSample) -> float | None:
    """With Bonferroni's correction for the number of items."""
    test = item.evidence["s_x2"] or item.evidence["group_x2"]
    return min(test.p * len(item.sample.items), 1) if test else None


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


def _show_test(test: ChiSquare) -> str:
    return f"({test.df}) = {decimal(test.value, 1)}, {p_value(test.p)}"


def _show_rmsd(value: float) -> str:
    return f"RMSD = {decimal(value, 3)}" if rounded(value, 3) else ""


STATISTICS = [
    Statistic("trusted", lambda item: item.sample.trusted[item.place], places=[], public=True),
    Statistic(
        "s_x2",
        s_x2,
        show=lambda test: _("fit S\u2011X²{test}", test=_show_test(test)),
        places=["card", "sheet"],
        public=True,
    ),
    Statistic(
        "group_x2",
        group_x2,
        show=lambda test: _("fit by group χ²{test}", test=_show_test(test)),
        places=["card", "sheet"],
        public=True,
    ),
    Statistic("rmsd", rmsd, show=_show_rmsd, places=["card", "sheet"], public=True),
    Statistic("misfit_p", misfit_p, places=[], public=True),
]
