"""What changed between two versions of a bank, and how far each item's curve moved."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from icc_report.analysis.calibration.same_responses import are_of_the_same_people
from icc_report.analysis.comparison.changed_settings import (
    CutChange,
    FormChange,
    changed_cuts,
    changed_forms,
    changed_rules,
)
from icc_report.core.grid import CHART, GRID, WEIGHTS, Array
from icc_report.core.identity import match_items
from icc_report.core.item_results import ItemAnalysis, ItemResult
from icc_report.core.items import ITEM_FIELDS, Item
from icc_report.core.points import MARK_ROUNDING
from icc_report.core.results import Analysis
from icc_report.core.scales import Population, Scale
from icc_report.irt.batch import expected_score
from icc_report.irt.item_batches import probabilities

STILL = 0.0005  # prints as 0.000, and is more than rounding parameters to three decimals causes
SMALL = 0.02  # a movement that a regrade of other items can cause
# The id says which item it is, and the model shows whether one has parameters.
FIELDS = ["model", "parameters", *(name for name in ITEM_FIELDS if name not in ("id", "model", "unestimated"))]
JUDGED = {"model", "parameters", "se", "scale", "options", "accept"}  # the fields that labels and flags rest on
ESTIMATED = {"parameters", "se", "mark_means"}  # the fields that each calibration gives anew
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
    is_apart: bool = False  # its two versions are on different scales, so that their parameters are not compared

    @property
    def moved(self) -> bool:
        return self.movement != 0 and not self.is_apart

    @property
    def is_minor(self) -> bool:
        """Return whether only its estimates differ, and too little to matter. A new flag always matters."""
        is_slight = self.movement is not None and self.movement < SMALL
        has_a_new_flag = not _codes(self.new).isdisjoint(self.flags)
        return is_slight and "parameters" in self.fields and ESTIMATED.issuperset(self.fields) and not has_a_new_flag

    @property
    def rekeyed(self) -> bool:
        """Another answer is right now. To fill in a key, or to leave it out, is only an edit."""
        return "key" in self.fields and bool(self.old.item.key and self.new.item.key)

    @property
    def reweighted(self) -> bool:
        """Return whether it is worth other points."""
        was, now = points_of(self.old), points_of(self.new)
        return was is not None and now is not None and not math.isclose(was, now, abs_tol=MARK_ROUNDING)

    @property
    def rescored(self) -> bool:
        """Return whether the same answer can now add something else to a person's total."""
        old, new = self.old.item, self.new.item
        if (old.is_scored, old.counts) != (new.is_scored, new.counts):
            return True
        is_marked_otherwise = self.rekeyed or "reverse" in self.fields
        return (new.is_scored and is_marked_otherwise) or (new.counts and (self.reweighted or "scale" in self.fields))


def points_of(result: ItemResult) -> float | None:
    """Return the most that an item can give, if that is known."""
    item = result.item
    if item.points is not None:
        return item.points
    if item.mark_span:
        return item.mark_span[1]
    if isinstance(result, ItemAnalysis) and _is_ordered(result):
        return item.scores[-1] if item.scores else len(result.curves.probabilities) - 1
    return None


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
    old_ids: Mapping[str, str]  # of the items that both banks have, by their new ids
    apart: list[str]  # the scales on which the two banks have another zero and unit
    cuts: list[CutChange]
    forms: list[FormChange]
    rules: list[str]  # for reading responses

    @property
    def unchanged(self) -> int:
        return len(self.new.everything) - len(self.added) - len(self.changed)

    @property
    def kept_scales(self) -> list[tuple[Scale, Scale]]:
        """The old and the new version of each scale that both banks have."""
        before = {result.scale.name: result.scale for result in self.old.scales}
        return [(before[now.scale.name], now.scale) for now in self.new.scales if now.scale.name in before]

    @property
    def comparable_scales(self) -> list[tuple[Scale, Scale]]:
        """Return those of `kept_scales` that are not known to have another θ now."""
        return [(old, new) for old, new in self.kept_scales if new.name not in self.apart]


def compare(old: Analysis, new: Analysis) -> Comparison:
    """Compare two banks. Movement is the root mean square gap between two curves, over the new population."""
    before = {result.item.id: result for result in old.everything}
    after = {result.item.id: result for result in new.everything}
    matches = match_items([each.item for each in old.everything], [each.item for each in new.everything])
    old_ids = {name: match.old.id for name, match in matches.items()}
    by_scale: dict[str, list[tuple[ItemResult, ItemResult]]] = {}
    for name, was in old_ids.items():
        by_scale.setdefault(after[name].scale.name, []).append((before[was], after[name]))
    apart = [scale for scale, pairs in by_scale.items() if _are_apart(pairs, old, new, old_ids)]
    changes: list[Change] = []
    shifts: list[Shift] = []
    for scale, pairs in by_scale.items():
        population = pairs[0][1].scale.population
        changes += _changes_of_content(pairs) if scale in apart else _changes(pairs, old, new, population)
        shifts += _shift(scale, pairs, population)
    kept, old_scales = set(old_ids.values()), {each.scale.name: each for each in old.scales}
    scales = [(old_scales[each.scale.name], each) for each in new.scales if each.scale.name in old_scales]
    return Comparison(
        old,
        new,
        added=[result for name, result in after.items() if name not in old_ids],
        removed=[result for name, result in before.items() if name not in kept],
        changed=sorted(changes, key=_importance, reverse=True),
        shifts=shifts,
        old_ids=old_ids,
        apart=apart,
        cuts=[cut for pair in scales for cut in changed_cuts(*pair)],
        forms=list(changed_forms(old, new, old_ids)),
        rules=changed_rules(old, new),
    )


def _are_apart(
    pairs: Sequence[tuple[ItemResult, ItemResult]], old: Analysis, new: Analysis, old_ids: Mapping[str, str]
) -> bool:
    """Return whether a scale's items have new parameters from a calibration with another zero and unit."""
    estimated = [(was, now) for was, now in pairs if was.item.parameters and now.item.parameters]
    if not estimated or any(was.item.parameters == now.item.parameters for was, now in estimated):
        return False
    was, now = (result.scale for result in estimated[0])
    # Without a stated origin, other parameters may be an edit by hand.
    if not now.origin or now.origin == old.origins[was.name]:
        return False
    # Two calibrations of the same people, as in a regrade, take their zero and unit from those people.
    summaries = {old_ids[name]: each for name, each in new.summaries.items() if name in old_ids}
    has_the_same_data = "data" in new.calibration and new.calibration["data"] == old.calibration.get("data")
    return bool(was.linked or now.linked) or not (has_the_same_data or are_of_the_same_people(old.summaries, summaries))


def _importance(change: Change) -> tuple[bool, bool, float]:
    """Other scoring alters people's results. Curves that cannot be compared count as far apart as any can be."""
    movement = change.movement
    if movement is None:
        movement = SMALL if change.old.item.unestimated else 1  # a first curve is less news than one that moved
    return change.rescored and change.rekeyed, change.rescored, movement


def _changes_of_content(pairs: Sequence[tuple[ItemResult, ItemResult]]) -> Iterator[Change]:
    """Yield the changes that do not depend on a scale's zero and unit."""
    for was, now in pairs:
        if fields := [name for name in _fields(was, now) if name not in ESTIMATED and name != "D"]:
            yield Change(was, now, fields, labels=[], flags=[], is_apart=True)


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
        yield _with_movement(change, old_p.get(change.old.item.id, NO_CURVES), new_p.get(change.new.item.id, NO_CURVES))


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
    if field == "status":
        return item.status or "scored"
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
