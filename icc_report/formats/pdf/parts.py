"""Write a document as a PDF. A long document is laid out in parts, which limits the memory that it needs."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from icc_report.core.blocks import Block, Chapter, Chart, Document, Listing, Table, Topic
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.formats.html.page import ChapterPart, Page
from icc_report.formats.maths.markup import as_shapes, render_formulas
from icc_report.formats.pdf.joining import join_parts
from icc_report.formats.pdf.layout import lay_out
from icc_report.formats.templating.environment import Templates
from icc_report.support.processes import jobs
from icc_report.support.progress import track

# The unit of work is the time to lay out one card. The parts depend only on these estimates, so the file is the same
# on any number of cores.
PART_WORK = 150
JOINED_WORK = 80  # chapters share a part up to this much work; beyond it, two parts on two cores are faster
CHART_WORK = 2.5
CELL_WORK = 0.035
BLOCK_WORK = 0.4
CARD_MULTIPLE = 12  # this many cards end at the foot of a page, whether a page holds 2, 3 or 4


def render_pdf(document: Document, options: WriteOptions) -> bytes:
    """Return the document as a tagged PDF."""
    with jobs.workers("weasyprint") as workers:  # first, so that it loads while the charts are drawn
        templates = Templates(options.templates)
        page = Page(document.for_print(), templates, options)
        contents = list(split(page.chapters))
        # The longest parts go first, so that the workers end at about the same time.
        order = sorted(
            range(len(contents)), key=lambda index: -sum(_work(b) for each in contents[index] for b in each.blocks)
        )
        sources = (_part_html(page, contents[index]) for index in order)
        done = dict(zip(order, track(workers.map(lay_out, sources), "Laying out, part", len(contents)), strict=True))
        parts = [done[index] for index in sorted(done)]
        total = sum(len(part.pages) for part in parts)
        context = {"total": total, "paper": options.paper, "language": document.language, "pdf": True}
        numbers = workers.submit(
            lay_out, templates.render("html/page_numbers.html.j2", **context), may_add_worker=False
        )
        return join_parts(parts, [not part[0].opens for part in contents], numbers, document.title, document.language)


def _part_html(page: Page, part: Sequence[ChapterPart]) -> bytes:
    with render_formulas(as_shapes):
        return _without_separators(page.render(part, pdf=True, paged=False))


def _without_separators(html: bytes) -> bytes:
    """Replace Unicode's line and paragraph separators, which fonts lack, with line feeds."""
    return html.replace("\N{LINE SEPARATOR}".encode(), b"\n").replace("\N{PARAGRAPH SEPARATOR}".encode(), b"\n")


def split(chapters: Sequence[Chapter]) -> Iterator[list[ChapterPart]]:
    """Yield the content of each part of the PDF.

    Parts end between chapters where possible. A chapter is split only if it is longer than a part.
    """
    part: list[ChapterPart] = []
    load = 0.0
    for chapter in chapters:
        for chapter_part in _split_chapter(chapter):
            work = sum(map(_work, chapter_part.blocks))
            # The last chapter, if it is not split, is too short for a part of its own.
            is_closing = chapter is chapters[-1] and chapter_part.opens and chapter_part.closes
            if part and (not chapter_part.opens or (load + work > JOINED_WORK and not is_closing)):
                yield part
                part, load = [], 0
            part.append(chapter_part)
            load += work
    yield part


def _split_chapter(chapter: Chapter) -> list[ChapterPart]:
    """Split a chapter into pieces, each of which is short enough for one part of the PDF."""
    runs: list[list[Block]] = [[]]
    load = 0.0
    for block in chapter.blocks:
        for number, piece in enumerate(_split_listing(block)):
            follows_a_piece = number > 0
            if follows_a_piece or (load + _work(piece) > PART_WORK and load > CARD_MULTIPLE):
                runs.append([])
                load = 0
            runs[-1].append(piece)
            load += _work(piece)
    return [ChapterPart(chapter.anchor, chapter.title, run, run is runs[0], run is runs[-1]) for run in runs]


def _split_listing(block: Block) -> list[Block]:
    """Split a long listing, such as the cards, into shorter listings. Any other block stays whole."""
    if not isinstance(block, Listing):
        return [block]
    ends = list(accumulate(_piece_sizes(len(block.entries), block.work)))
    return [replace(block, entries=block.entries[start:end]) for start, end in pairwise([0, *ends])]


def _piece_sizes(count: int, work: float) -> Iterator[int]:
    """Yield how many of a listing's `count` entries go in each piece. `work` is the time for one entry, in cards.

    The last pieces get smaller and smaller, so that the workers finish at about the same time.
    """
    longest_last = PART_WORK if count * work <= PART_WORK else PART_WORK / 2
    while count * work > longest_last:
        size = max(round(min(PART_WORK / work, count / 2)) // CARD_MULTIPLE, 1) * CARD_MULTIPLE
        yield min(size, count)
        count -= size
    if count > 0:
        yield count


def _work(block: Block) -> float:
    """Estimate the time to lay out a block, as a multiple of the time for one full card."""
    if isinstance(block, Listing):
        return block.work * len(block.entries)
    if isinstance(block, Topic):
        return sum(map(_work, block.blocks))
    if isinstance(block, Table):
        return CELL_WORK * len(block.head) * (len(block.rows) + 1)
    return CHART_WORK if isinstance(block, Chart) else BLOCK_WORK
