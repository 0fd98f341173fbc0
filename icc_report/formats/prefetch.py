"""Starting on a document's charts and formulas, which its pages will ask for one by one."""

from collections.abc import Iterable, Iterator

from icc_report.core.blocks import Block, Chart, Document, Formula, Topic
from icc_report.documents.cards.deck import Cards
from icc_report.formats.figures.charts import draw_ahead
from icc_report.formats.html.prose import formulas_in
from icc_report.formats.maths.typeset import typeset_ahead
from icc_report.formats.templating.theme import Theme

MOST_CARDS_TO_WAIT = 200  # with fewer, the pages are ready before the charts, and there is time for the formulas here


def work_ahead(document: Document, theme: Theme) -> None:
    blocks = list(_within(document.blocks()))
    draw_ahead((block for block in blocks if isinstance(block, Chart)), theme)
    formulas = [formula for block in blocks for formula in _formulas(block)]
    cards = sum(len(block.entries) for block in blocks if isinstance(block, Cards))
    typeset_ahead(formulas, has_time=cards <= MOST_CARDS_TO_WAIT)


def _within(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        if isinstance(block, Topic):
            yield from _within(block.blocks)
        else:
            yield block


def _formulas(block: Block) -> Iterator[tuple[str, bool]]:
    """Each with whether it is inline."""
    if isinstance(block, Formula) and block.latex:
        yield block.latex, False
    if isinstance(block, Cards):
        for result in block.entries:
            texts = [text for text in (result.item.stem, *result.item.options.values()) if "$" in text]
            yield from ((latex, True) for text in texts for latex in formulas_in(text, block.deck.analysis.markdown))
