"""Build the index of items, which has a row for each item and filters above it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from icc_report.core.blocks import Block, Cell, Link, Listing, Table
from icc_report.core.decisions import OUTCOMES
from icc_report.core.item_results import TRAITS, ItemResult
from icc_report.core.plugins.hooks import Statistic
from icc_report.core.results import Analysis
from icc_report.documents.cards.card import BasicCard, Card, item_link, model_name
from icc_report.documents.cards.deck import Deck
from icc_report.documents.decision_words import outcome_word
from icc_report.documents.report.shared_notes import has_one_model, is_assumed, statistics_for
from icc_report.documents.report.statuses import status_word
from icc_report.support.language import NO_VALUE_DASH, _


class IndexColumn(NamedTuple):
    """One column of the index, with the functions that give a card's text and its sort key."""

    title: str
    text: Callable[[BasicCard], str]
    sort_key: Callable[[BasicCard], str | float | None]
    numeric: bool = False
    word: Callable[[BasicCard], str] | None = None  # the label beside a number


class Facet(NamedTuple):
    """One filter of the index. `of` gives the values that a card has, and `options` lists the menu."""

    title: str
    of: Callable[[BasicCard], Iterable[str]]
    options: dict[str, int]  # each value's position in the menu


class IndexLayout:
    """The columns and filters of the index. All the parts of a long index share one layout."""

    def __init__(self, deck: Deck) -> None:
        self.deck = deck

    @cached_property
    def columns(self) -> list[IndexColumn]:
        """The columns after the id, without those that have nothing to show."""
        cards = self.deck.by_id.values()
        candidates = _columns(self.deck.analysis)
        return [column for column in candidates if any(column.text(card) not in ("", NO_VALUE_DASH) for card in cards)]

    def numbers(self, card: BasicCard) -> list[str]:
        """Return the texts of a card's numeric columns."""
        return [column.text(card) for column in self.columns if column.numeric]

    @cached_property
    def facets(self) -> list[Facet]:
        return _facets(self.deck.analysis, self.deck.of(self.deck.listed))


@dataclass(frozen=True)
class Index(Listing):
    """The block that lists the items, with a row for each."""

    entries: Sequence[ItemResult]
    layout: IndexLayout
    work = 0.15

    @property
    def cards(self) -> list[BasicCard]:
        return self.layout.deck.of(self.entries)

    def name_of(self, card: BasicCard) -> str | Link:
        """Return an item's id, as a link if the item has a card."""
        return card.item.id if card.anchor in self.layout.deck.hidden else item_link(card.item.id)

    def plain(self) -> list[Block]:
        columns = self.layout.columns
        rows: list[list[Cell]] = [
            [self.name_of(card), *(_with_word(column, card) for column in columns)] for card in self.cards
        ]
        return [self.table(rows)]

    def table(self, rows: Sequence[Sequence[Cell]]) -> Table:
        head = [_("Item"), *(column.title for column in self.layout.columns)]
        return Table(head, rows, text_columns=len(head))


def _with_word(column: IndexColumn, card: BasicCard) -> str:
    return f"{column.text(card)} {column.word(card)}".rstrip() if column.word else column.text(card)


def _columns(analysis: Analysis) -> list[IndexColumn]:
    """Return every column that the index may have."""
    registry = analysis.registry
    worst_first = {result.item.id: rank for rank, result in enumerate(analysis.all_flagged)}
    one_model = has_one_model(analysis.items)
    # In the calibration sample, an item's expected score equals its observed mean, so that column would add nothing.
    is_calibrated = all(scale.observed and scale.observed.calibrated for scale in analysis.scales)
    statuses = {"review": _("review"), "note": _("note"), "": ""}
    return [
        _text_column(_("Scale"), lambda card: card.item.scale if len(analysis.scales) > 1 else ""),
        _text_column(_("Topic"), lambda card: card.item.topic),
        _text_column(
            _("Model"), lambda card: model_name(card.result) if isinstance(card, Card) and not one_model else ""
        ),
        _text_column(_("Status"), lambda card: status_word(card.item)),
        *map(_statistic_column, statistics_for("index", analysis.items)),
        *(_trait_column(name, registry.interpreters[name].heading) for name in TRAITS),
        IndexColumn(_("Expected"), lambda card: "" if is_calibrated else _expected(card), _expected_key, numeric=True),
        IndexColumn(_("Decision"), _outcome, lambda card: OUTCOMES.index(card.result.outcome), numeric=True),
        IndexColumn(_("Flag"), lambda card: statuses[card.status], lambda card: worst_first.get(card.item.id)),
    ]


def _text_column(title: str, text: Callable[[BasicCard], str]) -> IndexColumn:
    return IndexColumn(title, text, sort_key=text)


def _outcome(card: BasicCard) -> str:
    return NO_VALUE_DASH if card.result.outcome == "none" else outcome_word(card.result.outcome)


def _expected(card: BasicCard) -> str:
    return card.expected if isinstance(card, Card) else NO_VALUE_DASH


def _expected_key(card: BasicCard) -> float | None:
    return round(card.result.curves.expected_percent or 0, 2) if isinstance(card, Card) else None


def _trait_column(name: str, title: str) -> IndexColumn:
    """Return the column for discrimination, difficulty or guessing, with the value and a label such as "easy"."""

    def number(card: BasicCard) -> float | None:
        verdict = card.result.verdicts.get(name)
        return None if verdict is None or verdict.number is None else round(verdict.number, 4)

    def text(card: BasicCard) -> str:
        verdict = card.result.verdicts.get(name)
        return verdict.printed if verdict and verdict.printed else NO_VALUE_DASH

    def word(card: BasicCard) -> str:
        return "" if isinstance(card, Card) and is_assumed(card.result, name) else "".join(_words(card, name))

    return IndexColumn(title, text, number, numeric=True, word=word)


def _statistic_column(statistic: Statistic) -> IndexColumn:
    def value(card: BasicCard) -> str | float | None:
        found = card.result.evidence[statistic.name] if card.result.evidence else None
        return found if isinstance(found, int | float | str) else None

    def sort_key(card: BasicCard) -> str | float | None:
        found = value(card)
        return round(found, 4) if isinstance(found, float) else found

    return IndexColumn(statistic.heading, lambda card: statistic.printed(value(card)), sort_key, numeric=True)


def _words(card: BasicCard, name: str) -> list[str]:
    """Return the label of the card's verdict with this name, as a list that is empty if there is no such verdict."""
    verdict = card.result.verdicts.get(name)
    return [verdict.word] if verdict else []


def _facets(analysis: Analysis, cards: Sequence[BasicCard]) -> list[Facet]:
    """Return a filter for each property in which the items differ."""
    to_review, unflagged = _("Any to review"), _("No flag")

    def flags(card: BasicCard) -> list[str]:
        titles = [flag.title for flag in card.result.flags] or [unflagged]
        return [to_review, *titles] if card.status == "review" else titles

    def varies(facet: Facet | None) -> bool:
        """Return whether this filter separates the items that have parameters. Only those have models and verdicts."""
        return facet is not None and len({tuple(facet.of(card)) for card in cards if card.has_curves}) > 1

    def by_verdict(name: str) -> Facet | None:
        bands = [_(label) for label in analysis.cutoffs[name].bands]
        return _facet(analysis.registry.interpreters[name].heading, lambda card: _words(card, name), cards, bands)

    def by_statistic(statistic: Statistic) -> Facet | None:
        def classes(card: BasicCard) -> list[str]:
            value = card.result.evidence and card.result.evidence[statistic.name]
            return [value] if isinstance(value, str) else []

        return _facet(statistic.heading, classes, cards, sorted({value for card in cards for value in classes(card)}))

    by_model = _facet(_("Model"), lambda card: [model_name(card.result)] if isinstance(card, Card) else [], cards)
    candidates = [
        _facet(_("Flag"), flags, cards, [to_review, unflagged]),
        _facet(_("Decision"), lambda card: [outcome_word(card.result.outcome)], cards, [*map(outcome_word, OUTCOMES)]),
        _facet(_("Scale"), lambda card: filter(None, [card.item.scale]), cards),
        _facet(_("Topic"), lambda card: filter(None, [card.item.topic]), cards),
        _facet(_("Status"), lambda card: [status_word(card.item) or _("scored")], cards),
        *filter(varies, [by_model, *map(by_verdict, analysis.registry.interpreters)]),
        *map(by_statistic, statistics_for("index", analysis.items)),
    ]
    return [facet for facet in candidates if facet]


def _facet(
    title: str, of: Callable[[BasicCard], Iterable[str]], cards: Sequence[BasicCard], leading: Sequence[str] = ()
) -> Facet | None:
    """Return a filter, or None if all the cards have the same values. Values in `leading` come first in the menu."""
    combinations = dict.fromkeys(tuple(of(card)) for card in cards)
    if len(combinations) < 2:
        return None
    present = dict.fromkeys(value for values in combinations for value in values)
    ordered = dict.fromkeys([*(value for value in leading if value in present), *present])
    return Facet(title, of, {value: position for position, value in enumerate(ordered)})
