"""Differential item functioning (DIF): whether people of equal ability do differently on an item by their group."""

import math

import numpy as np

from icc_report import Array, ItemSample, Sample, Statistic
from icc_report.builtin.statistics.fairness.comparisons import CUTOFFS, comparisons, shown_groups
from icc_report.toolkit import N_, NO_GROUP, Dif, Group, Groups, Mask, _, rounded

DIGITS = 1  # of a group's mean total


def groups(sample: Sample) -> list[Groups]:
    found = []
    for grouping in sample.groupings:
        places = shown_groups(sample, grouping)
        too_small = len(np.unique(grouping.places[grouping.places != NO_GROUP])) - len(places)
        others = int((~np.isin(grouping.places, places)).sum()) if too_small else 0
        shown = [_group(sample, grouping.names[at], grouping.places == at, others) for at in places]
        found.append(Groups(grouping.column, tuple(shown), too_small, int((grouping.places == NO_GROUP).sum())))
    return found


def _group(sample: Sample, name: str, members: Mask, others: int) -> Group:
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
    """The hidden people's mean follows from the others'. Rounding must blur it as much as a guess would be off."""
    if not hidden or not everyone.std():
        return usual
    step = 2 * everyone.std() * math.sqrt(hidden) / max(len(everyone) - hidden, 1)
    return min(usual, math.floor(-math.log10(step)))


def dif(item: ItemSample) -> list[Dif]:
    return [by_place[item.place] for _summary, by_place in item.sample.shared(comparisons) if item.place in by_place]


def dif_class(item: ItemSample) -> str | None:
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
        lambda sample: [summary for summary, _by_place in sample.shared(comparisons)],
        per="scale",
        places=[],
        public=True,
    ),
]
