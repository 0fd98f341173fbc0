"""A document as one HTML file that needs nothing else."""

from typing import Any

from icc_report.core.blocks import Document
from icc_report.core.hooks import WriteOptions
from icc_report.documents.index import Index
from icc_report.formats.authorship import sealed
from icc_report.formats.environment import Templates
from icc_report.formats.page import Page

EAGER_CARDS = 400  # beyond this many items the page shows them a batch at a time


def render_html(document: Document, options: WriteOptions) -> bytes:
    page = Page(document, Templates(options.templates), options)
    index = next((block for block in document.blocks() if isinstance(block, Index)), None)
    paged = index is not None and len(index.entries) > EAGER_CARDS
    return sealed(page.render(page.whole(), pdf=False, paged=paged, script_data=_script_data(index) if index else None))


def _script_data(index: Index) -> dict[str, Any]:
    """For each item, what the script searches, filters and sorts by."""
    layout = index.layout
    rows = []
    for card in index.cards:
        item = card.item
        content = [item.id, item.scale, item.topic, item.stem, *item.options.values(), *(text for _, text in card.meta)]
        facets = [[facet.options[value] for value in facet.of(card)] for facet in layout.facets]
        sort_keys = [column.sort_key(card) for column in layout.columns]
        rows.append([" ".join(filter(None, content)), facets, sort_keys, item.id, card.anchor])
    return {"items": rows, "thetas": layout.deck.pointer_thetas}
