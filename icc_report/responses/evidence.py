"""What responses say about one item. Everything here describes a group; nothing describes a person."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.analysis.results import OMITTED, OTHER
from icc_report.irt.batch import Array
from icc_report.irt.traits import Z_95
from icc_report.responses.fit import ChiSquare, chi_square
from icc_report.responses.scoring import NOT_GIVEN, Choices, Scores

MOST_GROUPS = 8
SMALLEST_GROUP = 5


class Point(NamedTuple):
    """People of similar θ, as the other items place them, and their share in each category."""

    theta: float
    n: int
    observed: tuple[float, ...]
    low: tuple[float, ...]
    high: tuple[float, ...]


class OptionEvidence(NamedTuple):
    label: str
    is_key: bool
    n: int
    share: float
    rest: float | None  # the correlation of choosing it with the rest score
    lead: float | None  # a distractor's correlation minus the key's, in standard errors
    shares: tuple[float, ...]  # at each point


class ItemEvidence(NamedTuple):
    n: int
    mean: float | None
    item_rest: float | None
    expected_item_rest: float | None  # what the curve predicts for this sample
    rmsd: float
    s_x2: ChiSquare | None
    misfit_p: float | None  # allowing for the number of items
    points: tuple[Point, ...]
    options: tuple[OptionEvidence, ...] = ()


def correlation(x: NDArray[Any], y: NDArray[Any]) -> float | None:
    x, y = x - x.mean(dtype=float), y - y.mean(dtype=float)
    spread = math.sqrt((x @ x) * (y @ y))
    return float(x @ y / spread) if spread > 1e-9 else None


def item_evidence(
    scores: Scores,
    p: Array,
    theta: Array,
    posterior: NDArray[Any],
    rest: Array | None,
    choices: Choices | None,
    ordered: bool,
) -> tuple[ItemEvidence, ChiSquare | None]:
    """The evidence but for S-X², and a test by groups that does without complete data.

    `posterior` is (people, nodes). Without a `rest` score, each person's θ from the other items serves.
    """
    placed = np.empty((len(scores), 1 + len(p)))
    for k, chance in enumerate(p):
        # Dividing by the chance of the score that was given takes this item out of the posterior.
        who = np.flatnonzero(scores == k)
        sums = posterior.take(who, axis=0) @ (np.vstack([np.ones_like(theta), theta, p]) / chance).T.astype(
            posterior.dtype
        )
        placed[who] = sums[:, 1:] / sums[:, :1]
    took = scores != NOT_GIVEN
    scores, ability, predicted = scores[took], placed[took, 0], placed[took, 1:]
    rest = ability if rest is None else rest[took]
    group = _groups(ability)
    sizes = np.bincount(group)
    observed = _table(group, scores, len(p))
    expected = np.column_stack([np.bincount(group, column) for column in predicted.T]).astype(float)
    noise = (predicted * (1 - predicted)).sum(axis=1) @ (1 / sizes[group])
    squares = (((observed - expected) ** 2).sum(axis=1) / sizes).sum() - noise
    shown = sizes >= SMALLEST_GROUP
    centres = np.bincount(group, ability) / sizes
    evidence = ItemEvidence(
        n=len(scores),
        mean=float(scores.mean()) if ordered else None,
        item_rest=correlation(scores, rest) if ordered else None,
        expected_item_rest=_expected_correlation(predicted, rest) if ordered else None,
        rmsd=math.sqrt(max(squares, 0) / len(scores) / 2),
        s_x2=None,
        misfit_p=None,
        points=tuple(map(_point, centres[shown].tolist(), observed[shown])),
        options=_options(choices._replace(chosen=choices.chosen[took]), scores, rest, group, shown) if choices else (),
    )
    return evidence, chi_square(observed, expected, 0)


def _groups(ability: Array) -> NDArray[np.intp]:
    count = min(max(round(math.sqrt(len(ability)) / 2.5), 1), MOST_GROUPS)
    rounded = ability.round(4)  # so that people with one pattern stay together
    group = np.searchsorted(np.quantile(rounded, np.arange(1, count) / count, method="lower"), rounded)
    renumbered: NDArray[np.intp] = (np.bincount(group) > 0).cumsum()[group] - 1
    return renumbered


def _table(group: NDArray[np.intp], codes: Scores, width: int) -> Array:
    return np.bincount(group * width + codes, minlength=(group.max() + 1) * width).reshape(-1, width).astype(float)


def _point(theta: float, counts: Array) -> Point:
    """With Wilson's 95% intervals."""
    n = counts.sum()
    centre = (counts + Z_95**2 / 2) / (n + Z_95**2)
    half = Z_95 * np.sqrt(counts * (n - counts) / n + Z_95**2 / 4) / (n + Z_95**2)
    return Point(
        theta, int(n), *(tuple(shares.clip(0, 1).tolist()) for shares in (counts / n, centre - half, centre + half))
    )


def _expected_correlation(predicted: Array, rest: Array) -> float | None:
    values = np.arange(predicted.shape[1])
    means = predicted @ values
    spread = math.sqrt(max((predicted @ values**2).mean() - means.mean() ** 2, 0)) * rest.std()
    return float((means * (rest - rest.mean())).mean() / spread) if spread > 1e-9 else None


def _options(
    choices: Choices, scores: Scores, rest: Array, group: NDArray[np.intp], shown: NDArray[np.bool_]
) -> tuple[OptionEvidence, ...]:
    table = _table(group, choices.chosen, len(choices.labels))
    shares = (table / table.sum(axis=1, keepdims=True))[shown]
    keyed = correlation(scores, rest) or 0
    options = []
    for at, (label, is_key) in enumerate(zip(choices.labels, choices.right, strict=True)):
        count, is_option = int(table[:, at].sum()), label not in (OTHER, OMITTED)
        if count or is_option:
            chose = choices.chosen == at
            own = correlation(chose, rest) if count > 1 else None
            lead = None
            if own is not None and is_option and not is_key:
                # Hotelling's (1940) test, as if both correlations were small: that errs towards silence.
                lead = (own - keyed) * math.sqrt(max(len(rest) - 3, 0) / (2 - 2 * (correlation(chose, scores) or 0)))
            options.append(
                OptionEvidence(label, is_key, count, count / len(rest), own, lead, tuple(shares[:, at].tolist()))
            )
    return tuple(options)
