"""Add links and bookmarks to the joined PDF. A PDF measures in points, from the bottom of the page."""

from collections.abc import Sequence

import pikepdf
from pikepdf import Array, Dictionary, Name

from icc_report.formats.pdf.layout import PageInfo
from icc_report.formats.pdf.page_numbers import POINTS
from icc_report.formats.pdf.tags import LinkArea

HEADROOM = 6  # points left above the target of a link

Position = tuple[int, float]  # a page's index, and y in CSS pixels


class Navigation:
    """Knows the position of each link target in the joined PDF, and adds the links and bookmarks that lead there."""

    def __init__(self, pdf: pikepdf.Pdf, pages: Sequence[PageInfo]) -> None:
        self.pdf = pdf
        self.pages = pages
        self.page_objects = [pdf_page.obj for pdf_page in pdf.pages]
        self.height = float(self.page_objects[0].MediaBox[3])
        self.positions: dict[str, Position] = {}  # where each anchor first appears
        for number, page in enumerate(pages):
            self.page_objects[number].Annots = Array()
            for name, y in page.anchors.items():
                self.positions.setdefault(name, (number, y))

    def position_of(self, area: LinkArea) -> Position | None:
        """Return the position of a link's target, or None if the target is not in this document."""
        return None if area.kind == "external" else self.positions.get(area.target)

    def destination(self, position: Position) -> Array:
        number, y = position
        return Array([self.page_objects[number], Name.XYZ, 0, round(self.height - y * POINTS + HEADROOM), None])

    def add_link(self, area: LinkArea, description: str) -> pikepdf.Object:
        """Add a link's annotation to its page, and return the annotation."""
        left, top, right, bottom = area.rectangle
        edges = left * POINTS, self.height - bottom * POINTS, right * POINTS, self.height - top * POINTS
        box = [round(edge, 1) for edge in edges]
        link = Dictionary(Type=Name.Annot, Subtype=Name.Link, Rect=box, Border=[0, 0, 0], Contents=description)
        if position := self.position_of(area):
            link.Dest = self.destination(position)
        else:
            link.A = Dictionary(S=Name.URI, URI=area.target)
        annotation = self.pdf.make_indirect(link)
        self.page_objects[area.page].Annots.append(annotation)
        return annotation

    def add_bookmarks(self) -> None:
        """Add the bookmarks of all the pages, nested by their levels."""
        with self.pdf.open_outline() as outline:
            branches = [(0, outline.root)]  # from the root to the last bookmark: each one's level and children
            for number, page in enumerate(self.pages):
                for level, label, y in page.bookmarks:
                    while branches[-1][0] >= level:
                        branches.pop()
                    bookmark = pikepdf.OutlineItem(label, self.destination((number, y)))
                    bookmark.is_closed = True
                    _, siblings = branches[-1]
                    siblings.append(bookmark)
                    branches.append((level, bookmark.children))
