"""Write a document as one self-contained HTML file."""

from typing import Any

from icc_report.analysis.review.fingerprint import fingerprint
from icc_report.core.blocks import Document
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.documents.cards.card import BasicCard, Card
from icc_report.documents.cards.deck import Deck
from icc_report.documents.cards.geometry import x_of
from icc_report.documents.cards.values import POINTER, hundredths
from icc_report.documents.report.index import Index, IndexLayout
from icc_report.formats.html.page import Page
from icc_report.formats.html.reviewing import review_data
from icc_report.formats.maths.markup import definitions, sharing_glyphs
from icc_report.formats.templating.environment import Templates
from icc_report.support.language import _
from icc_report.support.saving import checksum

EAGER_CARDS = 400  # beyond this many items the page shows them a batch at a time


def render_html(document: Document, options: WriteOptions) -> bytes:
    """Return the document as an HTML page, with its styles, scripts and pictures inside it."""
    page = Page(document, Templates(options.templates), options)
    index = next((block for block in document.blocks() if isinstance(block, Index)), None)
    paged = index is not None and len(index.entries) > EAGER_CARDS
    with sharing_glyphs() as outlines:
        html = page.render(page.whole(), pdf=False, paged=paged, script_data=_script_data(index) if index else None)
    html = _append_to_body(html, definitions(outlines).encode())
    return checksum.add_to_text(html.rstrip(), checksum.MARKUP_LINE)


def _append_to_body(html: bytes, addition: bytes) -> bytes:
    """Insert HTML before </body>. The built-in template cannot do this, as a user may replace that template."""
    end = html.rfind(b"</body>")
    return html + addition if end < 0 else b"".join([html[:end], addition, html[end:]])


def _script_data(index: Index) -> dict[str, Any]:
    """Return the data that the page's script needs to search, filter, sort, compare curves and record decisions."""
    deck = index.layout.deck
    thetas = deck.pointer_thetas
    with_curves = [card for card in index.cards if isinstance(card, Card)]
    with_cards = [card.result for card in index.cards if card.anchor not in deck.hidden]
    return {
        "items": [_item_data(card, index.layout) for card in index.cards],
        "scales": {
            each.scale.name: {"thetas": thetas[each.scale.name], "ticks": _ticks(each)} for each in deck.analysis.scales
        },
        "shares": {card.anchor: _shares(card) for card in with_curves if _has_own_overlay_curve(card, deck)},
        "cardCounts": {
            "whole": _("Showing {shown} of {total} cards."),
            "range": _("Showing {first}–{last} of {total} cards."),
            "rangeOfMatches": _("Showing {first}–{last} of {total} matching cards."),
        },
        "review": review_data(deck.analysis, with_cards) if deck.shown else None,
    }


def _item_data(card: BasicCard, layout: IndexLayout) -> list[Any]:
    """Return an item's searchable text, filter values, sort keys, id, anchor and fingerprint.

    For an item without a card, the question's text and the fingerprint are left out, since the page does not show them.
    """
    item, has_card = card.item, card.anchor not in layout.deck.hidden
    content = [item.id, item.scale, item.topic, *(flag.title for flag in card.result.flags)]
    if has_card:
        content += [*item.texts, *(text for _name, text in card.meta)]
    facets = [[facet.options[value] for value in facet.of(card)] for facet in layout.facets]
    sort_keys = [column.sort_key(card) for column in layout.columns]
    row = [" ".join(filter(None, content)), facets, sort_keys, item.id, card.anchor]
    return [*row, fingerprint(card.result, layout.deck.analysis.redacted)] if has_card else row


def _ticks(scale: ScaleAnalysis) -> list[tuple[int, str]]:
    """Return the x position and the label of each tick on a scale's θ axis."""
    population = scale.scale.population
    positions = [x_of(population.standardized(theta)) for theta in population.ticks]
    return list(zip(positions, population.tick_labels, strict=True))


def _has_own_overlay_curve(card: Card, deck: Deck) -> bool:
    """Return whether the page's chart that compares items' curves needs extra data for this item.

    An item with two categories needs none if it has a card, because the card's curve is already on the page.
    """
    return bool(card.drawing.score) and (card.result.curves.maximum > 1 or card.anchor in deck.hidden)


def _shares(card: Card) -> list[int]:
    """Return the expected score as a percentage of the maximum, at each θ where the mouse pointer shows values."""
    return hundredths(card.result.curves.expected_share[POINTER])
