"""What changed between two versions of a bank, and how far each item's curve moved."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import CHART, GRID, WEIGHTS, Array
from icc_report.core.items import ITEM_FIELDS, Item, Population, Scale
from icc_report.core.results import Analysis, ItemAnalysis, ItemResult
from icc_report.irt.batch import expected_score
from icc_report.irt.item_batches import probabilities

STILL = 0.0005  # prints as 0.000, and is more than rounding parameters to three decimals causes
# Items are matched by id, and the model shows whether one has parameters.
FIELDS = ["model", "parameters", *(name for name in ITEM_FIELDS if name not in ("id", "model", "unestimated"))]
JUDGED = {"model", "parameters", "se", "scale", "options", "accept"}  # the fields that labels and flags rest on
NO_CURVES = np.empty((0, len(GRID)))  # of an item without parameters
NEARLY_ALL = 0.8
FEWEST_TO_SHIFT = 4
NOTABLE_SHIFT = 0.1  # in SDs, or as the log of a ratio of slopes
ROUNDING = 1e-9  # so that a shift of exactly NOTABLE_SHIFT counts
MAD_TO_SD = 1.5  # a normal distribution's SD, in median absolute deviations
FEWEST_ERRORS = 4  # a shift of fewer standard errors could be chance


class Change(NamedTuple):
    old: ItemResult
    new: ItemResult
    fields: list[str]  # those of FIELDS and D that differ
    labels: list[str]  # the interpreters that say something else
    flags: list[str]  # the codes of the open flags that came or went
    movement: float | None = None  # None if the two curves are not of the same thing
    old_curves: Array = NO_CURVES  # on the new item's axis: the expected share of the maximum, or else each category
    new_curves: Array = NO_CURVES

    @property
    def moved(self) -> bool:
        return self.movement != 0

    @property
    def rekeyed(self) -> bool:
        """Another answer is right now. To fill in a key, or to leave it out, is only an edit."""
        return "key" in self.fields and bool(self.old.item.key and self.new.item.key)

    @property
    def rescored(self) -> bool:
        return self.rekeyed or "reverse" in self.fields


class Shift(NamedTuple):
    """Nearly all of a scale's items moved together: by a distance in SDs, by a factor of slope, or both."""

    scale: str
    distance: float | None
    factor: float | None


@dataclass(frozen=True)
class Comparison:
    old: Analysis
    new: Analysis
    added: list[ItemResult]
    removed: list[ItemResult]
    changed: list[Change]  # the rescored first, then the furthest moved
    shifts: list[Shift]

    @property
    def unchanged(self) -> int:
        return len(self.new.everything) - len(self.added) - len(self.changed)

    @property
    def kept_scales(self) -> list[tuple[Scale, Scale]]:
        """The old and the new version of each scale that both banks have."""
        before = {result.scale.name: result.scale for result in self.old.scales}
        return [(before[now.scale.name], now.scale) for now in self.new.scales if now.scale.name in before]

    @property
    def judged_otherwise(self) -> bool:
        """Whether a setting has changed that labels and flags rest on."""
        return self.old.cutoffs != self.new.cutoffs or not all(_judged_alike(*pair) for pair in self.kept_scales)


def compare(old: Analysis, new: Analysis) -> Comparison:
    """Match items by id. Movement is the root mean square gap between two curves, over the new population."""
    before = {result.item.id: result for result in old.everything}
    after = {result.item.id: result for result in new.everything}
    by_scale: dict[str, list[tuple[ItemResult, ItemResult]]] = {}
    for name, result in after.items():
        if name in before:
            by_scale.setdefault(result.scale.name, []).append((before[name], result))
    changes: list[Change] = []
    shifts: list[Shift] = []
    for scale, pairs in by_scale.items():
        population = pairs[0][1].scale.population
        changes += _changes(pairs, old, new, population)
        shifts += _shift(scale, pairs, population)
    return Comparison(
        old,
        new,
        added=[result for name, result in after.items() if name not in before],
        removed=[result for name, result in before.items() if name not in after],
        changed=sorted(changes, key=_importance, reverse=True),
        shifts=shifts,
    )


def _importance(change: Change) -> tuple[bool, bool, float]:
    """Other scoring alters people's results. Curves that cannot be compared count as far apart as any can be."""
    return change.rekeyed, change.rescored, 1 if change.movement is None else change.movement


def _changes(
    pairs: Sequence[tuple[ItemResult, ItemResult]], old: Analysis, new: Analysis, population: Population
) -> Iterator[Change]:
    changes = []
    for was, now in pairs:
        fields, labels, flags = _fields(was, now), [], []
        # If only the yardstick has changed, other labels and flags are no news about this item.
        if JUDGED.intersection(fields) or (old.cutoffs == new.cutoffs and _judged_alike(was.scale, now.scale)):
            labels, flags = _labels(was, now), sorted(_codes(was) ^ _codes(now))
        if fields or labels or flags:
            changes.append(Change(was, now, fields, labels, flags))
    old_p = _probabilities([change.old for change in changes], old, population)
    new_p = _probabilities([change.new for change in changes], new, population)
    for change in changes:
        name = change.new.item.id
        yield _with_movement(change, old_p.get(name, NO_CURVES), new_p.get(name, NO_CURVES))


def _judged_alike(old: Scale, new: Scale) -> bool:
    """Whether the same item gets the same labels and flags on both."""
    return (old.kind, old.D, old.population) == (new.kind, new.D, new.population)


def _fields(old: ItemResult, new: ItemResult) -> list[str]:
    fields = [name for name in FIELDS if _meaning(old.item, name) != _meaning(new.item, name)]
    if old.scale.D != new.scale.D and JUDGED.intersection(fields):  # alone, it is a change of the scale
        fields.append("D")
    return fields


def _meaning(item: Item, field: str) -> object:
    """A field without its spelling: 'a, c' is the key 'C,A', and a picture is the same under another name."""
    if field == "key":
        return item.key_answers
    if field == "image":
        return item.image and item.image.data
    if field == "options":
        return item.options, item.option_count
    return getattr(item, field)


def _labels(old: ItemResult, new: ItemResult) -> list[str]:
    """A label counts only if its word differs too: a slope that the model fixes is called so in every band."""
    if old.item.unestimated or new.item.unestimated:
        return []
    names = []
    for name in {**old.verdicts, **new.verdicts}:
        was, now = old.verdicts.get(name), new.verdicts.get(name)
        if was is None or now is None or (was.label != now.label and was.word != now.word):
            names.append(name)
    return names


def _codes(result: ItemResult) -> set[str]:
    return {flag.code for flag in result.open_flags}


def _probabilities(results: Sequence[ItemResult], analysis: Analysis, population: Population) -> dict[str, Array]:
    results = [result for result in results if not result.item.unestimated]
    found: dict[str, Array] = {}
    for scale in {result.scale.name: result.scale for result in results}.values():
        items = [result.item for result in results if result.scale is scale]
        curves = probabilities(items, scale, analysis.registry, population.at(GRID))
        found.update(zip((item.id for item in items), curves, strict=True))
    return found


def _with_movement(change: Change, old_p: Array, new_p: Array) -> Change:
    """And with the old and the new curves that show it."""
    gap = None
    if _is_ordered(change.old) and _is_ordered(change.new):
        old_p, new_p = _share_of_maximum(old_p), _share_of_maximum(new_p)
        gap = new_p[0] - old_p[0]
    elif old_p.shape == new_p.shape:
        gap = abs(new_p - old_p).sum(axis=0) / 2  # the share of people who would answer otherwise
    movement = None if gap is None else float(np.sqrt((gap**2 * WEIGHTS).sum()))
    if movement is not None and movement < STILL:
        movement = 0
    return change._replace(movement=movement, old_curves=old_p[:, CHART], new_curves=new_p[:, CHART])


def _is_ordered(result: ItemResult) -> bool:
    return isinstance(result, ItemAnalysis) and result.curves.expected_score is not None


def _share_of_maximum(p: Array) -> Array:
    """The expected score as one curve from 0 to 1: (1, points)."""
    return expected_score(p)[None] / (len(p) - 1)


def _shift(scale: str, pairs: Sequence[tuple[ItemResult, ItemResult]], population: Population) -> Iterator[Shift]:
    distances, log_ratios = [], []
    for old, new in pairs:
        if not (isinstance(old, ItemAnalysis) and isinstance(new, ItemAnalysis)):
            continue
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
