"""Joining the parts, and adding what needs the whole: page numbers, links and bookmarks."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from io import BytesIO

import pikepdf
from pikepdf import Array, Dictionary, Name

from icc_report.formats.pdf.layout import LaidOut, PageMarks

POINTS = 0.75  # in a CSS pixel
HEADROOM = 6  # points left above the place that a link leads to
PAGE_OF = "page-of-"  # a link to this prefix and an anchor is a blank for that anchor's page number

Place = tuple[int, float]  # a page's index, and y in CSS pixels


def _places(pages: Sequence[PageMarks]) -> dict[str, Place]:
    """Where each anchor first appears."""
    places: dict[str, Place] = {}
    for number, page in enumerate(pages):
        for name, (_, y) in page.anchors.items():
            places.setdefault(name, (number, y))
    return places


def page_references(pages: Sequence[PageMarks]) -> Iterator[list[tuple[int, tuple[float, ...]]]]:
    """For each page, the page numbers to print on it and the blanks that they go in."""
    places = _places(pages)
    for page in pages:
        blanks = {(target.removeprefix(PAGE_OF), box) for target, box in page.links if target.startswith(PAGE_OF)}
        yield [
            (places[anchor][0] + 1, box)
            for anchor, box in sorted(blanks, key=lambda blank: blank[1])
            if anchor in places
        ]


class _Navigation:
    """Links and bookmarks for a joined book. A PDF measures in points, from the bottom of the page."""

    def __init__(self, book: pikepdf.Pdf, pages: Sequence[PageMarks]) -> None:
        self.book = book
        self.pages = pages
        self.sheets = list(book.pages)
        self.height = float(self.sheets[0].mediabox[3])
        self.places = _places(pages)

    def destination(self, place: Place) -> Array:
        number, y = place
        return Array([self.sheets[number].obj, Name.XYZ, 0, round(self.height - y * POINTS + HEADROOM), None])

    def add_links(self, sheet: pikepdf.Page, page: PageMarks) -> None:
        annotations = list(sheet.obj.get("/Annots", ()))
        for target, (left, top, right, bottom) in dict.fromkeys(page.links):
            place = self.places.get(target.removeprefix(PAGE_OF))
            if place is None:
                continue
            edges = left * POINTS, self.height - bottom * POINTS, right * POINTS, self.height - top * POINTS
            box = [round(edge, 1) for edge in edges]
            link = Dictionary(
                Type=Name.Annot, Subtype=Name.Link, Rect=box, Border=[0, 0, 0], Dest=self.destination(place)
            )
            annotations.append(self.book.make_indirect(link))
        sheet.obj.Annots = Array(annotations)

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


def bind(parts: Sequence[LaidOut], numbers: Sequence[LaidOut], title: str, language: str) -> bytes:
    """`numbers` are pages to print over those of `parts`."""
    pages = [page for part in parts for page in part.pages]
    with ExitStack() as stack:
        book = stack.enter_context(pikepdf.new())
        overlays = [page for part in numbers for page in stack.enter_context(pikepdf.open(BytesIO(part.pdf))).pages]
        for part in parts:
            book.pages.extend(stack.enter_context(pikepdf.open(BytesIO(part.pdf))).pages)
        navigation = _Navigation(book, pages)
        for sheet, page, overlay in zip(navigation.sheets, pages, overlays, strict=True):
            _print_over(book, sheet, overlay)
            navigation.add_links(sheet, page)
        navigation.add_bookmarks()
        book.docinfo["/Title"] = title
        book.docinfo["/Creator"] = "icc-report"
        book.Root.Lang = pikepdf.String(language)
        book.Root.ViewerPreferences = Dictionary(DisplayDocTitle=True)
        output = BytesIO()
        book.save(
            output, deterministic_id=True, min_version="1.7", object_stream_mode=pikepdf.ObjectStreamMode.generate
        )
    return output.getvalue()


def _print_over(book: pikepdf.Pdf, sheet: pikepdf.Page, overlay: pikepdf.Page) -> None:
    # Page.add_overlay would name the form at random, and the bytes would not repeat.
    form = book.copy_foreign(overlay.as_form_xobject())
    # Pages share their resources, so this one gets copies.
    resources = Dictionary(dict(sheet.obj.Resources.items()))
    forms = dict(resources.get("/XObject", Dictionary()).items())
    resources.XObject = Dictionary({**forms, "/PageNumbers": form})
    sheet.obj.Resources = resources
    sheet.contents_add(b"q\n", prepend=True)
    sheet.contents_add(b"\nQ /PageNumbers Do\n")
