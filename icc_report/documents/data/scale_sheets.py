"""Build the workbook's sheets on dimensions, groups and correlations, of which the report shows only a part."""

from collections.abc import Iterator

from icc_report.core.evidence import ScaleEvidence
from icc_report.core.results import Analysis

Cells = dict[str, str | float | None]


def scale_sheets(analysis: Analysis) -> dict[str, list[Cells]]:
    """Return the rows of each sheet, by the sheet's name. A sheet may have no rows."""
    observed = {each.scale.name: each.observed for each in analysis.scales if each.observed}
    builders = {"eigenvalues": _eigenvalues, "dependent_pairs": _pairs, "groups": _groups, "comparisons": _comparisons}
    sheets: dict[str, list[Cells]] = {"correlations": [pair._asdict() for pair in analysis.correlations]}
    for name, rows_of in builders.items():
        sheets[name] = [{"scale": scale, **row} for scale, evidence in observed.items() for row in rows_of(evidence)]
    return sheets


def _eigenvalues(evidence: ScaleEvidence) -> Iterator[Cells]:
    """Yield a row for each eigenvalue.

    The second row also has the limit above which the second eigenvalue shows a second dimension, and the items at each
    end of that dimension.
    """
    found = evidence.dimensions
    rows: dict[int, Cells] = {}
    columns = {"eigenvalue": evidence.eigenvalues or ()}
    if found:
        columns |= {"observed": found.observed, "expected": found.expected}
    for name, values in columns.items():
        for number, value in enumerate(values, 1):
            rows.setdefault(number, {"number": number})[name] = value
    if found:
        rows[2] |= {"limit": found.limit}
        rows[2] |= {f"side_{number}": ", ".join(side) for number, side in enumerate(found.sides, 1)}
    yield from rows.values()


def _pairs(evidence: ScaleEvidence) -> Iterator[Cells]:
    for pair in evidence.dependent_pairs:
        yield {"first": pair.items[0], "second": pair.items[1], "q3": pair.q3, "adjusted": pair.adjusted, "n": pair.n}


def _groups(evidence: ScaleEvidence) -> Iterator[Cells]:
    for groups in evidence.groups:
        for group in groups.shown:
            yield {"column": groups.column, **group._asdict(), "too_small": groups.too_small, "without": groups.without}


def _comparisons(evidence: ScaleEvidence) -> Iterator[Cells]:
    for each in evidence.comparisons:
        yield {**each._asdict(), "left_out": ", ".join(each.left_out), "purified": str(each.purified).lower()}
