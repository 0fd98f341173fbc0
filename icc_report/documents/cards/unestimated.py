"""What stands in the place of the curves on the card of an item without parameters."""

from icc_report.core.blocks import Block, Paragraph
from icc_report.core.item_results import Unestimated
from icc_report.core.results import Analysis
from icc_report.documents.cards.evidence import figures, option_table, responses_line
from icc_report.documents.report.history import history_table
from icc_report.documents.report.shared_notes import for_one_item
from icc_report.support.language import _, sentences


def instead_of_curves(result: Unestimated, analysis: Analysis) -> list[Block]:
    """Return the reason, unless a flag gives it, the evidence from any responses, and any history."""
    said = [] if any(flag.text == result.reason for flag in result.flags) else [result.reason]
    if result.item.is_scored and (result.observed or result.item.marks):
        said.append(_("It has no curve, but counts in the total scores and in alpha."))
    blocks: list[Block] = [Paragraph(sentences(said))] if said else []
    if evidence := result.observed:
        statistics = [each for each in analysis.registry.item_statistics.values() if "card" in each.places]
        blocks.append(responses_line(figures(evidence, for_one_item(statistics, evidence))))
        if table := option_table(evidence):
            blocks.append(table)
    if result.history:
        blocks.append(history_table(result))
    return blocks
