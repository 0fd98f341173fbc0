"""The set of cards in a report: which items get one, and the block that lists them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from icc_report.core.blocks import Block, Listing
from icc_report.core.item_results import ItemAnalysis, ItemResult, worst_first
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import BasicCard, Card, anchor, scale_cards, shared_fields
from icc_report.documents.cards.parts import (
    CardParts,
    card_parts,
    short_card_parts,
)
from icc_report.documents.cards.short import is_sound
from icc_report.documents.cards.unestimated import instead_of_curves
from icc_report.documents.cards.values import pointer_thetas

MOST_CARDS = 200  # that a large test gets by default
SHORT_WORK = 0.5  # of laying out a short card, in full ones
CARD_CHOICES: dict[str, Callable[[ItemResult], bool]] = {
    "all": lambda result: True,
    "full": lambda result: True,
    "review": lambda result: result.needs_review or result.is_unsettled or _awaits_a_decision(result),
    "none": lambda result: False,
}


def _awaits_a_decision(result: ItemResult) -> bool:
    return result.item.is_draft and result.outcome == "none"


class Deck:
    """An analysis's cards, built when they are first needed. The index has the `listed` items."""

    def __init__(self, analysis: Analysis, cards: str | None = None) -> None:
        self.analysis = analysis
        self.may_shorten = cards != "full"
        self.is_brief = analysis.is_large and cards not in ("all", "full")
        has_a_card = CARD_CHOICES[cards or ("review" if self.is_brief else "all")]
        self.shown = list(filter(has_a_card, analysis.everything))
        if self.is_brief:
            self.shown = sorted(self.shown, key=worst_first)[: None if cards else MOST_CARDS]
        self.listed = self.shown if self.is_brief else analysis.everything

    @cached_property
    def hidden(self) -> set[str]:
        """The anchors of the cards that are left out."""
        shown = {result.item.id for result in self.shown}
        return {anchor(result.item.id) for result in self.analysis.everything if result.item.id not in shown}

    @cached_property
    def by_id(self) -> dict[str, BasicCard]:
        cards: dict[str, BasicCard] = {}
        is_listed = set(self.listed).__contains__
        for scale in self.analysis.scales:
            with self.analysis.speaking(scale.scale):
                if results := list(filter(is_listed, scale.items)):
                    own = scale_cards(results, self.analysis.items, self.may_shorten)
                    cards |= {card.item.id: card for card in own}
        for result in filter(is_listed, self.analysis.unestimated):
            with self.analysis.speaking(result.scale):
                shared = shared_fields(result, self.analysis.markdown)
                cards[result.item.id] = BasicCard(**shared, instead_of_curves=instead_of_curves(result, self.analysis))
        return cards

    def is_short(self, result: ItemResult) -> bool:
        return self.may_shorten and isinstance(result, ItemAnalysis) and is_sound(result)

    def of(self, results: Sequence[ItemResult]) -> list[BasicCard]:
        return [self.by_id[result.item.id] for result in results]

    @property
    def pointer_thetas(self) -> dict[str, list[str]]:
        return {each.scale.name: pointer_thetas(each) for each in self.analysis.scales}


@dataclass(frozen=True)
class Cards(Listing):
    entries: Sequence[ItemResult]
    deck: Deck

    @property
    def cards(self) -> list[BasicCard]:
        return self.deck.of(self.entries)

    @property
    def parts(self) -> list[CardParts]:
        """Return the cards as they are printed."""
        return [
            short_card_parts(card, card.short) if isinstance(card, Card) and card.short else card_parts(card)
            for card in self.cards
        ]

    @property
    def work(self) -> float:
        return fmean([SHORT_WORK if self.deck.is_short(result) else 1 for result in self.entries] or [1])

    def plain(self) -> Iterator[Block]:
        """Yield every card in full, since plain text has no pages to save."""
        for card in self.cards:
            yield from card_parts(card).plain()
