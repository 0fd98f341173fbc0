"""The items that have no parameters, and so no card: their content, their evidence and the reason."""

from collections.abc import Iterator

from icc_report.core.blocks import Block, Heading, Paragraph, Strong
from icc_report.core.results import Analysis, Unestimated
from icc_report.documents.card_evidence import figures, option_table
from icc_report.documents.cards import SEPARATOR, anchor, decision_paragraphs, flag_paragraphs, question
from icc_report.documents.history import history_table
from icc_report.documents.in_common import for_one_item
from icc_report.support.language import _


def unestimated(analysis: Analysis) -> list[Block]:
    blocks: list[Block] = []
    for result in analysis.unestimated:
        with analysis.speaking(result.scale):
            blocks += _entry(result, analysis)
    if not blocks:
        return []
    if all(result.item.is_scored for result in analysis.unestimated):
        intro = _("These items count in the total scores and in alpha, but have no curves.")
    else:
        intro = _("These items have no curves. Those without a status count in the total scores and in alpha.")
    return [Paragraph(intro, "intro"), *blocks]


def _entry(result: Unestimated, analysis: Analysis) -> Iterator[Block]:
    item = result.item
    yield Heading(item.id, anchor(item.id))
    yield from question(item, analysis.markdown).plain()
    if all(flag.text != result.reason for flag in result.flags):
        yield Paragraph(result.reason)
    if evidence := result.observed:
        statistics = [each for each in analysis.registry.item_statistics.values() if "card" in each.places]
        yield Paragraph(
            [Strong(_("Responses")), " ", SEPARATOR.join(figures(evidence, for_one_item(statistics, evidence)))]
        )
        if table := option_table(evidence):
            yield table
    if result.history:
        yield history_table(result)
    yield from flag_paragraphs(result)
    yield from decision_paragraphs(result)
