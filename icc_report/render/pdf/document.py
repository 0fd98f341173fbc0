"""The report as a PDF. A long one is laid out in parts, which bounds the memory that it takes."""

from collections.abc import Iterable, Iterator

from icc_report.analysis.results import Analysis
from icc_report.hooks import WriteOptions
from icc_report.progress import track
from icc_report.render.environment import Templates
from icc_report.render.pdf.binding import bind, page_references
from icc_report.render.pdf.layout import lay_out
from icc_report.render.view.report import Part, Share, build_report, report_title, whole
from icc_report.workers import Workers

# The work of laying out one entry of each chapter, in cards. The cuts depend on nothing else, so the bytes repeat.
WORK = {"summary": 5, "attention": 0.25, "scales": 12, "sections": 5, "index": 0.15, "cards": 1, "method": 5}
PART_WORK = 150
PART_SHEETS = 100
CARD_MULTIPLE = 12  # a cut after so many cards falls at the foot of a page, whether it holds 2, 3 or 4


def render_pdf(analysis: Analysis, options: WriteOptions) -> bytes:
    templates = Templates(options.templates)

    def documents() -> Iterator[bytes]:
        report = build_report(analysis, templates)
        context = {"report": report, "analysis": analysis, "paper": options.paper, "pdf": True, "paged": False}
        for part in split(whole(report)):
            yield templates.render("report.html.j2", **context, part=part)

    return print_documents(documents(), templates, options.paper, report_title(analysis), analysis.language)


def print_documents(documents: Iterable[bytes], templates: Templates, paper: str, title: str, language: str) -> bytes:
    with Workers("weasyprint") as workers:
        parts = list(track(workers.map(lay_out, map(_without_separators, documents)), "Laying out, part"))
        references = list(enumerate(page_references([page for part in parts for page in part.pages]), 1))
        context = {"total": len(references), "paper": paper, "language": language, "pdf": True}
        sheets = (
            templates.render("html/page_numbers.html.j2", pages=references[start : start + PART_SHEETS], **context)
            for start in range(0, len(references), PART_SHEETS)
        )
        numbers = list(track(workers.map(lay_out, sheets), "Numbering pages, part"))
    return bind(parts, numbers, title, language)


def _without_separators(html: bytes) -> bytes:
    return html.replace("\N{LINE SEPARATOR}".encode(), b"\n").replace("\N{PARAGRAPH SEPARATOR}".encode(), b"\n")


def split(chapters: Part) -> Iterator[Part]:
    """Cut between chapters where that will do, and within a chapter only if it is longer than a part."""
    part: Part = {}
    load = 0.0
    for name, chapter in chapters.items():
        entries = chapter.entries
        size = max(int(PART_WORK / WORK[name]) // CARD_MULTIPLE * CARD_MULTIPLE, CARD_MULTIPLE)
        for start in range(0, len(entries) or 1, size):
            share = Share(entries[start : start + size], opens=start == 0, closes=start + size >= len(entries))
            work = len(share.entries) * WORK[name]
            if part and (name in part or (load + work > PART_WORK and name != "method" and share.entries)):
                yield part
                part, load = {}, 0
            part[name] = share
            load += work
    yield part
