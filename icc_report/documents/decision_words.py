"""How a decision is worded, wherever it is shown."""

from icc_report.core.blocks import Span, Strong
from icc_report.core.decisions import Decision
from icc_report.support.language import N_, _

OUTCOME_WORDS = {
    "accept": N_("Accept"),
    "revise": N_("Revise"),
    "reject": N_("Reject"),
    "disputed": N_("Disputed"),
    "none": N_("Undecided"),
}


def outcome_word(outcome: str) -> str:
    return _(OUTCOME_WORDS[outcome])


def decision_line(decision: Decision) -> list[str | Span]:
    word = outcome_word(decision.decision) if decision.decision else _("Comment")
    if decision.stale:
        word = _("{decision} (stale)", decision=word)
    lead = Strong(" · ".join(filter(None, [decision.reviewer, word])))
    return [lead, " ", decision.note] if decision.note else [lead]
