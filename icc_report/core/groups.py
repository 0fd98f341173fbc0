"""What responses say about groups of people, such as by gender or country."""

from typing import NamedTuple

from icc_report.core.items import ItemId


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
    net_effect: float  # the marks that the items beyond class A add to a focal person's total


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
