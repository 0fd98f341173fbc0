"""A card: the question, then each chart with its words at its side, then the decision. It keeps to one page."""

from collections.abc import Callable, Sequence

from icc_report.core.blocks import Block, Paragraph, Span, Table, plain_text
from icc_report.documents.card_parts import CardParts, QuestionParts
from icc_report.documents.item_charts import CardChart
from icc_report.formats.word import tables
from icc_report.formats.word.markup import MILLIMETRE, check_box, paragraph, run
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.references import References
from icc_report.formats.word.text import Place, Styled, paragraphs
from icc_report.support.language import _

CHART, NOTES = round(76 * MILLIMETRE), round(10 * MILLIMETRE)
LINE = 60  # characters beside a chart
MOST_LINES = 45  # of what may not split
FINDING_STYLES = {"alert": "Alert", "": "Flag", "bullet": "CardPoint"}  # for review, a note, and a symptom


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
        top = [self._block(block, style, self.width) for block, style in _above_the_charts(card) if block]
        rows = [self._chart_row(chart, beside) for chart, beside in _chart_rows(card)]
        for block in [*card.accepted, *card.decisions]:
            rows.append(self._whole_row(self._block(block, "Flag", self.width), [block]))
        boxes = "".join(check_box() + run(f" {word}\N{EM SPACE}") for word in (_("Accept"), _("Revise"), _("Reject")))
        rows.append(self._whole_row(paragraph(boxes + run(f"\N{EM SPACE}{_('Notes:')} "), "Decision"), [], NOTES))
        return "".join(top) + tables.table(rows, self.columns, "SideBySide")

    def _block(self, block: Block, style: str, room: int) -> str:
        """A long passage is not kept to what follows, which would leave the heading alone on its page."""
        place = Place(style, room, keep=not _are_long([block]))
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


def _above_the_charts(card: CardParts) -> list[tuple[Block | None, str]]:
    """Return the parts that take the page's whole width, each with its style. A missing part is None."""
    return [
        (card.heading, "Heading2"),
        (card.tags, "CardLabel"),
        (card.question.stem, "CardText"),
        (card.question.picture, "Figure"),
        *((line, "Option") for line in _option_lines(card.question)),
        (card.question.meta, "CardLabel"),
        *((finding, FINDING_STYLES[finding.style]) for finding in card.findings),
    ]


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
