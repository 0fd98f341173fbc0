"""The whole report, and the parts into which a long one is cut."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from icc_report.analysis.results import Analysis
from icc_report.language import _, sentences
from icc_report.progress import track
from icc_report.render.charts.scale_data import scale_data
from icc_report.render.environment import Templates
from icc_report.render.maths import prepare
from icc_report.render.prose import pieces
from icc_report.render.view import index, summary
from icc_report.render.view.card import POINTER, Card, scale_cards
from icc_report.render.view.evidence import sample_sentences
from icc_report.render.view.method import Topic, method
from icc_report.render.view.scale import ScaleView, scale_tables
from icc_report.render.view.sections import SectionView, section_view
from icc_report.render.view.table import Table


@dataclass(frozen=True)
class Report:
    title: str
    language: str
    markdown: bool
    opening: list[str]
    key_figures: list[tuple[str, str]]
    scales_table: Table | None
    attention: summary.Attention
    scales: list[ScaleView]
    sections: list[SectionView]
    columns: list[index.Column]
    facets: list[index.Facet]
    cards: list[Card]
    method: list[Topic]
    chapters: dict[str, str]  # titles by anchor
    pointer_thetas: dict[str, list[str]]  # by scale


class Share(NamedTuple):
    """The entries of one chapter that fall in a part."""

    entries: Sequence[Any]
    opens: bool = True
    closes: bool = True


Part = dict[str, Share]


def whole(report: Report) -> Part:
    return {
        "summary": Share([report.opening]),
        "attention": Share(report.attention.review),
        "scales": Share(report.scales),
        "sections": Share(report.sections),
        "index": Share(report.cards),
        "cards": Share(report.cards),
        "method": Share([report.method]),
    }


def report_title(analysis: Analysis) -> str:
    return analysis.title or _("Item analysis")


def build_report(analysis: Analysis, templates: Templates) -> Report:
    from icc_report.render.charts.scale_charts import report_charts

    texts = (text for result in analysis.items for text in (result.item.stem, *result.item.options.values()))
    prepare(latex for text in texts if "$" in text for _words, latex in pieces(text, analysis.markdown) if latex)
    several = len(analysis.scales) > 1
    by_id: dict[str, Card] = {}
    scales = []
    for number, scale in enumerate(track(analysis.scales, "Charting scales"), 1):
        with analysis.speaking(scale.scale):
            by_id |= {card.item.id: card for card in scale_cards(scale.items)}
            title, text = (
                (summary.scale_title(scale), sentences([summary.precision(scale), sample_sentences(scale)]))
                if several
                else (scale.scale.name, "")
            )
            charts = report_charts(scale_data(scale, analysis), templates.theme)
            scales.append(ScaleView(title, f"scale-{number}", text, charts, scale_tables(scale)))
    cards = [by_id[result.item.id] for result in analysis.items]
    sections = [section_view(section, analysis, templates) for section in analysis.registry.sections.values()]
    return Report(
        title=report_title(analysis),
        language=analysis.language,
        markdown=analysis.markdown,
        opening=summary.opening(analysis),
        key_figures=summary.key_figures(analysis),
        scales_table=summary.scales_table(analysis.scales, [scale.anchor for scale in scales]) if several else None,
        attention=summary.attention(analysis, by_id),
        scales=scales,
        sections=sections,
        columns=index.columns(analysis, cards),
        facets=index.facets(analysis, cards),
        cards=cards,
        method=method(analysis),
        chapters={
            "summary": _("Summary"),
            **({"attention": _("Items that need attention")} if analysis.flagged else {}),
            "scales": _("The scales") if several else _("The scale"),
            **{section.anchor: section.title for section in sections},
            "index": _("Index of items"),
            "cards": _("Item by item"),
            "method": _("Method"),
        },
        pointer_thetas={s.scale.name: list(map(s.scale.population.show, s.theta[POINTER])) for s in analysis.scales},
    )
