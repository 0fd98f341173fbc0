"""What changed between two versions of a bank, and how far each item's curve moved."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icc_report.analysis.measure import probabilities
from icc_report.core.grid import CHART, GRID, WEIGHTS, Array
from icc_report.core.items import Population
from icc_report.core.results import Analysis, ItemAnalysis
from icc_report.irt.batch import expected_score

STILL = 0.0005  # prints as 0.000, and is more than rounding parameters to three decimals causes
FIELDS = (
    "model",
    "parameters",
    "se",
    "scale",
    "topic",
    "stem",
    "image",
    "alt",
    "options",
    "key",
    "scores",
    "marks",
    "mark_means",
    "mark_range",
    "reverse",
    "meta",
    "accept",
)
NEARLY_ALL = 0.8
FEWEST_TO_SHIFT = 4
NOTABLE_SHIFT = 0.1  # in SDs, or as the log of a ratio of slopes
ROUNDING = 1e-9  # so that a shift of exactly NOTABLE_SHIFT counts
MAD_TO_SD = 1.5  # a normal distribution's SD, in median absolute deviations
FEWEST_ERRORS = 4  # a shift of fewer standard errors could be chance


class Change(NamedTuple):
    old: ItemAnalysis
    new: ItemAnalysis
    fields: list[str]  # those of FIELDS and D that differ
    labels: list[str]  # the interpreters whose label differs
    movement: float | None  # None if the two curves are not of the same thing
    old_curves: Array  # on the new item's axis: the expected share of the maximum, or else each category
    new_curves: Array

    @property
    def moved(self) -> bool:
        return self.movement != 0


class Shift(NamedTuple):
    """Nearly all of a scale's items moved together: by a distance in SDs, by a factor of slope, or both."""

    scale: str
    distance: float | None
    factor: float | None


@dataclass(frozen=True)
class Comparison:
    old: Analysis
    new: Analysis
    added: list[ItemAnalysis]
    removed: list[ItemAnalysis]
    changed: list[Change]  # the furthest moved first
    shifts: list[Shift]

    @property
    def unchanged(self) -> int:
        return len(self.new.items) - len(self.added) - len(self.changed)


def compare(old: Analysis, new: Analysis) -> Comparison:
    """Match items by id. Movement is the root mean square gap between two curves, over the new population."""
    before = {result.item.id: result for result in old.items}
    after = {result.item.id: result for result in new.items}
    changes: list[Change] = []
    shifts: list[Shift] = []
    for scale in new.scales:
        pairs = [(before[result.item.id], result) for result in scale.items if result.item.id in before]
        differing = [(was, now) for was, now in pairs if _fields(was, now) or _findings(was) != _findings(now)]
        population = scale.scale.population
        old_p = _probabilities([was for was, _ in differing], old, population)
        new_p = _probabilities([now for _, now in differing], new, population)
        changes += [_change(was, now, old_p[was.item.id], new_p[now.item.id]) for was, now in differing]
        shifts += _shift(scale.scale.name, pairs, population)
    return Comparison(
        old,
        new,
        added=[result for name, result in after.items() if name not in before],
        removed=[result for name, result in before.items() if name not in after],
        changed=sorted(changes, key=_distance, reverse=True),
        shifts=shifts,
    )


def _distance(change: Change) -> float:
    """Curves that cannot be compared count as far apart as any can be."""
    return 1 if change.movement is None else change.movement


def _fields(old: ItemAnalysis, new: ItemAnalysis) -> list[str]:
    fields = [name for name in FIELDS if getattr(old.item, name) != getattr(new.item, name)]
    if old.item.option_count != new.item.option_count and "options" not in fields:
        fields.append("options")
    if old.scale.D != new.scale.D:
        fields.append("D")
    return fields


def _labels(result: ItemAnalysis) -> dict[str, str]:
    return {name: verdict.label for name, verdict in result.verdicts.items()}


def _findings(result: ItemAnalysis) -> tuple[Mapping[str, str], set[str]]:
    return _labels(result), {flag.code for flag in result.open_flags}


def _probabilities(results: Sequence[ItemAnalysis], analysis: Analysis, population: Population) -> dict[str, Array]:
    found: dict[str, Array] = {}
    for scale in {result.scale.name: result.scale for result in results}.values():
        items = [result.item for result in results if result.scale is scale]
        curves = probabilities(items, scale, analysis.registry, population.mean + population.sd * GRID)
        found.update(zip((item.id for item in items), curves, strict=True))
    return found


def _change(old: ItemAnalysis, new: ItemAnalysis, old_p: Array, new_p: Array) -> Change:
    gap = None
    if old.curves.expected_score is not None and new.curves.expected_score is not None:
        old_p, new_p = _share_of_maximum(old_p), _share_of_maximum(new_p)
        gap = new_p[0] - old_p[0]
    elif old_p.shape == new_p.shape:
        gap = abs(new_p - old_p).sum(axis=0) / 2  # the share of people who would answer otherwise
    movement = None if gap is None else float(np.sqrt((gap**2 * WEIGHTS).sum()))
    was, now = _labels(old), _labels(new)
    labels = [name for name in {**was, **now} if was.get(name) != now.get(name)]
    if movement is not None and movement < STILL:
        movement = 0
    return Change(old, new, _fields(old, new), labels, movement, old_p[:, CHART], new_p[:, CHART])


def _share_of_maximum(p: Array) -> Array:
    """The expected score as one curve from 0 to 1: (1, points)."""
    return expected_score(p)[None] / (len(p) - 1)


def _shift(scale: str, pairs: Sequence[tuple[ItemAnalysis, ItemAnalysis]], population: Population) -> Iterator[Shift]:
    distances, log_ratios = [], []
    for old, new in pairs:
        old_b, new_b = old.traits.difficulty, new.traits.difficulty
        if old_b and new_b:
            distances.append((new_b.value - old_b.value) / population.sd)
        old_a, new_a = old.traits.discrimination, new.traits.discrimination
        if old_a and new_a and old_a.value * new_a.value > 0:
            log_ratios.append(np.log(new_a.value / old_a.value))
    distance, log_ratio = _shared(distances), _shared(log_ratios)
    factor = None if log_ratio is None else float(np.exp(log_ratio))
    if distance is not None or factor is not None:
        yield Shift(scale, distance, factor)


def _shared(moves: Sequence[float]) -> float | None:
    """The typical move, if nearly all go its way and their scatter cannot account for it."""
    if len(moves) < FEWEST_TO_SHIFT:
        return None
    typical = float(np.median(moves))
    standard_error = MAD_TO_SD * np.median(abs(np.array(moves) - typical)) / np.sqrt(len(moves))
    together = np.mean(np.array(moves) * typical > 0) >= NEARLY_ALL
    is_large = abs(typical) >= max(NOTABLE_SHIFT - ROUNDING, FEWEST_ERRORS * standard_error)
    return typical if together and is_large else None
