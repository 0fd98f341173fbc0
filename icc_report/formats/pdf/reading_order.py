"""Build the tags of one part of a PDF, by reading its laid-out boxes in order.

WeasyPrint's own tags start again on each page, repeat a heading for its inner boxes, and understand neither aria-hidden
nor tables that are aligned with tabs. So only its numbering of the drawn content is used, and the tags follow the HTML.
"""

import re
from collections.abc import Iterator
from typing import Any

from icc_report.formats.pdf.tags import CELLS, LinkArea, MarkedContent, Tag

SVG = "{http://www.w3.org/2000/svg}"
ROLES = {
    **{name: name.upper() for name in ("h1", "h2", "h3", "h4", "h5", "h6", "p", "li", "tr", "th", "td")},
    **dict.fromkeys(("header", "section"), "Sect"),
    **dict.fromkeys(("ul", "ol", "dl"), "L"),
    **dict.fromkeys(("caption", "figcaption"), "Caption"),
    "article": "Art",
    "figure": "Div",
    "blockquote": "BlockQuote",
    "code": "Code",
    "table": "Table",
    "dt": "Lbl",
    "dd": "LBody",
}
ARIA_ROLES = {"doc-toc": "TOC", "list": "L", "listitem": "LI"}
LANGUAGE = re.compile(r"[A-Za-z]{1,8}(-[A-Za-z0-9]{1,8})*")
TRANSLUCENT = "something translucent cannot be tagged"


class TagBuilder:
    """Builds a part's tags, one page at a time. An element that runs over several pages has a single tag."""

    def __init__(self) -> None:
        self.document = Tag("Document")
        self.faults: set[str] = set()
        self.tags: dict[Any, Tag] = {}  # by HTML element
        self.head_rows: set[Tag] = set()
        self.repeated: set[Any] = set()
        self.counts: list[int] = []  # the number of pieces of marked content on each page
        self.anchors: list[dict[str, float]] = []  # each page's data-anchors, with their y
        # For the current page:
        self.drawn: dict[Any, int] = {}
        self.links: dict[Any, LinkArea] = {}
        self.numbers: dict[int, range] = {}

    @property
    def page(self) -> int:
        """The index of the current page."""
        return len(self.counts) - 1

    def read(self, page_box: Any, drawn: dict[Any, int], links: dict[Any, LinkArea]) -> dict[int, range]:
        """Tag one page, and return a mapping from WeasyPrint's MCIDs (the values of `drawn`) to the new MCIDs.

        An MCID is the number of a piece of marked content. A line with tabs gets one MCID for each cell. Content that
        gets none is decoration, which a screen reader skips.
        """
        self.counts.append(0)
        self.anchors.append({})
        self.drawn = drawn
        self.links = {_real_box(box): area for box, area in links.items()}
        self.numbers = {}
        for box in page_box.children:
            if not hasattr(box, "at_keyword") or box.at_keyword == "@footnote":  # not a running head
                self._visit(box, self.document, None, 0)
        return self.numbers

    def _visit(self, box: Any, parent: Tag, outer: Any, block: int) -> None:
        """Tag a box and everything inside it.

        `outer` is the HTML element of the box around this one. `block` identifies the paragraph that the box is in.
        """
        if hasattr(box, "text"):
            self._add_text(box, parent, block)
            return
        element = box.element
        is_own_box = element is not outer and element is not None
        if is_own_box and "data-anchor" in element.attrib:
            self.anchors[-1].setdefault(element.get("data-anchor"), box.border_box_y())
        if box.style["opacity"] < 1:  # translucent content is drawn in its own stream, outside the page's
            self.faults.add(TRANSLUCENT)
        elif is_own_box and self._is_decoration(box):
            return
        elif box.transformation_matrix and not box.transformation_matrix.determinant:  # it is not drawn
            self.faults.add("something that is scaled to nothing cannot be tagged")
        elif hasattr(box, "replacement"):
            self._add_picture(box, parent, block)
        elif is_own_box and "data-tabbed" in element.attrib:
            self._add_tabbed(box, parent)
        elif is_own_box and "data-page-of" in element.attrib:
            self._add_blank(box, parent, block)
        else:
            self._add_children(box, self._tag_for(box, parent, block) if is_own_box else parent, block)

    def _add_children(self, box: Any, parent: Tag, block: int) -> None:
        if parent.role == "LI" and str(box.element_tag).endswith("::marker"):
            parent = parent.add("Lbl")
        if type(box).__name__ == "LineBox":
            block = id(box.element)
        for child in box.children:
            self._visit(_real_box(child), parent, box.element, block)

    def _is_decoration(self, box: Any) -> bool:
        """Return whether the box is hidden from screen readers, or is repeated from an earlier page."""
        element = box.element
        if element.get("aria-hidden") == "true" or (element.tag == "img" and element.get("alt") == ""):
            return True
        if element.tag in ("thead", "tfoot") or box.style["position"] == "fixed":
            is_repeated = element in self.repeated
            self.repeated.add(element)
            return is_repeated
        return False

    def _tag_for(self, box: Any, parent: Tag, block: int) -> Tag:
        """Return the tag of the box's element, adding it if it is new. Return `parent` if the element needs no tag."""
        element = box.element
        if element not in self.tags:
            role = "Link" if box in self.links and element.tag == "a" else _role(box, parent)
            if role is None:
                return parent
            tag = self.tags[element] = parent.add(role, block)
            if LANGUAGE.fullmatch(language := element.get("lang", "")):
                tag.language = language
            if role in CELLS:
                tag.attributes = _cell_attributes(box, is_in_head=parent in self.head_rows)
            elif role == "TR" and all(cell.tag == "th" for cell in element):
                self.head_rows.add(tag)
            elif role == "Link":
                tag.description = element.get("aria-label") or " ".join("".join(element.itertext()).split())
        tag = self.tags[element]
        if tag.role == "Link" and box in self.links:
            tag.kids.append(self.links[box])
        return tag

    def _number_content(self, box: Any, count: int = 1) -> list[MarkedContent]:
        """Give a drawn box the page's next `count` MCIDs, and return a MarkedContent for each."""
        first = self.counts[-1]
        self.counts[-1] += count
        numbers = self.numbers[self.drawn[box]] = range(first, first + count)
        return [MarkedContent(self.page, number) for number in numbers]

    def _add_text(self, box: Any, parent: Tag, block: int) -> None:
        if box in self.drawn and box.text.strip():
            parent.parent_for("Span", block).kids += self._number_content(box)

    def _add_picture(self, box: Any, parent: Tag, block: int) -> None:
        element = box.element
        if box.element_tag.endswith(("::before", "::after", "::marker")) or box not in self.drawn:
            return
        tag = parent.add("Formula" if element.get("class") == "maths" else "Figure", block)
        description = element.get("alt") or element.get("aria-label") or element.findtext(f"{SVG}title") or ""
        tag.description = description.strip()
        tag.kids += self._number_content(box)

    def _add_blank(self, box: Any, parent: Tag, block: int) -> None:
        """Tag an empty box in which a page number will be printed."""
        left, top = box.content_box_x(), box.content_box_y()
        rectangle = left, top, left + box.width, top + box.height
        parent.add("Link", block).kids.append(LinkArea(self.page, rectangle, box.element.get("data-page-of"), "blank"))

    def _add_tabbed(self, box: Any, parent: Tag) -> None:
        """Tag lines of text with tabs as a table that has headers above and on the left.

        Inside a row of a real table, they become cells of that row instead.
        """
        if parent.role == "TR":
            role = ROLES[box.element.tag]
            for contents in self._cells(box):
                _add_cell(parent, contents, scope="Column" if role == "TH" else None)
            return
        if box.element not in self.tags:
            self.tags[box.element] = parent.add("Table")
        table = self.tags[box.element]
        for line in box.children:
            row = table.add("TR")
            is_head = len(table.kids) == 1
            first, *others = self._cells(line)
            _add_cell(row, first, scope="Column" if is_head else "Row")
            for contents in others:
                _add_cell(row, contents, scope="Column" if is_head else None)

    def _cells(self, line: Any) -> list[list[MarkedContent]]:
        """Return the marked content of each cell in a line. A cell ends at a tab, or at the end of a <span>."""
        cells: list[list[MarkedContent]] = [[]]
        span = None
        for box in _texts(line):
            if span is not None and box.element is not span:
                cells.append([])
            span = box.element if box.element.tag == "span" else None
            count = box.text.count("\t") + 1
            if box.text.strip() and box in self.drawn:
                first, *others = self._number_content(box, count)
                cells[-1].append(first)
                cells += [[content] for content in others]
            else:
                cells += [[] for _tab in range(count - 1)]
        return cells


def _role(box: Any, parent: Tag) -> str | None:
    """Return the PDF role for the box's element, or None if it needs no tag."""
    element = box.element
    if element.get("role") in ARIA_ROLES:
        return ARIA_ROLES[element.get("role")]
    if parent.role == "TOC":
        return "TOCI"
    if "list-item" in box.style["display"]:
        return "LI"
    if element.tag in ROLES:
        return ROLES[element.tag]
    if "lang" in element.attrib and element.tag not in ("html", "thead", "tbody", "tfoot"):
        return "Span" if "inline" in box.style["display"] else "Div"
    return None


def _cell_attributes(box: Any, is_in_head: bool) -> dict[str, str | int]:
    spans = {"ColSpan": getattr(box, "colspan", 1), "RowSpan": getattr(box, "rowspan", 1)}
    attributes = {name: span for name, span in spans.items() if span > 1}
    if box.element.tag == "th":
        scope = box.element.get("scope", "col" if is_in_head else "row")
        attributes["Scope"] = "Row" if scope.startswith("row") else "Column"
    return attributes


def _add_cell(row: Tag, contents: list[MarkedContent], scope: str | None) -> None:
    row.kids.append(Tag("TH", [*contents], attributes={"Scope": scope}) if scope else Tag("TD", [*contents]))


def _texts(box: Any) -> Iterator[Any]:
    """Yield every box of text inside this box."""
    if hasattr(box, "text"):
        yield box
    for child in box.children:
        yield from _texts(child)


def _real_box(box: Any) -> Any:
    """Return the box that a WeasyPrint placeholder stands for, or `box` itself if it is not a placeholder."""
    return getattr(box, "_box", box)
