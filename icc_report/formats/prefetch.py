"""Start to draw a document's charts and formulas before its pages need them."""

from collections.abc import Iterable, Iterator

from icc_report.core.blocks import Block, Chart, Document, Formula, Topic
from icc_report.documents.cards.deck import Cards
from icc_report.formats.figures.charts import prefetch_charts
from icc_report.formats.html.prose import formulas_in
from icc_report.formats.maths.typeset import prefetch_formulas
from icc_report.formats.templating.theme import Theme

# With so few cards the pages are ready before the charts, so this process has time to typeset the formulas itself.
FEW_CARDS = 200


def prefetch(document: Document, theme: Theme) -> None:
    """Start to draw all the document's charts and to typeset all its formulas, in workers where that is faster."""
    blocks = list(_flatten(document.blocks()))
    prefetch_charts((block for block in blocks if isinstance(block, Chart)), theme)
    formulas = [formula for block in blocks for formula in _formulas(block)]
    cards = sum(len(block.entries) for block in blocks if isinstance(block, Cards))
    prefetch_formulas(formulas, has_time=cards <= FEW_CARDS)


def _flatten(blocks: Iterable[Block]) -> Iterator[Block]:
    """Yield the blocks, with each Topic replaced by the blocks inside it."""
    for block in blocks:
        if isinstance(block, Topic):
            yield from _flatten(block.blocks)
        else:
            yield block


def _formulas(block: Block) -> Iterator[tuple[str, bool]]:
    """Yield the LaTeX of each formula in a block, and whether the formula is inline."""
    if isinstance(block, Formula) and block.latex:
        yield block.latex, False
    if isinstance(block, Cards):
        for result in block.entries:
            texts = [text for text in result.item.texts if "$" in text]
            yield from ((latex, True) for text in texts for latex in formulas_in(text, block.deck.analysis.markdown))
