"""One item's card: its content, its curves, and what they mean."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from icc_report.core import printing
from icc_report.core.blocks import Block, Heading, Link, Listing, Paragraph, Picture, Prose, Span, Strong, Table, Text
from icc_report.core.hooks import Flag, Statistic, Verdict
from icc_report.core.items import Item, meta_text
from icc_report.core.keys import keyed_labels
from icc_report.core.results import Analysis, Finding, ItemAnalysis, ItemResult
from icc_report.documents.card_curves import Drawing, draw_cards
from icc_report.documents.card_evidence import CardEvidence, card_evidence, options_panel
from icc_report.documents.card_parts import CardParts, OptionParts, PanelParts, QuestionParts
from icc_report.documents.card_values import CardValues, card_values, pointer_thetas
from icc_report.documents.decision_words import decision_line
from icc_report.documents.history import history_panel
from icc_report.documents.in_common import for_one_item, has_one_model, is_assumed, statistics_for
from icc_report.documents.item_charts import CardChart
from icc_report.documents.panels import Panel, panel_of
from icc_report.documents.statuses import status_meaning, status_word
from icc_report.support.language import NOTHING, _, brief, percent, sentences
from icc_report.support.progress import track

LINE_CHARACTERS = 90
OPTION_GAP = 8  # characters that an option's label and the space after it take
SEPARATOR = " · "
MOST_FLAG_CHARTS = 3
CARD_CHOICES: dict[str, Callable[[ItemAnalysis], bool]] = {
    "all": lambda result: True,
    "review": lambda result: result.needs_review or result.is_unsettled,
    "none": lambda result: False,
}


class Option(NamedTuple):
    label: str
    text: str
    is_key: bool


@dataclass(slots=True)
class Card:
    result: ItemAnalysis
    item: Item
    anchor: str
    markdown: bool
    tags: list[str]
    options: list[Option]
    options_fit_a_line: bool
    meta: list[tuple[str, str]]
    parameters: list[str]
    facts: list[str]
    verdicts: list[Verdict]
    findings: list[Finding]
    accepted: list[Flag]
    status: str  # review, note, or empty
    expected: str
    drawing: Drawing
    alt: str
    picture_alt: str
    values: CardValues
    evidence: CardEvidence | None
    panels: list[Panel]
    decisions: list[Text]


class Deck:
    """An analysis's cards, built when they are first needed."""

    def __init__(self, analysis: Analysis, cards: str = "all") -> None:
        self.analysis = analysis
        self.shown = [result for result in analysis.items if CARD_CHOICES[cards](result)]

    @cached_property
    def hidden(self) -> set[str]:
        """The anchors of the cards that are left out."""
        shown = {result.item.id for result in self.shown}
        return {anchor(result.item.id) for result in self.analysis.items if result.item.id not in shown}

    @cached_property
    def by_id(self) -> dict[str, Card]:
        cards: dict[str, Card] = {}
        for scale in self.analysis.scales:
            with self.analysis.speaking(scale.scale):
                cards |= {card.item.id: card for card in scale_cards(scale.items, self.analysis.items)}
        return cards

    def of(self, results: Sequence[ItemAnalysis]) -> list[Card]:
        return [self.by_id[result.item.id] for result in results]

    @property
    def pointer_thetas(self) -> dict[str, list[str]]:
        return {each.scale.name: pointer_thetas(each) for each in self.analysis.scales}


@dataclass(frozen=True)
class Cards(Listing):
    entries: Sequence[ItemAnalysis]
    deck: Deck

    @property
    def cards(self) -> list[Card]:
        return self.deck.of(self.entries)

    @property
    def parts(self) -> list[CardParts]:
        return [_parts(card) for card in self.cards]

    def plain(self) -> Iterator[Block]:
        for parts in self.parts:
            yield from parts.plain()


def anchor(item_id: str) -> str:
    """A link to an item that stays the same as the bank changes."""
    return "item-" + re.sub(r"[^\w.-]", lambda match: f"~{ord(match[0]):x}~", item_id)


def item_link(item_id: str) -> Link:
    return Link(item_id, anchor(item_id))


def model_name(name: str) -> str:
    is_abbreviation = re.fullmatch(r"\w{2,3}m?", name)
    return name.upper() if is_abbreviation else _(name.capitalize())


def scale_cards(results: Sequence[ItemAnalysis], in_the_report: Sequence[ItemAnalysis]) -> list[Card]:
    """The cards of items that share a scale."""
    statistics = statistics_for("card", results)
    pairs = zip(track(results, "Drawing"), draw_cards(results), strict=True)
    names_models = not has_one_model(in_the_report)
    return [_card(result, drawing, statistics, names_models) for result, drawing in pairs]


def _card(result: ItemAnalysis, drawing: Drawing, statistics: Sequence[Statistic], names_model: bool) -> Card:
    item, curves = result.item, result.curves
    keys = keyed_labels(item.key, item.options) if item.options else []
    expected = NOTHING if curves.expected_percent is None else percent(curves.expected_percent / 100)
    model = model_name(item.model) if names_model else ""
    return Card(
        result=result,
        item=item,
        anchor=anchor(item.id),
        markdown=result.wording.markdown,
        tags=[tag for tag in (item.scale, item.topic, model, status_word(item)) if tag],
        options=[Option(label, text, label in keys) for label, text in item.options.items()],
        options_fit_a_line=_options_fit_a_line(item),
        meta=_meta(item, key_is_ticked=bool(keys)),
        parameters=parameters(result),
        facts=_facts(result, expected),
        verdicts=[verdict for name, verdict in result.verdicts.items() if not is_assumed(result, name)],
        findings=result.findings,
        accepted=[flag for flag in result.flags if flag.accepted is not None],
        status="review" if result.needs_review else "note" if result.flags else "",
        expected=expected,
        drawing=drawing,
        alt=_("Curves of item {id}; the table below gives their values.", id=item.id),
        picture_alt=_picture_alt(item),
        values=card_values(result),
        evidence=card_evidence(result, for_one_item(statistics, result.observed)),
        panels=_panels(result),
        decisions=[decision_line(decision) for decision in result.decisions],
    )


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


def _parts(card: Card) -> CardParts:
    head, *rows = ([label, *cells] for label, cells in card.values.table)
    responses = None
    if card.evidence:
        responses = Paragraph([Strong(_("Responses")), " ", SEPARATOR.join(card.evidence.figures)])
    return CardParts(
        heading=Heading(card.item.id, card.anchor),
        tags=_line_of(card.tags),
        question=question(card.item, card.markdown),
        findings=list(_finding_paragraphs(card.findings)),
        curves=CardChart.of_curves(card),
        values=Table(head, rows),
        responses=responses,
        parameters=Paragraph(SEPARATOR.join(card.parameters)),
        verdicts=[_verdict_paragraph(verdict) for verdict in card.verdicts],
        facts=_line_of(card.facts),
        panels=[_panel_parts(card, panel) for panel in card.panels],
        accepted=list(_accepted_paragraphs(card.accepted)),
        decisions=decision_paragraphs(card.result),
    )


def _line_of(phrases: Sequence[str]) -> Paragraph | None:
    return Paragraph(SEPARATOR.join(phrases)) if phrases else None


def question(item: Item, markdown: bool) -> QuestionParts:
    keys = keyed_labels(item.key, item.options)
    meta = _meta(item, key_is_ticked=bool(keys))
    return QuestionParts(
        stem=Paragraph(Prose(item.stem, markdown)) if item.stem else None,
        picture=Picture(item.image, _picture_alt(item)) if item.image else None,
        options=[
            OptionParts(Strong(label), Prose(text, markdown), "✓ " + _("key") if label in keys else "")
            for label, text in item.options.items()
        ],
        options_fit_a_line=_options_fit_a_line(item),
        meta=_line_of([_("{name}: {text}", name=name, text=value) for name, value in meta]),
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


def flag_paragraphs(result: ItemResult) -> Iterator[Paragraph]:
    """Yield the findings, and then the flags that were accepted."""
    yield from _finding_paragraphs(result.findings)
    yield from _accepted_paragraphs(result.flags)


def _finding_paragraphs(findings: Sequence[Finding]) -> Iterator[Paragraph]:
    """Yield each finding with its advice, followed by its symptoms."""
    for flag, symptoms in findings:
        status = _("review") if flag.level == "review" else _("note")
        text: list[str | Span] = [Strong(f"{flag.title}{SEPARATOR}{status}"), " ", sentences([flag.text, flag.advice])]
        yield Paragraph(text, "alert" if flag.level == "review" else "")
        for symptom in symptoms:
            yield Paragraph([Strong(symptom.title), " ", symptom.text], "bullet")


def _accepted_paragraphs(flags: Sequence[Flag]) -> Iterator[Paragraph]:
    for flag in flags:
        if flag.accepted is not None:
            yield Paragraph(
                [Strong(f"{flag.title}{SEPARATOR}{_('accepted')}"), " ", sentences([flag.text, flag.accepted])]
            )


def decision_paragraphs(result: ItemResult) -> list[Paragraph]:
    return [Paragraph(decision_line(decision), "note") for decision in result.decisions]
