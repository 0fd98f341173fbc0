"""One item's card: its content, its curves, and what they mean."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import Any, NamedTuple

from icc_report.core import printing
from icc_report.core.blocks import Block, Heading, Link, Listing, Paragraph, Picture, Prose, Span, Strong, Table, Text
from icc_report.core.item_results import Finding, ItemAnalysis, ItemResult, worst_first
from icc_report.core.items import Item, meta_text
from icc_report.core.keys import keyed_labels
from icc_report.core.plugins.hooks import MISKEY, Flag, Statistic, Verdict
from icc_report.core.results import Analysis
from icc_report.documents.cards.curves import Drawing, draw_cards
from icc_report.documents.cards.evidence import CardEvidence, card_evidence, options_panel, responses_line
from icc_report.documents.cards.panels import Panel, panel_of
from icc_report.documents.cards.parts import CardParts, OptionParts, PanelParts, QuestionParts
from icc_report.documents.cards.short import ShortCard, is_sound, short_card
from icc_report.documents.cards.unestimated import instead_of_curves
from icc_report.documents.cards.values import CardValues, card_values, pointer_thetas
from icc_report.documents.charts.item_charts import CardChart
from icc_report.documents.decision_words import decision_lines
from icc_report.documents.report.history import history_panel
from icc_report.documents.report.shared_notes import for_one_item, has_one_model, is_assumed, statistics_for
from icc_report.documents.report.statuses import status_meaning, status_word
from icc_report.support.language import NOTHING, _, brief, percent, sentences
from icc_report.support.progress import track

LINE_CHARACTERS = 90
OPTION_GAP = 8  # characters that an option's label and the space after it take
SEPARATOR = " · "
MOST_FLAG_CHARTS = 3
MOST_CARDS = 200  # that a large test gets by default
SHORT_WORK = 0.5  # of laying out a short card, in full ones
CARD_CHOICES: dict[str, Callable[[ItemResult], bool]] = {
    "all": lambda result: True,
    "full": lambda result: True,
    "review": lambda result: result.needs_review or result.is_unsettled or _awaits_a_decision(result),
    "none": lambda result: False,
}


class Option(NamedTuple):
    label: str
    text: str
    is_key: bool


@dataclass(slots=True)
class BasicCard:
    """What every card has. It is the whole card of an item without parameters."""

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
    status: str  # review, note, or empty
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
        """Return the path of the small curve in the index, or nothing if there is none."""
        return self.drawing.score if isinstance(self, Card) else ""


@dataclass(slots=True)
class Card(BasicCard):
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
                shared = _shared_fields(result, self.analysis.markdown)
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
            _short_parts(card, card.short) if isinstance(card, Card) and card.short else _parts(card)
            for card in self.cards
        ]

    @property
    def work(self) -> float:
        return fmean([SHORT_WORK if self.deck.is_short(result) else 1 for result in self.entries] or [1])

    def plain(self) -> Iterator[Block]:
        """Yield every card in full, since plain text has no pages to save."""
        for card in self.cards:
            yield from _parts(card).plain()


def anchor(item_id: str) -> str:
    """A link to an item that stays the same as the bank changes."""
    return "item-" + re.sub(r"[^\w.-]", lambda match: f"~{ord(match[0]):x}~", item_id)


def item_link(item_id: str) -> Link:
    return Link(item_id, anchor(item_id))


def model_name(result: ItemAnalysis) -> str:
    """Return the name of an item's model as it is printed. A plugin's model goes by its title, if it has one."""
    name, registry = result.item.model, result.wording.registry
    if registry and (model := registry.models[name]).title and not registry.owner(model).is_built_in:
        return _(model.title)
    is_abbreviation = re.fullmatch(r"\w{2,3}m?", name)
    return name.upper() if is_abbreviation else _(name.capitalize())


def scale_cards(
    results: Sequence[ItemAnalysis], in_the_report: Sequence[ItemAnalysis], may_shorten: bool = False
) -> list[Card]:
    """Return the cards of items that share a scale."""
    statistics = statistics_for("card", results)
    pairs = zip(track(results, "Drawing"), draw_cards(results), strict=True)
    names_models = not has_one_model(in_the_report)
    return [
        _card(
            result, drawing, for_one_item(statistics, result.observed), names_models, may_shorten and is_sound(result)
        )
        for result, drawing in pairs
    ]


def _shared_fields(result: ItemResult, markdown: bool, model: str = "") -> dict[str, Any]:
    """Return the fields of a card that need no curves."""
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
        "findings": list(map(_said_once, result.findings)),
        "accepted": [_without_repeat(flag, flag.accepted) for flag in result.flags if flag.accepted is not None],
        "status": "review" if result.needs_review else "note" if result.flags else "",
        "picture_alt": _picture_alt(item),
        "decisions": decision_lines(result),
    }


def _card(
    result: ItemAnalysis, drawing: Drawing, statistics: Sequence[Statistic], names_model: bool, is_short: bool
) -> Card:
    item, curves = result.item, result.curves
    expected = NOTHING if curves.expected_percent is None else percent(curves.expected_percent / 100)
    model = model_name(result) if names_model else ""
    verdicts = [name for name in result.verdicts if not is_assumed(result, name)]
    return Card(
        **_shared_fields(result, result.wording.markdown, model),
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
    """Return a verdict as a card words it. A curve that rises under a doubtful key earns no praise."""
    verdict = result.verdicts[name]
    is_suspect = any(flag.code == MISKEY and flag.level == "review" for flag in result.open_flags)
    if name == "discrimination" and is_suspect and verdict.label != "negative":
        text = _("The curve and its figures mean little until the key is settled.")
        return replace(verdict, word=_("in doubt"), text=text)
    return verdict


def _said_once(finding: Finding) -> Finding:
    return Finding(finding.flag, tuple(_without_repeat(each, finding.flag.text) for each in finding.symptoms))


def _without_repeat(flag: Flag, said: str) -> Flag:
    """Return a flag without its text if that is said beside it, as when a redacted copy withholds both."""
    return replace(flag, text="") if flag.text == said else flag


def _is_ticked_among_the_answers(result: ItemResult) -> bool:
    """Return whether the answers that people gave have the whole key, so that it needs no line of its own."""
    options = result.observed.options if result.observed else ()
    return [option.label for option in options if option.is_key] == [result.item.key]


def _options_fit_a_line(item: Item) -> bool:
    return sum(len(text) + OPTION_GAP for text in item.options.values()) <= LINE_CHARACTERS


def _panels(result: ItemAnalysis) -> list[Panel]:
    charts = [flag.lines for flag in result.open_flags if flag.lines][:MOST_FLAG_CHARTS]
    panels = [panel_of(lines, f"flag-{number}", result.scale.population) for number, lines in enumerate(charts, 1)]
    return [*panels, *filter(None, [options_panel(result), history_panel(result)])]


def _meta(item: Item, key_is_ticked: bool) -> list[tuple[str, str]]:
    meta = [] if item.is_scored else [(_("Status"), status_meaning(item))]
    if item.key and not key_is_ticked:
        meta.append((_("Key"), " / ".join(item.key.splitlines())))
    elif "+" in item.key and item.key not in item.options:  # ticks alone would read as alternatives
        meta.append((_("Key"), _("{options} (all are needed)", options=" / ".join(item.key.splitlines()))))
    if item.scores:
        meta.append((_("Scores of the categories"), ", ".join(map(str, item.scores))))
    span = item.mark_range or item.marks
    if len(span) == 2 and span != (0, 1):
        low, high = span
        meta.append((_("Scores"), _("{low} to {high}", low=brief(low), high=brief(high))))
    if item.mark_means:
        meta.append((_("Grouped for the model, from"), _(", ").join(map(brief, item.marks))))
    if item.reverse:
        meta.append((_("Scoring"), _reversal(item)))
    return meta + [(name, meta_text(value)) for name, value in item.meta.items()]


def _reversal(item: Item) -> str:
    if item.mark_span is None:
        return _("reversed")
    low, high = map(brief, item.mark_span)
    return _("reversed, so the answer {low} counts as {high} in every chart and figure here", low=low, high=high)


def parameters(result: ItemAnalysis) -> list[str]:
    item, population = result.item, result.scale.population

    return [f"{_(name)}\xa0=\xa0{', '.join(printing.estimates(item, name, population))}" for name in item.parameters]


def _facts(result: ItemAnalysis, expected: str) -> list[str]:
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


def _parts(card: BasicCard) -> CardParts:
    return CardParts(
        heading=Heading(card.item.id, card.anchor),
        tags=_line_of(card.tags),
        question=_question(card),
        findings=list(_finding_paragraphs(card.findings)),
        panels=_charted_parts(card) if isinstance(card, Card) else [PanelParts(None, card.instead_of_curves)],
        accepted=[_accepted_paragraph(flag) for flag in card.accepted],
        decisions=[Paragraph(line, "note") for line in card.decisions],
    )


def _short_parts(card: Card, short: ShortCard) -> CardParts:
    beside = [responses_line(short.responses), *map(_verdict_paragraph, short.verdicts)]
    notes = [Paragraph([Strong(flag.title), " ", flag.text]) for flag, _symptoms in card.findings]
    return replace(_parts(card), findings=notes, panels=[PanelParts(CardChart.of_short(card), beside)])


def _charted_parts(card: Card) -> list[PanelParts]:
    head, *rows = ([label, *cells] for label, cells in card.values.table)
    beside: list[Block] = [Table(head, rows)]
    if card.evidence:
        beside.append(responses_line(card.evidence.figures))
    beside += [Paragraph(SEPARATOR.join(card.parameters)), *map(_verdict_paragraph, card.verdicts)]
    if facts := _line_of(card.facts):
        beside.append(facts)
    return [PanelParts(CardChart.of_curves(card), beside), *(_panel_parts(card, panel) for panel in card.panels)]


def _line_of(phrases: Sequence[str]) -> Paragraph | None:
    return Paragraph(SEPARATOR.join(phrases)) if phrases else None


def _question(card: BasicCard) -> QuestionParts:
    item = card.item
    return QuestionParts(
        stem=Paragraph(Prose(item.stem, card.markdown)) if item.stem else None,
        picture=Picture(item.image, card.picture_alt) if item.image else None,
        options=[
            OptionParts(Strong(label), Prose(text, card.markdown), "✓ " + _("key") if is_key else "")
            for label, text, is_key in card.options
        ],
        options_fit_a_line=card.options_fit_a_line,
        meta=_line_of([_("{name}: {text}", name=name, text=value) for name, value in card.meta]),
    )


def _picture_alt(item: Item) -> str:
    return item.alt or _("Picture for item {id}", id=item.id)


def _verdict_paragraph(verdict: Verdict) -> Paragraph:
    title = f"{verdict.title} {verdict.printed}".rstrip()
    return Paragraph([Strong(f"{title}{SEPARATOR}{verdict.word}"), " ", verdict.text], "bullet")


def _panel_parts(card: Card, panel: Panel) -> PanelParts:
    beside: list[Block] = [Paragraph(panel.words)] if panel.words else []
    if panel.table:
        beside.append(panel.table)
    return PanelParts(CardChart.of_panel(card, panel) if panel.lines else None, beside)


def _finding_paragraphs(findings: Sequence[Finding]) -> Iterator[Paragraph]:
    """Yield each finding with its advice, followed by its symptoms."""
    for flag, symptoms in findings:
        status = _("review") if flag.level == "review" else _("note")
        text: list[str | Span] = [Strong(f"{flag.title}{SEPARATOR}{status}"), " ", sentences([flag.text, flag.advice])]
        yield Paragraph(text, "alert" if flag.level == "review" else "")
        for symptom in symptoms:
            yield Paragraph([Strong(symptom.title), f" {symptom.text}".rstrip()], "bullet")


def _accepted_paragraph(flag: Flag) -> Paragraph:
    return Paragraph(
        [Strong(f"{flag.title}{SEPARATOR}{_('accepted')}"), " ", sentences([flag.text, flag.accepted or ""])]
    )
