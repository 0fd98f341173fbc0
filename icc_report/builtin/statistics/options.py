"""Statistics of the people who chose each option. A redacted report omits them, because they reveal the key."""

import math

from icc_report import ItemSample, Statistic
from icc_report.builtin.statistics.classical import correlation
from icc_report.builtin.statistics.observed_points import SMALLEST_GROUP
from icc_report.toolkit import OMITTED, OTHER, Mask, OptionEvidence


def options(item: ItemSample) -> list[OptionEvidence]:
    """Return each option's count, its correlation with the rest score, and its share in each ability group."""
    if item.choices is None:
        return []
    labels, right, chosen = item.choices
    table = item.by_group(chosen, len(labels))
    sizes = table.sum(axis=1)
    shares = (table / sizes[:, None])[sizes >= SMALLEST_GROUP]
    found = []
    for index, (label, is_key) in enumerate(zip(labels, right, strict=True)):
        count, is_option = int(table[:, index].sum()), label not in (OTHER, OMITTED)
        if not count and not is_option:
            continue
        chose = chosen == index
        with_rest = correlation(chose, item.rest) if count > 1 else None
        lead = _lead(item, chose, with_rest) if with_rest is not None and is_option and not is_key else None
        found.append(
            OptionEvidence(label, is_key, count, count / len(chosen), with_rest, lead, tuple(shares[:, index]))
        )
    return found


def _lead(item: ItemSample, chose: Mask, with_rest: float) -> float:
    """Return by how many standard errors a distractor's correlation with the rest score exceeds the key's.

    This is Hotelling's (1940) test, computed as if both correlations were small, which makes it conservative.
    """
    keyed = item.evidence["item_rest"] or 0
    between = correlation(chose, item.marks) or 0
    return (with_rest - keyed) * math.sqrt(max(len(chose) - 3, 0) / (2 - 2 * between))


STATISTICS = [Statistic("options", options, places=[])]
