"""The named parts of an item's card. A format reads them by name, or joins them with `plain`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from icc_report.core.blocks import Block, Heading, Paragraph, Picture, Prose, Span, Strong
from icc_report.documents.charts.item_charts import CardChart


class OptionParts(NamedTuple):
    label: Strong
    text: Prose
    key_mark: str  # empty unless the option is a key


@dataclass(frozen=True)
class QuestionParts(Block):
    """What the bank says of an item."""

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
    """A chart, such as that of the curves or of the options, with the words and tables beside it."""

    chart: CardChart | None  # None if there are no parameters, or too few points to draw
    beside: Sequence[Block]


@dataclass(frozen=True)
class CardParts(Block):
    """One card. The fields are in the order in which they are read."""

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
