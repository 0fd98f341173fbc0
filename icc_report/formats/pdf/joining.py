"""Join the parts of a PDF, and add what depends on the whole document: tags, page numbers, links and bookmarks."""

import logging
from collections.abc import Sequence
from concurrent.futures import Future
from contextlib import ExitStack
from io import BytesIO

import pikepdf
from pikepdf import Dictionary

from icc_report.formats.pdf.layout import PdfPart
from icc_report.formats.pdf.navigation import Navigation
from icc_report.formats.pdf.page_numbers import PageNumbers
from icc_report.formats.pdf.structure import Structure
from icc_report.formats.pdf.tags import Tag, close_heading_gaps
from icc_report.support.saving import checksum

log = logging.getLogger(__name__)


def join_parts(
    parts: Sequence[PdfPart], continues_chapter: Sequence[bool], numbers: Future[PdfPart], title: str, language: str
) -> bytes:
    """Return the parts as one PDF file.

    `continues_chapter` says, for each part, whether it starts in the middle of a chapter. `numbers` will give an extra
    PDF page on which all the page numbers are printed. A worker process lays it out while the parts are joined.
    """
    pages = [page for part in parts for page in part.pages]
    faults = sorted({fault for part in parts for fault in part.faults})
    if faults:
        log.warning("The PDF is tagged, but does not claim to meet PDF/UA: %s.", "; ".join(faults))
    with ExitStack() as stack:
        pdf = stack.enter_context(pikepdf.new())
        for part in parts:
            pdf.pages.extend(stack.enter_context(pikepdf.open(BytesIO(part.pdf))).pages)
        navigation, page_numbers = Navigation(pdf, pages), PageNumbers(pdf)
        Structure(pdf, navigation, page_numbers).write(_join_tags(parts, continues_chapter))
        navigation.add_bookmarks()
        page_numbers.print_from(stack.enter_context(pikepdf.open(BytesIO(numbers.result().pdf))).pages[0])
        _add_metadata(pdf, title, language, conforms=not faults)
        output = BytesIO()
        packed = pikepdf.ObjectStreamMode.generate
        pdf.save(
            output, deterministic_id=True, min_version="1.7", fix_metadata_version=False, object_stream_mode=packed
        )
    return checksum.add_to_pdf(output.getvalue())


def _join_tags(parts: Sequence[PdfPart], continues_chapter: Sequence[bool]) -> Tag:
    """Return the parts' tags as one tree. A chapter becomes one section, even if it is spread over several parts."""
    document = Tag("Document")
    first_page = 0
    for part, is_within_a_chapter in zip(parts, continues_chapter, strict=True):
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


def _add_metadata(pdf: pikepdf.Pdf, title: str, language: str, conforms: bool) -> None:
    """Set the PDF's title and language. If it `conforms`, also declare that it meets PDF/UA."""
    with pdf.open_metadata(set_pikepdf_as_editor=False, update_docinfo=False) as metadata:
        metadata["dc:title"] = title
        if conforms:
            metadata["pdfuaid:part"] = "1"
    pdf.docinfo["/Title"] = title
    pdf.docinfo["/Creator"] = "icc-report"
    pdf.Root.Lang = pikepdf.String(language)
    pdf.Root.ViewerPreferences = Dictionary(DisplayDocTitle=True)
