"""Write text for Word: lines with links and formulas, and the HTML of a Markdown stem or a plugin's block."""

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
from icc_report.formats.word.markup import PLAIN, RunFormat, paragraph, run, tag, xml_safe
from icc_report.formats.word.references import References
from icc_report.formats.word.styles import BULLETS, INDENT, TABLE_SIZE

FORMULA = "icc-formula"  # a made-up element that carries a formula's LaTeX through the HTML
HIDDEN_ELEMENTS = {"head", "script", "style", "template", "svg"}
BLOCKS = {"p", "div", "section", "article", "header", "footer", "figure", "figcaption", "caption", "dt", "dd", "hr"}
BLOCKS |= {"details", "summary", "aside", "li"}
BLOCK_STYLES = {"pre": "CodeBlock", "blockquote": "Quote"} | {f"h{level}": "Heading2" for level in range(1, 7)}
SCRIPTS = {"sub": "subscript", "sup": "superscript"}
SPACES = re.compile(r"[ \t\r\n]+")


@dataclass(frozen=True)
class StyledSpan(Span):
    """Text in one of Word's character styles."""

    style: str


@dataclass(frozen=True)
class PictureSpan(Span):
    """A picture within a line of text."""

    run: str  # the XML of the run that holds the picture


class TextContext(NamedTuple):
    """The style, the available width and the other settings that apply where text is being written."""

    style: str
    room: int
    keep: bool = False
    run_format: RunFormat = PLAIN
    depth: int = 0  # of lists


def paragraphs(text: Text, context: TextContext, references: References) -> str:
    """Return the XML of text as one paragraph, or as several if the text has Markdown with several paragraphs."""
    builder = ParagraphBuilder(references)
    for span in spans(text):
        builder.add_span(span, context)
    return builder.finished(context)


def html_paragraphs(html: str, context: TextContext, references: References) -> str:
    """Return HTML as Word's paragraphs, lists and tables."""
    builder = ParagraphBuilder(references)
    builder.add_html(html, context)
    return builder.finished(context)


class ParagraphBuilder:
    """Collects runs of text into paragraphs."""

    def __init__(self, references: References) -> None:
        self.references = references
        self.done: list[str] = []
        self.line = ""
        self.numbering = ""  # the properties of a list's item, until its first paragraph ends
        # Whether the line has text from HTML yet. If not, a new block continues it, as after an option's label.
        self.has_html = False

    def finished(self, context: TextContext) -> str:
        """End the current paragraph, and return the XML of all the paragraphs. There is always at least one."""
        self._end_line(context)
        return "".join(self.done) or paragraph("", context.style, keep=context.keep)

    def add_span(self, span: str | Span, context: TextContext) -> None:
        if isinstance(span, Link):
            self.line += self.references.link(span)
        elif isinstance(span, Strong):
            self.line += run(span.text, RunFormat("AlertTitle" if context.style == "Alert" else "Strong"))
        elif isinstance(span, StyledSpan):
            self.line += run(span.text, RunFormat(span.style))
        elif isinstance(span, PictureSpan):
            self.line += span.run
        elif isinstance(span, Prose):
            self._prose(span, context)
        else:
            self.line += run(str(span), context.run_format)

    def add_html(self, html: str, context: TextContext) -> None:
        import tinyhtml5

        self._content(tinyhtml5.parse(xml_safe(html), namespace_html_elements=False), context)

    def _prose(self, prose: Prose, context: TextContext) -> None:
        pieces = prose_runs(prose.text, prose.markdown)
        if prose.markdown:
            self.add_html("".join(str(html) + _formula_element(latex) for html, latex in pieces), context)
        else:
            for words, latex in pieces:
                self.line += run(words, context.run_format) + (equation(latex) if latex else "")

    def _end_line(self, context: TextContext) -> None:
        if self.line:
            indent = tag("ind", left=INDENT * context.depth) if context.depth else ""
            self.done.append(paragraph(self.line, context.style, keep=context.keep, more=self.numbering + indent))
            self.numbering = ""
        self.line, self.has_html = "", False

    def _words(self, text: str | None, context: TextContext) -> None:
        """Add text from HTML, with its white space collapsed unless it is in a code block."""
        if text and context.style == "CodeBlock":
            words = text.removesuffix("\n")
        else:
            words = SPACES.sub(" ", text or "")
            if not self.has_html:
                words = words.lstrip(" ")
        if words:
            self.line += run(words, context.run_format)
            self.has_html = True

    def _content(self, element: Element, context: TextContext) -> None:
        self._words(element.text, context)
        for child in element:
            is_comment = not isinstance(child.tag, str)
            if not is_comment and child.tag.rpartition("}")[2] not in HIDDEN_ELEMENTS:
                self._element(child, context)
            self._words(child.tail, context)

    def _element(self, element: Element, context: TextContext) -> None:
        if element.tag == FORMULA:
            self.line += equation(element.attrib["latex"])
            self.has_html = True
        elif element.tag == "br":
            self.line += run("\n")
            self.has_html = False
        elif element.tag == "img":
            self._words(element.get("alt"), context)
        elif element.tag in ("ul", "ol"):
            self._list(element, context)
        elif element.tag == "table":
            self._table(element, context)
        elif element.tag in BLOCKS or element.tag in BLOCK_STYLES:
            if self.has_html or element.tag in BLOCK_STYLES:
                self._end_line(context)
            inner = context._replace(style=BLOCK_STYLES.get(element.tag, context.style))
            self._content(element, inner)
            self._end_line(inner)
        else:
            self._content(element, context._replace(run_format=_format_inside(element.tag, context.run_format)))

    def _list(self, element: Element, context: TextContext) -> None:
        self._end_line(context)
        number = self.references.new_list(_number(element, "start")) if element.tag == "ol" else BULLETS
        inner = context._replace(style="ListNumber", depth=context.depth + 1)
        for item in element.iterfind("li"):
            self.numbering = tag("numPr", tag("ilvl", val=0), tag("numId", val=number))
            self._element(item, inner)
        self.numbering = ""

    def _table(self, element: Element, context: TextContext) -> None:
        self._end_line(context)
        for caption in element.iterfind("caption"):
            self._element(caption, context._replace(style="TableCaption"))
        grid = _grid(element)
        if not any(grid):
            return
        ranges = [tables.width_range(list(map(_cell_text, column)), TABLE_SIZE) for column in zip(*grid, strict=True)]
        widths = tables.column_widths(ranges, tables.compact_width(ranges, context.room))
        rows: list[str] = []
        for cells in grid:
            written = [
                self._cell(cell, context._replace(room=width)) for cell, width in zip(cells, widths, strict=True)
            ]
            is_head = not rows and cells[0].tag == "th"
            rows.append(tables.row(written, is_head=is_head, may_split=tables.is_tall(map(_cell_text, cells))))
        self.done += [tables.table(rows, widths, "ReportTable"), paragraph("", "CellEnd", keep=context.keep)]

    def _cell(self, element: Element, context: TextContext) -> str:
        style = "TableNumber" if re.search("text-align: ?right", element.get("style", "")) else "TableText"
        inner = TextContext(
            style, context.room, context.keep, RunFormat("ColumnTitle") if element.tag == "th" else PLAIN
        )
        builder = ParagraphBuilder(self.references)
        builder._content(element, inner)
        return tables.cell(builder.finished(inner), context.room)


def _number(element: Element, attribute: str) -> int:
    """Return an attribute as a whole number, or 1 if it is absent or is not one."""
    value = element.get(attribute, "")
    return int(value) if value.isdecimal() else 1


def _grid(table: Element) -> list[list[Element]]:
    """Return an HTML table's cells in rows of equal length.

    A cell that spans several rows or columns is in the first of its positions, and the others are empty.
    """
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


def _formula_element(latex: str) -> str:
    return f'<{FORMULA} latex="{escape(latex)}"></{FORMULA}>' if latex else ""


def _cell_text(cell: Element) -> str:
    return SPACES.sub(" ", "".join(cell.itertext()) + "".join(each.attrib["latex"] for each in cell.iter(FORMULA)))


def _format_inside(element: str, run_format: RunFormat) -> RunFormat:
    """Return the format of the text inside an inline HTML element.

    A run can have only one style, so bold or italic inside another style is set directly.
    """
    if element in ("b", "strong"):
        return run_format._replace(bold=True) if run_format.style else run_format._replace(style="Strong")
    if element in ("i", "em"):
        return run_format._replace(italic=True) if run_format.style else run_format._replace(style="Emphasis")
    if element == "code":
        bold, italic = (
            run_format.bold or run_format.style == "Strong",
            run_format.italic or run_format.style == "Emphasis",
        )
        return run_format._replace(style="Code", bold=bold, italic=italic)
    if element in SCRIPTS:
        return run_format._replace(script=SCRIPTS[element])
    return run_format
