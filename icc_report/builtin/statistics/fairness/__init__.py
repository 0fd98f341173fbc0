"""Differential item functioning (DIF): whether people of equal ability do differently on an item by their group."""

import numpy as np

from icc_report import ItemSample, Sample, Statistic
from icc_report.builtin.statistics.fairness.comparisons import CUTOFFS, comparisons, shown_groups
from icc_report.toolkit import N_, NO_GROUP, Dif, Group, Groups, Mask, _

DIGITS = 1  # of a group's mean. With more, a group that is too small to be shown could be worked out from the others


def groups(sample: Sample) -> list[Groups]:
    found = []
    for grouping in sample.groupings:
        shown = [_group(sample, grouping.names[at], grouping.places == at) for at in shown_groups(sample, grouping)]
        present = len(np.unique(grouping.places[grouping.places != NO_GROUP]))
        without = int((grouping.places == NO_GROUP).sum())
        found.append(Groups(grouping.column, tuple(shown), present - len(shown), without))
    return found


def _group(sample: Sample, name: str, members: Mask) -> Group:
    theta = round(float(sample.abilities[members].mean()), DIGITS + 1 - sample.scale.population.magnitude)
    complete = members & sample.complete
    if sample.total is None or not sample.is_one_test or complete.sum() < sample.limits("dif", CUTOFFS)["smallest"]:
        return Group(name, int(members.sum()), None, None, theta)
    totals = sample.total[complete]
    return Group(name, int(members.sum()), round(totals.mean(), DIGITS), round(totals.std(ddof=1), DIGITS), theta)


def dif(item: ItemSample) -> list[Dif]:
    return [by_place[item.place] for _summary, by_place in item.sample.shared(comparisons) if item.place in by_place]


def dif_class(item: ItemSample) -> str | None:
    return max((each.class_ for each in item.evidence["dif"]), default=None)


STATISTICS = [
    Statistic(
        "dif",
        dif,
        title=N_("DIF"),
        description=N_(
            "Each group is compared with the reference among people with the same total score or, where people were "
            "given different items, the same θ. Items with two scores have the Mantel-Haenszel delta and its ETS "
            "class: A is negligible, B slight to moderate, and C large. Items with more have Mantel’s test and the "
            "standardized mean difference, with NAEP’s classes AA, BB and CC. Items in C or CC are then left out of "
            "the others’ matching, once. Logistic regression tests whether two groups’ curves cross."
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
