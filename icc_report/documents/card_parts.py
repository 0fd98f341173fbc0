"""The named parts of an item's card. A format reads them by name, or joins them with `plain`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Heading, Paragraph, Picture, Prose, Span, Strong, Table
from icc_report.documents.item_charts import CardChart


class OptionParts(NamedTuple):
    label: Strong
    text: Prose
    key_mark: str  # empty unless the option is a key


@dataclass(frozen=True)
class QuestionParts(Block):
    """What the bank says of an item. An item without parameters has this too."""

    stem: Paragraph | None
    picture: Picture | None
    options: Sequence[OptionParts]
    options_fit_a_line: bool
    meta: Paragraph | None

    def plain(self) -> Iterator[Block]:
        yield from filter(None, [self.stem, self.picture])
        for option in self.options:
            text: list[str | Span] = [option.label, " ", option.text]
            if option.key_mark:
                text.append(f" {option.key_mark}")
            yield Paragraph(text, "bullet")
        if self.meta:
            yield self.meta


class PanelParts(NamedTuple):
    """A further chart, such as that of the options, with the words or the table beside it."""

    chart: CardChart | None  # None if there are too few points to draw
    beside: Sequence[Block]


@dataclass(frozen=True)
class CardParts(Block):
    """One card. The fields are in the order in which they are read."""

    heading: Heading
    tags: Paragraph | None
    question: QuestionParts
    findings: Sequence[Paragraph]
    curves: CardChart
    values: Table
    responses: Paragraph | None
    parameters: Paragraph
    verdicts: Sequence[Paragraph]
    facts: Paragraph | None
    panels: Sequence[PanelParts]
    accepted: Sequence[Paragraph]
    decisions: Sequence[Paragraph]

    @property
    def beside_curves(self) -> list[Block]:
        parts = [self.values, self.responses, self.parameters, *self.verdicts, self.facts]
        return [part for part in parts if part]

    @property
    def charts(self) -> list[CardChart]:
        return [self.curves, *(panel.chart for panel in self.panels if panel.chart)]

    def plain(self) -> Iterator[Block]:
        yield self.heading
        if self.tags:
            yield self.tags
        yield from self.question.plain()
        yield from self.findings
        yield self.curves
        yield from self.beside_curves
        for panel in self.panels:
            if panel.chart:
                yield panel.chart
            yield from panel.beside
        yield from self.accepted
        yield from self.decisions
