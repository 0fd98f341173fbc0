"""Joining the parts, and adding what needs the whole: page numbers, links and bookmarks."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from io import BytesIO

import pikepdf
from pikepdf import Array, Dictionary, Name

from icc_report.formats.pdf.layout import LaidOut, Page

POINTS = 0.75  # in a CSS pixel
PAGE_OF = "page-of-"  # a link to this prefix and an anchor is a blank for that anchor's page number


def _places(pages: Sequence[Page]) -> dict[str, tuple[int, float]]:
    return {
        name: (number, y) for number, page in reversed(list(enumerate(pages))) for name, (_, y) in page.anchors.items()
    }


def page_references(pages: Sequence[Page]) -> Iterator[list[tuple[int, tuple[float, ...]]]]:
    """For each page, the page numbers to print on it and the blanks that they go in."""
    places = _places(pages)
    for page in pages:
        blanks = {(target.removeprefix(PAGE_OF), box) for target, box in page.links if target.startswith(PAGE_OF)}
        yield [
            (places[anchor][0] + 1, box)
            for anchor, box in sorted(blanks, key=lambda blank: blank[1])
            if anchor in places
        ]


def bind(parts: Sequence[LaidOut], numbers: Sequence[LaidOut], title: str, language: str) -> bytes:
    """`numbers` are pages to print over those of `parts`."""
    pages = [page for part in parts for page in part.pages]
    with ExitStack() as stack:
        book = stack.enter_context(pikepdf.new())
        overlays = [page for part in numbers for page in stack.enter_context(pikepdf.open(BytesIO(part.pdf))).pages]
        for part in parts:
            book.pages.extend(stack.enter_context(pikepdf.open(BytesIO(part.pdf))).pages)
        sheets = list(book.pages)
        height = float(sheets[0].mediabox[3])

        def destination(number: int, y: float) -> Array:
            return Array([sheets[number].obj, Name.XYZ, 0, round(height - y * POINTS + 6), None])

        places = _places(pages)
        for sheet, page, overlay in zip(sheets, pages, overlays, strict=True):
            _print_over(book, sheet, overlay)
            annotations = list(sheet.obj.get("/Annots", ()))
            for target, (left, top, right, bottom) in dict.fromkeys(page.links):
                if place := places.get(target.removeprefix(PAGE_OF)):
                    box = [
                        round(x, 1)
                        for x in (left * POINTS, height - bottom * POINTS, right * POINTS, height - top * POINTS)
                    ]
                    link = Dictionary(
                        Type=Name.Annot, Subtype=Name.Link, Rect=box, Border=[0, 0, 0], Dest=destination(*place)
                    )
                    annotations.append(book.make_indirect(link))
            sheet.obj.Annots = Array(annotations)
        with book.open_outline() as outline:
            branches = [(0, outline.root)]
            for number, page in enumerate(pages):
                for level, label, y in page.bookmarks:
                    while branches[-1][0] >= level:
                        branches.pop()
                    bookmark = pikepdf.OutlineItem(label, destination(number, y))
                    bookmark.is_closed = True
                    branches[-1][1].append(bookmark)
                    branches.append((level, bookmark.children))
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
    resources = sheet.obj.Resources = Dictionary(dict(sheet.obj.Resources.items()))
    resources.XObject = Dictionary({**dict(resources.get("/XObject", Dictionary()).items()), "/PageNumbers": form})
    sheet.contents_add(b"q\n", prepend=True)
    sheet.contents_add(b"\nQ /PageNumbers Do\n")
