"""The people who took one scale: their mean and SD with the items fixed, and from that each item's evidence."""

from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from icc_report.bank.types import Population
from icc_report.irt.batch import Array
from icc_report.irt.grid import BIN_EDGES, normal_weights
from icc_report.progress import track
from icc_report.responses.accelerate import fixed_point
from icc_report.responses.evidence import ItemEvidence, item_evidence
from icc_report.responses.fit import chi_square, summed_score_tables
from icc_report.responses.posterior import Patterns
from icc_report.responses.scoring import NOT_GIVEN, Choices, Scores

SMALLEST_CHANCE = 1e-9  # no single answer rules out a θ altogether
LOWEST, HIGHEST = (-6, np.log(0.1)), (6, np.log(5))  # of the sample's mean and log SD, likewise


class Column(NamedTuple):
    scores: Scores
    choices: Choices | None
    ordered: bool
    parameters: int  # how many the item has


class ScaleEvidence(NamedTuple):
    n: int
    items: int
    complete: int  # the people who were given every item
    alpha: float | None
    mean: float
    sd: float
    score_counts: tuple[int, ...]  # of those people; none if they are the minority
    ability_counts: tuple[int, ...]  # between BIN_EDGES


def observe(
    columns: Mapping[str, Column],
    curves_at: Callable[[Array], Sequence[Array]],
    population: Population,
    calibrated: bool,
) -> tuple[ScaleEvidence, dict[str, ItemEvidence]]:
    """`curves_at` gives each column's (categories, nodes). `calibrated`: the parameters came from these people."""
    took = np.any([column.scores != NOT_GIVEN for column in columns.values()], axis=0)
    listed = [_among(column, took) for column in columns.values()]
    scores = [column.scores for column in listed]
    patterns = Patterns(scores, [len(p) for p in curves_at(np.zeros(1))], merge=False)

    def at(z: Array) -> list[Array]:
        return [p.clip(SMALLEST_CHANCE) for p in curves_at(population.mean + population.sd * z)]

    def update(estimate: Array) -> tuple[Array, float]:
        mean, log_sd = estimate.clip(LOWEST, HIGHEST)
        expected = patterns.expect(np.log(np.vstack(at(z := mean + np.exp(log_sd) * patterns.z))))
        mean = np.average(z, weights=expected.people)
        log_sd = np.log(np.average((z - mean) ** 2, weights=expected.people)) / 2
        return np.clip([mean, log_sd], LOWEST, HIGHEST), expected.log_likelihood

    mean, log_sd = fixed_point(update, np.zeros(2), 60)[0]
    curves = at(z := mean + np.exp(log_sd) * patterns.z)
    posterior = np.empty((len(patterns.weights), len(z)), patterns.precision)
    for people, _, block, _ in patterns.blocks(np.log(np.vstack(curves))):
        posterior[people] = block.T
    complete = patterns.scores.min(axis=0) != NOT_GIVEN
    counted = [(column.scores, p) for column, p in zip(listed, curves, strict=True) if column.ordered]
    total = np.sum([column for column, _ in counted], axis=0) if len(counted) > 1 else None
    summable = total is not None and complete.all()
    tables = summed_score_tables([c for c, _ in counted], [p for _, p in counted], normal_weights(patterns.z))
    items = {}
    for name, column, p in track(zip(columns, listed, curves, strict=True), "Weighing the evidence", len(listed)):
        rest = total - column.scores * column.ordered if total is not None and summable else None
        evidence, by_group = item_evidence(column.scores, p, z, posterior, rest, column.choices, column.ordered)
        s_x2 = chi_square(*next(tables), column.parameters * calibrated) if summable and column.ordered else None
        test = s_x2 or by_group
        points = (point._replace(theta=population.mean + population.sd * point.theta) for point in evidence.points)
        items[name] = evidence._replace(s_x2=s_x2, misfit_p=test and min(test.p * len(listed), 1), points=tuple(points))
    most = complete if total is not None and complete.mean() >= 0.5 else None
    maximum = sum(len(p) - 1 for _, p in counted)
    abilities = (posterior @ z.astype(posterior.dtype)).clip(BIN_EDGES[0], BIN_EDGES[-1])
    scale = ScaleEvidence(
        n=len(complete),
        items=len(listed),
        complete=int(complete.sum()),
        alpha=None if most is None else _alpha([column[most] for column, _ in counted]),
        mean=float(population.mean + population.sd * mean),
        sd=float(population.sd * np.exp(log_sd)),
        score_counts=()
        if most is None or total is None
        else tuple(np.bincount(total[most], minlength=maximum + 1).tolist()),
        ability_counts=tuple(np.histogram(abilities, BIN_EDGES)[0].tolist()),
    )
    return scale, items


def _among(column: Column, people: NDArray[np.bool_]) -> Column:
    if people.all():
        return column
    choices = column.choices and column.choices._replace(chosen=column.choices.chosen[people])
    return column._replace(scores=column.scores[people], choices=choices)


def _alpha(columns: Sequence[Scores]) -> float | None:
    variance, count = np.sum(columns, axis=0).var(), len(columns)
    return float(count / (count - 1) * (1 - sum(column.var() for column in columns) / variance)) if variance else None
