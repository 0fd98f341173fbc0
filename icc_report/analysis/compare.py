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
    "meta",
    "accept",
)
NEARLY_ALL = 0.8
FEWEST_TO_SHIFT = 4
NOTABLE_SHIFT = 0.1  # in SDs, or as the log of a ratio of slopes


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
        changed=sorted(changes, key=lambda change: -1 if change.movement is None else -change.movement),
        shifts=shifts,
    )


def _fields(old: ItemAnalysis, new: ItemAnalysis) -> list[str]:
    fields = [name for name in FIELDS if getattr(old.item, name) != getattr(new.item, name)]
    fields += ["options"] * (old.item.option_count != new.item.option_count and "options" not in fields)
    return fields + ["D"] * (old.scale.D != new.scale.D)


def _findings(result: ItemAnalysis) -> tuple[Mapping[str, str], set[str]]:
    return {name: v.label for name, v in result.verdicts.items()}, {flag.code for flag in result.open_flags}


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
        old_p, new_p = (expected_score(p)[None] / (len(p) - 1) for p in (old_p, new_p))
        gap = new_p[0] - old_p[0]
    elif old_p.shape == new_p.shape:
        gap = abs(new_p - old_p).sum(axis=0) / 2  # the share of people who would answer otherwise
    movement = None if gap is None else float(np.sqrt((gap**2 * WEIGHTS).sum()))
    was, now = _findings(old)[0], _findings(new)[0]
    labels = [name for name in {**was, **now} if was.get(name) != now.get(name)]
    still = movement is not None and movement < STILL
    return Change(old, new, _fields(old, new), labels, 0 if still else movement, old_p[:, CHART], new_p[:, CHART])


def _shift(scale: str, pairs: Sequence[tuple[ItemAnalysis, ItemAnalysis]], population: Population) -> Iterator[Shift]:
    places = ((old.traits.difficulty, new.traits.difficulty) for old, new in pairs)
    slopes = ((old.traits.discrimination, new.traits.discrimination) for old, new in pairs)
    distance = _shared([(new.value - old.value) / population.sd for old, new in places if old and new])
    stretch = _shared(
        [np.log(new.value / old.value) for old, new in slopes if old and new and old.value * new.value > 0]
    )
    if distance or stretch:
        yield Shift(scale, distance, stretch and float(np.exp(stretch)))


def _shared(moves: Sequence[float]) -> float | None:
    """The typical move, if nearly all go its way and their scatter cannot account for it."""
    if len(moves) < FEWEST_TO_SHIFT:
        return None
    typical = float(np.median(moves))
    scatter = 1.5 * np.median(abs(np.array(moves) - typical)) / np.sqrt(len(moves))
    together = np.mean(np.array(moves) * typical > 0) >= NEARLY_ALL
    return typical if together and abs(typical) >= max(NOTABLE_SHIFT - 1e-9, 4 * scatter) else None
