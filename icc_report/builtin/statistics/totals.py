"""The classical statistics of a scale: the mean, spread, reliability and distribution of its total score."""

import math
from typing import NamedTuple

import numpy as np

from icc_report import Array, ItemSample, Sample, Statistic
from icc_report.builtin.statistics.peaked import peaked
from icc_report.internal import ScoreBins
from icc_report.toolkit import N_, Mask, _, decimal

MOST_STEPS = 1000  # a total with more possible values is grouped into wider bars
BARS = 25  # roughly how many bars a grouped total has


class TotalScores(NamedTuple):
    """The total scores of the people who were given every item, and the variances of the items among them."""

    people: Mask
    scores: Array
    item_variances: dict[int, float]  # by the item's index
    summed_variance: float  # the sum of `item_variances`


def _totals(sample: Sample) -> TotalScores | None:
    """Return the totals of the people who were given every item, or None if fewer than half of the people were."""
    if sample.total is None or sample.complete.mean() < 0.5:
        return None
    people = sample.complete
    variances = {index: float(sample.responses[index].marks()[people].var()) for index in sample.summable}
    return TotalScores(people, sample.total[people], variances, sum(variances.values()))


def _alpha(count: int, item_variances: float, variance: float) -> float | None:
    """Return Cronbach's alpha from the number of items, the sum of their variances and the total's variance."""
    return count / (count - 1) * (1 - item_variances / variance) if count > 1 and variance > 1e-12 else None


def alpha(sample: Sample) -> float | None:
    """Return Cronbach's alpha, or None if it does not apply."""
    totals = None if sample.shared(peaked) else sample.shared(_totals)
    return totals and _alpha(len(sample.summable), totals.summed_variance, float(totals.scores.var()))


def alpha_without(item: ItemSample) -> float | None:
    """Return Cronbach's alpha of the scale without this item, or None if it does not apply."""
    totals = item.sample.shared(_totals)
    if totals is None or item.place not in totals.item_variances or item.sample.shared(peaked):
        return None
    rest = totals.scores - item.responses.marks()[totals.people]
    others = totals.summed_variance - totals.item_variances[item.place]
    return _alpha(len(totals.item_variances) - 1, others, float(rest.var()))


def mean(sample: Sample) -> float | None:
    """Return the mean of the total scores."""
    totals = sample.shared(_totals)
    return totals and float(totals.scores.mean())


def median(sample: Sample) -> float | None:
    """Return the median of the total scores."""
    totals = sample.shared(_totals)
    return totals and float(np.median(totals.scores))


def sd(sample: Sample) -> float | None:
    """Return the standard deviation of the total scores."""
    totals = sample.shared(_totals)
    return float(totals.scores.std(ddof=1)) if totals and len(totals.scores) > 1 else None


def sem(sample: Sample) -> float | None:
    """Return the classical standard error of measurement, SD × √(1 - alpha)."""
    spread, reliability = sd(sample), alpha(sample)
    if spread is None or reliability is None or reliability < 0:
        return None
    return spread * math.sqrt(max(1 - reliability, 0))


def maximum(sample: Sample) -> float | None:
    """Return the highest possible total, including the marks for credited items."""
    most = sample.credit + sum(sample.responses[index].maximum for index in sample.summable)
    return round(most, 6) if sample.summable else None


def score_bins(sample: Sample) -> ScoreBins | None:
    """Return the start and the width of the bars in the histogram of totals.

    Each possible total has its own bar, unless that would make too many bars.
    """
    totals, top = sample.shared(_totals), maximum(sample)
    if totals is None or top is None:
        return None
    responses = [sample.responses[index] for index in sample.summable]
    bottom = sample.credit + sum(each.minimum for each in responses)
    hundredths = np.concatenate([each.levels - each.minimum for each in responses]) * 100
    step = np.gcd.reduce(hundredths.round().astype(int)) / 100 or 1
    is_grouped = any(sample.items[index].mark_means for index in sample.summable)
    if (top - bottom) / step > (2 * BARS if is_grouped or step < 1 else MOST_STEPS):
        wanted = (top - bottom) / BARS
        power_of_ten = 10 ** math.floor(math.log10(wanted))
        step = min(digit * power_of_ten for digit in (1, 2, 5, 10) if digit * power_of_ten >= wanted)
        bottom = math.floor(bottom / step) * step
    return ScoreBins(float(bottom), float(step))


def score_counts(sample: Sample) -> list[int]:
    """Return the number of people in each bar of the histogram of totals."""
    totals, top, bins = sample.shared(_totals), maximum(sample), sample.shared(score_bins)
    if totals is None or top is None or bins is None:
        return []
    bars = np.floor((np.append(totals.scores, top) - bins.start) / bins.step + 1e-6).astype(int).clip(0)
    return list(np.bincount(bars[:-1], minlength=bars[-1] + 1))


ALPHA_WITHOUT = Statistic(
    "alpha_without",
    alpha_without,
    title=N_("Alpha without it"),
    show=lambda value: _("alpha without it {value}", value=decimal(value)),
    places=["card", "sheet"],
    public=True,
)
STATISTICS = [
    Statistic("n", lambda sample: len(sample.complete), per="scale", places=["sheet"], public=True),
    Statistic("items", lambda sample: len(sample.items), per="scale", places=[], public=True),
    Statistic("complete", lambda sample: sample.complete.sum(), per="scale", places=[], public=True),
    *(
        Statistic(compute.__name__, compute, per="scale", places=["sheet"], public=True)
        for compute in (maximum, mean, median, sd, sem, alpha)
    ),
    Statistic("score_bins", lambda sample: sample.shared(score_bins), per="scale", places=[], public=True),
    Statistic("score_counts", score_counts, per="scale", places=[], public=True),
]
