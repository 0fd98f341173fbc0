"""The index's columns, and the filters above it."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from icc_report.analysis.interpret import heading
from icc_report.analysis.results import Analysis
from icc_report.irt.traits import NAMES
from icc_report.language import NOTHING, _, decimal
from icc_report.render.view.card import Card, model_name


class Column(NamedTuple):
    title: str
    text: Callable[[Card], str]
    sort_key: Callable[[Card], str | float | None]
    numeric: bool = False
    word: Callable[[Card], str] | None = None  # the label beside a number


class Facet(NamedTuple):
    title: str
    of: Callable[[Card], Iterable[str]]
    options: dict[str, int]  # each value's position in the menu


def _text_column(title: str, text: Callable[[Card], str]) -> Column:
    return Column(title, text, text)


def _trait_column(name: str, title: str) -> Column:
    def number(card: Card) -> float | None:
        verdict = card.result.verdicts.get(name)
        return None if verdict is None or verdict.number is None else round(verdict.number, 4)

    return Column(title, lambda card: decimal(number(card)), number, True, lambda card: "".join(_words(card, name)))


def _words(card: Card, name: str) -> list[str]:
    verdict = card.result.verdicts.get(name)
    return [verdict.word] if verdict else []


def _item_rest(card: Card) -> float | None:
    evidence = card.result.evidence
    return None if evidence is None or evidence.item_rest is None else round(evidence.item_rest, 4)


def _title(analysis: Analysis, name: str) -> str:
    return _(analysis.registry.interpreters[name].title) or heading(name)


def columns(analysis: Analysis, cards: Sequence[Card]) -> list[Column]:
    """The columns after the id. One with nothing to show is left out."""
    worst_first = {result.item.id: place for place, result in enumerate(analysis.flagged)}
    statuses = {"review": _("review"), "note": _("note"), "": ""}
    candidates = [
        _text_column(_("Scale"), lambda card: card.item.scale if len(analysis.scales) > 1 else ""),
        _text_column(_("Topic"), lambda card: card.item.topic),
        _text_column(_("Model"), lambda card: model_name(card.item.model)),
        *(_trait_column(name, _title(analysis, name)) for name in NAMES),
        Column(
            _("Expected"),
            lambda card: card.expected,
            lambda card: round(card.result.curves.expected_percent or 0, 2),
            True,
        ),
        Column(_("Item-rest"), lambda card: decimal(_item_rest(card)), _item_rest, True),
        Column(_("Flag"), lambda card: statuses[card.status], lambda card: worst_first.get(card.item.id)),
    ]
    return [column for column in candidates if any(column.text(card) not in ("", NOTHING) for card in cards)]


def facets(analysis: Analysis, cards: Sequence[Card]) -> list[Facet]:
    """A filter for each thing that items differ in."""
    to_review, unflagged = _("Any to review"), _("No flag")

    def flags(card: Card) -> list[str]:
        return [to_review] * (card.status == "review") + ([flag.title for flag in card.flags] or [unflagged])

    def by_verdict(name: str) -> tuple[str, Callable[[Card], Iterable[str]], list[str]]:
        bands = [_(label) for label in analysis.cutoffs[name].bands]
        return _title(analysis, name), lambda card: _words(card, name), bands

    candidates: list[tuple[str, Callable[[Card], Iterable[str]], list[str]]] = [
        (_("Flag"), flags, [to_review, unflagged]),
        (_("Scale"), lambda card: filter(None, [card.item.scale]), []),
        (_("Topic"), lambda card: filter(None, [card.item.topic]), []),
        (_("Model"), lambda card: [model_name(card.item.model)], []),
        *map(by_verdict, analysis.registry.interpreters),
    ]
    found = []
    for title, of, leading in candidates:
        combinations = dict.fromkeys(tuple(of(card)) for card in cards)
        present = dict.fromkeys(value for values in combinations for value in values)
        if len(combinations) > 1:
            ordered = dict.fromkeys([*(value for value in leading if value in present), *present])
            found.append(Facet(title, of, {value: position for position, value in enumerate(ordered)}))
    return found
