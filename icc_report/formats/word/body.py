"""Each block as paragraphs and tables."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.blocks import Block, Cell, Chart, Formula, Heading, Html, Paragraph, Picture, Table
from icc_report.documents.cards.legend import MarksKey
from icc_report.documents.cards.parts import CardParts
from icc_report.documents.comparison.document import Changes
from icc_report.documents.report.glossary import Glossary
from icc_report.documents.report.summary import KeyFigures
from icc_report.formats.html.side_by_side import in_rows
from icc_report.formats.word import tables
from icc_report.formats.word.cards import CardWriter
from icc_report.formats.word.equations import equation
from icc_report.formats.word.markup import MILLIMETRE, Look, field, paragraph, run, with_fields
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.references import References
from icc_report.formats.word.table_block import SHORT_TABLE, table_block
from icc_report.formats.word.tables import GUTTER
from icc_report.formats.word.text import Drawn, Place, html_paragraphs, paragraphs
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
MARK, CHANGE_CHART = round(11 * MILLIMETRE), round(62 * MILLIMETRE)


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
        for first, *beside in track(in_rows(blocks), "Writing for Word"):
            if isinstance(first, Chart) and first.half:
                pieces.append(self._side_by_side([first, *beside], chapter))
            elif isinstance(first, Table) and first.halves and len(first.rows) >= SHORT_TABLE:
                pieces.append(self._in_halves(first, chapter))
            else:
                pieces.append(self._block(first, self.page, chapter))
        return "".join(pieces)

    def _block(self, block: Block, place: Place, chapter: str) -> str:
        if isinstance(block, CardParts):
            return CardWriter(self.pictures, self.references, self._plain, self.page.room).card(block)
        if isinstance(block, MarksKey):
            return self._marks_key(block)
        if isinstance(block, Changes):
            return self._changes(block)
        if isinstance(block, KeyFigures):
            return self._key_figures(block.figures)
        if isinstance(block, Glossary):
            return self._glossary(block)
        if isinstance(block, Chart):
            picture = self.pictures.chart(block, _alt(block, chapter), place.room)
            caption = self._caption("Figure", block.title, block.caption)
            return paragraph(picture, "Figure", keep=bool(caption)) + caption
        return self._plain(block, place)

    def _plain(self, block: Block, place: Place) -> str:
        if isinstance(block, Heading):
            return self.heading(block.text, block.anchor, "Heading2")
        if isinstance(block, Paragraph):
            inner = place._replace(style=STYLES[block.style], keep=block.style == "intro")
            return paragraphs(block.text, inner, self.references)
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

    def _table(self, table: Table, place: Place, picture_width: int = 0) -> str:
        if not table.head:
            return ""
        is_inside = place.room < self.page.room
        written = table_block(table, place, self.references, is_inside, picture_width)
        # Two tables with nothing between them would become one, and a cell must end in a paragraph.
        end = paragraph("", "CellEnd" if is_inside else "TableEnd", keep=place.keep)
        return self._caption("Table", table.caption) + written + end

    def _glossary(self, glossary: Glossary) -> str:
        entries = []
        for term in glossary.terms:
            word = self.references.bookmark(term.anchor, run(term.word, Look("Strong")))
            entries.append(paragraph(word + run(f"\N{EN SPACE}{term.meaning}"), "Note"))
        return "".join(entries)

    def _key_figures(self, figures: Sequence[tuple[str, str]]) -> str:
        extents = []
        for label, value in figures:
            words, whole = tables.extent_in("KeyLabel", [label]), tables.extent_in("KeyFigure", [value]).most
            extents.append(tables.Extent(max(words.least, whole), max(words.most, whole)))
        widths = tables.column_widths(extents, self.page.room)
        labels, values = [], []
        for (label, value), width in zip(figures, widths, strict=True):
            labels.append(tables.cell(paragraph(run(label), "KeyLabel"), width, at_bottom=True))
            values.append(tables.cell(paragraph(run(value), "KeyFigure"), width, at_bottom=True))
        rows = [tables.row(labels, is_head=True), tables.row(values)]
        return tables.table(rows, widths, "KeyFigures") + paragraph("", "TableEnd")

    def _side_by_side(self, blocks: Sequence[Block], chapter: str) -> str:
        half = (self.page.room - GUTTER) // 2
        contents = [self._block(block, self.page._replace(room=half), chapter) for block in blocks]
        if len(contents) == 1:
            return contents[0]
        left, right = contents
        cells = [tables.cell(left, half), tables.cell(paragraph("", "CellEnd"), GUTTER), tables.cell(right, half)]
        return tables.table([tables.row(cells)], [half, GUTTER, half], "SideBySide") + paragraph("", "CellEnd")

    def _in_halves(self, table: Table, chapter: str) -> str:
        """Under one caption, and each half as wide as its side."""
        pieces = [self._caption("Table", table.caption)]
        for pair in replace(table, caption="", halves=False).in_halves():
            pieces.append(self._side_by_side([half for half in pair if half.rows], chapter))
        return "".join(pieces)

    def _marks_key(self, key: MarksKey) -> str:
        """In two columns, each mark beside its meaning."""
        widths = [MARK + GUTTER, self.page.room // 2 - MARK - GUTTER]
        cells = []
        for mark in key.marks:
            svg = self.pictures.templates.render("word/mark.svg.j2", key=key, shape=mark.shape, pdf=True)
            words = run(mark.name, Look("Strong")) + run(f" {mark.meaning}")
            cells.append(tables.cell(paragraph(self.pictures.sketch(svg, mark.name, MARK), "KeyText"), widths[0]))
            cells.append(tables.cell(paragraph(words, "KeyText"), widths[1]))
        if len(key.marks) % 2:
            cells += [tables.cell(paragraph("", "KeyText"), width) for width in widths]
        rows = [tables.row(cells[start : start + 4]) for start in range(0, len(cells), 4)]
        title = paragraph(run(key.title, Look("Strong")), "Note", keep=True)
        return title + tables.table(rows, 2 * widths, "SideBySide") + paragraph("", "TableEnd")

    def _changes(self, changes: Changes) -> str:
        """Their table, with the old and new curves of each item that moved."""
        (table,) = changes.plain()
        assert isinstance(table, Table)
        if not any(entry.change.moved for entry in changes.entries):
            return self._table(table, self.page)
        rows: list[list[Cell]] = []
        for entry, cells in zip(changes.entries, table.rows, strict=True):
            curves = ""
            if entry.change.moved:
                svg = self.pictures.templates.render("word/change.svg.j2", entry=entry)
                curves = self.pictures.sketch(svg, _("Old and new curves of item {id}", id=entry.id), CHANGE_CHART)
            rows.append([*cells, Drawn("", curves)])
        with_curves = replace(table, head=[*table.head, _("Curves")], rows=rows, text_columns=len(table.head) + 1)
        intro = paragraph(run(_("Old curves are dashed, and new ones solid.")), "BodyText", keep=True)
        return intro + self._table(with_curves, self.page, picture_width=CHANGE_CHART)


def _alt(chart: Chart, chapter: str) -> str:
    return _("; ").join(filter(None, [chart.title, chart.caption])) or chapter
