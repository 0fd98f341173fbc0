"""A card: the question, then each chart with its words at its side, then the decision. It keeps to one page."""

from collections.abc import Callable, Sequence

from icc_report.core.blocks import Block, Paragraph, Span, Table, plain_text
from icc_report.documents.cards.parts import CardParts, QuestionParts
from icc_report.documents.charts.item_charts import CardChart
from icc_report.formats.word import tables
from icc_report.formats.word.markup import MILLIMETRE, check_box, paragraph, run
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.references import References
from icc_report.formats.word.text import Place, Styled, paragraphs
from icc_report.support.language import _

CHART, SHORT_CHART, NOTES = round(76 * MILLIMETRE), round(47 * MILLIMETRE), round(10 * MILLIMETRE)
LINE = 60  # characters beside a chart
MOST_LINES = 45  # of what may not split
FINDING_STYLES = {"alert": "Alert", "": "Flag", "bullet": "CardPoint"}  # for review, a note, and a symptom


def width_of(chart: CardChart) -> int:
    return SHORT_CHART if chart.is_short else CHART


class CardWriter:
    def __init__(
        self, pictures: Pictures, references: References, plain: Callable[[Block, Place], str], width: int
    ) -> None:
        """`plain` writes any plain block."""
        self.pictures = pictures
        self.references = references
        self.plain = plain
        self.width = width
        self.columns = [CHART + tables.GUTTER, width - CHART - tables.GUTTER]

    def card(self, card: CardParts) -> str:
        if card.charts and card.charts[0].is_short:
            return self._short_card(card, card.charts[0])
        top = [self._block(block, style, self.width) for block, style in _above_the_charts(card)]
        rows = [self._chart_row(chart, beside) for chart, beside in _chart_rows(card)]
        for block in [*card.accepted, *card.decisions]:
            rows.append(self._whole_row(self._block(block, "Flag", self.width), [block]))
        notes = run(f"\N{EM SPACE}{_('Notes:')} ")
        rows.append(self._whole_row(paragraph(_boxes() + notes, "Decision"), [], NOTES))
        return "".join(top) + tables.table(rows, self.columns, "SideBySide")

    def _short_card(self, card: CardParts, chart: CardChart) -> str:
        """Return a card with its chart and its decision at the left of everything but its heading."""
        columns = [SHORT_CHART + tables.GUTTER, self.width - SHORT_CHART - tables.GUTTER]
        (heading, heading_style), *styled = _above_the_charts(card)
        styled += [(block, "CardDetail") for block in card.panels[0].beside]
        styled += [(block, "Flag") for block in [*card.accepted, *card.decisions]]
        left = paragraph(self.pictures.chart(chart, chart.title, SHORT_CHART), "CardLabel")
        left += paragraph(_boxes(), "CardLabel")
        right = "".join(self._block(block, style, columns[1], may_keep=False) for block, style in styled)
        cells = list(map(tables.cell, [left, right], columns))
        row = tables.row(cells, may_split=_are_long([block for block, _style in styled]))
        return self._block(heading, heading_style, self.width) + tables.table([row], columns, "SideBySide")

    def _block(self, block: Block, style: str, room: int, may_keep: bool = True) -> str:
        """A long passage is not kept to what follows, which would leave the heading alone on its page."""
        place = Place(style, room, keep=may_keep and not _are_long([block]))
        if isinstance(block, Paragraph):
            return paragraphs(block.text, place, self.references)
        return self.plain(block, place)

    def _chart_row(self, chart: CardChart | None, others: Sequence[Block]) -> str:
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


def _boxes() -> str:
    return "".join(check_box() + run(f" {word}\N{EM SPACE}") for word in (_("Accept"), _("Revise"), _("Reject")))


def _above_the_charts(card: CardParts) -> list[tuple[Block, str]]:
    """Return the parts that stand above a full card's charts, each with its style."""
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
        if option.key_mark:
            text.append(Styled(f" {option.key_mark}", "Key"))
        if lines and question.options_fit_a_line:
            lines[-1] += ["\N{EM SPACE}\N{EM SPACE}", *text]
        else:
            lines.append(text)
    return [Paragraph(line) for line in lines]


def _chart_rows(card: CardParts) -> list[tuple[CardChart | None, list[Block]]]:
    """Return each chart with the blocks beside it. A panel without a chart joins the row above."""
    rows: list[tuple[CardChart | None, list[Block]]] = []
    for panel in card.panels:
        if panel.chart or not rows:
            rows.append((panel.chart, []))
        _chart, beside = rows[-1]
        beside.extend(panel.beside)
    return rows


def _are_long(blocks: Sequence[Block]) -> bool:
    texts = [plain_text(block.text) for block in blocks if isinstance(block, Paragraph)]
    texts += [" ".join(map(plain_text, row)) for block in blocks if isinstance(block, Table) for row in block.printed()]
    return sum(1 + len(line) // LINE for text in texts for line in text.split("\n")) > MOST_LINES
