"""The blocks that have a form of their own in Word. Their words still come from the document."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from icc_report.core.blocks import Block, Cell, Paragraph, Prose, Span, Strong, Table, Text, Topic, spans
from icc_report.documents.cards import Card, Cards
from icc_report.documents.comparison import Changes
from icc_report.documents.glossary import Glossary
from icc_report.documents.index import Index
from icc_report.documents.marks_key import MarksKey
from icc_report.documents.summary import KeyFigures
from icc_report.formats.word.text import Styled


@dataclass(frozen=True)
class OneCard(Block):
    card: Card
    blocks: Sequence[Block]

    def plain(self) -> Sequence[Block]:
        return self.blocks


def laid_out(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Topic):
            yield from replace(block, blocks=[]).plain()
            yield from laid_out(block.blocks)
        elif isinstance(block, Cards):
            for card in block.cards:
                yield OneCard(card, list(replace(block, entries=[card.result]).plain()))
        elif isinstance(block, Index):
            yield _index_table(block)
        elif isinstance(block, KeyFigures | Glossary | MarksKey | Changes):
            yield block
        else:
            yield from block.plain()


def _index_table(index: Index) -> Table:
    """As in the PDF: without a word after each number, so that the numbers line up."""
    (table,) = index.plain()
    assert isinstance(table, Table)
    columns = index.layout.columns
    rows: list[list[Cell]] = [[index.name_of(card), *(each.text(card) for each in columns)] for card in index.cards]
    return replace(table, rows=rows)


def with_options_marked(blocks: Iterable[Block], on_one_line: bool) -> list[Block]:
    """With the key's tick in its colour, and short options side by side."""
    marked: list[Block] = []
    line: list[str | Span] = []
    for block in blocks:
        if not (isinstance(block, Paragraph) and _is_option(block)):
            marked.append(block)
            continue
        label, _space, words, *tick = spans(block.text)
        option = [label, "\N{EN SPACE}", words, *(Styled(str(each), "Key") for each in tick)]
        if on_one_line and line:
            line += ["\N{EM SPACE}\N{EM SPACE}", *option]
        else:
            line = option
            marked.append(Paragraph(line, "bullet"))
    return marked


def _is_option(paragraph: Paragraph) -> bool:
    return paragraph.style == "bullet" and is_wording(paragraph.text)


def is_wording(text: Text) -> bool:
    return any(isinstance(span, Prose) for span in spans(text))


def has_title(text: Text) -> bool:
    return any(isinstance(span, Strong) for span in spans(text)[:1])
