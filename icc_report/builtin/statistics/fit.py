"""Item fit: observed against expected counts, by total (S-X²; Orlando and Thissen, 2000) or by ability group."""

import math

import numpy as np

from icc_report import Array, ItemSample, Sample, Statistic
from icc_report.toolkit import NOT_GIVEN, ChiSquare, _, decimal, p_value, rounded, summed_score_tables

SMALLEST_CELL = 1  # an expected count


def rmsd(item: ItemSample) -> float | None:
    """Return the root mean square difference between observed and expected shares, less the part due to chance."""
    if item.item.unestimated:
        return None
    observed, expected = item.observed_and_expected
    sizes = observed.sum(axis=1)
    squares = (((observed - expected) ** 2).sum(axis=1) / sizes).sum()
    by_chance = (item.predicted * (1 - item.predicted)).sum(axis=1) @ (1 / sizes[item.group])
    return math.sqrt(max(squares - by_chance, 0) / len(item.scores) / 2)  # each gap shows in two categories, hence 2


def _tables_by_total(sample: Sample) -> dict[int, tuple[Array, Array]]:
    """Return the observed and expected counts by total score, for each item's index.

    An item that does not count in the total is included if everyone with a total was given it.
    """
    if sample.is_very_long or not sample.is_one_test:
        return {}
    indexes = [
        index
        for index, item in enumerate(sample.items)
        if sample.ordered[index] and not item.unestimated and NOT_GIVEN not in sample.scores[index][sample.complete]
    ]
    trusted = [sample.trusted[index] for index in indexes]
    if sum(trusted) < 2:
        return {}
    scores = [sample.scores[index][sample.complete] for index in indexes]
    curves = [sample.curves[index] for index in indexes]
    return dict(zip(indexes, summed_score_tables(scores, curves, sample.weights, trusted), strict=True))


def s_x2(item: ItemSample) -> ChiSquare | None:
    """Return the item's S-X² test, or None if it cannot be computed."""
    tables = item.sample.shared(_tables_by_total)
    if item.place not in tables:
        return None
    parameters = sum(int(np.size(value)) for value in item.item.parameters.values())
    return chi_square(*tables[item.place], estimated=parameters if item.sample.calibrated else 0)


def group_x2(item: ItemSample) -> ChiSquare | None:
    """Return a chi-square test by ability group, for an item that has no S-X².

    The parameters were not fitted to these groups, so no degrees of freedom are subtracted for them.
    """
    if item.item.unestimated or item.evidence["s_x2"]:
        return None
    return chi_square(*item.observed_and_expected, estimated=0)


def misfit_p(item: ItemSample) -> float | None:
    """Return the p-value of the item's fit test, with Bonferroni's correction for the number of items."""
    test = item.evidence["s_x2"] or item.evidence["group_x2"]
    return min(test.p * len(item.sample.items), 1) if test else None


def chi_square(observed: Array, expected: Array, estimated: int) -> ChiSquare | None:
    """Return Pearson's test on counts of (groups, categories), after pooling sparse cells.

    `estimated` is the number of estimated parameters. The result is None if no degrees of freedom are left.
    """
    from scipy.special import chdtrc

    value, df = 0.0, -estimated
    for row in _pooled_rows(np.stack([observed, expected], axis=1)):
        cells = _pooled_cells(row)
        value += sum((count - expected_count) ** 2 / expected_count for count, expected_count in cells)
        df += len(cells) - 1
    return ChiSquare(float(value), int(df), float(chdtrc(df, value))) if df > 0 else None


def _pooled_rows(rows: Array) -> list[Array]:
    """Pool each row with the next ones until two of its expected counts are large enough.

    Any rows that are left over are added to the last pooled row.
    """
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
    """Return a row's (observed, expected) pairs, with each sparse category added to its smaller neighbour."""
    cells = list(row.T)
    while len(cells) > 1:
        sizes = [expected for _, expected in cells]
        smallest = int(np.argmin(sizes))
        if sizes[smallest] >= SMALLEST_CELL:
            break
        neighbours = [index for index in (smallest - 1, smallest + 1) if 0 <= index < len(cells)]
        neighbour = min(neighbours, key=lambda index: sizes[index])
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
