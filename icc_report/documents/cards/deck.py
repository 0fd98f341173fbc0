"""Decide which items of a report get a card, and hold the block that lists the cards."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean

from icc_report.core.blocks import Block, Listing, Paragraph
from icc_report.core.item_results import ItemAnalysis, ItemResult, Unestimated, item_sort_key
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import BasicCard, Card, anchor, scale_cards, shared_fields
from icc_report.documents.cards.evidence import option_table, responses_line, statistic_phrases
from icc_report.documents.cards.parts import CardParts, card_parts, short_card_parts
from icc_report.documents.cards.short import is_sound
from icc_report.documents.cards.values import pointer_thetas
from icc_report.documents.report.history import history_table
from icc_report.documents.report.shared_notes import statistics_for_item
from icc_report.support.language import _, sentences

MOST_CARDS = 200  # the most cards that a large test gets by default
SHORT_WORK = 0.5  # the time to lay out a short card, as a share of the time for a full card
CARD_CHOICES: dict[str, Callable[[ItemResult], bool]] = {
    "all": lambda result: True,
    "full": lambda result: True,
    "review": lambda result: result.needs_review or result.is_unsettled or _awaits_a_decision(result),
    "none": lambda result: False,
}


def _awaits_a_decision(result: ItemResult) -> bool:
    """Return whether the item is a draft on which the reviewers have not decided."""
    return result.item.is_draft and result.outcome == "none"


def instead_of_curves(result: Unestimated, analysis: Analysis) -> list[Block]:
    """Return the blocks that replace the curves on the card of an item without parameters.

    The blocks say why the item has no parameters, unless a flag already says so. They also give its statistics from any
    responses, and the table of any earlier sittings.
    """
    parts = [] if any(flag.text == result.reason for flag in result.flags) else [result.reason]
    if result.item.is_scored and (result.observed or result.item.marks):
        parts.append(_("It has no curve, but counts in the total scores and in alpha."))
    blocks: list[Block] = [Paragraph(sentences(parts))] if parts else []
    if evidence := result.observed:
        statistics = [each for each in analysis.registry.item_statistics.values() if "card" in each.places]
        blocks.append(responses_line(statistic_phrases(evidence, statistics_for_item(statistics, evidence))))
        if table := option_table(evidence):
            blocks.append(table)
    if result.history:
        blocks.append(history_table(result))
    return blocks


class Deck:
    """The cards of one report, which are built when they are first needed.

    `shown` holds the items that get a card, and `listed` those that get a row in the index of items. `cards` is a key
    of CARD_CHOICES, or None for the default.
    """

    def __init__(self, analysis: Analysis, cards: str | None = None) -> None:
        self.analysis = analysis
        self.may_shorten = cards != "full"
        self.is_brief = analysis.is_large and cards not in ("all", "full")
        has_a_card = CARD_CHOICES[cards or ("review" if self.is_brief else "all")]
        self.shown = list(filter(has_a_card, analysis.everything))
        if self.is_brief:
            self.shown = sorted(self.shown, key=item_sort_key)[: None if cards else MOST_CARDS]
        self.listed = self.shown if self.is_brief else analysis.everything

    @cached_property
    def hidden(self) -> set[str]:
        """The link targets, such as "item-Q1", of the items that get no card."""
        shown = {result.item.id for result in self.shown}
        return {anchor(result.item.id) for result in self.analysis.everything if result.item.id not in shown}

    @cached_property
    def by_id(self) -> dict[str, BasicCard]:
        cards: dict[str, BasicCard] = {}
        listed = set(self.listed)
        for scale in self.analysis.scales:
            with self.analysis.use_language(scale.scale):
                if results := [result for result in scale.items if result in listed]:
                    own = scale_cards(results, self.analysis.items, self.may_shorten)
                    cards |= {card.item.id: card for card in own}
        for result in [each for each in self.analysis.unestimated if each in listed]:
            with self.analysis.use_language(result.scale):
                shared = shared_fields(result, self.analysis.markdown)
                cards[result.item.id] = BasicCard(**shared, instead_of_curves=instead_of_curves(result, self.analysis))
        return cards

    def is_short(self, result: ItemResult) -> bool:
        """Return whether the item gets a short card."""
        return self.may_shorten and isinstance(result, ItemAnalysis) and is_sound(result)

    def of(self, results: Sequence[ItemResult]) -> list[BasicCard]:
        """Return the cards of these items, which must be among those `listed`."""
        return [self.by_id[result.item.id] for result in results]

    @property
    def pointer_thetas(self) -> dict[str, list[str]]:
        return {each.scale.name: pointer_thetas(each) for each in self.analysis.scales}


@dataclass(frozen=True)
class Cards(Listing):
    """The block that lists the cards."""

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
        """Return the mean time to lay out one of these cards, as a multiple of the time for a full card."""
        return fmean([SHORT_WORK if self.deck.is_short(result) else 1 for result in self.entries] or [1])

    def plain(self) -> Iterator[Block]:
        """Yield the blocks of every card in full. Short cards only save pages, which plain text does not have."""
        for card in self.cards:
            yield from card_parts(card).plain()
