"""Joining the parts, and adding what needs the whole: tags, page numbers, links and bookmarks."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from io import BytesIO

import pikepdf
from pikepdf import Dictionary

from icc_report.formats.pdf.layout import LaidOut
from icc_report.formats.pdf.navigation import Navigation
from icc_report.formats.pdf.page_numbers import Stamps
from icc_report.formats.pdf.structure import Structure
from icc_report.formats.pdf.tags import Tag, close_heading_gaps
from icc_report.support.saving import checksum

log = logging.getLogger(__name__)


def bind(
    parts: Sequence[LaidOut], runs_on: Sequence[bool], numbers: Future[LaidOut], title: str, language: str
) -> bytes:
    """`runs_on` says of each part whether it starts within a chapter. `numbers` will be the sheet of page numbers."""
    pages = [page for part in parts for page in part.pages]
    faults = sorted({fault for part in parts for fault in part.faults})
    if faults:
        log.warning("The PDF is tagged, but does not claim to meet PDF/UA: %s.", "; ".join(faults))
    with ExitStack() as stack:
        book = stack.enter_context(pikepdf.new())
        for part in parts:
            book.pages.extend(stack.enter_context(pikepdf.open(BytesIO(part.pdf))).pages)
        navigation, stamps = Navigation(book, pages), Stamps(book)
        Structure(book, navigation, stamps).write(_joined(parts, runs_on))
        navigation.add_bookmarks()
        stamps.print_from(stack.enter_context(pikepdf.open(BytesIO(numbers.result().pdf))).pages[0])
        _describe(book, title, language, conforms=not faults)
        output = BytesIO()
        packed = pikepdf.ObjectStreamMode.generate
        book.save(
            output, deterministic_id=True, min_version="1.7", fix_metadata_version=False, object_stream_mode=packed
        )
    return checksum.add_to_pdf(output.getvalue())


def _joined(parts: Sequence[LaidOut], runs_on: Sequence[bool]) -> Tag:
    """One tree, in which a chapter is one section however many parts it takes."""
    document = Tag("Document")
    first_page = 0
    for part, is_within_a_chapter in zip(parts, runs_on, strict=True):
        for tag in part.tags.walk():
            tag.kids = [kid if isinstance(kid, Tag) else kid._replace(page=first_page + kid.page) for kid in tag.kids]
        first_page += len(part.pages)
        before, after = document.tags[-1:], part.tags.tags[:1]
        if is_within_a_chapter and [tag.role for tag in before + after] == ["Sect", "Sect"]:
            before[0].kids += after[0].kids
            part.tags.kids.remove(after[0])
        document.kids += part.tags.kids
    close_heading_gaps(document)
    return document


def _describe(book: pikepdf.Pdf, title: str, language: str, conforms: bool) -> None:
    with book.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
        metadata["dc:title"] = title
        if conforms:
            metadata["pdfuaid:part"] = "1"
    book.docinfo["/Title"] = title
    book.docinfo["/Creator"] = "icc-report"
    book.Root.Lang = pikepdf.String(language)
    book.Root.ViewerPreferences = Dictionary(DisplayDocTitle=True)
