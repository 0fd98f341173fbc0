"""A valid bank. Everything that the file left to a default is filled in."""

from __future__ import annotations

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from icc_report.core.keys import key_answers
from icc_report.support.frozen import freeze_fields
from icc_report.support.language import brief, decimal

if TYPE_CHECKING:
    from icc_report.core.grid import Array
    from icc_report.core.hooks import Cutoffs
    from icc_report.core.registry import Registry

FORMAT = 1
# No parameter may be named like one of an item's own keys.
ITEM_KEYS = {
    *("id", "model", "se", "scale", "topic", "stem", "image", "alt", "options", "key", "scores", "meta", "accept"),
    *("marks", "mark_means", "mark_range", "reverse", "unestimated"),
    *("discrimination", "difficulty", "guessing"),
}
Values = Mapping[str, Any]  # each a float, or a tuple of floats
Position = TypeVar("Position", float, "Array")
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

    def __post_init__(self) -> None:
        freeze_fields(self, "cut_scores", "stated_cuts")


@dataclass(frozen=True)
class Image:
    name: str
    media_type: str
    data: bytes = field(repr=False)


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    model: str
    parameters: Values
    se: Values = field(default_factory=dict)
    scale: str = ""
    topic: str = ""
    stem: str = ""
    image: Image | None = None
    alt: str = ""
    options: Mapping[str, str] = field(default_factory=dict)
    option_count: int | None = None
    key: str = ""
    scores: tuple[int, ...] = ()  # the score in a response table that each category stands for, if not 0, 1, 2…
    meta: Mapping[str, Any] = field(default_factory=dict)
    accept: Mapping[str, str] = field(default_factory=dict)
    line: int | None = field(default=None, compare=False)
    marks: tuple[float, ...] = ()  # the mark or code at which each category starts, if not 0, 1, 2…
    mark_means: tuple[float, ...] = ()  # of each category, where marks were grouped
    mark_range: tuple[float, ...] = ()  # the least and the most that it can give, if not the ends of `marks`
    reverse: bool = False
    unestimated: str = ""  # why it has no model and no parameters

    def __post_init__(self) -> None:
        freeze_fields(self, "parameters", "se", "options", "meta", "accept")

    @property
    def key_answers(self) -> frozenset[str]:
        """Return the key in the form in which keys are compared. It is empty if the item has no key."""
        return key_answers(self.key, self.options)

    def has_another_key(self, key: str) -> bool:
        """Return whether `key` names other answers than the item's own key. A missing key differs from none."""
        return bool(key and self.key) and key_answers(key, self.options) != self.key_answers

    @property
    def mark_span(self) -> tuple[float, float] | None:
        """The least and the most that it can give, if the bank says."""
        marks = self.mark_range or self.marks
        return (marks[0], marks[-1]) if marks else None

    def worth(self, categories: int) -> tuple[float, ...]:
        """What each category earns."""
        return self.mark_means or self.marks or tuple(range(categories))


@dataclass(frozen=True)
class Bank:
    title: str
    language: str
    markdown: bool
    scales: Mapping[str, Scale]
    items: tuple[Item, ...] = field(repr=False)
    cutoffs: Mapping[str, Cutoffs] = field(repr=False)
    calibration: Mapping[str, Any]
    registry: Registry = field(compare=False, repr=False)
    path: Path | None = field(default=None, compare=False)
    notes: tuple[str, ...] = field(default=(), compare=False, repr=False)  # how it was imported or calibrated
    unestimated: tuple[Item, ...] = field(default=(), repr=False)
    responses: Mapping[str, Any] = field(default_factory=dict, repr=False)  # how its responses are to be read
    forms: Mapping[str, tuple[str, ...]] = field(default_factory=dict, repr=False)  # the ids of each

    def __post_init__(self) -> None:
        freeze_fields(self, "scales", "cutoffs", "calibration", "responses", "forms")

    @property
    def everything(self) -> tuple[Item, ...]:
        """With the items that have no parameters."""
        return (*self.items, *self.unestimated)

    @property
    def files(self) -> tuple[Path, ...]:
        """The files that the bank was read from."""
        if self.path is None:
            return ()
        images = (item.image for item in self.everything if item.image)
        return (self.path, *dict.fromkeys(self.path.parent / image.name for image in images))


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
