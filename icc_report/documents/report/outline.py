"""Put the chapters of a report in order. Every format follows this outline."""

from dataclasses import replace
from functools import partial

from icc_report.core.blocks import Block, Chapter, Document, Paragraph
from icc_report.core.item_results import ItemAnalysis
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import item_link
from icc_report.documents.cards.deck import Cards, Deck
from icc_report.documents.cards.legend import chart_legend
from icc_report.documents.data.report_data import report_data
from icc_report.documents.data.report_sheets import report_sheets
from icc_report.documents.report.attention import attention
from icc_report.documents.report.data_chapter import data_chapter
from icc_report.documents.report.dead_links import without_links
from icc_report.documents.report.decisions import decisions
from icc_report.documents.report.history import history
from icc_report.documents.report.index import Index, IndexLayout
from icc_report.documents.report.method import method
from icc_report.documents.report.parameter_table import parameter_tables
from icc_report.documents.report.section_chapters import RenderTemplate, chapter_of
from icc_report.documents.report.shared_notes import note_above_cards
from icc_report.documents.report.summary import summary
from icc_report.support.language import _


def report(analysis: Analysis, render_template: RenderTemplate, cards: str | None = None) -> Document:
    """Return the report as a document, without its empty chapters.

    `cards` chooses which items get a card. Cards are built, and charts drawn, only when a format asks for them.
    """
    registry = analysis.registry
    built_in, third_party = [], []
    for section in registry.sections.values() if analysis.scales else ():  # a report on drafts alone has no figures
        chapter = chapter_of(section, analysis, render_template)
        if registry.owner(section).is_built_in:
            built_in.append(chapter)
        else:
            third_party.append(chapter)
    deck = Deck(analysis, cards)
    is_technical = cards == "none" and analysis.has_evidence  # such a report is about the test, not its items
    is_a_pool = any(scale.tests_taken for scale in analysis.scales)
    test_chapters = [*built_in, *third_party]
    item_chapters = [
        Chapter("decisions", _("Decisions"), decisions(analysis)),
        Chapter("attention", _("Items that need attention"), attention(analysis)),
    ]
    parameters = [] if is_technical and is_a_pool else parameter_tables(analysis, in_full=cards == "full")
    chapters = [
        Chapter("summary", _("Summary"), summary(analysis)),
        *(test_chapters + item_chapters if is_technical else item_chapters + test_chapters),
        Chapter("history", _("History"), history(analysis, item_link)),
        Chapter("index", _("Index of items"), _index(deck), in_print=not is_technical),
        Chapter("cards", _("Item by item"), _cards(deck)),
        Chapter("parameters", _("Table of parameters"), parameters),
        Chapter("responses", _("Data"), data_chapter(analysis)),
        Chapter("method", _("Method"), method(analysis, has_cards=bool(deck.shown))),
    ]
    if deck.hidden:
        chapters = [
            replace(chapter, blocks=[without_links(block, deck.hidden) for block in chapter.blocks])
            for chapter in chapters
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


def _index(deck: Deck) -> list[Block]:
    if not deck.is_brief:
        return [Index(deck.listed, IndexLayout(deck))]
    text = _(
        "The test is long, so the index and the cards have only {shown} of its {total} items, the worst first. The CSV "
        "and the workbook have a row for every item.",
        shown=f"{len(deck.listed):,}",
        total=f"{len(deck.analysis.everything):,}",
    )
    return [Paragraph(text, "intro"), Index(deck.listed, IndexLayout(deck))] if deck.listed else []


def _cards(deck: Deck) -> list[Block]:
    if not deck.shown:
        return []
    blocks: list[Block] = [Cards(deck.shown, deck)]
    if with_curves := [result for result in deck.shown if isinstance(result, ItemAnalysis)]:
        blocks[:0] = [*chart_legend(with_curves), *note_above_cards(deck.analysis)]
    if deck.hidden and not deck.is_brief:
        blocks.insert(0, Paragraph(_("Only the items that need attention have a card. The index lists all."), "intro"))
    return blocks
