"""A document as a PDF. A long one is laid out in parts, which bounds the memory that it takes."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

from icc_report.core.blocks import Block, Chapter, Chart, Document, Listing, Table, Topic
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.formats.html.page import Page, Stretch
from icc_report.formats.maths.markup import as_shapes, formulas_shown
from icc_report.formats.pdf.joining import bind
from icc_report.formats.pdf.layout import lay_out
from icc_report.formats.templating.environment import Templates
from icc_report.support.processes import jobs
from icc_report.support.progress import track

# Work is counted in cards. The cuts depend on nothing else, so the bytes repeat on any number of cores.
PART_WORK = 150
JOINED_WORK = 80  # chapters that are more together are worth a second core
CHART_WORK = 2.5
CELL_WORK = 0.035
BLOCK_WORK = 0.4
CARD_MULTIPLE = 12  # a cut after so many cards falls at the foot of a page, whether it holds 2, 3 or 4


def render_pdf(document: Document, options: WriteOptions) -> bytes:
    with jobs.workers("weasyprint") as workers:  # first, so that it loads while the charts are drawn
        templates = Templates(options.templates)
        page = Page(document.for_print(), templates, options)
        cuts = list(split(page.chapters))
        # The longest parts go first, so that the workers end at about the same time.
        order = sorted(range(len(cuts)), key=lambda at: -sum(_work(b) for each in cuts[at] for b in each.blocks))
        sources = (_source(page, cuts[at]) for at in order)
        done = dict(zip(order, track(workers.map(lay_out, sources), "Laying out, part", len(cuts)), strict=True))
        parts = [done[at] for at in sorted(done)]
        total = sum(len(part.pages) for part in parts)
        context = {"total": total, "paper": options.paper, "language": document.language, "pdf": True}
        numbers = workers.submit(lay_out, templates.render("html/page_numbers.html.j2", **context), may_grow=False)
        return bind(parts, [not part[0].opens for part in cuts], numbers, document.title, document.language)


def _source(page: Page, part: Sequence[Stretch]) -> bytes:
    with formulas_shown(as_shapes):
        return _without_separators(page.render(part, pdf=True, paged=False))


def _without_separators(html: bytes) -> bytes:
    return html.replace("\N{LINE SEPARATOR}".encode(), b"\n").replace("\N{PARAGRAPH SEPARATOR}".encode(), b"\n")


def split(chapters: Sequence[Chapter]) -> Iterator[list[Stretch]]:
    """Cut between chapters where that will do, and within a chapter only if it is longer than a part."""
    part: list[Stretch] = []
    load = 0.0
    for chapter in chapters:
        for stretch in _stretches(chapter):
            work = sum(map(_work, stretch.blocks))
            is_closing = chapter is chapters[-1] and stretch.opens and stretch.closes  # too short for a part of its own
            if part and (not stretch.opens or (load + work > JOINED_WORK and not is_closing)):
                yield part
                part, load = [], 0
            part.append(stretch)
            load += work
    yield part


def _stretches(chapter: Chapter) -> list[Stretch]:
    runs: list[list[Block]] = [[]]
    load = 0.0
    for block in chapter.blocks:
        for number, piece in enumerate(_pieces(block)):
            follows_a_piece = number > 0
            if follows_a_piece or (load + _work(piece) > PART_WORK and load > CARD_MULTIPLE):
                runs.append([])
                load = 0
            runs[-1].append(piece)
            load += _work(piece)
    return [Stretch(chapter.anchor, chapter.title, run, run is runs[0], run is runs[-1]) for run in runs]


def _pieces(block: Block) -> list[Block]:
    if not isinstance(block, Listing):
        return [block]
    ends = list(accumulate(_sizes(len(block.entries), block.work)))
    return [replace(block, entries=block.entries[start:end]) for start, end in pairwise([0, *ends])]


def _sizes(count: int, work: float) -> Iterator[int]:
    """The last parts of a long listing are smaller and smaller, so that the workers end at about the same time."""
    longest_last = PART_WORK if count * work <= PART_WORK else PART_WORK / 2
    while count * work > longest_last:
        size = max(round(min(PART_WORK / work, count / 2)) // CARD_MULTIPLE, 1) * CARD_MULTIPLE
        yield min(size, count)
        count -= size
    if count > 0:
        yield count


def _work(block: Block) -> float:
    if isinstance(block, Listing):
        return block.work * len(block.entries)
    if isinstance(block, Topic):
        return sum(map(_work, block.blocks))
    if isinstance(block, Table):
        return CELL_WORK * len(block.head) * (len(block.rows) + 1)
    return CHART_WORK if isinstance(block, Chart) else BLOCK_WORK
