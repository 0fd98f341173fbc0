"""What reviewers decided about an item."""

from collections.abc import Iterable
from typing import NamedTuple

WORDS = ("accept", "revise", "reject")
OUTCOMES = ("disputed", "reject", "revise", "accept", "none")  # in the order that a report lists them


class Decision(NamedTuple):
    reviewer: str
    decision: str | None  # one of WORDS; None if the reviewer left only a note
    note: str
    stale: bool  # the item has changed since

    @property
    def has_lapsed(self) -> bool:
        """It would count if it were not stale. A note alone never would."""
        return self.stale and self.decision is not None


def current_words(decisions: Iterable[Decision]) -> set[str]:
    return {each.decision for each in decisions if each.decision and not each.stale}


def outcome_of(decisions: Iterable[Decision], is_reopened: bool) -> str:
    """Return what the decisions come to. There is no vote: one reviewer who disagrees makes a dispute."""
    words = set() if is_reopened else current_words(decisions)
    if len(words) > 1:
        return "disputed"
    return words.pop() if words else "none"
