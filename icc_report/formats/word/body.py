"""Each block as paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from icc_report.core.blocks import (
    Block,
    Cell,
    Chart,
    Formula,
    Heading,
    Html,
    Paragraph,
    Picture,
    Table,
    Text,
    Topic,
    plain_text,
)
from icc_report.documents.cards import Cards, item_link
from icc_report.documents.glossary import Glossary
from icc_report.documents.index import Index
from icc_report.documents.item_charts import CardChart
from icc_report.documents.summary import KeyFigures
from icc_report.formats.environment import _in_rows
from icc_report.formats.word import tables
from icc_report.formats.word.equations import equation
from icc_report.formats.word.markup import MILLIMETRE, USUAL, Look, check_box, field, paragraph, run, with_fields
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.styles import PARAGRAPHS, SMALL_SIZE, TABLE_SIZE
from icc_report.formats.word.text import Place, References, html_paragraphs, paragraphs
from icc_report.support.language import NOTHING, _
from icc_report.support.progress import track

STYLES = {
    "": "BodyText",
    "opening": "Lead",
    "intro": "BodyText",
    "note": "Note",
    "alert": "Alert",
    "bullet": "ListBullet",
}
CARD_STYLES = {"alert": "Alert", "bullet": "CardPoint", "note": "CardDetail"}
NUMBER = re.compile(rf"[-+−]?[\d.,]+%?|{NOTHING}|")
SHORT_TABLE = 12  # rows, which stay on one page
CARD_CHART, GUTTER, NOTES = (round(mm * MILLIMETRE) for mm in (76, 4, 11))


@dataclass(frozen=True)
class CardBlocks(Block):
    """One item's plain blocks."""

    blocks: Sequence[Block]

    def plain(self) -> Sequence[Block]:
        return self.blocks


def laid_out(blocks: Iterable[Block]) -> Iterator[Block]:
    """Plain blocks, and the few others that have a form of their own here."""
    for block in blocks:
        if isinstance(block, Topic):
            yield from replace(block, blocks=[]).plain()
            yield from laid_out(block.blocks)
        elif isinstance(block, Cards):
            yield from (CardBlocks(list(replace(block, entries=[entry]).plain())) for entry in block.entries)
        elif isinstance(block, Index):
            yield _index_table(block)
        elif isinstance(block, KeyFigures | Glossary):
            yield block
        else:
            yield from block.plain()


def _index_table(index: Index) -> Table:
    """As in the PDF: without a word after each number, so that the numbers line up."""
    columns = index.layout.columns
    rows: list[list[Cell]] = [[item_link(card.item.id), *(each.text(card) for each in columns)] for card in index.cards]
    return Table([_("Item"), *(column.title for column in columns)], rows, text_columns=len(columns) + 1)


class Body:
    def __init__(self, pictures: Pictures, references: References, width: int) -> None:
        self.pictures = pictures
        self.references = references
        self.page = Place("BodyText", width)
        self.captions: Counter[str] = Counter()

    def heading(self, text: str, anchor: str, style: str) -> str:
        return paragraph(self.references.bookmark(anchor, run(text)), style)

    def blocks(self, blocks: Sequence[Block], chapter: str) -> str:
        pieces = []
        for first, *beside in track(_in_rows(blocks), "Writing for Word"):
            if isinstance(first, Chart) and first.half:
                pieces.append(self._side_by_side([first, *beside], chapter))
            else:
                pieces.append(self._block(first, self.page, chapter))
        return "".join(pieces)

    def _block(self, block: Block, place: Place, chapter: str) -> str:
        if isinstance(block, CardBlocks):
            return self._card(block.blocks, chapter)
        if isinstance(block, KeyFigures):
            return self._key_figures(block.figures)
        if isinstance(block, Glossary):
            terms = [(self.references.bookmark(t.anchor, run(t.word, Look("Strong"))), t.meaning) for t in block.terms]
            return "".join(paragraph(word + run(f"\u2002{meaning}"), "Note") for word, meaning in terms)
        if isinstance(block, Chart):
            picture = self.pictures.chart(block, _alt(block, chapter), place.room)
            caption = self._caption("Figure", block.title, block.caption)
            return paragraph(picture, "Figure", keep=bool(caption)) + caption
        return self._plain(block, place)

    def _plain(self, block: Block, place: Place) -> str:
        if isinstance(block, Heading):
            return self.heading(block.text, block.anchor, "Heading2")
        if isinstance(block, Paragraph):
            return paragraphs(block.text, _place_of(block, place), self.references)
        if isinstance(block, Table):
            return self._table(block, place)
        if isinstance(block, Picture):
            return paragraph(self.pictures.picture(block, place.room), "Figure", keep=place.keep)
        if isinstance(block, Formula):
            caption = paragraph(run(block.caption), "Note", keep=bool(block.latex)) if block.caption else ""
            return caption + (paragraph(equation(block.latex, inline=False), "Equation") if block.latex else "")
        assert isinstance(block, Html)
        return html_paragraphs(block.markup, place, self.references)

    def _caption(self, kind: str, title: str, words: str = "") -> str:
        """Its number is a field, so that Word can refer to it and count again."""
        if not title and not words:
            return ""
        self.captions[kind] += 1
        label = (
            _("Figure {number}.", number="{number}") if kind == "Figure" else _("Table {number}.", number="{number}")
        )
        content = with_fields(label, number=field(rf"SEQ {kind} \* ARABIC", str(self.captions[kind])))
        if title:
            content += run(" ") + run(title, Look("CaptionTitle"))
        if words:
            content += run(f"\n{words}" if title else f" {words}")
        return paragraph(content, "Caption" if kind == "Figure" else "TableCaption")

    def _table(self, table: Table, place: Place) -> str:
        count = max(map(len, [table.head, *table.rows]))
        if not count:
            return ""
        grid: list[list[Text]] = [[*cells, *[""] * (count - len(cells))] for cells in [table.head, *table.printed()]]
        columns = [list(map(plain_text, column)) for column in zip(*grid, strict=True)]
        is_inside = place.room < self.page.room
        is_small = is_inside or sum(tables.extent(column, TABLE_SIZE).least for column in columns) > place.room
        widths = tables.column_widths(
            [tables.extent(c, SMALL_SIZE if is_small else TABLE_SIZE) for c in columns], place.room
        )
        text, number = ("SmallTableText", "SmallTableNumber") if is_small else ("TableText", "TableNumber")
        styles = [number if _holds_numbers(table, at, column) else text for at, column in enumerate(columns)]
        rows = []
        for line, cells in enumerate(grid):
            is_head, is_last = line == 0, line == len(grid) - 1
            keep = place.keep or (not is_last and (is_head or len(table.rows) < SHORT_TABLE))
            look = Look("ColumnTitle") if is_head else USUAL
            written = [
                tables.cell(
                    paragraphs(cell, Place(style, width, keep, look), self.references), width, at_bottom=is_head
                )
                for cell, style, width in zip(cells, styles, widths, strict=True)
            ]
            is_long = any(len(column[line]) > tables.MOST_UNSPLIT for column in columns)
            rows.append(tables.row(written, is_head=is_head, may_split=is_long))
        # Two tables with nothing between them would become one, and a cell must end in a paragraph.
        end = paragraph("", "CellEnd" if is_inside else "TableEnd", keep=place.keep)
        return self._caption("Table", table.caption) + tables.table(rows, widths, "ReportTable", table.caption) + end

    def _key_figures(self, figures: Sequence[tuple[str, str]]) -> str:
        label_size, size = PARAGRAPHS["KeyLabel"].size, PARAGRAPHS["KeyFigure"].size
        assert label_size and size
        extents = []
        for label, value in figures:
            words, whole = tables.extent([label], label_size), tables.extent([value], size).most
            extents.append(tables.Extent(max(words.least, whole), max(words.most, whole)))
        widths = tables.column_widths(extents, self.page.room)
        rows = []
        for texts, style in zip(zip(*figures, strict=True), ["KeyLabel", "KeyFigure"], strict=True):
            cells = [
                tables.cell(paragraph(run(text), style), width, at_bottom=True)
                for text, width in zip(texts, widths, strict=True)
            ]
            rows.append(tables.row(cells, is_head=not rows))
        return tables.table(rows, widths, "KeyFigures") + paragraph("", "TableEnd")

    def _side_by_side(self, blocks: Sequence[Block], chapter: str) -> str:
        half = (self.page.room - GUTTER) // 2
        contents = [self._block(block, self.page._replace(room=half), chapter) for block in blocks]
        if len(contents) == 1:
            return contents[0]
        # In a table, a picture that keeps to its caption would keep the whole row to the next.
        left, right = (content.replace("<w:keepNext/>", "") for content in contents)
        cells = [tables.cell(left, half), tables.cell(paragraph("", "CellEnd"), GUTTER), tables.cell(right, half)]
        return tables.table([tables.row(cells)], [half, GUTTER, half], "SideBySide") + paragraph("", "CellEnd")

    def _card(self, blocks: Sequence[Block], chapter: str) -> str:
        """The question comes first. Each chart then has a row, with what follows it at its side."""
        question: list[Block] = []
        beside: list[tuple[CardChart, list[Block]]] = []
        for block in blocks:
            if isinstance(block, CardChart):
                beside.append((block, []))
            else:
                (beside[-1][1] if beside else question).append(block)
        top = [self._block(block, Place("CardText", self.page.room, keep=True), chapter) for block in question]
        widths = [CARD_CHART + GUTTER, self.page.room - CARD_CHART - GUTTER]
        rows = [self._card_row(chart, others, widths, chapter) for chart, others in beside]
        boxes = "".join(check_box() + run(f" {word}\u2003") for word in (_("Accept"), _("Revise"), _("Reject")))
        decision = paragraph(boxes + run(f"\u2003{_('Notes:')} "), "Decision")
        rows.append(tables.row([tables.cell(decision, self.page.room, span=2)], height=NOTES))
        return paragraph("", "CardRule") + "".join(top) + tables.table(rows, widths, "Card")

    def _card_row(self, chart: CardChart, others: Sequence[Block], widths: Sequence[int], chapter: str) -> str:
        left = paragraph(self.pictures.chart(chart, chart.title, CARD_CHART), "Figure", keep=True)
        if chart.panel:
            left += paragraph(run(chart.panel.caption), "CardDetail", keep=True)
        place = Place("CardDetail", widths[1], keep=True)
        right = "".join(self._block(block, place, chapter) for block in others) or paragraph("", "CellEnd", keep=True)
        is_long = sum(map(_length, others)) > 2 * tables.MOST_UNSPLIT
        return tables.row([tables.cell(left, widths[0]), tables.cell(right, widths[1])], may_split=is_long)


def _place_of(block: Paragraph, place: Place) -> Place:
    if place.style == "CardText":
        return place._replace(style=CARD_STYLES.get(block.style, place.style))
    if place.style == "CardDetail":
        return place
    return place._replace(style=STYLES[block.style], keep=block.style == "intro")


def _holds_numbers(table: Table, at: int, column: Sequence[str]) -> bool:
    """A table can say only where its words end, so a column of numbers among them is known by its cells."""
    cells = column[1:]
    return at >= table.text_columns or (at > 0 and any(cells) and all(map(NUMBER.fullmatch, cells)))


def _length(block: Block) -> int:
    """About how many characters' room it takes."""
    if isinstance(block, Table):
        return sum(60 + sum(len(plain_text(cell)) for cell in cells) for cells in block.printed())
    return len(plain_text(block.text)) if isinstance(block, Paragraph) else 0


def _alt(chart: Chart, chapter: str) -> str:
    return _(": ").join(filter(None, [chart.title, chart.caption])) or chapter
