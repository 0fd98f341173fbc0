"""Collect what one item's card shows: the item's content, its curves, and the verdicts and flags on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from icc_report.core import printing
from icc_report.core.blocks import Block, Link, Text
from icc_report.core.item_results import Finding, ItemAnalysis, ItemResult
from icc_report.core.items import Item, meta_text
from icc_report.core.keys import keyed_labels
from icc_report.core.plugins.hooks import MISKEY, Flag, Statistic, Verdict
from icc_report.documents.cards.curves import Drawing, draw_cards
from icc_report.documents.cards.evidence import CardEvidence, card_evidence, options_panel
from icc_report.documents.cards.panels import Panel, panel_of
from icc_report.documents.cards.short import ShortCard, is_sound, short_card
from icc_report.documents.cards.values import CardValues, card_values
from icc_report.documents.decision_words import decision_lines
from icc_report.documents.report.history import history_panel
from icc_report.documents.report.shared_notes import has_one_model, is_assumed, statistics_for, statistics_for_item
from icc_report.documents.report.statuses import status_meaning, status_word
from icc_report.support.language import NO_VALUE_DASH, _, brief, percent
from icc_report.support.progress import track

LINE_CHARACTERS = 90
OPTION_GAP = 8  # characters that an option's label and the space after it take
MOST_FLAG_CHARTS = 3


class Option(NamedTuple):
    """One option of a multiple-choice item, as a card lists it."""

    label: str
    text: str
    is_key: bool


@dataclass(slots=True)
class BasicCard:
    """The fields that every card has. An item without parameters has only these."""

    result: ItemResult
    item: Item
    anchor: str
    markdown: bool
    tags: list[str]
    options: list[Option]
    options_fit_a_line: bool
    meta: list[tuple[str, str]]
    findings: list[Finding]
    accepted: list[Flag]
    status: str  # "review", "note", or "" if the item has no flag
    picture_alt: str
    decisions: list[Text]
    instead_of_curves: list[Block]

    @property
    def has_curves(self) -> bool:
        return isinstance(self, Card)

    @property
    def is_short(self) -> bool:
        return isinstance(self, Card) and self.short is not None

    @property
    def index_curve(self) -> str:
        """Return the SVG path of the small curve in the index, or "" if there is none."""
        return self.drawing.score if isinstance(self, Card) else ""


@dataclass(slots=True)
class Card(BasicCard):
    """The card of an item that has parameters, and so has curves and verdicts."""

    result: ItemAnalysis
    parameters: list[str]
    facts: list[str]
    verdicts: list[Verdict]
    expected: str
    drawing: Drawing
    alt: str
    values: CardValues
    evidence: CardEvidence | None
    panels: list[Panel]
    short: ShortCard | None  # None if the card is printed in full


def anchor(item_id: str) -> str:
    """Return the name by which links refer to an item's card.

    It depends only on the item's id, so a link stays valid when the bank changes.
    """
    return "item-" + re.sub(r"[^\w.-]", lambda match: f"~{ord(match[0]):x}~", item_id)


def item_link(item_id: str) -> Link:
    """Return a link to an item's card, with the item's id as its text."""
    return Link(item_id, anchor(item_id))


def model_name(result: ItemAnalysis) -> str:
    """Return the printed name of an item's model. A plugin's model is called by its title, if it has one."""
    name, registry = result.item.model, result.wording.registry
    if registry and (model := registry.models[name]).title and not registry.owner(model).is_built_in:
        return _(model.title)
    is_abbreviation = re.fullmatch(r"\w{2,3}m?", name)
    return name.upper() if is_abbreviation else _(name.capitalize())


def scale_cards(
    results: Sequence[ItemAnalysis], in_the_report: Sequence[ItemAnalysis], may_shorten: bool = False
) -> list[Card]:
    """Return the cards of some items of one scale.

    `in_the_report` holds all the items of the report. A card names its item's model, unless all those items have the
    same model. With `may_shorten`, an item gets a short card if `is_sound` is true of it.
    """
    statistics = statistics_for("card", results)
    pairs = zip(track(results, "Drawing"), draw_cards(results), strict=True)
    names_models = not has_one_model(in_the_report)
    return [
        _card(
            result,
            drawing,
            statistics_for_item(statistics, result.observed),
            names_models,
            may_shorten and is_sound(result),
        )
        for result, drawing in pairs
    ]


def shared_fields(result: ItemResult, markdown: bool, model: str = "") -> dict[str, Any]:
    """Return the values for a BasicCard's fields, by name, except for `instead_of_curves`."""
    item = result.item
    keys = keyed_labels(item.key, item.options) if item.options else []
    return {
        "result": result,
        "item": item,
        "anchor": anchor(item.id),
        "markdown": markdown,
        "tags": [tag for tag in (item.scale, item.topic, model, status_word(item)) if tag],
        "options": [Option(label, text, label in keys) for label, text in item.options.items()],
        "options_fit_a_line": _options_fit_a_line(item),
        "meta": _meta(item, key_is_ticked=bool(keys) or _is_ticked_among_the_answers(result)),
        "findings": list(map(_without_repeated_texts, result.findings)),
        "accepted": [_without_repeat(flag, flag.accepted) for flag in result.flags if flag.accepted is not None],
        "status": _flag_level(result),
        "picture_alt": _picture_alt(item),
        "decisions": decision_lines(result),
    }


def _flag_level(result: ItemResult) -> str:
    if result.needs_review:
        return "review"
    return "note" if result.flags else ""


def _card(
    result: ItemAnalysis, drawing: Drawing, statistics: Sequence[Statistic], names_model: bool, is_short: bool
) -> Card:
    """Return the card of an item with parameters. If `names_model` is true, the card shows the model's name."""
    item, curves = result.item, result.curves
    expected = NO_VALUE_DASH if curves.expected_percent is None else percent(curves.expected_percent / 100)
    model = model_name(result) if names_model else ""
    verdicts = [name for name in result.verdicts if not is_assumed(result, name)]
    return Card(
        **shared_fields(result, result.wording.markdown, model),
        instead_of_curves=[],
        parameters=parameters(result),
        facts=_facts(result, expected),
        verdicts=[_verdict(result, name) for name in verdicts],
        expected=expected,
        drawing=drawing,
        alt=_("Curves of item {id}; the table below gives their values.", id=item.id),
        values=card_values(result),
        evidence=card_evidence(result, statistics),
        panels=_panels(result),
        short=short_card(result, verdicts, statistics) if is_short else None,
    )


def _verdict(result: ItemAnalysis, name: str) -> Verdict:
    """Return a verdict as the card shows it. If the key may be wrong, the discrimination is called "in doubt"."""
    verdict = result.verdicts[name]
    is_suspect = any(flag.code == MISKEY and flag.level == "review" for flag in result.open_flags)
    if name == "discrimination" and is_suspect and verdict.label != "negative":
        text = _("The curve and its figures mean little until the key is settled.")
        return replace(verdict, word=_("in doubt"), text=text)
    return verdict


def _without_repeated_texts(finding: Finding) -> Finding:
    """Return the finding without the text of any secondary flag (symptom) that repeats the main flag's text."""
    return Finding(finding.flag, tuple(_without_repeat(each, finding.flag.text) for each in finding.symptoms))


def _without_repeat(flag: Flag, text_beside: str) -> Flag:
    """Return the flag without its text, if that text is the same as `text_beside`.

    This happens in a redacted copy, where several texts are replaced by the same sentence.
    """
    return replace(flag, text="") if flag.text == text_beside else flag


def _is_ticked_among_the_answers(result: ItemResult) -> bool:
    """Return whether the table of options shows a ✓ at exactly the key, so that the card need not print the key too."""
    options = result.observed.options if result.observed else ()
    return [option.label for option in options if option.is_key] == [result.item.key]


def _options_fit_a_line(item: Item) -> bool:
    return sum(len(text) + OPTION_GAP for text in item.options.values()) <= LINE_CHARACTERS


def _panels(result: ItemAnalysis) -> list[Panel]:
    """Return the charts that follow the item's curves: for its flags, its options and its earlier sittings."""
    charts = [flag.lines for flag in result.open_flags if flag.lines][:MOST_FLAG_CHARTS]
    panels = [panel_of(lines, f"flag-{number}", result.scale.population) for number, lines in enumerate(charts, 1)]
    return [*panels, *filter(None, [options_panel(result), history_panel(result)])]


def _meta(item: Item, key_is_ticked: bool) -> list[tuple[str, str]]:
    """Return the labelled details under the question: the status, the key, the scoring and the user's own fields."""
    meta = [] if item.is_scored else [(_("Status"), status_meaning(item))]
    if item.key and not key_is_ticked:
        meta.append((_("Key"), " / ".join(item.key.splitlines())))
    elif "+" in item.key and item.key not in item.options:  # ticks alone would suggest that one is enough
        meta.append((_("Key"), _("{options} (all are needed)", options=" / ".join(item.key.splitlines()))))
    if item.scores:
        meta.append((_("Scores of the categories"), ", ".join(map(str, item.scores))))
    span = item.mark_range or item.marks
    if len(span) == 2 and span != (0, 1):
        low, high = span
        meta.append((_("Scores"), _("{low} to {high}", low=brief(low), high=brief(high))))
    if item.mark_means:
        meta.append((_("Grouped for the model, starting at"), _(", ").join(map(brief, item.marks))))
    if item.reverse:
        meta.append((_("Scoring"), _reversal(item)))
    return meta + [(name, meta_text(value)) for name, value in item.meta.items()]


def _reversal(item: Item) -> str:
    """Return the words that explain how a reversed item is scored."""
    if item.mark_span is None:
        return _("reversed")
    low, high = map(brief, item.mark_span)
    return _("reversed, so the answer {low} counts as {high} in every chart and figure here", low=low, high=high)


def parameters(result: ItemAnalysis) -> list[str]:
    """Return each of an item's parameters as text, such as "a = 1.20", with any standard error."""
    item, population = result.item, result.scale.population
    return [f"{_(name)}\xa0=\xa0{', '.join(printing.estimates(item, name, population))}" for name in item.parameters]


def _facts(result: ItemAnalysis, expected: str) -> list[str]:
    """Return the phrases that give the item's expected score and the θ at which it is most informative.

    The expected score is left out if there are responses. The θ is left out if it prints the same as the difficulty, or
    is far from the population's mean.
    """
    curves, population = result.curves, result.scale.population
    facts = []
    if curves.expected_percent is not None and not result.observed:
        if curves.maximum == 1:
            facts.append(_("Expected correct: {share}", share=expected))
        else:
            facts.append(_("Expected score: {share} of the maximum", share=expected))
    peak, difficulty = population.show(curves.peak_theta), result.verdicts.get("difficulty")
    if population.is_near(curves.peak_theta) and not (difficulty and difficulty.printed == peak):
        facts.append(_("Most informative at θ = {theta}", theta=peak))
    return facts


def _picture_alt(item: Item) -> str:
    return item.alt or _("Picture for item {id}", id=item.id)
