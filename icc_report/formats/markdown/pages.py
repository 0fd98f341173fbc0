"""Write a document as Markdown. If there are many cards, they go on separate pages, each with its part of the index."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from pathlib import PurePath
from typing import NamedTuple
from urllib.parse import quote

from icc_report.core.blocks import Cell, Chapter, Document, Link, Listing, Table
from icc_report.core.item_results import ItemResult
from icc_report.core.plugins.hooks import Output, WriteOptions
from icc_report.documents.cards.card import anchor
from icc_report.documents.cards.deck import Cards
from icc_report.documents.report.index import Index
from icc_report.formats.markdown.assets import AssetFolder, slug
from icc_report.formats.markdown.escape import escape
from icc_report.formats.markdown.syntax import MarkdownWriter
from icc_report.formats.prefetch import prefetch
from icc_report.formats.templating.environment import Templates
from icc_report.support.language import _
from icc_report.support.progress import track
from icc_report.support.saving import checksum

PAGE_ITEMS = 100
ORPHAN = "---\norphan: true\n---"  # otherwise Sphinx would want the page in a toctree


class ItemPage(NamedTuple):
    """A separate page of cards."""

    title: str
    file: str
    results: Sequence[ItemResult]


def render_markdown(document: Document, options: WriteOptions) -> Output:
    """Return the main page or, if there are pictures or further pages, all the files by name."""
    templates = Templates(options.templates)
    prefetch(document, templates.theme)
    assets = AssetFolder(PurePath(options.name).stem, templates.theme["paper"])
    results = [result for block in document.blocks() if isinstance(block, Cards) for result in block.entries]
    pages = list(_pages(results)) if len(results) > PAGE_ITEMS else []
    on_this_page = {anchor(result.item.id): f"#item-{slug(result.item.id)}" for result in results}
    # Sites differ in how they link to an anchor on another page, so such links lead only to the page.
    on_other_pages = {page.file: assets.prefix + page.file for page in pages}
    on_other_pages |= {anchor(result.item.id): on_other_pages[page.file] for page in pages for result in page.results}

    opening, *chapters = document.chapters
    by_item = [chapter for chapter in chapters if isinstance(chapter.blocks[0], Index) or _has_cards(chapter)]
    if pages:
        chapters = [
            _with_page_list(pages, chapter) for chapter in chapters if not _is_redundant_index(chapter, results)
        ]
    writer = MarkdownWriter(templates, assets, on_this_page | on_other_pages)
    main = _joined(f"# {escape(document.title)}", writer.blocks(opening), *map(writer.chapter, chapters))

    assets.prefix = ""
    writer = MarkdownWriter(templates, assets, on_this_page)
    back = f"[{escape(document.title)}](../{quote(options.name)})"
    for page in track(pages, "Writing pages"):
        own = [writer.chapter(_with_only(page.results, chapter)) for chapter in by_item]
        assets.add(page.file, _joined(ORPHAN, f"# {escape(page.title)}", back, *own))
    main = checksum.add_to_text(main.rstrip(), checksum.MARKUP_LINE)
    return {options.name: main, **assets.files} if assets.files else main


def _joined(*pieces: str) -> bytes:
    return ("\n\n".join(pieces) + "\n").encode()


def _is_redundant_index(chapter: Chapter, with_cards: Sequence[ItemResult]) -> bool:
    """Return whether the chapter is an index whose items are all in the indexes of the separate pages."""
    index = chapter.blocks[0]
    return isinstance(index, Index) and len(index.entries) == len(with_cards)


def _has_cards(chapter: Chapter) -> bool:
    return isinstance(chapter.blocks[-1], Cards)


def _with_only(results: Sequence[ItemResult], chapter: Chapter) -> Chapter:
    """Return the chapter with only its index or its cards, and with only these items in them."""
    blocks = [replace(block, entries=results) for block in chapter.blocks if isinstance(block, Listing)]
    return replace(chapter, blocks=blocks)


def _with_page_list(pages: Sequence[ItemPage], chapter: Chapter) -> Chapter:
    """Return the chapter with a table of the pages instead of its cards. A chapter without cards is unchanged."""
    if not _has_cards(chapter):
        return chapter
    rows: list[list[Cell]] = [
        [Link(page.title, page.file), len(page.results), sum(result.needs_review for result in page.results)]
        for page in pages
    ]
    return replace(chapter, blocks=[*chapter.blocks[:-1], Table([_("Page"), _("Items"), _("To review")], rows)])


def _grouped(results: Sequence[ItemResult], key: Callable[[ItemResult], str]) -> dict[str, list[ItemResult]]:
    groups: dict[str, list[ItemResult]] = {}
    for result in results:
        groups.setdefault(key(result), []).append(result)
    return groups


def _pages(results: Sequence[ItemResult]) -> Iterator[ItemPage]:
    """Yield a page for each scale. A long scale gets one for each topic, and a long topic one for each 100 items."""
    scales = _grouped(results, lambda result: result.item.scale)
    for scale, members in scales.items():
        topics = _grouped(members, lambda result: result.item.topic) if len(members) > PAGE_ITEMS else {"": members}
        for topic, chosen in topics.items():
            title = " · ".join(filter(None, [scale if len(scales) > 1 else "", topic])) or _("Items")
            for start in range(0, len(chosen), PAGE_ITEMS):
                part = chosen[start : start + PAGE_ITEMS]
                span = f" ({start + 1}–{start + len(part)})" if len(chosen) > PAGE_ITEMS else ""
                name = slug(f"{scale}\n{topic}") + (f"-{start // PAGE_ITEMS + 1}" if start else "")
                yield ItemPage(title + span, f"items-{name}.md", part)
