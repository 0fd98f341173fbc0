"""Lines of text with their links and formulas, and the HTML of a Markdown stem or a plugin's block."""

import re
from dataclasses import dataclass
from html import escape
from itertools import product
from typing import NamedTuple
from xml.etree.ElementTree import Element

from icc_report.core.blocks import Link, Prose, Span, Strong, Text, spans
from icc_report.formats.html.prose import prose_runs
from icc_report.formats.word import tables
from icc_report.formats.word.equations import equation
from icc_report.formats.word.markup import USUAL, Look, legible, paragraph, run, tag
from icc_report.formats.word.references import References
from icc_report.formats.word.styles import BULLETS, INDENT, TABLE_SIZE

FORMULA = "icc-formula"  # our own element, which carries one through the HTML
UNSEEN = {"head", "script", "style", "template", "svg"}
BLOCKS = {"p", "div", "section", "article", "header", "footer", "figure", "figcaption", "caption", "dt", "dd", "hr"}
BLOCKS |= {"details", "summary", "aside", "li"}
BLOCK_STYLES = {"pre": "CodeBlock", "blockquote": "Quote"} | {f"h{level}": "Heading2" for level in range(1, 7)}
SCRIPTS = {"sub": "subscript", "sup": "superscript"}
SPACES = re.compile(r"[ \t\r\n]+")


@dataclass(frozen=True)
class Styled(Span):
    style: str


@dataclass(frozen=True)
class Drawn(Span):
    run: str  # with a picture


class Place(NamedTuple):
    """Where text is being set."""

    style: str
    room: int
    keep: bool = False
    look: Look = USUAL
    depth: int = 0  # of lists


def paragraphs(text: Text, place: Place, references: References) -> str:
    """One paragraph, unless a stem in Markdown has more."""
    flow = Flow(references)
    for span in spans(text):
        flow.add_span(span, place)
    return flow.finished(place)


def html_paragraphs(html: str, place: Place, references: References) -> str:
    flow = Flow(references)
    flow.add_html(html, place)
    return flow.finished(place)


class Flow:
    """Gathers runs into paragraphs."""

    def __init__(self, references: References) -> None:
        self.references = references
        self.done: list[str] = []
        self.line = ""
        self.numbering = ""  # of a list's item, until its first paragraph ends
        self.has_html = False  # whether the line has; an option's label shares the line of its first paragraph

    def finished(self, place: Place) -> str:
        self._end_line(place)
        return "".join(self.done) or paragraph("", place.style, keep=place.keep)

    def add_span(self, span: str | Span, place: Place) -> None:
        if isinstance(span, Link):
            self.line += self.references.link(span)
        elif isinstance(span, Strong):
            self.line += run(span.text, Look("AlertTitle" if place.style == "Alert" else "Strong"))
        elif isinstance(span, Styled):
            self.line += run(span.text, Look(span.style))
        elif isinstance(span, Drawn):
            self.line += span.run
        elif isinstance(span, Prose):
            self._prose(span, place)
        else:
            self.line += run(str(span), place.look)

    def add_html(self, html: str, place: Place) -> None:
        import tinyhtml5

        self._content(tinyhtml5.parse(legible(html), namespace_html_elements=False), place)

    def _prose(self, prose: Prose, place: Place) -> None:
        pieces = prose_runs(prose.text, prose.markdown)
        if prose.markdown:
            self.add_html("".join(str(html) + _carrier(latex) for html, latex in pieces), place)
        else:
            for words, latex in pieces:
                self.line += run(words, place.look) + (equation(latex) if latex else "")

    def _end_line(self, place: Place) -> None:
        if self.line:
            indent = tag("ind", left=INDENT * place.depth) if place.depth else ""
            self.done.append(paragraph(self.line, place.style, keep=place.keep, more=self.numbering + indent))
            self.numbering = ""
        self.line, self.has_html = "", False

    def _words(self, text: str | None, place: Place) -> None:
        if text and place.style == "CodeBlock":
            words = text.removesuffix("\n")
        else:
            words = SPACES.sub(" ", text or "")
            if not self.has_html:
                words = words.lstrip(" ")
        if words:
            self.line += run(words, place.look)
            self.has_html = True

    def _content(self, element: Element, place: Place) -> None:
        self._words(element.text, place)
        for child in element:
            is_comment = not isinstance(child.tag, str)
            if not is_comment and child.tag.rpartition("}")[2] not in UNSEEN:
                self._element(child, place)
            self._words(child.tail, place)

    def _element(self, element: Element, place: Place) -> None:
        if element.tag == FORMULA:
            self.line += equation(element.attrib["latex"])
            self.has_html = True
        elif element.tag == "br":
            self.line += run("\n")
            self.has_html = False
        elif element.tag == "img":
            self._words(element.get("alt"), place)
        elif element.tag in ("ul", "ol"):
            self._list(element, place)
        elif element.tag == "table":
            self._table(element, place)
        elif element.tag in BLOCKS or element.tag in BLOCK_STYLES:
            if self.has_html or element.tag in BLOCK_STYLES:
                self._end_line(place)
            inner = place._replace(style=BLOCK_STYLES.get(element.tag, place.style))
            self._content(element, inner)
            self._end_line(inner)
        else:
            self._content(element, place._replace(look=_look_inside(element.tag, place.look)))

    def _list(self, element: Element, place: Place) -> None:
        self._end_line(place)
        number = self.references.new_list(_number(element, "start")) if element.tag == "ol" else BULLETS
        inner = place._replace(style="ListNumber", depth=place.depth + 1)
        for item in element.iterfind("li"):
            self.numbering = tag("numPr", tag("ilvl", val=0), tag("numId", val=number))
            self._element(item, inner)
        self.numbering = ""

    def _table(self, element: Element, place: Place) -> None:
        self._end_line(place)
        for caption in element.iterfind("caption"):
            self._element(caption, place._replace(style="TableCaption"))
        grid = _grid(element)
        if not any(grid):
            return
        extents = [tables.extent(list(map(_shown, column)), TABLE_SIZE) for column in zip(*grid, strict=True)]
        widths = tables.column_widths(extents, tables.snug(extents, place.room))
        rows: list[str] = []
        for cells in grid:
            written = [self._cell(cell, place._replace(room=width)) for cell, width in zip(cells, widths, strict=True)]
            is_head = not rows and cells[0].tag == "th"
            rows.append(tables.row(written, is_head=is_head, may_split=tables.is_tall(map(_shown, cells))))
        self.done += [tables.table(rows, widths, "ReportTable"), paragraph("", "CellEnd", keep=place.keep)]

    def _cell(self, element: Element, place: Place) -> str:
        style = "TableNumber" if re.search("text-align: ?right", element.get("style", "")) else "TableText"
        inner = Place(style, place.room, place.keep, Look("ColumnTitle") if element.tag == "th" else USUAL)
        flow = Flow(self.references)
        flow._content(element, inner)
        return tables.cell(flow.finished(inner), place.room)


def _number(element: Element, attribute: str) -> int:
    value = element.get(attribute, "")
    return int(value) if value.isdecimal() else 1


def _grid(table: Element) -> list[list[Element]]:
    """Rows of one length. A cell that spans several places stands in the first, and leaves the others empty."""
    rows = table.findall("*/tr")
    empty = Element("td")
    cells: dict[tuple[int, int], Element] = {}
    for line, row in enumerate(rows):
        column = 0
        for cell in (child for child in row if child.tag in ("th", "td")):
            while (line, column) in cells:
                column += 1
            for below, beside in product(range(_number(cell, "rowspan")), range(_number(cell, "colspan"))):
                cells[line + below, column + beside] = empty
            cells[line, column] = cell
    count = max((column + 1 for _line, column in cells), default=0)
    return [[cells.get((line, column), empty) for column in range(count)] for line in range(len(rows))]


def _carrier(latex: str) -> str:
    return f'<{FORMULA} latex="{escape(latex)}"></{FORMULA}>' if latex else ""


def _shown(cell: Element) -> str:
    return SPACES.sub(" ", "".join(cell.itertext()) + "".join(each.attrib["latex"] for each in cell.iter(FORMULA)))


def _look_inside(element: str, look: Look) -> Look:
    """A run has only one style, so emphasis inside another is set directly."""
    if element in ("b", "strong"):
        return look._replace(bold=True) if look.style else look._replace(style="Strong")
    if element in ("i", "em"):
        return look._replace(italic=True) if look.style else look._replace(style="Emphasis")
    if element == "code":
        bold, italic = look.bold or look.style == "Strong", look.italic or look.style == "Emphasis"
        return look._replace(style="Code", bold=bold, italic=italic)
    if element in SCRIPTS:
        return look._replace(script=SCRIPTS[element])
    return look
