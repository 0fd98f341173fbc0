"""Arrange an item's card as named parts. A format reads the parts by name, or joins them with `plain`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from icc_report.core.blocks import Block, Heading, Paragraph, Picture, Prose, Span, Strong, Table
from icc_report.core.item_results import Finding
from icc_report.core.plugins.hooks import Flag, Verdict
from icc_report.documents.cards.card import BasicCard, Card
from icc_report.documents.cards.evidence import responses_line
from icc_report.documents.cards.panels import Panel
from icc_report.documents.cards.short import ShortCard
from icc_report.documents.charts.item_charts import CardChart
from icc_report.support.language import _, sentences

SEPARATOR = " · "


class OptionParts(NamedTuple):
    """One option of the question, with its label and its text."""

    label: Strong
    text: Prose
    key_label: str  # empty unless the option is a key


@dataclass(frozen=True)
class QuestionParts(Block):
    """The item's content from the bank: its stem, picture, options and details."""

    stem: Paragraph | None
    picture: Picture | None
    options: Sequence[OptionParts]
    options_fit_a_line: bool
    meta: Paragraph | None

    def plain(self) -> Iterator[Block]:
        yield from filter(None, [self.stem, self.picture])
        for option in self.options:
            text: list[str | Span] = [option.label, " ", option.text]
            if option.key_label:
                text.append(f" {option.key_label}")
            yield Paragraph(text, "bullet")
        if self.meta:
            yield self.meta


class PanelParts(NamedTuple):
    """A chart, such as that of the curves or of the options, with the words and tables beside it."""

    chart: CardChart | None  # None if there are no parameters, or too few points to draw
    beside: Sequence[Block]


@dataclass(frozen=True)
class CardParts(Block):
    """The parts of one card, in the order in which they are read."""

    heading: Heading
    tags: Paragraph | None
    question: QuestionParts
    findings: Sequence[Paragraph]
    panels: Sequence[PanelParts]
    accepted: Sequence[Paragraph]
    decisions: Sequence[Paragraph]

    @property
    def charts(self) -> list[CardChart]:
        return [panel.chart for panel in self.panels if panel.chart]

    def plain(self) -> Iterator[Block]:
        yield self.heading
        if self.tags:
            yield self.tags
        yield from self.question.plain()
        yield from self.findings
        for panel in self.panels:
            if panel.chart:
                yield panel.chart
            yield from panel.beside
        yield from self.accepted
        yield from self.decisions


def card_parts(card: BasicCard) -> CardParts:
    """Return the parts of a full card."""
    return CardParts(
        heading=Heading(card.item.id, card.anchor),
        tags=_line_of(card.tags),
        question=_question(card),
        findings=list(_finding_paragraphs(card.findings)),
        panels=_charted_parts(card) if isinstance(card, Card) else [PanelParts(None, card.instead_of_curves)],
        accepted=[_accepted_paragraph(flag) for flag in card.accepted],
        decisions=[Paragraph(line, "note") for line in card.decisions],
    )


def short_card_parts(card: Card, short: ShortCard) -> CardParts:
    """Return the parts of a short card. It has one small chart, and it lists the item's flags without their advice."""
    beside = [responses_line(short.responses), *map(_verdict_paragraph, short.verdicts)]
    notes = [Paragraph([Strong(flag.title), " ", flag.text]) for flag, _symptoms in card.findings]
    return replace(card_parts(card), findings=notes, panels=[PanelParts(CardChart.of_short(card), beside)])


def _charted_parts(card: Card) -> list[PanelParts]:
    """Return the charts of an item with parameters, each with its text: first the curves, then any extra charts."""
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


def _verdict_paragraph(verdict: Verdict) -> Paragraph:
    title = f"{verdict.title} {verdict.printed}".rstrip()
    return Paragraph([Strong(f"{title}{SEPARATOR}{verdict.word}"), " ", verdict.text], "bullet")


def _panel_parts(card: Card, panel: Panel) -> PanelParts:
    beside: list[Block] = [Paragraph(panel.words)] if panel.words else []
    if panel.table:
        beside.append(panel.table)
    return PanelParts(CardChart.of_panel(card, panel) if panel.lines else None, beside)


def _finding_paragraphs(findings: Sequence[Finding]) -> Iterator[Paragraph]:
    """Yield a paragraph for each finding's main flag and its advice, and then one for each of its other flags."""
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
