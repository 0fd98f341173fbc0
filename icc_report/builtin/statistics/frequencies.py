"""The distribution of marks on an item with more than two marks, and the shares at its lowest and highest mark."""

import numpy as np

from icc_report import ItemSample, Statistic
from icc_report.toolkit import Frequency, _, brief, percent

MOST_STEPS = 10  # a longer range is not treated as a rating scale


def frequencies(item: ItemSample) -> list[Frequency] | None:
    """Return how many people have each mark, or None if the item has fewer than three different marks.

    If the calibration grouped the marks into categories, there is one entry for each category.
    """
    responses = item.responses
    if len({*responses.levels, *_rating_points(item)}) < 3:
        return None
    levels, counts = responses.levels, responses.counts()
    if item.item.mark_means:
        category = (np.searchsorted(item.item.marks, levels + 1e-9) - 1).clip(0)
        groups = [(category == index) & (counts > 0) for index in range(len(item.item.marks))]
        found = [(levels[group].min(), levels[group].max(), counts[group].sum()) for group in groups if group.any()]
    else:
        by_level = dict(zip(levels.tolist(), counts.tolist(), strict=True))
        found = [(level, level, by_level.get(level, 0)) for level in sorted({*by_level, *_rating_points(item)})]
    return [Frequency(float(low), float(high), int(n), n / len(item.marks)) for low, high, n in found]


def _rating_points(item: ItemSample) -> range:
    """Return every point of a survey item's rating scale, including unused ones. Other items give none."""
    low, high = item.responses.minimum, item.responses.maximum
    is_rated = item.sample.scale.kind == "survey" and low % 1 == high % 1 == 0 and high - low <= MOST_STEPS
    return range(int(low), int(high) + 1) if is_rated else range(0)


def _share_at(item: ItemSample, end: float) -> float | None:
    """Return the share of people with the mark `end`, or None if the item has under three marks or is not ordered."""
    return float(np.isclose(item.marks, end).mean()) if item.ordered and item.evidence["frequencies"] else None


def _show(found: tuple[Frequency, ...]) -> str:
    """Return the frequencies as a card prints them."""
    shares = []
    for low, high, _n, share in found:
        span = brief(low) if low == high else f"{brief(low)}\u2060–\u2060{brief(high)}"
        shares.append(f"{span}:\xa0{percent(share)}")
    return _("by score {shares}", shares=_(", ").join(shares))


STATISTICS = [
    Statistic("frequencies", frequencies, show=_show, places=["card"], public=True),
    Statistic(
        "floor",
        lambda item: _share_at(item, item.responses.minimum),
        show=lambda share: _("floor {share}", share=percent(share)),
        places=["card", "sheet"],
        public=True,
    ),
    Statistic(
        "ceiling",
        lambda item: _share_at(item, item.responses.maximum),
        show=lambda share: _("ceiling {share}", share=percent(share)),
        places=["card", "sheet"],
        public=True,
    ),
]
