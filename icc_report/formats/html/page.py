"""The view of a document that the HTML templates use, both for the screen and for the PDF."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from typing import NamedTuple

from icc_report.core.blocks import Block, Chart, Document, Paragraph, Topic, plain_text
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.documents.cards.card import Card
from icc_report.documents.cards.deck import Cards
from icc_report.documents.report.summary import KeyFigures
from icc_report.formats.figures.charts import svg_of
from icc_report.formats.prefetch import prefetch
from icc_report.formats.templating.environment import Templates
from icc_report.formats.templating.theme import Theme


@dataclass(frozen=True, kw_only=True)
class DrawnChart(Chart):
    """A chart that can give a template its SVG, in the theme's colours."""

    theme: Theme

    @property
    def svg(self) -> bytes:
        return svg_of(self, self.theme)


class ChapterPart(NamedTuple):
    """A whole chapter, or the piece of a long chapter that is in one part of a PDF."""

    anchor: str
    title: str
    blocks: Sequence[Block]
    opens: bool = True  # whether the chapter starts here
    closes: bool = True  # whether the chapter ends here


class Page:
    """The object that templates receive as `report`."""

    def __init__(self, document: Document, templates: Templates, options: WriteOptions) -> None:
        prefetch(document, templates.theme)
        self.document = document
        self.templates = templates
        self.paper = options.paper
        self.title = document.title
        self.subtitle = document.subtitle
        self.language = document.language
        self.chapters = [
            replace(chapter, blocks=[_with_svg(block, templates.theme) for block in chapter.blocks])
            for chapter in document.chapters
        ]

    @property
    def opening(self) -> list[str]:
        """The paragraphs of the first chapter, as plain text."""
        return [plain_text(block.text) for block in self.chapters[0].blocks if isinstance(block, Paragraph)]

    @property
    def key_figures(self) -> list[tuple[str, str]]:
        """The label and the value of each key figure in the first chapter."""
        return [pair for block in self.chapters[0].blocks if isinstance(block, KeyFigures) for pair in block.figures]

    @property
    def scales(self) -> list[Block]:
        """The blocks of the chapter about the scales."""
        return [block for chapter in self.chapters if chapter.anchor == "scales" for block in chapter.blocks]

    @property
    def cards(self) -> list[Card]:
        """The cards of the items that have curves."""
        cards = (card for block in self.document.blocks() if isinstance(block, Cards) for card in block.cards)
        return [card for card in cards if isinstance(card, Card)]

    def whole(self) -> list[ChapterPart]:
        """Return all the chapters, none of them split."""
        return [ChapterPart(chapter.anchor, chapter.title, chapter.blocks) for chapter in self.chapters]

    def render(self, part: Sequence[ChapterPart], **context: object) -> bytes:
        """Return the HTML of these chapters.

        A user's report.html.j2 is used only for reports, because it may refer to the cards and the analysis.
        """
        template = "report.html.j2" if self.document.kind == "report" else "base.html.j2"
        analysis = self.document.analysis
        return self.templates.render(template, report=self, analysis=analysis, part=part, paper=self.paper, **context)


def _with_svg(block: Block, theme: Theme) -> Block:
    """Return the block with each Chart in it replaced by a DrawnChart."""
    if isinstance(block, Topic):
        return replace(block, blocks=[_with_svg(inner, theme) for inner in block.blocks])
    if isinstance(block, Chart):
        return DrawnChart(**{field.name: getattr(block, field.name) for field in fields(Chart)}, theme=theme)
    return block
