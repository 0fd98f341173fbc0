"""Differential item functioning (DIF): whether people of equal ability in different groups do equally well."""

import math

import numpy as np

from icc_report import Array, ItemSample, Sample, Statistic
from icc_report.builtin.statistics.fairness.comparisons import CUTOFFS, comparisons, shown_groups
from icc_report.toolkit import N_, NO_GROUP, Dif, Group, Groups, Mask, _, rounded

DIGITS = 1  # decimals in a group's mean total


def groups(sample: Sample) -> list[Groups]:
    """Return a summary of the groups in each grouping column. Groups that are too small are only counted."""
    found = []
    for grouping in sample.groupings:
        indexes = shown_groups(sample, grouping)
        too_small = len(np.unique(grouping.places[grouping.places != NO_GROUP])) - len(indexes)
        others = int((~np.isin(grouping.places, indexes)).sum()) if too_small else 0
        shown = [_group(sample, grouping.names[index], grouping.places == index, others) for index in indexes]
        found.append(Groups(grouping.column, tuple(shown), too_small, int((grouping.places == NO_GROUP).sum())))
    return found


def _group(sample: Sample, name: str, members: Mask, others: int) -> Group:
    """Return a group's size, mean θ, and mean and SD of the total. `others` counts the people in unreported groups."""
    smallest = sample.limits("dif", CUTOFFS)["smallest"]
    hidden = others if others < smallest else 0
    digits = _safe_digits(sample.abilities, hidden, DIGITS + 1 - sample.scale.population.magnitude)
    theta = rounded(float(sample.abilities[members].mean()), digits)
    complete = members & sample.complete
    if sample.total is None or not sample.is_one_test or complete.sum() < smallest:
        return Group(name, int(members.sum()), None, None, theta)
    totals, digits = sample.total[complete], _safe_digits(sample.total[sample.complete], hidden, DIGITS)
    return Group(name, int(members.sum()), rounded(totals.mean(), digits), rounded(totals.std(ddof=1), digits), theta)


def _safe_digits(everyone: Array, hidden: int, usual: int) -> int:
    """Return how many decimals of a group's mean can be shown without revealing the mean of the unreported people.

    `hidden` is the number of those people. A reader could compute their mean from the overall mean and the reported
    groups' means. The rounding must make that computed mean as uncertain as a guess.
    """
    if not hidden or not everyone.std():
        return usual
    step = 2 * everyone.std() * math.sqrt(hidden) / max(len(everyone) - hidden, 1)
    return min(usual, math.floor(-math.log10(step)))


def dif(item: ItemSample) -> list[Dif]:
    """Return the item's result in each comparison of two groups."""
    return [by_index[item.place] for _summary, by_index in item.sample.shared(comparisons) if item.place in by_index]


def dif_class(item: ItemSample) -> str | None:
    """Return the item's most serious DIF class in any comparison, or None if it is in no comparison."""
    return max((each.adjusted_class for each in item.evidence["dif"]), default=None)


STATISTICS = [
    Statistic(
        "dif",
        dif,
        title=N_("DIF"),
        description=N_(
            "Differential item functioning, by the Mantel-Haenszel delta or, with more than two scores, Mantel’s test. "
            "People are matched on their total, or on θ if their items differ. Class A is negligible, B slight to "
            "moderate, and C large. Logistic regression tests whether curves cross."
        ),
        places=["table"],
        public=True,
    ),
    Statistic("dif_class", dif_class, title=N_("DIF"), show=lambda name: _("DIF class {name}", name=name), public=True),
    Statistic("groups", groups, per="scale", places=[], public=True),
    Statistic(
        "comparisons",
        lambda sample: [summary for summary, _by_index in sample.shared(comparisons)],
        per="scale",
        places=[],
        public=True,
    ),
]
