"""An item of a bank, with all its defaults filled in."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from icc_report.core.item_fields import declared_fields, item_field
from icc_report.core.keys import key_answers
from icc_report.support.frozen import EMPTY, freeze_fields
from icc_report.support.language import N_

Values = Mapping[str, Any]  # by parameter name: a float, or a tuple of floats
DRAFT = "draft"  # both a status, and the value of `unestimated` for an item with that status
UNUSED, UNLINKED = "unused", "unlinked"  # values of `unestimated` for an item that gets no parameters from the sittings


class ItemId(str):
    """A string that is an item's id, for use inside the value of a statistic.

    A redacted report replaces every `ItemId` with the name that it shows for that item.
    """

    __slots__ = ()


@dataclass(frozen=True)
class Image:
    """A picture: its file name as the bank gives it, its media type, and its bytes."""

    name: str
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Item:
    """One item of a bank. It cannot be changed.

    The fields have the names of an item's keys in a bank, but the model's parameters are gathered in one dict.

    - `id`, `scale`, `topic`: the item's name, the name of its scale, and its content area.
    - `model`, `parameters`, `se`: the model's name, and the parameters and their standard errors by name.
    - `stem`, `image`, `alt`: the question, its picture, and the picture's description.
    - `options`, `option_count`, `key`: the options' texts by label, their number, and the right answer.
    - `scores`: the score that each category stands for, counted from the lowest score in the responses.
    - `marks`, `mark_means`: the mark at which each category starts, and the mean mark in each category.
    - `mark_range`: the lowest and the highest possible mark.
    - `points`, `out_of`: what the item is worth, and its full mark in the responses.
    - `status`: "scored" (also ""), "credited", "dropped", "retired", "draft" or "pretest".
    - `reverse`: whether the item is reverse-scored.
    - `unestimated`: a code that says why the item has no parameters, or "" if it has them.
    - `meta`: any other details.
    - `accept`: the reason for each accepted flag, by the flag's code.
    - `line`, `part`: the item's line number and, if the item is in a file that the bank includes, that file.
    """

    id: str = item_field("", "name", "The item's name, kept exactly as typed. The default is its position.")
    model: str = item_field(
        "", "name", "The item response model. The default follows from the parameters given.", public=True
    )
    parameters: Values = field(default_factory=dict)
    se: Values = item_field(
        EMPTY, "special", "Standard errors, by parameter.", title=N_("standard errors"), public=True
    )
    scale: str = item_field(
        "", "name", "The scale that the item measures. Items of different scales are never added together.", public=True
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
        "The score that each category stands for, counted from the lowest score in the responses.",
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
        "The lowest and the highest possible mark, if they are not the first and the last of marks.",
        title=N_("range of marks"),
        public=True,
    )
    points: float | None = item_field(
        None,
        "number",
        "What the item is worth, if that differs from its full mark in the responses.",
        title=N_("points"),
        public=True,
    )
    out_of: float | None = item_field(
        None,
        "number",
        "The item's full mark in the responses. A person with this mark earns all of the item's points.",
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
    reverse: bool = item_field(
        False,
        "yes or no",
        "Whether the item is reverse-scored: the lowest score in the responses counts as the highest.",
    )
    unestimated: str = item_field(
        "",
        "choice",
        "Why the item has no parameters. A calibration writes this.",
        choices=("same-score", "no-answers", "alone", UNUSED, UNLINKED),
        public=True,
    )
    meta: Mapping[str, Any] = item_field(
        EMPTY, "special", "Any other details. They are shown on the item's card.", title=N_("other details")
    )
    accept: Mapping[str, str] = item_field(
        EMPTY,
        "special",
        "Flags that have been checked, each with the reason for keeping the item.",
        title=N_("accepted flags"),
    )
    line: int | None = field(default=None, compare=False)
    part: Path | None = field(default=None, compare=False, repr=False)

    def __post_init__(self) -> None:
        if self.is_draft:  # a draft's wording may still change, so any parameters are dropped
            for name, value in {"unestimated": DRAFT, "model": "", "parameters": EMPTY, "se": EMPTY}.items():
                object.__setattr__(self, name, value)
        freeze_fields(self, "parameters", "se", "options", "meta", "accept")

    @property
    def is_draft(self) -> bool:
        """Whether the item is still being written."""
        return self.status == DRAFT

    @property
    def is_out_of_use(self) -> bool:
        """Whether the item is a draft or retired, so that it is not expected on a test."""
        return self.status in (DRAFT, "retired")

    @property
    def is_scored(self) -> bool:
        """Whether a person's answer to the item counts in their total and their θ."""
        return self.status in ("", "scored")

    @property
    def counts(self) -> bool:
        """Whether the item adds to a total: by its answer or, if it is credited, with full marks for everyone."""
        return self.is_scored or self.status == "credited"

    @property
    def texts(self) -> tuple[str, ...]:
        """The texts of the question, which may hold formulas: the stem and each option."""
        return (self.stem, *self.options.values())

    @property
    def key_answers(self) -> frozenset[str]:
        """The answers that the key accepts, in the form in which keys are compared. Empty without a key."""
        return key_answers(self.key, self.options)

    def has_another_key(self, key: str) -> bool:
        """Return whether `key` accepts different answers from the item's key. Return False if either is empty."""
        return bool(key and self.key) and key_answers(key, self.options) != self.key_answers

    def differs_in_key_or_reversal(self, other: Item) -> bool:
        """Return whether the two items have different keys, or only one of them is reverse-scored."""
        return self.has_another_key(other.key) or self.reverse != other.reverse

    @property
    def mark_span(self) -> tuple[float, float] | None:
        """The lowest and the highest possible mark, or None if the bank states no marks."""
        marks = self.mark_range or self.marks
        return (marks[0], marks[-1]) if marks else None

    def worth(self, categories: int) -> tuple[float, ...]:
        """Return the mark that each category earns. `categories` is the number of categories."""
        return self.mark_means or self.marks or tuple(range(categories))


ITEM_FIELDS = declared_fields(Item)
# Words that a bank may use in place of the parameters' letters.
PARAMETER_SPELLINGS = {"discrimination": "a", "difficulty": "b", "guessing": "c"}


def items_by_scale(items: Iterable[Item]) -> dict[str, list[Item]]:
    """Return the items grouped by the name of their scale, in their original order."""
    by_scale: dict[str, list[Item]] = {}
    for item in items:
        by_scale.setdefault(item.scale, []).append(item)
    return by_scale


def meta_text(value: Any) -> str:
    """Return a value of an item's `meta` as one line of text. The value may be a list or a mapping."""
    if isinstance(value, Mapping):
        return "; ".join(f"{key}: {meta_text(inner)}" for key, inner in value.items())
    return ", ".join(map(meta_text, value)) if isinstance(value, list) else str(value)
