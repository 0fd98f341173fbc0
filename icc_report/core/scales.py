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
FIXED_ANCHORS = "fixed-anchors"  # a LinkRecord's method, if a calibration kept the anchors' parameters fixed
FARTHEST = 6  # a θ more than this many SDs from the mean describes nobody
ROUND_STEPS = (1, 2, 2.5, 5, 10, 20)
MOST_TICKS, TICK_REACH = 7, 3.2  # an axis has at most 7 ticks, within 3.2 SDs of the mean


@dataclass(frozen=True)
class Population:
    """The normal distribution of θ, with `mean` and `sd`, among the people that a scale is meant for.

    Labels such as "easy", expected scores and reliability all refer to this population.
    """

    mean: float = 0.0
    sd: float = 1.0

    @property
    def magnitude(self) -> int:
        """The power of ten that is nearest to the SD: 0 for logits, and 2 for a scale with an SD of 100."""
        return round(math.log10(self.sd))

    def theta(self, z: Position) -> Position:
        """Return the θ that lies `z` SDs from the mean."""
        return self.mean + self.sd * z

    def show(self, theta: float | None) -> str:
        """Return a θ, or a distance between two, as text that is precise to about a hundredth of an SD."""
        return decimal(theta, max(0, 2 - self.magnitude))

    @cached_property
    def ticks(self) -> tuple[float, ...]:
        """The values of θ, such as -3, -2… 3, that label axes and tables: at most seven evenly spaced round numbers."""
        low, high = self.mean - TICK_REACH * self.sd, self.mean + TICK_REACH * self.sd
        unit = 10.0 ** math.floor(math.log10(self.sd))
        for step in (unit * size for size in ROUND_STEPS):
            multiples = range(math.ceil(low / step), math.floor(high / step) + 1)
            if len(multiples) <= MOST_TICKS:
                break
        return tuple(round(multiple * step, 3 - self.magnitude) for multiple in multiples)

    @property
    def tick_labels(self) -> list[str]:
        """The `ticks` as text."""
        return [brief(tick) for tick in self.ticks]

    def standardized(self, theta: float) -> float:
        """Return how many SDs a θ lies above the mean."""
        return (theta - self.mean) / self.sd

    def is_near(self, theta: float | None) -> bool:
        """Return whether a θ is within six SDs of the mean, so that it can describe real people."""
        return theta is not None and abs(self.standardized(theta)) <= FARTHEST

    def share_below(self, theta: float) -> float:
        """Return the share of the population whose θ is below this value."""
        return math.erfc((self.mean - theta) / self.sd / math.sqrt(2)) / 2


@dataclass(frozen=True)
class Reported:
    """The scale on which scores are published. A reported score is `slope` × θ + `intercept`."""

    name: str = ""
    slope: float = 1.0
    intercept: float = 0.0

    def of(self, theta: Any) -> Any:
        """Return the reported score for a θ, or for an array of θs."""
        return self.slope * theta + self.intercept

    def decimals(self, population: Population) -> int:
        """Return the number of decimals that shows a reported score to about a hundredth of an SD."""
        return max(0, 2 - round(math.log10(self.slope * population.sd)))


@dataclass(frozen=True)
class StatedCut:
    """A cut score as the user stated it, if not as a θ: a reported score, a total or a percentage.

    A total refers to `form` or, if that is empty, to the whole scale.
    """

    reported: float | None = None
    total: float | None = None
    form: str = ""
    percent: float | None = None  # of the highest total that a person can earn
    equated: float | None = None  # the total that a link gave, before it was rounded
    without: tuple[str, ...] = field(default=(), compare=False)  # the dropped items that a stored total leaves out

    @property
    def is_by_total(self) -> bool:
        """Whether the cut score is a total or a percentage."""
        return self.reported is None


CutsByScale = Mapping[str, Mapping[str, StatedCut]]


@dataclass(frozen=True)
class LinkRecord:
    """The record of how a calibration was put on the scale of an older bank."""

    to: str = ""  # the older bank's title, or its file's name
    method: str = ""  # the linking method, or FIXED_ANCHORS
    anchors: int = 0  # the number of anchor items
    excluded: tuple[str, ...] = ()  # the ids of the shared items that were not used as anchors
    drifted: tuple[str, ...] = ()  # the ids of the shared items that drifted and were not excluded


@dataclass(frozen=True)
class Scale:
    """One scale of a bank: the θ that a set of items measures, with its population and cut scores.

    - `name`: the scale's name. It is empty for the items that name no scale.
    - `kind`: "test" or "survey".
    - `D`: the scaling constant by which slopes are multiplied, usually 1 or 1.7.
    - `population`: the `Population`.
    - `cut_scores`: each cut score as a θ, by name.
    - `stated_cuts`: the cut scores that were given as a total, a percentage or a reported score, as they were given.
    - `reported`: the `name`, `slope` and `intercept` of the scale on which scores are published, or None.
    - `origin`: an id for the scale's zero point and unit, if the bank states it. See `Bank.origin_of`.
    - `linked`: the record of how the scale was linked to an older bank, or None.
    """

    name: str = ""
    kind: str = "test"
    D: float = 1.0
    population: Population = Population()
    cut_scores: Mapping[str, float] = field(default_factory=dict)
    reported: Reported | None = None
    stated_cuts: Mapping[str, StatedCut] = field(default_factory=dict)
    # A cut score's total can differ from the total that is expected at its θ. This holds the difference, as a share
    # of the distance from the expected total to the highest total or, if it is negative, to the lowest.
    stretches: Mapping[str, float] = field(default_factory=dict, compare=False, repr=False)
    origin: str = field(default="", repr=False)
    linked: LinkRecord | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        freeze_fields(self, "cut_scores", "stated_cuts", "stretches")

    @property
    def rising_cuts(self) -> list[str]:
        """The names of the cut scores, the lowest first."""
        return sorted(self.cut_scores, key=lambda name: (self.cut_scores[name], self.stretches.get(name, 0)))

    @property
    def is_by_total(self) -> bool:
        """Whether people pass by their total and not by θ, which is so if any cut score is a total or a percentage."""
        return any(cut.is_by_total for cut in self.stated_cuts.values())
