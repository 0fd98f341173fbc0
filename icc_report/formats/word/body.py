"""Each block as paragraphs and tables."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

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
    plain_text,
)
from icc_report.documents.comparison import Changes
from icc_report.documents.glossary import Glossary
from icc_report.documents.marks_key import MarksKey
from icc_report.documents.summary import KeyFigures
from icc_report.formats.rows import in_rows
from icc_report.formats.word import tables
from icc_report.formats.word.cards import CardWriter
from icc_report.formats.word.equations import equation
from icc_report.formats.word.listings import OneCard
from icc_report.formats.word.markup import MILLIMETRE, USUAL, Look, field, paragraph, run, with_fields
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.styles import TABLE_SIZE
from icc_report.formats.word.tables import GUTTER
from icc_report.formats.word.text import Drawn, Place, References, html_paragraphs, paragraphs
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
NUMBER = re.compile(rf"[-+−]?[\d.,]+%?|{NOTHING}|")
SHORT_TABLE = 12  # rows, which stay on one page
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
            else:
                pieces.append(self._block(first, self.page, chapter))
        return "".join(pieces)

    def _block(self, block: Block, place: Place, chapter: str) -> str:
        if isinstance(block, OneCard):
            return CardWriter(self.pictures, self.references, self._plain, self.page.room).card(block)
        if isinstance(block, MarksKey):
            return self._marks_key(block)
        if isinstance(block, Changes):
            return self._changes(block)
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
        """`picture_width` is that of the pictures in its last column."""
        count = max(map(len, [table.head, *table.rows]))
        if not count:
            return ""
        grid: list[list[Text]] = [[*cells, *[""] * (count - len(cells))] for cells in [table.head, *table.printed()]]
        columns = [list(map(plain_text, column)) for column in zip(*grid, strict=True)]
        is_inside = place.room < self.page.room
        is_small = is_inside or sum(tables.extent(column, TABLE_SIZE).least for column in columns) > place.room
        styles = _column_styles(table, columns, is_small)
        extents = [tables.extent_in(style, column) for style, column in zip(styles, columns, strict=True)]
        if picture_width:
            extents[-1] = tables.Extent(*[picture_width + GUTTER] * 2)
        widths = tables.column_widths(extents, tables.snug(extents, place.room) if table.halves else place.room)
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
        extents = []
        for label, value in figures:
            words, whole = tables.extent_in("KeyLabel", [label]), tables.extent_in("KeyFigure", [value]).most
            extents.append(tables.Extent(max(words.least, whole), max(words.most, whole)))
        widths = tables.column_widths(extents, self.page.room)
        rows: list[str] = []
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
        left, right = contents
        cells = [tables.cell(left, half), tables.cell(paragraph("", "CellEnd"), GUTTER), tables.cell(right, half)]
        return tables.table([tables.row(cells)], [half, GUTTER, half], "SideBySide") + paragraph("", "CellEnd")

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


def _column_styles(table: Table, columns: Sequence[Sequence[str]], is_small: bool) -> list[str]:
    styles: list[str] = []
    for at, column in enumerate(columns):
        if _holds_numbers(table, at, column):
            styles.append("TableNumber")
        else:
            styles.append("TableRemark" if styles[-1:] == ["TableNumber"] else "TableText")
    return [f"Small{style}" for style in styles] if is_small else styles


def _holds_numbers(table: Table, at: int, column: Sequence[str]) -> bool:
    """A table can say only where its words end, so a column of numbers among them is known by its cells."""
    cells = column[1:]
    return at >= table.text_columns or (at > 0 and any(cells) and all(map(NUMBER.fullmatch, cells)))


def _alt(chart: Chart, chapter: str) -> str:
    return _("; ").join(filter(None, [chart.title, chart.caption])) or chapter
