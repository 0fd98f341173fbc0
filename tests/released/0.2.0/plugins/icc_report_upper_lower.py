"""Kelley's upper-lower index: a statistic, a flag on it, and a chapter with a table and a chart."""

import icc_report as icc

TITLE = "Upper-lower index"
RULE = "The top 27% of people’s share of the item’s marks, less that of the bottom 27%."


def upper_lower(item: icc.ItemSample) -> float:
    shares = item.scores[item.total.argsort(kind="stable")] / max(item.scores.max(), 1)
    count = max(round(0.27 * len(shares)), 1)
    return float(shares[-count:].mean() - shares[:count].mean())


def flag(result: icc.ItemAnalysis) -> icc.Flag | None:
    is_low = result.evidence and result.evidence.upper_lower < 0.2
    return icc.Flag("low-upper-lower", "note", "The top group does little better than the bottom.") if is_low else None


def chapter(analysis: icc.Analysis) -> list[icc.Block]:
    values = {result.item.id: result.evidence.upper_lower for result in analysis.items if result.evidence}
    chart = icc.Chart(TITLE, lambda axes: axes.hist(list(values.values())), "How many items have each value.")
    return [icc.Table(["Item", TITLE], sorted(values.items(), key=lambda row: row[1])), chart] if values else []


@icc.hookimpl
def icc_statistics() -> list[icc.Statistic]:
    return [icc.Statistic("upper_lower", upper_lower, title=TITLE, description=RULE, public=True)]


@icc.hookimpl
def icc_interpreters() -> list[icc.Interpreter]:
    return [icc.Interpreter("upper-lower", flag, needs_responses=True, flags={"low-upper-lower": "It is below 0.2."})]


@icc.hookimpl
def icc_sections() -> list[icc.Section]:
    return [icc.Section("upper-lower", "Upper and lower groups", blocks=chapter)]
