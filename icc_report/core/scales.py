"""A scale of a bank, with its population and cut scores."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from icc_report.support.frozen import freeze_fields
from icc_report.support.language import brief, decimal

if TYPE_CHECKING:
    from icc_report.core.grid import Array

Position = TypeVar("Position", float, "Array")
FIXED_ANCHORS = "fixed-anchors"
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
