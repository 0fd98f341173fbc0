"""Put reviewers' decisions into words, in the same way wherever they are shown."""

from icc_report.core.blocks import Span, Strong, Text
from icc_report.core.decisions import Decision
from icc_report.core.item_results import ItemResult
from icc_report.support.language import N_, _

OUTCOME_WORDS = {
    "accept": N_("Accept"),
    "revise": N_("Revise"),
    "reject": N_("Reject"),
    "disputed": N_("Disputed"),
    "none": N_("Undecided"),
}


def outcome_word(outcome: str) -> str:
    """Return the translated word for "accept", "revise", "reject", "disputed" or "none"."""
    return _(OUTCOME_WORDS[outcome])


def decision_line(decision: Decision) -> list[str | Span]:
    """Return one decision as a line: the reviewer and the decision in bold, and then any note."""
    word = outcome_word(decision.decision) if decision.decision else _("Comment")
    if decision.stale:
        word = _("{decision} (stale)", decision=word)
    lead = Strong(" · ".join(filter(None, [decision.reviewer, word])))
    return [lead, " ", decision.note] if decision.note else [lead]


def decision_lines(result: ItemResult) -> list[Text]:
    """Return a line for each decision on an item, and a last line if a new flag has cancelled its acceptance."""
    lines: list[Text] = [decision_line(each) for each in result.decisions]
    return [*lines, [Strong(_("Reopened by a new flag"))]] if result.is_reopened else lines
