"""The figures of classical test theory."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report import ItemSample, Sample, Statistic
from icc_report.toolkit import N_, Mask, _, decimal

NO_SPREAD = 1e-9


def correlation(x: NDArray[Any], y: NDArray[Any]) -> float | None:
    x, y = x - x.mean(dtype=float), y - y.mean(dtype=float)
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y / spread) if spread > NO_SPREAD else None


def mean(item: ItemSample) -> float | None:
    return float(item.scores.mean()) if item.ordered else None


def item_rest(item: ItemSample) -> float | None:
    return correlation(item.scores, item.rest) if item.ordered else None


def expected_item_rest(item: ItemSample) -> float | None:
    """What the curve predicts for this sample."""
    if not item.ordered:
        return None
    values = np.arange(item.predicted.shape[1])
    means = item.predicted @ values
    variance = (item.predicted @ values**2).mean() - means.mean() ** 2
    spread = math.sqrt(max(variance, 0)) * item.rest.std()
    return float((means * (item.rest - item.rest.mean())).mean() / spread) if spread > NO_SPREAD else None


def with_totals(sample: Sample) -> Mask | None:
    """Those who were given every item, unless they are too few to stand for the sample."""
    return sample.complete if sample.total is not None and sample.complete.mean() >= 0.5 else None


def alpha(sample: Sample) -> float | None:
    people = with_totals(sample)
    if people is None or sample.total is None or not (variance := sample.total[people].var()):
        return None
    count = len(sample.summable)
    item_variances = sum(sample.scores[place][people].var() for place in sample.summable)
    return float(count / (count - 1) * (1 - item_variances / variance))


def score_counts(sample: Sample) -> list[int]:
    people = with_totals(sample)
    if people is None or sample.total is None:
        return []
    maximum = sum(len(sample.curves[place]) - 1 for place in sample.summable)
    return list(np.bincount(sample.total[people].astype(int), minlength=maximum + 1))


STATISTICS = [
    Statistic("n", lambda item: len(item.scores), show=lambda n: f"n = {n:,}", places=["card", "sheet"], public=True),
    Statistic(
        "mean",
        mean,
        show=lambda value: _("mean score {value}", value=decimal(value)),
        places=["card", "sheet"],
        public=True,
    ),
    Statistic(
        "item_rest",
        item_rest,
        title=N_("Item-rest"),
        show=lambda value: _("item-rest correlation {value}", value=decimal(value)),
        public=True,
    ),
    Statistic("expected_item_rest", expected_item_rest, places=[], public=True),
    Statistic("n", lambda sample: len(sample.complete), per="scale", places=["sheet"], public=True),
    Statistic("items", lambda sample: len(sample.items), per="scale", places=[], public=True),
    Statistic("complete", lambda sample: sample.complete.sum(), per="scale", places=[], public=True),
    Statistic("alpha", alpha, per="scale", places=["sheet"], public=True),
    Statistic("score_counts", score_counts, per="scale", places=[], public=True),
]
