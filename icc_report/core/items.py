"""A valid bank. Everything that the file left to a default is filled in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from hashlib import sha256
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, NotRequired, TypedDict, TypeVar

from icc_report.core.item_fields import declared_fields, item_field
from icc_report.core.keys import key_answers
from icc_report.support.frozen import EMPTY, freeze_fields
from icc_report.support.language import N_, brief, decimal

if TYPE_CHECKING:
    from icc_report.core.grid import Array
    from icc_report.core.plugins.hooks import Cutoffs
    from icc_report.core.plugins.registry import Registry

FORMAT = 1
Values = Mapping[str, Any]  # each a float, or a tuple of floats
Position = TypeVar("Position", float, "Array")
FIXED_ANCHORS = "fixed-anchors"
DRAFT = "draft"  # a status, and the reason why such an item has no parameters
UNUSED, UNLINKED = "unused", "unlinked"  # why no sitting gives an item parameters
ITEMS_IN_AN_ORIGIN = 3
FARTHEST = 6  # SDs from the mean
ROUND_STEPS = (1, 2, 2.5, 5, 10, 20)
MOST_TICKS, TICK_REACH = 7, 3.2  # within this many SDs of the mean


@dataclass(frozen=True)
class Population:
    """The normal distribution of θ that words and expected scores refer to."""

    mean: float = 0.0
    sd: float = 1.0

    @property
    def magnitude(self) -> int:
        """The power of ten of the scale's unit: 0 for logits, 2 for a scale with an SD of 100."""
        return round(math.log10(self.sd))

    def theta(self, z: Position) -> Position:
        """Return the θ that lies `z` SDs from the mean."""
        return self.mean + self.sd * z

    def show(self, theta: float | None) -> str:
        """A position or distance on the scale, to about a hundredth of an SD."""
        return decimal(theta, max(0, 2 - self.magnitude))

    @cached_property
    def ticks(self) -> tuple[float, ...]:
        """Round values of θ, for axes and tables: the closest set that has no more than seven."""
        low, high = self.mean - TICK_REACH * self.sd, self.mean + TICK_REACH * self.sd
        unit = 10.0 ** math.floor(math.log10(self.sd))
        for step in (unit * size for size in ROUND_STEPS):
            multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
            if len(multiples) <= MOST_TICKS:
                break
        return tuple(round(multiple * step, 3 - self.magnitude) for multiple in multiples)

    @property
    def tick_labels(self) -> list[str]:
        return [brief(tick) for tick in self.ticks]

    def at(self, z: Position) -> Position:
        """The θ that is so many SDs from the mean."""
        return self.mean + self.sd * z

    def standardized(self, theta: float) -> float:
        return (theta - self.mean) / self.sd

    def is_near(self, theta: float | None) -> bool:
        """Beyond, there is nobody for a θ to describe."""
        return theta is not None and abs(self.standardized(theta)) <= FARTHEST

    def share_below(self, theta: float) -> float:
        return math.erfc((self.mean - theta) / self.sd / math.sqrt(2)) / 2


@dataclass(frozen=True)
class Reported:
    """The scale on which scores are published."""

    name: str = ""
    slope: float = 1.0
    intercept: float = 0.0

    def of(self, theta: Any) -> Any:
        return self.slope * theta + self.intercept

    def decimals(self, population: Population) -> int:
        return max(0, 2 - round(math.log10(self.slope * population.sd)))


@dataclass(frozen=True)
class StatedCut:
    """A cut score that was not given as a θ. A total is that of a form, or else of the whole scale."""

    reported: float | None = None
    total: float | None = None
    form: str = ""
    percent: float | None = None  # of the most that a person can earn
    equated: float | None = None  # the total that a link gave, before it was rounded
    without: tuple[str, ...] = field(default=(), compare=False)  # the dropped items that a stored total leaves out

    @property
    def is_by_total(self) -> bool:
        """Return whether it is a total or a percentage."""
        return self.reported is None


CutsByScale = Mapping[str, Mapping[str, StatedCut]]


@dataclass(frozen=True)
class LinkRecord:
    """How a calibration was put on an older bank's scale."""

    to: str = ""  # the older bank's title, or its file's name
    method: str = ""  # that of the link, or FIXED_ANCHORS
    anchors: int = 0
    excluded: tuple[str, ...] = ()
    drifted: tuple[str, ...] = ()  # the shared items that no longer fit and were not excluded


@dataclass(frozen=True)
class Scale:
    """A set of items on one θ. The name is empty for items that name no scale."""

    name: str = ""
    kind: str = "test"
    D: float = 1.0
    population: Population = Population()
    cut_scores: Mapping[str, float] = field(default_factory=dict)  # each as a θ
    reported: Reported | None = None
    stated_cuts: Mapping[str, StatedCut] = field(default_factory=dict)
    # Where a cut score's total is not the one expected at its θ: the share of the way from there to full marks or, if
    # it is negative, to the least.
    stretches: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    origin: str = field(default="", repr=False)  # as the bank states it; see Bank.origin_of
    linked: LinkRecord | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        freeze_fields(self, "cut_scores", "stated_cuts", "stretches")

    @property
    def rising_cuts(self) -> list[str]:
        """Return the names of the cut scores, the lowest first."""
        return sorted(self.cut_scores, key=lambda name: (self.cut_scores[name], self.stretches.get(name, 0)))

    @property
    def is_by_total(self) -> bool:
        """Return whether levels go by totals, as they do if any cut score is a total or a percentage."""
        return any(cut.is_by_total for cut in self.stated_cuts.values())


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


class BookletPopulation(TypedDict):
    """The people who took one booklet, where a calibration gave each booklet its own mean and SD of θ."""

    scale: NotRequired[str]
    name: str
    n: int
    mean: float
    sd: float


class Calibration(TypedDict, total=False):
    """How a bank's parameters were estimated. A bank that was written by hand may have any of these keys, or none."""

    log_likelihood: float
    converged: bool
    n: int
    parameters: int
    anchors: int
    aic: float
    bic: float
    data: str  # a checksum of the responses
    priors: bool
    shrunk: bool
    large: bool  # some scale had so many items that its standard errors are approximate
    booklets: list[BookletPopulation]


def booklets_on(scale: str, calibration: Calibration) -> list[BookletPopulation]:
    """Return the booklets that had their own mean and SD on a scale."""
    return [booklet for booklet in calibration.get("booklets", ()) if booklet.get("scale", "") == scale]


class ReadingRules(TypedDict, total=False):
    """How a bank's responses are to be read."""

    cells: Literal["scores", "options"]
    blank: Literal["wrong", "missing"]
    missing: tuple[str, ...]
    valid: tuple[str, ...]
    map: Mapping[str, str]
    transpose: bool
    lowest: int  # the score at which items without marks start
    reordered: bool  # that its versions had different orders, which a key must give
    rescored: tuple[str, ...]  # the items whose key outweighs the marks in an export


class ItemSummary(NamedTuple):
    """How many people answered an item in a calibration, and their mean mark."""

    n: int
    mean: float


@dataclass(frozen=True)
class Sitting:
    """A calibrated bank that another bank lists as part of its history."""

    name: str
    bank: Bank = field(repr=False)  # with the origin of each scale stated
    items: Mapping[str, Item] = field(repr=False)  # by their ids in the bank that lists it
    edited: Mapping[str, tuple[str, ...]] = field(repr=False)  # by the same: of stem, options and key

    def scale_of(self, members: Iterable[Item]) -> Scale | None:
        """Return the sitting's scale for these items of the listing bank, or None if it has none of them."""
        return next((self.bank.scales[self.items[item.id].scale] for item in members if item.id in self.items), None)

    def is_comparable(self, item: Item, bank: Bank) -> bool:
        """Return whether the sitting marked a bank's item as that bank does, and is on the bank's scale."""
        own = self.items[item.id]
        is_marked_alike = "key" not in self.edited.get(item.id, ()) and own.reverse == item.reverse
        return is_marked_alike and self.bank.scales[own.scale].origin == bank.scales[item.scale].origin


@dataclass(frozen=True)
class Bank:
    title: str
    language: str
    markdown: bool
    scales: Mapping[str, Scale]
    everything: tuple[Item, ...] = field(repr=False)  # the items with and without parameters
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Calibration
    registry: Registry = field(compare=False, repr=False)
    path: Path | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # how it was imported or calibrated
    responses: ReadingRules = field(default_factory=ReadingRules, repr=False)
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # the ids of each
    observed: Mapping[str, ItemSummary] = field(default_factory=dict, repr=False)  # by id, if it was calibrated
    sources: tuple[Path, ...] = field(default=(), compare=False, repr=False)  # the YAML files that it names
    sittings: tuple[Sitting, ...] = field(default=(), compare=False, repr=False)  # the oldest first

    def __post_init__(self) -> None:
        freeze_fields(self, "scales", "cutoffs", "calibration", "responses", "forms", "observed")

    @cached_property
    def items(self) -> tuple[Item, ...]:
        """Return the items that have parameters, or are yet to be calibrated."""
        return tuple(item for item in self.everything if not item.unestimated)

    @cached_property
    def unestimated(self) -> tuple[Item, ...]:
        """Return the items without parameters: drafts, and those to which a calibration could give none."""
        return tuple(item for item in self.everything if item.unestimated)

    def origin_of(self, scale: str) -> str:
        """Return the name of a scale's zero and unit. Scales with the same origin have the same θ.

        Unless the bank states it, it is a checksum of the first items' parameters, so that items can be added.
        """
        if stated := self.scales[scale].origin:
            return stated
        first = islice((item for item in self.items if item.scale == scale), ITEMS_IN_AN_ORIGIN)
        numbers = str([sorted(item.parameters.items()) for item in first])
        return "s" + sha256(numbers.encode()).hexdigest()[:10]

    def with_items(self, changed: Iterable[Item]) -> Bank:
        """Return the bank with each of these items in the place of the one that has its id."""
        by_id = {item.id: item for item in changed}
        return replace(self, everything=tuple(by_id.get(item.id, item) for item in self.everything))

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the bank was read from."""
        if self.path is None:
            return self.sources
        images = (item.image for item in self.everything if item.image)
        return (self.path, *self.sources, *dict.fromkeys(self.path.parent / image.name for image in images))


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
