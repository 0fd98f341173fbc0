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
    """Return the word for a decision or an outcome, in the report's language."""
    return _(OUTCOME_WORDS[outcome])


def decision_line(decision: Decision) -> list[str | Span]:
    """Return one decision as a line: the reviewer and the decision in bold, and then any note."""
    word = outcome_word(decision.decision) if decision.decision else _("Comment")
    if decision.stale:
        word = _("{decision} (stale)", decision=word)
    lead = Strong(" · ".join(filter(None, [decision.reviewer, word])))
    return [lead, " ", decision.note] if decision.note else [lead]


def decision_lines(result: ItemResult) -> list[Text]:
    """Return what each reviewer said of an item, and whether a flag has reopened it since."""
    lines: list[Text] = [decision_line(each) for each in result.decisions]
    return [*lines, [Strong(_("Reopened by a new flag"))]] if result.is_reopened else lines
