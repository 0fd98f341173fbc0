"""Kelley's upper-lower index: a statistic, a flag for low values, and a chapter with a table and a chart."""

import icc_report as icc

TITLE = "Upper-lower index"
RULE = "The mean item score of the top 27% of people minus that of the bottom 27%, as a share of the highest score."


def upper_lower(item: icc.ItemSample) -> float:
    """Return the difference in mean score between the 27% with the highest totals and the 27% with the lowest."""
    shares = item.scores[item.total.argsort(kind="stable")] / max(item.scores.max(), 1)
    count = max(round(0.27 * len(shares)), 1)
    return float(shares[-count:].mean() - shares[:count].mean())


def flag(result: icc.ItemAnalysis) -> icc.Flag | None:
    """Return a flag if the item's index is below 0.2."""
    if result.evidence and result.evidence.upper_lower < 0.2:
        return icc.Flag("low-upper-lower", "note", "The top group does little better than the bottom.")
    return None


def chapter(analysis: icc.Analysis) -> list[icc.Block]:
    """Return a table and a histogram of the items' indices, or no blocks if there are no responses."""
    values = {result.item.id: result.evidence.upper_lower for result in analysis.items if result.evidence}
    table = icc.Table(["Item", TITLE], sorted(values.items(), key=lambda row: row[1]))
    chart = icc.Chart(TITLE, lambda axes: axes.hist(list(values.values())), "How many items have each value.")
    return [table, chart] if values else []


@icc.hookimpl
def icc_statistics() -> list[icc.Statistic]:
    """Return the upper-lower index as a statistic of each item."""
    return [icc.Statistic("upper_lower", upper_lower, title=TITLE, description=RULE, public=True)]


@icc.hookimpl
def icc_interpreters() -> list[icc.Interpreter]:
    """Return the interpreter that flags a low index."""
    return [icc.Interpreter("upper-lower", flag, needs_responses=True, flags={"low-upper-lower": "It is below 0.2."})]


@icc.hookimpl
def icc_sections() -> list[icc.Section]:
    """Return the chapter on the index."""
    return [icc.Section("upper-lower", "Upper and lower groups", blocks=chapter)]
