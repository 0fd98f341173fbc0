"""What stands in the place of the curves on the card of an item without parameters."""

from icc_report.core.blocks import Block, Paragraph
from icc_report.core.item_results import Unestimated
from icc_report.core.results import Analysis
from icc_report.documents.cards.evidence import option_table, responses_line, statistic_phrases
from icc_report.documents.report.history import history_table
from icc_report.documents.report.shared_notes import statistics_for_item
from icc_report.support.language import _, sentences


def instead_of_curves(result: Unestimated, analysis: Analysis) -> list[Block]:
    """Return the blocks that replace the curves on the card of an item without parameters.

    They give the reason (unless a flag gives it), the evidence from any responses, and any history.
    """
    parts = [] if any(flag.text == result.reason for flag in result.flags) else [result.reason]
    if result.item.is_scored and (result.observed or result.item.marks):
        parts.append(_("It has no curve, but counts in the total scores and in alpha."))
    blocks: list[Block] = [Paragraph(sentences(parts))] if parts else []
    if evidence := result.observed:
        statistics = [each for each in analysis.registry.item_statistics.values() if "card" in each.places]
        blocks.append(responses_line(statistic_phrases(evidence, statistics_for_item(statistics, evidence))))
        if table := option_table(evidence):
            blocks.append(table)
    if result.history:
        blocks.append(history_table(result))
    return blocks
