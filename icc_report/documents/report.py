"""The outline of the report, which every format follows."""

from functools import partial

from icc_report.core.blocks import Chapter, Document
from icc_report.core.results import Analysis
from icc_report.documents.attention import attention
from icc_report.documents.cards import Cards, Deck
from icc_report.documents.data import data
from icc_report.documents.in_common import said_once
from icc_report.documents.index import Index, IndexLayout, not_indexed
from icc_report.documents.marks_key import marks_key
from icc_report.documents.method import method
from icc_report.documents.report_data import report_data
from icc_report.documents.report_sheets import report_sheets
from icc_report.documents.section_chapters import RenderTemplate, chapter_of
from icc_report.documents.summary import summary
from icc_report.documents.unestimated import unestimated
from icc_report.support.language import _


def report(analysis: Analysis, render_template: RenderTemplate) -> Document:
    """Cards are built, and charts drawn, only when a format asks for them."""
    registry = analysis.registry
    built_in, third_party = [], []
    for section in registry.sections.values():
        chapter = chapter_of(section, analysis, render_template)
        if registry.owner(section).is_built_in:
            built_in.append(chapter)
        else:
            third_party.append(chapter)
    deck = Deck(analysis)
    chapters = [
        Chapter("summary", _("Summary"), summary(analysis)),
        Chapter("attention", _("Items that need attention"), attention(analysis)),
        *built_in,
        *third_party,
        Chapter("index", _("Index of items"), [Index(analysis.items, IndexLayout(deck)), *not_indexed(analysis)]),
        Chapter("cards", _("Item by item"), [*marks_key(analysis), *said_once(analysis), Cards(analysis.items, deck)]),
        Chapter("unestimated", _("Items without parameters"), unestimated(analysis)),
        Chapter("responses", _("Data"), data(analysis)),
        Chapter("method", _("Method"), method(analysis)),
    ]
    return Document(
        "report",
        analysis.title or _("Item analysis"),
        analysis.language,
        [chapter for chapter in chapters if chapter.blocks],
        data=partial(report_data, analysis, third_party),
        sheets=partial(report_sheets, analysis, third_party),
        subtitle=_("Item analysis report") if analysis.title else "",
        analysis=analysis,
    )
