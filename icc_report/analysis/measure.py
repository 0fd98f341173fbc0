"""This module computes one scale's item curves, test information and expected total."""

from collections.abc import Mapping, Sequence

import numpy as np

from icc_report.core.grid import CHART, GRID, WEIGHTS, Array
from icc_report.core.item_results import Curves, ExpectedMarks, ItemAnalysis, Traits
from icc_report.core.items import Item
from icc_report.core.plugins.hooks import ContractError, Cutoffs
from icc_report.core.plugins.registry import Registry
from icc_report.core.scale_results import ScaleAnalysis, ScalePoint
from icc_report.core.scales import Scale
from icc_report.irt.batch import Batch
from icc_report.irt.curves import item_curves
from icc_report.irt.item_batches import batches
from icc_report.irt.precision import intervals_above, reliability, standard_error
from icc_report.irt.totals import certain_mark, mark_span
from icc_report.irt.traits import item_traits
from icc_report.support.progress import track

PRECISE_RELIABILITY = 0.8  # measurement is called precise where the local reliability is at least this


def measure(items: Sequence[Item], scale: Scale, cutoffs: Mapping[str, Cutoffs], registry: Registry) -> ScaleAnalysis:
    """Return the scale's analysis, with items that have their curves but no verdicts or flags yet.

    The test information and the expected total leave out the items that add nothing to a total, such as pretest items.
    An item without parameters adds its full mark to the highest total. If everyone earned the same mark on it, that
    mark is added to the expected total.
    """
    population = scale.population
    # The cut scores and the axis ticks are appended to the grid, so that each curve is evaluated only once.
    theta = np.append(population.theta(GRID), [*scale.cut_scores.values(), *population.ticks])
    first_tick = len(theta) - len(population.ticks)
    information, score = np.zeros_like(theta), np.zeros_like(theta)
    maximum: float = 0
    for item in items:
        if item.unestimated and item.counts:
            maximum += mark_span(item, registry)[1]
            score += certain_mark(item, registry)
    items = [item for item in items if not item.unestimated]
    results = {}
    for members, batch in track(batches(items, scale, registry), "Computing curves, batch"):
        try:
            p = batch.probabilities(theta[None])
            by_item = batch.information(theta[None], p)
            traits = item_traits(batch, list(members[0].parameters), [item.se for item in members])
            curves = item_curves(batch, traits, p[..., : len(GRID)], by_item[:, : len(GRID)])
        except (Exception, SystemExit) as error:
            row, cause = _item_at_fault(batch, theta[None], error)
            raise registry.fault(batch.model, cause, members[row].id) from error
        information += by_item[[item.is_scored for item in members]].sum(axis=0)
        if batch.model.ordered:
            score += np.einsum("ik,kit->t", np.array([_earned(item, batch.categories) for item in members], float), p)
            maximum += sum(_mark_span(item, batch.categories)[1] for item in members if item.counts)
            curves = _with_expected_marks(members, batch, traits, curves, p)
        at_ticks = np.vstack([p[..., first_tick:], by_item[None, :, first_tick:]])
        at_ticks.flags.writeable = False
        for row, item in enumerate(members):
            with_ticks = curves[row]._replace(at_ticks=at_ticks[:, row])
            results[item.id] = ItemAnalysis(item, scale, traits[row], with_ticks, cutoffs)

    error_of_theta = standard_error(information)
    for array in (theta, information, score, error_of_theta):
        array.flags.writeable = False
    on_grid = information[: len(GRID)]
    has_score = bool(maximum) and any(registry.models[item.model].ordered for item in items)

    def point(index: int) -> ScalePoint:
        return ScalePoint(
            theta=float(theta[index]),
            information=float(information[index]),
            standard_error=float(error_of_theta[index]),
            expected_score=float(score[index]) if has_score else None,
        )

    precise_information = PRECISE_RELIABILITY / (1 - PRECISE_RELIABILITY) / population.sd**2
    intervals = intervals_above(on_grid, precise_information)
    return ScaleAnalysis(
        scale=scale,
        items=tuple(results[item.id] for item in items),
        theta=theta[CHART],
        information=information[CHART],
        standard_error=error_of_theta[CHART],
        expected_score=score[CHART] if has_score else None,
        maximum_score=int(maximum) if maximum % 1 == 0 else round(maximum, 6),
        reliability=reliability(on_grid, population.sd),
        peak=point(int(on_grid.argmax())),
        precise=tuple((population.theta(low), population.theta(high)) for low, high in intervals),
        cuts={name: point(index) for index, name in enumerate(scale.cut_scores, len(GRID))},
        at_ticks=tuple(point(index) for index in range(first_tick, len(theta))),
    )


def _earned(item: Item, categories: int) -> tuple[float, ...]:
    """Return what each of an item's categories adds to a total."""
    if item.is_scored:
        return item.worth(categories)
    return (_mark_span(item, categories)[1] if item.counts else 0,) * categories


def _with_expected_marks(
    items: Sequence[Item], batch: Batch, traits: Sequence[Traits], curves: list[Curves], p: Array
) -> list[Curves]:
    """Return a batch's curves, with the expected marks added for each item that has `marks`."""
    if not any(item.marks for item in items):
        return curves
    difficulties = [[each.difficulty.value if each.difficulty else batch.mean] for each in traits]
    at_difficulty = batch.probabilities(np.array(difficulties))
    return [
        _curves_in_marks(each, item, p[:, row, : len(GRID)], at_difficulty[:, row, 0]) if item.marks else each
        for row, (item, each) in enumerate(zip(items, curves, strict=True))
    ]


def _mark_span(item: Item, categories: int) -> tuple[float, float]:
    """Return the lowest and the highest mark of an item with this number of categories."""
    return item.mark_span or (0, categories - 1)


def _curves_in_marks(curves: Curves, item: Item, on_grid: Array, at_difficulty: Array) -> Curves:
    """Return one item's curves with its expected marks, in the marks or codes of the user's file.

    `on_grid` has its probabilities on GRID, with shape (categories, points). `at_difficulty` has its probabilities at θ
    = its difficulty, with shape (categories,).
    """
    marks, (low, high) = np.array(item.worth(len(on_grid)), float), _mark_span(item, len(on_grid))
    expected = marks @ on_grid
    on_chart = expected[CHART].copy()
    on_chart.flags.writeable = False
    mark_at_difficulty = None if curves.score_at_difficulty is None else float(marks @ at_difficulty)
    curves = curves._replace(marked=ExpectedMarks(on_chart, mark_at_difficulty, low, high))
    if np.allclose(marks, np.linspace(low, high, len(marks))):
        return curves
    return curves._replace(expected_percent=float(100 * (expected @ WEIGHTS - low) / (high - low)))


def _item_at_fault(batch: Batch, theta: Array, error: BaseException) -> tuple[int, BaseException]:
    """Return the row of the first item that fails when it is computed alone, and its error.

    If no item fails alone, return row 0 and the batch's error.
    """
    if isinstance(error, ContractError) and error.row is not None:
        return error.row, error
    for row in range(batch.size):
        try:
            batch.take([row]).probabilities(theta)
        except (Exception, SystemExit) as item_error:
            return row, item_error
    return 0, error
