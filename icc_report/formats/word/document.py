"""Write a document as a Word file: its title, contents and chapters, and the layout of its pages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from icc_report.core.blocks import Block, Cell, Chapter, Chart, Document, Heading, Link, Table, Topic
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.documents.cards.deck import Cards
from icc_report.documents.cards.legend import ChartLegend
from icc_report.documents.cards.parts import CardParts
from icc_report.documents.comparison.document import Changes
from icc_report.documents.report.glossary import Glossary
from icc_report.documents.report.index import Index
from icc_report.documents.report.summary import KeyFigures
from icc_report.formats.figures.charts import prefetch_charts
from icc_report.formats.templating.environment import Templates
from icc_report.formats.word.body import Body
from icc_report.formats.word.cards import width_of
from icc_report.formats.word.markup import (
    FIELD_END,
    MILLIMETRE,
    field,
    field_start,
    paragraph,
    part,
    run,
    tag,
    with_fields,
)
from icc_report.formats.word.package import Package
from icc_report.formats.word.pictures import Pictures
from icc_report.formats.word.references import References
from icc_report.formats.word.styles import fonts_part, numbering_part, styles_part
from icc_report.support.language import _

PAPERS = {"A4": (11906, 16838), "Letter": (12240, 15840)}
MARGIN, EDGE = round(18 * MILLIMETRE), round(9 * MILLIMETRE)  # to the text, and to the header or footer
RUNNING_TITLE = 70  # characters
WORD_2013 = 15  # with a lower version, Word opens the file in compatibility mode


def render_word(document: Document, options: WriteOptions) -> bytes:
    """Return the document as a .docx file."""
    document = document.for_print()
    templates = Templates(options.templates)
    package = Package()
    chapters = [replace(chapter, blocks=list(_blocks_for_word(chapter.blocks))) for chapter in document.chapters]
    references = References(anchor for chapter in chapters for anchor in _anchors(chapter))
    pictures = Pictures(package, templates)
    blocks = [block for chapter in chapters for block in chapter.blocks]
    prefetch_charts((block for block in blocks if isinstance(block, Chart)), templates.theme)
    cards = [block for block in blocks if isinstance(block, CardParts)]
    pictures.prefetch_charts((chart, width_of(chart)) for card in cards for chart in card.charts)
    body = Body(pictures, references, PAPERS[options.paper][0] - 2 * MARGIN)

    opening, *rest = chapters
    text = [paragraph(run(document.subtitle), "Subtitle")] if document.subtitle else []
    text += [body.heading(document.title, opening.anchor, "Title"), body.blocks(opening.blocks, opening.title)]
    if len(rest) > 1:
        text.append(_contents(rest, references))
    for chapter in rest:
        text += [body.heading(chapter.title, chapter.anchor, "Heading1"), body.blocks(chapter.blocks, chapter.title)]
    text += [paragraph("", "CellEnd"), _section(package, document.title, options.paper)]
    pictures.warn_of_missing_labels(options.name)

    package.add("styles", styles_part(templates.theme, document.language))
    package.add("fontTable", fonts_part(templates.theme))
    package.add("numbering", numbering_part(references.list_starts))
    package.add("settings", _settings())
    return package.saved(part("document", tag("body", *text)), document.title, document.language)


def _blocks_for_word(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the blocks to write. A block that has no layout of its own in Word is replaced by its `plain()` blocks."""
    for block in blocks:
        if isinstance(block, Topic):
            yield from replace(block, blocks=[]).plain()
            yield from _blocks_for_word(block.blocks)
        elif isinstance(block, Cards):
            yield from block.parts
        elif isinstance(block, Index):
            yield _index_table(block)
        elif isinstance(block, KeyFigures | Glossary | ChartLegend | Changes):
            yield block
        else:
            yield from block.plain()


def _index_table(index: Index) -> Table:
    """Return the index of items as a table. Labels such as "easy" are left out, so that the numbers line up."""
    columns = index.layout.columns
    rows: list[list[Cell]] = [[index.name_of(card), *(each.text(card) for each in columns)] for card in index.cards]
    return index.table(rows)


def _anchors(chapter: Chapter) -> list[str]:
    return [chapter.anchor, *(block.anchor for block in chapter.plain() if isinstance(block, Heading))]


def _contents(chapters: Sequence[Chapter], references: References) -> str:
    r"""Return the table of contents, as a field with its entries filled in.

    The \n switch leaves out the page numbers, which are not known until Word lays out the document.
    """
    lines = [references.link(Link(chapter.title, chapter.anchor)) for chapter in chapters]
    lines[0] = field_start(r'TOC \o "1-1" \n \h') + lines[0]
    lines[-1] += FIELD_END
    kind = tag("docPartObj", tag("docPartGallery", val="Table of Contents"), tag("docPartUnique"))
    entries = [paragraph(run(_("Contents")), "TOCHeading"), *(paragraph(line, "TOC1") for line in lines)]
    return tag("sdt", tag("sdtPr", kind), tag("sdtContent", *entries))


def _section(package: Package, title: str, paper: str) -> str:
    """Add the headers and footers, and return the page settings. The first page has the title, and so no header."""
    running = title if len(title) <= RUNNING_TITLE else f"{title[:RUNNING_TITLE]}…"
    sentence = _("Page {page} of {pages}", page="{page}", pages="{pages}")
    numbers = with_fields(sentence, page=field("PAGE", ""), pages=field("NUMPAGES", ""))
    footer = part("ftr", paragraph(numbers, "Footer"))
    margins = [
        ("header", "default", part("hdr", paragraph(run(running), "Header"))),
        ("header", "first", part("hdr", paragraph("", "Header"))),
        ("footer", "default", footer),
        ("footer", "first", footer),
    ]
    references = [
        f'<w:{kind}Reference w:type="{pages}" r:id="{package.add(kind, xml, kind + str(number))}"/>'
        for number, (kind, pages, xml) in enumerate(margins, 1)
    ]
    width, height = PAPERS[paper]
    sides = dict.fromkeys(["top", "right", "bottom", "left"], MARGIN)
    page = tag("pgSz", w=width, h=height) + tag("pgMar", **sides, header=EDGE, footer=EDGE, gutter=0)
    return tag("sectPr", *references, page, tag("titlePg"))


def _settings() -> bytes:
    """Return the part of the file that holds Word's settings."""
    mode = tag("compatSetting", name="compatibilityMode", uri="http://schemas.microsoft.com/office/word", val=WORD_2013)
    maths = '<m:mathPr><m:mathFont m:val="Cambria Math"/></m:mathPr>'
    return part("settings", tag("compat", mode), maths, tag("doNotAutoCompressPictures"))
