"""An item of a bank, with every default filled in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from icc_report.core.item_fields import declared_fields, item_field
from icc_report.core.keys import key_answers
from icc_report.support.frozen import EMPTY, freeze_fields
from icc_report.support.language import N_

Values = Mapping[str, Any]  # each a float, or a tuple of floats
DRAFT = "draft"  # a status, and the reason why such an item has no parameters
UNUSED, UNLINKED = "unused", "unlinked"  # why no sitting gives an item parameters


class ItemId(str):
    """An item's id within a statistic's value. A redacted copy has the item's public name in its place."""

    __slots__ = ()


@dataclass(frozen=True)
class Image:
    name: str
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Item:
    """One item. Each `item_field` is a key in a bank, and so is each of its model's parameters."""

    id: str = item_field("", "name", "The item's name, kept exactly as typed. The default is its position.")
    model: str = item_field(
        "", "name", "The item response model. The default follows from the parameters given.", public=True
    )
    parameters: Values = field(default_factory=dict)
    se: Values = item_field(
        EMPTY, "special", "Standard errors, by parameter.", title=N_("standard errors"), public=True
    )
    scale: str = item_field(
        "", "name", "The scale that the item measures. Different scales are never summed.", public=True
    )
    topic: str = item_field("", "name", "A content area, for tables and filters.", title=N_("topic"), public=True)
    stem: str = item_field("", "text", "The question, as plain text with $...$ maths.", title=N_("wording"))
    image: Image | None = item_field(None, "special", "A picture in the bank's folder or below.", title=N_("picture"))
    alt: str = item_field(
        "", "text", "What the picture shows, for readers who cannot see it.", title=N_("picture’s description")
    )
    options: Mapping[str, str] = item_field(
        EMPTY, "special", "The options by label, a list of them, or their number.", title=N_("options")
    )
    option_count: int | None = None
    key: str = item_field("", "text", "The label of the right option, or the answer.", title=N_("key"))
    scores: tuple[int, ...] = item_field(
        (),
        "whole numbers",
        "The score that each category stands for, counted from the responses' lowest.",
        title=N_("score categories"),
        public=True,
    )
    marks: tuple[float, ...] = item_field(
        (),
        "numbers",
        "The mark or code at which each category starts, if not 0, 1, 2 and so on.",
        title=N_("marks"),
        public=True,
    )
    mark_means: tuple[float, ...] = item_field(
        (),
        "numbers",
        "The mean mark in each category, where several marks share one.",
        title=N_("mean marks"),
        public=True,
    )
    mark_range: tuple[float, ...] = item_field(
        (),
        "numbers",
        "The least and the most that the item can give, if not the ends of its marks.",
        title=N_("range of marks"),
        public=True,
    )
    points: float | None = item_field(
        None,
        "number",
        "What the item is worth, if not the full mark in the responses.",
        title=N_("points"),
        public=True,
    )
    out_of: float | None = item_field(
        None,
        "number",
        "The full mark in the responses, which counts as the item's points.",
        title=N_("full mark in the responses"),
        public=True,
    )
    status: str = item_field(
        "",
        "choice",
        "How the item counts in a total. The default is scored.",
        title=N_("status"),
        choices=("scored", "credited", "dropped", "retired", DRAFT, "pretest"),
        public=True,
    )
    reverse: bool = item_field(False, "yes or no", "Its scores in a table of responses run the other way.")
    unestimated: str = item_field(
        "",
        "choice",
        "Why calibration could give it no parameters.",
        choices=("same-score", "no-answers", "alone", UNUSED, UNLINKED),
        public=True,
    )
    meta: Mapping[str, Any] = item_field(
        EMPTY, "special", "Anything else; shown on the item's card.", title=N_("other details")
    )
    accept: Mapping[str, str] = item_field(
        EMPTY,
        "special",
        "Flags that have been looked into, each with the reason for keeping the item.",
        title=N_("accepted flags"),
    )
    line: int | None = field(default=None, compare=False)
    part: Path | None = field(default=None, compare=False, repr=False)  # the file of `line`, if the bank includes it

    def __post_init__(self) -> None:
        if self.is_draft:  # its wording may still change, so no parameters describe it
            for name, value in {"unestimated": DRAFT, "model": "", "parameters": EMPTY, "se": EMPTY}.items():
                object.__setattr__(self, name, value)
        freeze_fields(self, "parameters", "se", "options", "meta", "accept")

    @property
    def is_draft(self) -> bool:
        """Return whether the item is still being written."""
        return self.status == DRAFT

    @property
    def is_out_of_use(self) -> bool:
        """Return whether the item is a draft or retired, so that nobody expects it on a test."""
        return self.status in (DRAFT, "retired")

    @property
    def is_scored(self) -> bool:
        """Return whether a person's own answer to the item counts in their total and their θ."""
        return self.status in ("", "scored")

    @property
    def counts(self) -> bool:
        """Return whether the item counts in a total: by its answer or, if it is credited, with full marks."""
        return self.is_scored or self.status == "credited"

    @property
    def key_answers(self) -> frozenset[str]:
        """Return the key in the form in which keys are compared. It is empty if the item has no key."""
        return key_answers(self.key, self.options)

    def has_another_key(self, key: str) -> bool:
        """Return whether `key` names other answers than the item's own key. A missing key differs from none."""
        return bool(key and self.key) and key_answers(key, self.options) != self.key_answers

    def is_keyed_unlike(self, other: Item) -> bool:
        """Return whether the item has another key than `other`, or is reversed where that is not."""
        return self.has_another_key(other.key) or self.reverse != other.reverse

    @property
    def mark_span(self) -> tuple[float, float] | None:
        """The least and the most that it can give, if the bank says."""
        marks = self.mark_range or self.marks
        return (marks[0], marks[-1]) if marks else None

    def worth(self, categories: int) -> tuple[float, ...]:
        """What each category earns."""
        return self.mark_means or self.marks or tuple(range(categories))


ITEM_FIELDS = declared_fields(Item)
PARAMETER_SPELLINGS = {"discrimination": "a", "difficulty": "b", "guessing": "c"}


def items_by_scale(items: Iterable[Item]) -> dict[str, list[Item]]:
    by_scale: dict[str, list[Item]] = {}
    for item in items:
        by_scale.setdefault(item.scale, []).append(item)
    return by_scale


def meta_text(value: Any) -> str:
    """A meta value, which may be a list or a mapping, on one line."""
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {meta_text(inner)}" for key, inner in value.items())
    return ", ".join(map(meta_text, value)) if isinstance(value, list) else str(value)
