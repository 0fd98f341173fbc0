"""Laying out one part with WeasyPrint. Links and bookmarks are lifted off, since they may lead into other parts."""

import logging
import re
import sys
from typing import Any, NamedTuple

from icc_report.formats.fonts import missing_glyphs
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
    """What one page has that leads elsewhere, or is led to. Positions are in CSS pixels from the top left corner."""

    anchors: dict[str, tuple[float, float]]
    links: list[tuple[str, tuple[float, float, float, float]]]
    bookmarks: list[tuple[int, str, float]]  # level, label, y


class LaidOut(NamedTuple):
    pdf: bytes
    pages: list[PageMarks]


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
        raise IccReportError(f"PDF needs the Pango library; HTML does not. Install it: {command}") from error
    except UserWarning as error:
        raise IccReportError(f"The PDF needs fonts, and none is installed. {missing_glyphs('A')}") from error
    return weasyprint


def lay_out(html: bytes) -> LaidOut:
    weasyprint = _weasyprint()
    complaints = _Complaints()
    logger = logging.getLogger("weasyprint")
    logger.addHandler(complaints)
    try:
        document = weasyprint.HTML(
            string=html.decode(), url_fetcher=weasyprint.urls.URLFetcher(allowed_protocols=["data"])
        ).render()
        pages = list(map(_lift, document.pages))
        pdf = document.write_pdf()
    finally:
        logger.removeHandler(complaints)
    if complaints.glyphs:
        raise IccReportError(missing_glyphs(complaints.glyphs))
    if complaints.errors:
        hint = "In a template, embed files with asset('name')."
        raise IccReportError(f"The PDF would be incomplete. {complaints.errors[0]}. {hint}")
    return LaidOut(pdf, pages)


def _lift(page: Any) -> PageMarks:
    lifted = PageMarks(
        anchors={name: position[:2] for name, position in page.anchors.items()},
        links=[(target, rectangle) for kind, target, rectangle, _ in page.links if kind == "internal"],
        bookmarks=[(level, label, position[1]) for level, label, position, _ in page.bookmarks],
    )
    page.anchors, page.bookmarks = {}, []
    page.links = [link for link in page.links if link[0] == "external"]
    return lifted
