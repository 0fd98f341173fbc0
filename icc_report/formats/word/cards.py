"""Write an item's card: the question, each chart with its text beside it, and the Accept/Revise/Reject boxes.

A card is kept on one page where possible.
"""

from collections.abc import Callable, Sequence

from icc_report.core.blocks import Block, Paragraph, Span, Table, plain_text
from icc_report.documents.cards.parts import CardParts, QuestionParts
from icc_report.documents.charts.item_charts import CardChart
from icc_report.formats.word import tables
from icc_report.formats.word.markup import MILLIMETRE, check_box, paragraph, run
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.references import References
from icc_report.formats.word.text import StyledSpan, TextContext, paragraphs
from icc_report.support.language import _

CHART, SHORT_CHART, NOTES = round(76 * MILLIMETRE), round(47 * MILLIMETRE), round(10 * MILLIMETRE)
LINE = 60  # the characters in a line beside a chart
MAX_LINES = 45  # text with more lines than this may be split between pages
FINDING_STYLES = {"alert": "Alert", "": "Flag", "bullet": "CardPoint"}  # for review, a note, and a symptom


def width_of(chart: CardChart) -> int:
    """Return the width of a card's chart, in twips (1/20 point)."""
    return SHORT_CHART if chart.is_short else CHART


class CardWriter:
    """Writes a card as paragraphs and a table."""

    def __init__(
        self, pictures: Pictures, references: References, plain: Callable[[Block, TextContext], str], width: int
    ) -> None:
        """Take `plain`, a function that writes a heading, table or picture as XML, and the text's width in twips."""
        self.pictures = pictures
        self.references = references
        self.plain = plain
        self.width = width
        self.columns = [CHART + tables.GUTTER, width - CHART - tables.GUTTER]

    def card(self, card: CardParts) -> str:
        """Return the XML of a card."""
        if card.charts and card.charts[0].is_short:
            return self._short_card(card, card.charts[0])
        top = [self._block(block, style, self.width) for block, style in _above_the_charts(card)]
        rows = [self._chart_row(chart, beside) for chart, beside in _chart_rows(card)]
        for block in [*card.accepted, *card.decisions]:
            rows.append(self._whole_row(self._block(block, "Flag", self.width), [block]))
        notes = run(f"\N{EM SPACE}{_('Notes:')} ")
        rows.append(self._whole_row(paragraph(_decision_boxes() + notes, "Decision"), [], NOTES))
        return "".join(top) + tables.table(rows, self.columns, "SideBySide")

    def _short_card(self, card: CardParts, chart: CardChart) -> str:
        """Return the XML of a short card.

        The chart and the Accept/Revise/Reject boxes are on the left, and the text is on the right.
        """
        columns = [SHORT_CHART + tables.GUTTER, self.width - SHORT_CHART - tables.GUTTER]
        (heading, heading_style), *styled = _above_the_charts(card)
        styled += [(block, "CardDetail") for block in card.panels[0].beside]
        styled += [(block, "Flag") for block in [*card.accepted, *card.decisions]]
        left = paragraph(self.pictures.chart(chart, chart.title, SHORT_CHART), "CardLabel")
        left += paragraph(_decision_boxes(), "CardLabel")
        right = "".join(self._block(block, style, columns[1], may_keep=False) for block, style in styled)
        cells = list(map(tables.cell, [left, right], columns))
        row = tables.row(cells, may_split=_are_long([block for block, _style in styled]))
        return self._block(heading, heading_style, self.width) + tables.table([row], columns, "SideBySide")

    def _block(self, block: Block, style: str, room: int, may_keep: bool = True) -> str:
        """Return the XML of one block of a card.

        With `may_keep`, Word keeps the block on the same page as the next one. A long block is never kept in this way,
        because that could leave the card's heading alone on a page.
        """
        context = TextContext(style, room, keep=may_keep and not _are_long([block]))
        if isinstance(block, Paragraph):
            return paragraphs(block.text, context, self.references)
        return self.plain(block, context)

    def _chart_row(self, chart: CardChart | None, others: Sequence[Block]) -> str:
        """Return a row with a chart on the left and other blocks on the right. With no chart, they fill the row."""
        if chart is None:
            content = "".join(self._block(block, "CardDetail", self.width) for block in others)
            return self._whole_row(content or paragraph("", "CellEnd", keep=True), others)
        left = paragraph(self.pictures.chart(chart, chart.title, CHART), "Figure", keep=True)
        if chart.panel:
            left += paragraph(run(chart.panel.caption), "CardLabel", keep=True)
        right = "".join(self._block(block, "CardDetail", self.columns[1]) for block in others)
        contents = [left, right or paragraph("", "CellEnd", keep=True)]
        return tables.row(list(map(tables.cell, contents, self.columns)), may_split=_are_long(others))

    def _whole_row(self, content: str, blocks: Sequence[Block], height: int = 0) -> str:
        return tables.row([tables.cell(content, self.width, span=2)], may_split=_are_long(blocks), height=height)


def _decision_boxes() -> str:
    return "".join(check_box() + run(f" {word}\N{EM SPACE}") for word in (_("Accept"), _("Revise"), _("Reject")))


def _above_the_charts(card: CardParts) -> list[tuple[Block, str]]:
    """Return a card's heading, tags, question and flags as blocks, each with the name of its Word paragraph style.

    On a full card, these blocks are above the charts. On a short card, all but the heading are beside the chart.
    """
    parts: list[tuple[Block | None, str]] = [
        (card.heading, "Heading2"),
        (card.tags, "CardLabel"),
        (card.question.stem, "CardText"),
        (card.question.picture, "Figure"),
        *((line, "Option") for line in _option_lines(card.question)),
        (card.question.meta, "CardLabel"),
        *((finding, FINDING_STYLES[finding.style]) for finding in card.findings),
    ]
    return [(block, style) for block, style in parts if block]


def _option_lines(question: QuestionParts) -> list[Paragraph]:
    """Return a line for each option, or one line for all if they are short."""
    lines: list[list[str | Span]] = []
    for option in question.options:
        text: list[str | Span] = [option.label, "\N{EN SPACE}", option.text]
        if option.key_label:
            text.append(StyledSpan(f" {option.key_label}", "Key"))
        if lines and question.options_fit_a_line:
            lines[-1] += ["\N{EM SPACE}\N{EM SPACE}", *text]
        else:
            lines.append(text)
    return [Paragraph(line) for line in lines]


def _chart_rows(card: CardParts) -> list[tuple[CardChart | None, list[Block]]]:
    """Return each chart with the blocks that go beside it. Blocks that have no chart go beside the previous chart."""
    rows: list[tuple[CardChart | None, list[Block]]] = []
    for panel in card.panels:
        if panel.chart or not rows:
            rows.append((panel.chart, []))
        _chart, beside = rows[-1]
        beside.extend(panel.beside)
    return rows


def _are_long(blocks: Sequence[Block]) -> bool:
    """Return whether the blocks have too many lines to be kept on one page."""
    texts = [plain_text(block.text) for block in blocks if isinstance(block, Paragraph)]
    texts += [" ".join(map(plain_text, row)) for block in blocks if isinstance(block, Table) for row in block.printed()]
    return sum(1 + len(line) // LINE for text in texts for line in text.split("\n")) > MAX_LINES
