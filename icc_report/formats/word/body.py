"""Write each kind of block as Word's paragraphs and tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.blocks import Block, Cell, Chart, Formula, Heading, Html, Paragraph, Picture, Table
from icc_report.documents.cards.legend import ChartLegend
from icc_report.documents.cards.parts import CardParts
from icc_report.documents.comparison.document import Changes
from icc_report.documents.report.glossary import Glossary
from icc_report.documents.report.summary import KeyFigures
from icc_report.formats.html.side_by_side import in_rows
from icc_report.formats.word import tables
from icc_report.formats.word.cards import CardWriter
from icc_report.formats.word.equations import equation
from icc_report.formats.word.markup import MILLIMETRE, RunFormat, field, paragraph, run, with_fields
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.references import References
from icc_report.formats.word.table_block import SHORT_TABLE, table_block
from icc_report.formats.word.tables import GUTTER
from icc_report.formats.word.text import PictureSpan, TextContext, html_paragraphs, paragraphs
from icc_report.support.language import _
from icc_report.support.progress import track

STYLES = {
    "": "BodyText",
    "opening": "Lead",
    "intro": "BodyText",
    "note": "Note",
    "alert": "Alert",
    "bullet": "ListBullet",
}
MARKER_WIDTH, CHANGE_CHART_WIDTH = round(11 * MILLIMETRE), round(62 * MILLIMETRE)


class Body:
    """Writes the blocks of a document as XML, and numbers the captions.

    `width` is the width of the page's text, in twips (1/20 point).
    """

    def __init__(self, pictures: Pictures, references: References, width: int) -> None:
        self.pictures = pictures
        self.references = references
        self.page = TextContext("BodyText", width)
        self.captions: Counter[str] = Counter()

    def heading(self, text: str, anchor: str, style: str) -> str:
        """Return a heading with a bookmark, so that links to `anchor` lead to it."""
        return paragraph(self.references.bookmark(anchor, run(text)), style)

    def blocks(self, blocks: Sequence[Block], chapter: str) -> str:
        """Return the XML of a chapter's blocks. `chapter` is its title, which is the alt text of any untitled chart."""
        pieces = []
        for first, *beside in track(in_rows(blocks), "Writing for Word"):
            if isinstance(first, Chart) and first.half:
                pieces.append(self._side_by_side([first, *beside], chapter))
            elif isinstance(first, Table) and first.halves and len(first.rows) >= SHORT_TABLE:
                pieces.append(self._in_halves(first, chapter))
            else:
                pieces.append(self._block(first, self.page, chapter))
        return "".join(pieces)

    def _block(self, block: Block, context: TextContext, chapter: str) -> str:
        """Return the XML of any block."""
        if isinstance(block, CardParts):
            return CardWriter(self.pictures, self.references, self._plain, self.page.room).card(block)
        if isinstance(block, ChartLegend):
            return self._chart_legend(block)
        if isinstance(block, Changes):
            return self._changes(block)
        if isinstance(block, KeyFigures):
            return self._key_figures(block.figures)
        if isinstance(block, Glossary):
            return self._glossary(block)
        if isinstance(block, Chart):
            picture = self.pictures.chart(block, _alt(block, chapter), context.room)
            caption = self._caption("Figure", block.title, block.caption)
            return paragraph(picture, "Figure", keep=bool(caption)) + caption
        return self._plain(block, context)

    def _plain(self, block: Block, context: TextContext) -> str:
        """Return the XML of a heading, a paragraph, a table, a picture, a formula or some HTML."""
        if isinstance(block, Heading):
            return self.heading(block.text, block.anchor, "Heading2")
        if isinstance(block, Paragraph):
            inner = context._replace(style=STYLES[block.style], keep=block.style == "intro")
            return paragraphs(block.text, inner, self.references)
        if isinstance(block, Table):
            return self._table(block, context)
        if isinstance(block, Picture):
            return paragraph(self.pictures.picture(block, context.room), "Figure", keep=context.keep)
        if isinstance(block, Formula):
            caption = paragraph(run(block.caption), "Note", keep=bool(block.latex)) if block.caption else ""
            return caption + (paragraph(equation(block.latex, inline=False), "Equation") if block.latex else "")
        assert isinstance(block, Html)
        return html_paragraphs(block.markup, context, self.references)

    def _caption(self, kind: str, title: str, words: str = "") -> str:
        """Return a numbered caption. The number is a field, so that Word can refer to it and renumber it."""
        if not title and not words:
            return ""
        self.captions[kind] += 1
        label = (
            _("Figure {number}.", number="{number}") if kind == "Figure" else _("Table {number}.", number="{number}")
        )
        content = with_fields(label, number=field(rf"SEQ {kind} \* ARABIC", str(self.captions[kind])))
        if title:
            content += run(" ") + run(title, RunFormat("CaptionTitle"))
        if words:
            content += run(f"\n{words}" if title else f" {words}")
        return paragraph(content, "Caption" if kind == "Figure" else "TableCaption")

    def _table(self, table: Table, context: TextContext, picture_width: int = 0) -> str:
        if not table.head:
            return ""
        is_inside = context.room < self.page.room
        written = table_block(table, context, self.references, is_inside, picture_width)
        # Two tables with nothing between them would become one, and a cell must end in a paragraph.
        end = paragraph("", "CellEnd" if is_inside else "TableEnd", keep=context.keep)
        return self._caption("Table", table.caption) + written + end

    def _glossary(self, glossary: Glossary) -> str:
        entries = []
        for term in glossary.terms:
            word = self.references.bookmark(term.anchor, run(term.word, RunFormat("Strong")))
            entries.append(paragraph(word + run(f"\N{EN SPACE}{term.meaning}"), "Note"))
        return "".join(entries)

    def _key_figures(self, figures: Sequence[tuple[str, str]]) -> str:
        ranges = []
        for label, value in figures:
            words, whole = tables.width_range_in("KeyLabel", [label]), tables.width_range_in("KeyFigure", [value]).most
            ranges.append(tables.WidthRange(max(words.least, whole), max(words.most, whole)))
        widths = tables.column_widths(ranges, self.page.room)
        labels, values = [], []
        for (label, value), width in zip(figures, widths, strict=True):
            labels.append(tables.cell(paragraph(run(label), "KeyLabel"), width, at_bottom=True))
            values.append(tables.cell(paragraph(run(value), "KeyFigure"), width, at_bottom=True))
        rows = [tables.row(labels, is_head=True), tables.row(values)]
        return tables.table(rows, widths, "KeyFigures") + paragraph("", "TableEnd")

    def _side_by_side(self, blocks: Sequence[Block], chapter: str) -> str:
        """Return one or two half-width blocks. Two go in a table without borders."""
        half = (self.page.room - GUTTER) // 2
        contents = [self._block(block, self.page._replace(room=half), chapter) for block in blocks]
        if len(contents) == 1:
            return contents[0]
        left, right = contents
        cells = [tables.cell(left, half), tables.cell(paragraph("", "CellEnd"), GUTTER), tables.cell(right, half)]
        return tables.table([tables.row(cells)], [half, GUTTER, half], "SideBySide") + paragraph("", "CellEnd")

    def _in_halves(self, table: Table, chapter: str) -> str:
        """Return a long, narrow table as two halves side by side, under one caption."""
        pieces = [self._caption("Table", table.caption)]
        for pair in replace(table, caption="", halves=False).in_halves():
            pieces.append(self._side_by_side([half for half in pair if half.rows], chapter))
        return "".join(pieces)

    def _chart_legend(self, key: ChartLegend) -> str:
        """Return the legend of the cards' charts in two columns, with each marker beside its meaning."""
        widths = [MARKER_WIDTH + GUTTER, self.page.room // 2 - MARKER_WIDTH - GUTTER]
        cells = []
        for marker in key.entries:
            svg = self.pictures.templates.render("word/mark.svg.j2", key=key, shape=marker.shape, pdf=True)
            words = run(marker.name, RunFormat("Strong")) + run(f" {marker.meaning}")
            cells.append(
                tables.cell(
                    paragraph(self.pictures.from_template(svg, marker.name, MARKER_WIDTH), "KeyText"), widths[0]
                )
            )
            cells.append(tables.cell(paragraph(words, "KeyText"), widths[1]))
        if len(key.entries) % 2:
            cells += [tables.cell(paragraph("", "KeyText"), width) for width in widths]
        rows = [tables.row(cells[start : start + 4]) for start in range(0, len(cells), 4)]
        title = paragraph(run(key.title, RunFormat("Strong")), "Note", keep=True)
        return title + tables.table(rows, 2 * widths, "SideBySide") + paragraph("", "TableEnd")

    def _changes(self, changes: Changes) -> str:
        """Return the table of the items that differ between two banks, with a picture of each curve that moved."""
        (table,) = changes.plain()
        assert isinstance(table, Table)
        if not any(entry.change.moved for entry in changes.entries):
            return self._table(table, self.page)
        rows: list[list[Cell]] = []
        for entry, cells in zip(changes.entries, table.rows, strict=True):
            curves = ""
            if entry.change.moved:
                svg = self.pictures.templates.render("word/change.svg.j2", entry=entry)
                curves = self.pictures.from_template(
                    svg, _("Old and new curves of item {id}", id=entry.id), CHANGE_CHART_WIDTH
                )
            rows.append([*cells, PictureSpan("", curves)])
        with_curves = replace(table, head=[*table.head, _("Curves")], rows=rows, text_columns=len(table.head) + 1)
        intro = paragraph(run(_("Old curves are dashed, and new ones solid.")), "BodyText", keep=True)
        return intro + self._table(with_curves, self.page, picture_width=CHANGE_CHART_WIDTH)


def _alt(chart: Chart, chapter: str) -> str:
    return _("; ").join(filter(None, [chart.title, chart.caption])) or chapter
