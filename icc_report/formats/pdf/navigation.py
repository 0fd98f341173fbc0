"""Links and bookmarks for a joined book. A PDF measures in points, from the bottom of the page."""

from collections.abc import Sequence

import pikepdf
from pikepdf import Array, Dictionary, Name

from icc_report.formats.pdf.layout import PageMarks
from icc_report.formats.pdf.page_numbers import POINTS
from icc_report.formats.pdf.tags import Area

HEADROOM = 6  # points left above the place that a link leads to

Place = tuple[int, float]  # a page's index, and y in CSS pixels


class Navigation:
    def __init__(self, book: pikepdf.Pdf, pages: Sequence[PageMarks]) -> None:
        self.book = book
        self.pages = pages
        self.sheets = [sheet.obj for sheet in book.pages]
        self.height = float(self.sheets[0].MediaBox[3])
        self.places: dict[str, Place] = {}  # where each anchor first appears
        for number, page in enumerate(pages):
            self.sheets[number].Annots = Array()
            for name, y in page.anchors.items():
                self.places.setdefault(name, (number, y))

    def place_of(self, area: Area) -> Place | None:
        return None if area.kind == "external" else self.places.get(area.target)

    def destination(self, place: Place) -> Array:
        number, y = place
        return Array([self.sheets[number], Name.XYZ, 0, round(self.height - y * POINTS + HEADROOM), None])

    def add_link(self, area: Area, description: str) -> pikepdf.Object:
        left, top, right, bottom = area.rectangle
        edges = left * POINTS, self.height - bottom * POINTS, right * POINTS, self.height - top * POINTS
        box = [round(edge, 1) for edge in edges]
        link = Dictionary(Type=Name.Annot, Subtype=Name.Link, Rect=box, Border=[0, 0, 0], Contents=description)
        if place := self.place_of(area):
            link.Dest = self.destination(place)
        else:
            link.A = Dictionary(S=Name.URI, URI=area.target)
        annotation = self.book.make_indirect(link)
        self.sheets[area.page].Annots.append(annotation)
        return annotation

    def add_bookmarks(self) -> None:
        with self.book.open_outline() as outline:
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
