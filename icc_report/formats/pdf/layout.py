"""Laying out one part with WeasyPrint. Tags, links and bookmarks are lifted off, since they reach into other parts."""

import logging
import re
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from icc_report.formats.fonts import missing_glyphs
from icc_report.formats.pdf.marked_content import renumbered, with_shapes
from icc_report.formats.pdf.reading_order import TRANSLUCENT, Reader
from icc_report.formats.pdf.shapes import MARK, Shapes, take_out_shapes
from icc_report.formats.pdf.tags import Area, Tag, faults
from icc_report.support.errors import IccReportError

PANGO_COMMANDS = {
    "darwin": "brew install pango (then, if needed, export DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib)",
    "win32": (
        "in the shell of MSYS2, pacman -S mingw-w64-ucrt-x86_64-pango "
        r"(unless MSYS2 is in C:\msys64, set WEASYPRINT_DLL_DIRECTORIES to its ucrt64\bin folder)"
    ),
    "linux": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (or dnf install pango)",
}

LONGEST_COMPLAINT = 200  # characters

log = logging.getLogger(__name__)


class PageMarks(NamedTuple):
    """The places on one page that are led to, each by its y in CSS pixels from the top."""

    anchors: dict[str, float]
    bookmarks: list[tuple[int, str, float]]  # level, label, y
    marks: int  # how many runs of text and pictures its tags refer to


class LaidOut(NamedTuple):
    pdf: bytes
    pages: list[PageMarks]
    tags: Tag
    faults: set[str]  # against PDF/UA


class _Complaints(logging.Handler):
    """WeasyPrint only logs a missing glyph or picture, and carries on."""

    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.glyphs: set[str] = set()
        self.errors: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if ".notdef" in message:
            self.glyphs.update(chr(int(code, 16)) for code in re.findall(r"U\+([0-9A-F]+)", message))
        elif record.levelno >= logging.ERROR:
            without_data = re.sub(r"(data:[\w/+]+)\S+", r"\1", message)
            self.errors.append(without_data[:LONGEST_COMPLAINT])


def _weasyprint() -> Any:
    try:
        import weasyprint
    except OSError as error:
        command = PANGO_COMMANDS.get(sys.platform, PANGO_COMMANDS["linux"])
        raise IccReportError(
            "PDF needs the Pango library. HTML does not, and nor does Word (-o report.docx), the other way to paper. "
            f"To install it: {command}"
        ) from error
    except UserWarning as error:
        raise IccReportError(f"The PDF needs fonts, and none is installed. {missing_glyphs('A')}") from error
    from icc_report.formats.pdf.embedding import tell_font_files_apart

    tell_font_files_apart()
    return weasyprint


class _WatchedPage:
    """WeasyPrint's page, with a note of the number that each box had when it was drawn."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.links: list[Any] = []  # binding adds these three
        self.anchors: dict[str, Any] = {}
        self.bookmarks: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self.page, name)

    def paint(self, stream: Any, scale: float) -> None:
        stream._tags = {}  # so that it numbers what it draws; `pdf_tags` would also build a tree that we replace
        self.page.paint(stream, scale)
        self.stream = stream
        self.drawn = {box: mark["mcid"] for box, mark in stream._tags.items()}


def lay_out(html: bytes) -> LaidOut:
    laid_out = _lay_out(*take_out_shapes(html.decode()))
    if TRANSLUCENT in laid_out.faults:  # it is drawn apart from its page, where no shapes can be put back
        return _lay_out(html.decode(), {})
    return laid_out


def _lay_out(html: str, shapes: Mapping[str, Shapes]) -> LaidOut:
    weasyprint = _weasyprint()
    complaints = _Complaints()
    logger = logging.getLogger("weasyprint")
    logger.addHandler(complaints)
    reader = Reader()
    try:
        fetcher = weasyprint.urls.URLFetcher(allowed_protocols=["data"])
        source = weasyprint.HTML(string=html, url_fetcher=fetcher)
        _set_ids_aside(source.etree_element)
        document = source.render()
        watched = document.copy([_WatchedPage(page) for page in document.pages])
        pdf = watched.write_pdf(finisher=lambda painted, _pdf: _finish(painted, reader, shapes))
    finally:
        logger.removeHandler(complaints)
    if complaints.glyphs:
        raise IccReportError(missing_glyphs(complaints.glyphs))
    if complaints.errors:
        hint = "In a template, embed files with asset('name')."
        raise IccReportError(f"The PDF would be incomplete. {complaints.errors[0]}. {hint}")
    tags = reader.document
    tags.drop_empty()
    pages = list(map(_marks, document.pages, reader.counts, reader.anchors))
    return LaidOut(pdf, pages, tags, {*reader.faults, *faults(tags)})


def _set_ids_aside(html: Any) -> None:
    """WeasyPrint works out the styles of like elements once, but not within one that has an id."""
    for card in html.iterfind(".//article[@id]"):
        card.set("data-anchor", card.attrib.pop("id"))


def _finish(document: Any, reader: Reader, shapes: Mapping[str, Shapes]) -> None:
    """Tag each page, and put the shapes back into its pictures."""
    for number, watched in enumerate(document.pages):
        links = {
            box: Area(number, rectangle, target, kind)
            for kind, target, rectangle, box in watched.page.links
            if kind != "attachment"
        }
        numbers = reader.read(watched.page._page_box, watched.drawn, links)
        pictures = {
            number: shapes[name].fitted(box.width, box.height)
            for box, number in watched.drawn.items()
            if hasattr(box, "replacement") and (name := box.element.get(MARK)) in shapes
        }
        watched.stream.stream = list(renumbered(with_shapes(watched.stream.stream, pictures), numbers))


def _marks(page: Any, count: int, set_aside: dict[str, float]) -> PageMarks:
    return PageMarks(
        anchors={name: position[1] for name, position in page.anchors.items()} | set_aside,
        bookmarks=[(level, label, position[1]) for level, label, position, _ in page.bookmarks],
        marks=count,
    )
