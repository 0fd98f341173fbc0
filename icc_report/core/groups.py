"""What responses say about groups of people, such as by gender or country."""

from typing import NamedTuple

from icc_report.core.items import ItemId

SIGNIFICANT = 0.05


class Group(NamedTuple):
    name: str
    n: int
    mean: float | None  # of the total score, where people took the same items
    sd: float | None
    theta: float  # the mean of their EAPs


class Groups(NamedTuple):
    column: str
    shown: tuple[Group, ...]
    too_small: int  # groups, of which nothing more is said
    without: int  # people with no group


class GroupComparison(NamedTuple):
    column: str
    reference: str
    focal: str
    n_reference: int
    n_focal: int
    matched_on: str  # total or theta
    left_out: tuple[ItemId, ...]  # of the matching, in the second pass
    purified: bool  # False if too few items were left for one
    net_effect: float  # the marks that the items that differ add to a focal person's total


class GroupPoint(NamedTuple):
    """Each group's mean score among people of similar ability, as a share of the item's range."""

    theta: float
    reference: float
    focal: float


class Dif(NamedTuple):
    """One item in one comparison. Whatever is positive favours the focal group."""

    column: str
    reference: str
    focal: str
    n_reference: int
    n_focal: int
    chi_square: float
    p: float
    class_: str
    favours: str
    difference: float  # in marks, among people of equal ability
    delta: float | None  # these three with two scores
    delta_se: float | None
    nonuniform_p: float | None
    crosses: bool
    effect_size: float | None  # these two with more
    effect_se: float | None
    tentative: bool
    points: tuple[GroupPoint, ...]  # only if it is flagged
    adjusted_p: float = 0.0  # allows for the scale's other comparisons, if it has any
    gap_low: float | None = None  # if it crosses: the gap in the chance of the upper score, below the crossing
    gap_high: float | None = None  # and above it

    @property
    def adjusted_class(self) -> str:
        """Return the class, or the negligible one if so many comparisons could give this difference by chance."""
        return self.class_ if self.adjusted_p < SIGNIFICANT else "A" * len(self.class_)

    @property
    def differs(self) -> bool:
        """Return whether one group is favoured throughout, by more than is negligible or due to chance."""
        return not self.adjusted_class.startswith("A")

    @property
    def is_large(self) -> bool:
        return self.adjusted_class.startswith("C")

    @property
    def is_flagged(self) -> bool:
        return self.differs or self.crosses
