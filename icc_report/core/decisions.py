"""Reviewers' decisions on an item, and the outcome that they lead to."""

from collections.abc import Iterable
from typing import NamedTuple

DECISION_WORDS = ("accept", "revise", "reject")
OUTCOMES = ("disputed", "reject", "revise", "accept", "none")  # in the order that a report lists them


class Decision(NamedTuple):
    """One reviewer's decision on one item.

    - `reviewer`: the reviewer's name.
    - `decision`: "accept", "revise" or "reject", or None if the reviewer left only a note.
    - `note`: the reviewer's note, which may be empty.
    - `stale`: whether the item has changed since the reviewer saw it. A stale decision does not count.
    """

    reviewer: str
    decision: str | None
    note: str
    stale: bool

    @property
    def is_stale_decision(self) -> bool:
        """Whether the reviewer made a decision, not only a note, and it is stale."""
        return self.stale and self.decision is not None


def current_decision_words(decisions: Iterable[Decision]) -> set[str]:
    """Return which of "accept", "revise" and "reject" occur among the decisions that are not stale."""
    return {each.decision for each in decisions if each.decision and not each.stale}


def outcome_of(decisions: Iterable[Decision], is_reopened: bool) -> str:
    """Return the outcome of an item's decisions, which is one of OUTCOMES.

    There is no vote: if any two reviewers disagree, the outcome is "disputed". If `is_reopened` (the item was accepted,
    but has a new flag), the outcome is "none".
    """
    words = set() if is_reopened else current_decision_words(decisions)
    if len(words) > 1:
        return "disputed"
    return words.pop() if words else "none"
