"""The report as one HTML file that needs nothing else."""

from typing import Any

from icc_report.analysis.results import Analysis
from icc_report.hooks import WriteOptions
from icc_report.render.authorship import sealed
from icc_report.render.environment import Templates
from icc_report.render.view.report import Report, build_report, whole

EAGER_CARDS = 400  # beyond this many items the page shows them a batch at a time


def render_html(analysis: Analysis, options: WriteOptions) -> bytes:
    templates = Templates(options.templates)
    report = build_report(analysis, templates)
    paged = len(report.cards) > EAGER_CARDS
    context = {"report": report, "analysis": analysis, "part": whole(report), "paper": options.paper}
    return sealed(templates.render("report.html.j2", **context, pdf=False, paged=paged, lookup=_lookup(report)))


def _lookup(report: Report) -> list[Any]:
    """For each item, what the script searches, filters and sorts by."""
    rows = []
    for card in report.cards:
        item = card.item
        content = [item.id, item.scale, item.topic, item.stem, *item.options.values(), *(text for _, text in card.meta)]
        chosen = [[facet.options[value] for value in facet.of(card)] for facet in report.facets]
        rows.append(
            [
                " ".join(filter(None, content)),
                chosen,
                [column.sort_key(card) for column in report.columns],
                item.id,
                card.anchor,
            ]
        )
    return rows
