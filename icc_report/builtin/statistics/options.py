"""Who chose each option. This is secret, as it shows the key."""

import math

from icc_report import ItemSample, Statistic
from icc_report.builtin.statistics.classical import correlation
from icc_report.builtin.statistics.observed_points import SMALLEST_GROUP
from icc_report.toolkit import OMITTED, OTHER, Mask, OptionEvidence


def options(item: ItemSample) -> list[OptionEvidence]:
    if item.choices is None:
        return []
    labels, right, chosen = item.choices
    table = item.by_group(chosen, len(labels))
    sizes = table.sum(axis=1)
    shares = (table / sizes[:, None])[sizes >= SMALLEST_GROUP]
    found = []
    for at, (label, is_key) in enumerate(zip(labels, right, strict=True)):
        count, is_option = int(table[:, at].sum()), label not in (OTHER, OMITTED)
        if not count and not is_option:
            continue
        chose = chosen == at
        own = correlation(chose, item.rest) if count > 1 else None
        lead = _lead(item, chose, own) if own is not None and is_option and not is_key else None
        found.append(OptionEvidence(label, is_key, count, count / len(chosen), own, lead, tuple(shares[:, at])))
    return found


def _lead(item: ItemSample, chose: Mask, own: float) -> float:
    """Hotelling's (1940) test against the key, as if both correlations were small: that errs towards silence."""
    keyed = item.evidence["item_rest"] or 0
    between = correlation(chose, item.marks) or 0
    return (own - keyed) * math.sqrt(max(len(chose) - 3, 0) / (2 - 2 * between))


STATISTICS = [Statistic("options", options, places=[])]
