"""The types that hold statistics of groups of people, such as by gender or country."""

from typing import NamedTuple

from icc_report.core.items import ItemId

SIGNIFICANT = 0.05  # the significance level


class Group(NamedTuple):
    """The results of one group of people on a scale. It is an entry of `Groups.shown`.

    - `name`, `n`: the group's name and size.
    - `mean`, `sd`: the mean and SD of the total score, or None if people did not take the same items.
    - `theta`: the mean of the people's θ (EAP).
    """

    name: str
    n: int
    mean: float | None
    sd: float | None
    theta: float


class Groups(NamedTuple):
    """The groups that one column of the responses defines. It is an entry of `evidence.groups`.

    - `column`: the column's name.
    - `shown`: a `Group` for each group that is large enough to report.
    - `too_small`: the number of groups that are too small to report.
    - `without`: the number of people who have no group.
    """

    column: str
    shown: tuple[Group, ...]
    too_small: int
    without: int


class GroupComparison(NamedTuple):
    """The comparison of a focal group with the reference group. It is an entry of `evidence.comparisons`.

    - `column`: the column that defines the groups.
    - `reference`, `focal`, `n_reference`, `n_focal`: the names and sizes of the two groups.
    - `matched_on`: "total" or "theta", the measure on which people were matched.
    - `left_out`: the ids of the items that purification left out of that measure.
    - `purified`: False if too few items would have been left for purification.
    - `net_effect`: the marks that the items with DIF together add to the total of a person in the focal group.
    """

    column: str
    reference: str
    focal: str
    n_reference: int
    n_focal: int
    matched_on: str
    left_out: tuple[ItemId, ...]
    purified: bool
    net_effect: float


class GroupPoint(NamedTuple):
    """The mean scores of two groups on an item, among people near one `theta`. It is an entry of `Dif.points`.

    `reference` and `focal` are the two means, as shares of the item's range.
    """

    theta: float
    reference: float
    focal: float


class Dif(NamedTuple):
    """The differential item functioning (DIF) of one item between two groups. It is an entry of `evidence.dif`.

    A positive value always favours the focal group.

    - `column`: the column that defines the groups.
    - `reference`, `focal`: the names of the two groups.
    - `n_reference`, `n_focal`: how many people of each group were given the item.
    - `chi_square`, `p`: the Mantel-Haenszel test or, with more than two categories, Mantel's test.
    - `class_`: the ETS class, A, B or C. With more than two categories it is AA, BB or CC.
    - `favours`: "reference" or "focal".
    - `difference`: the focal group's mean mark minus the reference group's, among people of equal ability.
    - `delta`, `delta_se`: with two categories, the ETS delta and its standard error.
    - `nonuniform_p`, `crosses`: with two categories, the p-value for non-uniform DIF, and whether the groups' curves
      cross by a sizeable amount.
    - `effect_size`, `effect_se`: with more categories, `difference` divided by the item's SD, and its standard error.
    - `tentative`: whether a group is small, so that the result is uncertain.
    - `points`: the `GroupPoint`s for a chart, only if the item is flagged.
    - `adjusted_p`: `p`, corrected for the scale's other comparisons of groups.
    - `gap_low`, `gap_high`: if the curves cross, the focal group's probability of the upper category minus the
      reference group's, below and above the crossing.
    """

    column: str
    reference: str
    focal: str
    n_reference: int
    n_focal: int
    chi_square: float
    p: float
    class_: str
    favours: str
    difference: float
    delta: float | None
    delta_se: float | None
    nonuniform_p: float | None
    crosses: bool
    effect_size: float | None
    effect_se: float | None
    tentative: bool
    points: tuple[GroupPoint, ...]
    adjusted_p: float = 0.0
    gap_low: float | None = None
    gap_high: float | None = None

    @property
    def adjusted_class(self) -> str:
        """The DIF class, or A or AA (negligible) if `adjusted_p` is not significant."""
        return self.class_ if self.adjusted_p < SIGNIFICANT else "A" * len(self.class_)

    @property
    def differs(self) -> bool:
        """Whether the item has uniform DIF that is significant and not negligible."""
        return not self.adjusted_class.startswith("A")

    @property
    def is_large(self) -> bool:
        """Whether the adjusted class is C or CC."""
        return self.adjusted_class.startswith("C")

    @property
    def is_flagged(self) -> bool:
        """Whether the item has uniform DIF, or the groups' curves cross."""
        return self.differs or self.crosses
