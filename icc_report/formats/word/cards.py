"""A card: the question, then each chart with what follows it at its side, then the decision. It keeps to one page."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from icc_report.core.blocks import Block, Paragraph, Prose, Strong, Table, Text, plain_text, spans
from icc_report.documents.cards import Card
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


@dataclass(frozen=True)
class OneCard(Block):
    card: Card
    blocks: Sequence[Block]

    def plain(self) -> Sequence[Block]:
        return self.blocks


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

    def card(self, one: OneCard) -> str:
        end = len(one.blocks) - len(one.card.decisions)
        question: list[Block] = []
        beside: list[tuple[CardChart, list[Block]]] = []
        for block in one.blocks[:end]:
            if isinstance(block, CardChart):
                beside.append((block, []))
            elif beside:
                beside[-1][1].append(block)
            else:
                question.append(block)
        question = _with_options_marked(question, one.card.options_fit_a_line)
        top = [self._block(block, _question_style(block), self.width) for block in question]
        rows = [self._chart_row(chart, others) for chart, others in beside]
        rows += [self._whole_row(self._block(each, "Flag", self.width), [each]) for each in one.blocks[end:]]
        boxes = "".join(check_box() + run(f" {word}\N{EM SPACE}") for word in (_("Accept"), _("Revise"), _("Reject")))
        rows.append(self._whole_row(paragraph(boxes + run(f"\N{EM SPACE}{_('Notes:')} "), "Decision"), [], NOTES))
        return "".join(top) + tables.table(rows, self.columns, "SideBySide")

    def _block(self, block: Block, style: str, room: int) -> str:
        """A long passage is not kept to what follows, which would leave the heading alone on its page."""
        place = Place(style, room, keep=not _are_long([block]))
        if isinstance(block, Paragraph):
            return paragraphs(block.text, place, self.references)
        return self.plain(block, place)

    def _chart_row(self, chart: CardChart, others: Sequence[Block]) -> str:
        left = paragraph(self.pictures.chart(chart, chart.title, CHART), "Figure", keep=True)
        if chart.panel:
            left += paragraph(run(chart.panel.caption), "CardLabel", keep=True)
        right = "".join(self._block(block, "CardDetail", self.columns[1]) for block in others)
        contents = [left, right or paragraph("", "CellEnd", keep=True)]
        return tables.row(list(map(tables.cell, contents, self.columns)), may_split=_are_long(others))

    def _whole_row(self, content: str, blocks: Sequence[Block], height: int = 0) -> str:
        return tables.row([tables.cell(content, self.width, span=2)], may_split=_are_long(blocks), height=height)


def _with_options_marked(blocks: Iterable[Block], on_one_line: bool) -> list[Block]:
    """With the key's tick in its colour, and short options side by side."""
    marked: list[Block] = []
    for block in blocks:
        if not (isinstance(block, Paragraph) and _is_option(block)):
            marked.append(block)
            continue
        label, _space, words, *tick = spans(block.text)
        line = [label, "\N{EN SPACE}", words, *(Styled(str(each), "Key") for each in tick)]
        before = marked[-1]  # the card's heading, at least
        if on_one_line and isinstance(before, Paragraph) and _is_option(before):
            marked[-1] = Paragraph([*spans(before.text), "\N{EM SPACE}\N{EM SPACE}", *line], "bullet")
        else:
            marked.append(Paragraph(line, "bullet"))
    return marked


def _is_option(block: Paragraph) -> bool:
    return block.style == "bullet" and _is_wording(block.text)


def _is_wording(text: Text) -> bool:
    return any(isinstance(span, Prose) for span in spans(text))


def _has_title(text: Text) -> bool:
    return any(isinstance(span, Strong) for span in spans(text)[:1])


def _question_style(block: Block) -> str:
    if not isinstance(block, Paragraph):
        return "CardText"
    if _is_wording(block.text):
        return "Option" if _is_option(block) else "CardText"
    if not _has_title(block.text):
        return "CardLabel"
    return {"alert": "Alert", "bullet": "CardPoint"}.get(block.style, "Flag")


def _are_long(blocks: Sequence[Block]) -> bool:
    texts = [plain_text(block.text) for block in blocks if isinstance(block, Paragraph)]
    texts += [" ".join(map(plain_text, row)) for block in blocks if isinstance(block, Table) for row in block.printed()]
    return sum(1 + len(line) // LINE for text in texts for line in text.split("\n")) > MOST_LINES
