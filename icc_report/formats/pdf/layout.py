"""Lay out one part of a PDF with WeasyPrint.

Tags, links and bookmarks may refer to other parts, so they are returned beside the PDF and added when the parts are
joined.
"""

import logging
import re
import sys
from collections.abc import Mapping
from typing import Any, NamedTuple

from icc_report.formats.fonts import missing_glyphs
from icc_report.formats.pdf.marked_content import renumbered, with_shapes
from icc_report.formats.pdf.reading_order import TRANSLUCENT, TagBuilder
from icc_report.formats.pdf.shapes import SHAPES_ATTRIBUTE, Shapes, take_out_shapes
from icc_report.formats.pdf.tags import LinkArea, Tag, faults
from icc_report.support.errors import IccReportError

PANGO_COMMANDS = {
    "darwin": "brew install pango (then, if needed, export DYLD_FALLBACK_LIBRARY_PATH=$(brew --prefix)/lib)",
    "win32": (
        "in the shell of MSYS2, pacman -S mingw-w64-ucrt-x86_64-pango "
        r"(unless MSYS2 is in C:\msys64, set WEASYPRINT_DLL_DIRECTORIES to its ucrt64\bin folder)"
    ),
    "linux": "sudo apt-get install libpango-1.0-0 libpangoft2-1.0-0 libharfbuzz-subset0 (or dnf install pango)",
}

LONGEST_ERROR = 200  # characters

log = logging.getLogger(__name__)


class PageInfo(NamedTuple):
    """The link targets (anchors) and bookmarks on one page, each with its y in CSS pixels from the top."""

    anchors: dict[str, float]
    bookmarks: list[tuple[int, str, float]]  # level, label, y
    content_count: int  # the number of pieces of marked content: runs of text, and pictures


class PdfPart(NamedTuple):
    """One part of a document after layout: its PDF, the details of each page, and its tags."""

    pdf: bytes
    pages: list[PageInfo]
    tags: Tag
    faults: set[str]  # the ways in which it fails to meet PDF/UA


class _ProblemLog(logging.Handler):
    """Collects the missing glyphs and the errors, which WeasyPrint only logs before it carries on."""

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
            self.errors.append(without_data[:LONGEST_ERROR])


def _weasyprint() -> Any:
    """Import and return WeasyPrint. If Pango or fonts are missing, raise an error that says how to install them."""
    try:
        import weasyprint
    except OSError as error:
        command = PANGO_COMMANDS.get(sys.platform, PANGO_COMMANDS["linux"])
        raise IccReportError(
            "A PDF needs the Pango library, which could not be loaded. HTML and Word (-o report.docx) work without it. "
            f"To install it: {command}"
        ) from error
    except UserWarning as error:
        raise IccReportError(f"The PDF needs fonts, and none is installed. {missing_glyphs('A')}") from error
    from icc_report.formats.pdf.embedding import embed_each_font_file

    embed_each_font_file()
    return weasyprint


class _RecordingPage:
    """A wrapper around WeasyPrint's page that records the number of each box's marked content as it is drawn."""

    def __init__(self, page: Any) -> None:
        self.page = page
        self.links: list[Any] = []  # links, anchors and bookmarks are added when the parts are joined
        self.anchors: dict[str, Any] = {}
        self.bookmarks: list[Any] = []

    def __getattr__(self, name: str) -> Any:
        return getattr(self.page, name)

    def paint(self, stream: Any, scale: float) -> None:
        stream._tags = {}  # makes WeasyPrint number what it draws; `pdf_tags` would also build an unwanted tree
        self.page.paint(stream, scale)
        self.stream = stream
        self.drawn = {box: tag["mcid"] for box, tag in stream._tags.items()}


def lay_out(html: bytes) -> PdfPart:
    """Lay out the HTML of one part, and return its PDF with its tags."""
    part = _lay_out(*take_out_shapes(html.decode()))
    if TRANSLUCENT in part.faults:  # translucent content has its own stream, where shapes cannot be put back
        return _lay_out(html.decode(), {})
    return part


def _lay_out(html: str, shapes: Mapping[str, Shapes]) -> PdfPart:
    weasyprint = _weasyprint()
    problems = _ProblemLog()
    logger = logging.getLogger("weasyprint")
    logger.addHandler(problems)
    builder = TagBuilder()
    try:
        fetcher = weasyprint.urls.URLFetcher(allowed_protocols=["data"])
        source = weasyprint.HTML(string=html, url_fetcher=fetcher)
        _rename_card_ids(source.etree_element)
        document = source.render()
        recording = document.copy([_RecordingPage(page) for page in document.pages])
        pdf = recording.write_pdf(finisher=lambda painted, _pdf: _finish(painted, builder, shapes))
    finally:
        logger.removeHandler(problems)
    if problems.glyphs:
        raise IccReportError(missing_glyphs(problems.glyphs))
    if problems.errors:
        hint = "In a template, embed files with asset('name')."
        raise IccReportError(f"The PDF would be incomplete. {problems.errors[0]}. {hint}")
    tags = builder.document
    tags.drop_empty()
    pages = list(map(_page_info, document.pages, builder.counts, builder.anchors))
    return PdfPart(pdf, pages, tags, {*builder.faults, *faults(tags)})


def _rename_card_ids(html: Any) -> None:
    """Move each card's id to the attribute data-anchor, which makes the layout faster.

    WeasyPrint works out the styles of similar elements only once, but not inside an element that has an id.
    """
    for card in html.iterfind(".//article[@id]"):
        card.set("data-anchor", card.attrib.pop("id"))


def _finish(document: Any, builder: TagBuilder, shapes: Mapping[str, Shapes]) -> None:
    """Add each page's content to the tags, and draw the shapes that `take_out_shapes` removed from its pictures."""
    for number, recording in enumerate(document.pages):
        links = {
            box: LinkArea(number, rectangle, target, kind)
            for kind, target, rectangle, box in recording.page.links
            if kind != "attachment"
        }
        numbers = builder.read(recording.page._page_box, recording.drawn, links)
        pictures = {
            number: shapes[name].fitted(box.width, box.height)
            for box, number in recording.drawn.items()
            if hasattr(box, "replacement") and (name := box.element.get(SHAPES_ATTRIBUTE)) in shapes
        }
        recording.stream.stream = list(renumbered(with_shapes(recording.stream.stream, pictures), numbers))


def _page_info(page: Any, count: int, card_anchors: dict[str, float]) -> PageInfo:
    return PageInfo(
        anchors={name: position[1] for name, position in page.anchors.items()} | card_anchors,
        bookmarks=[(level, label, position[1]) for level, label, position, _ in page.bookmarks],
        content_count=count,
    )
