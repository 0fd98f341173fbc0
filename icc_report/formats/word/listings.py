"""The blocks that have a form of their own in Word. Their words still come from the document."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from icc_report.core.blocks import Block, Cell, Table, Topic
from icc_report.documents.cards.deck import Cards
from icc_report.documents.cards.legend import MarksKey
from icc_report.documents.comparison.document import Changes
from icc_report.documents.report.glossary import Glossary
from icc_report.documents.report.index import Index
from icc_report.documents.report.summary import KeyFigures


def laid_out(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Topic):
            yield from replace(block, blocks=[]).plain()
            yield from laid_out(block.blocks)
        elif isinstance(block, Cards):
            yield from block.parts
        elif isinstance(block, Index):
            yield _index_table(block)
        elif isinstance(block, KeyFigures | Glossary | MarksKey | Changes):
            yield block
        else:
            yield from block.plain()


def _index_table(index: Index) -> Table:
    """As in the PDF: without a word after each number, so that the numbers line up."""
    columns = index.layout.columns
    rows: list[list[Cell]] = [[index.name_of(card), *(each.text(card) for each in columns)] for card in index.cards]
    return index.table(rows)
