"""This module finds what changed between two versions of a bank, and how far each item's curve moved."""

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

NO_MOVEMENT = 0.0005  # a smaller movement prints as 0.000, and can come from rounding the parameters
SMALL_MOVEMENT = 0.02  # a movement that a regrade of other items can cause
# The fields that are compared. The id only matches the items, and `model` already shows a change of `unestimated`.
FIELDS = ["model", "parameters", *(name for name in ITEM_FIELDS if name not in ("id", "model", "unestimated"))]
INTERPRETED_FIELDS = {
    "model",
    "parameters",
    "se",
    "scale",
    "options",
    "accept",
}  # the fields that affect labels and flags
ESTIMATED_FIELDS = {"parameters", "se", "mark_means"}  # the fields that every calibration estimates again
NO_CURVES = np.empty((0, len(GRID)))  # of an item without parameters
NEARLY_ALL = 0.8
FEWEST_TO_SHIFT = 4
NOTABLE_SHIFT = 0.1  # in SDs, or as the log of a ratio of slopes
ROUNDING = 1e-9  # so that a shift of exactly NOTABLE_SHIFT counts
MAD_TO_SD = 1.5  # a normal distribution's SD, in median absolute deviations
FEWEST_ERRORS = 4  # a shift of fewer standard errors could be chance


class Change(NamedTuple):
    """The differences between the old and the new version of one item."""

    old: ItemResult
    new: ItemResult
    fields: list[str]  # those of FIELDS and D that differ
    labels: list[str]  # the names of the interpreters whose verdict differs
    flags: list[str]  # the codes of the open flags that were added or removed
    movement: float | None = None  # None if the two curves cannot be compared
    # On the new scale's θ: the expected share of the maximum or, for unordered categories, each probability.
    old_curves: Array = NO_CURVES
    new_curves: Array = NO_CURVES
    is_apart: bool = False  # its versions are on different θ scales, so their parameters are not compared

    @property
    def moved(self) -> bool:
        """Whether the curve changed. Curves that cannot be compared count as changed, unless their θ scales differ."""
        return self.movement != 0 and not self.is_apart

    @property
    def is_minor(self) -> bool:
        """Whether only the estimates differ, and by too little to matter. False if the item has a new flag."""
        is_slight = self.movement is not None and self.movement < SMALL_MOVEMENT
        has_a_new_flag = not _codes(self.new).isdisjoint(self.flags)
        return (
            is_slight
            and "parameters" in self.fields
            and ESTIMATED_FIELDS.issuperset(self.fields)
            and not has_a_new_flag
        )

    @property
    def rekeyed(self) -> bool:
        """Whether a different answer is now right. Adding a missing key, or removing the key, does not count."""
        return "key" in self.fields and bool(self.old.item.key and self.new.item.key)

    @property
    def reweighted(self) -> bool:
        """Whether the item is worth a different number of points."""
        was, now = points_of(self.old), points_of(self.new)
        return was is not None and now is not None and not math.isclose(was, now, abs_tol=MARK_ROUNDING)

    @property
    def rescored(self) -> bool:
        """Whether the same answer can now add a different amount to a person's total."""
        old, new = self.old.item, self.new.item
        if (old.is_scored, old.counts) != (new.is_scored, new.counts):
            return True
        is_marked_otherwise = self.rekeyed or "reverse" in self.fields
        return (new.is_scored and is_marked_otherwise) or (new.counts and (self.reweighted or "scale" in self.fields))


def points_of(result: ItemResult) -> float | None:
    """Return the item's highest mark, or None if that is unknown."""
    item = result.item
    if item.points is not None:
        return item.points
    if item.mark_span:
        return item.mark_span[1]
    if isinstance(result, ItemAnalysis) and _is_ordered(result):
        return item.scores[-1] if item.scores else len(result.curves.probabilities) - 1
    return None


class Shift(NamedTuple):
    """A change of difficulty or slope that nearly all of a scale's items share.

    `distance` is the change of difficulty in SDs, and `factor` is the ratio of the new slopes to the old. Either may be
    None.
    """

    scale: str
    distance: float | None
    factor: float | None


@dataclass(frozen=True)
class Comparison:
    """The result of `compare`: the items that were `added`, `removed` and `changed`, and other differences."""

    old: Analysis
    new: Analysis
    added: list[ItemResult]
    removed: list[ItemResult]
    changed: list[Change]  # the rescored items first, and then by falling movement
    shifts: list[Shift]
    old_ids: Mapping[str, str]  # each shared item's old id, by its new id
    apart: list[str]  # the names of the scales whose origin and unit differ between the banks
    cuts: list[CutChange]
    forms: list[FormChange]
    rules: list[str]  # the names of the rules for marking that differ

    @property
    def unchanged(self) -> int:
        """The number of shared items that did not change."""
        return len(self.new.everything) - len(self.added) - len(self.changed)

    @property
    def kept_scales(self) -> list[tuple[Scale, Scale]]:
        """The old and the new version of each scale that both banks have."""
        before = {result.scale.name: result.scale for result in self.old.scales}
        return [(before[now.scale.name], now.scale) for now in self.new.scales if now.scale.name in before]

    @property
    def comparable_scales(self) -> list[tuple[Scale, Scale]]:
        """The pairs of `kept_scales`, except those that are known to have a different origin and unit."""
        return [(old, new) for old, new in self.kept_scales if new.name not in self.apart]


def compare(old: Analysis, new: Analysis) -> Comparison:
    """Compare the analyses of two versions of a bank, and return a `Comparison`.

    An item's movement is the root mean square gap between its old and new curves, weighted by the new population.
    """
    before = {result.item.id: result for result in old.everything}
    after = {result.item.id: result for result in new.everything}
    matches = match_items([each.item for each in old.everything], [each.item for each in new.everything])
    old_ids = {name: match.old.id for name, match in matches.items()}
    by_scale: dict[str, list[tuple[ItemResult, ItemResult]]] = {}
    for name, was in old_ids.items():
        by_scale.setdefault(after[name].scale.name, []).append((before[was], after[name]))
    apart = [scale for scale, pairs in by_scale.items() if _have_different_origins(pairs, old, new, old_ids)]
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


def _have_different_origins(
    pairs: Sequence[tuple[ItemResult, ItemResult]], old: Analysis, new: Analysis, old_ids: Mapping[str, str]
) -> bool:
    """Return whether a scale's old and new parameters are on different θ scales, with another zero point or unit."""
    estimated = [(was, now) for was, now in pairs if was.item.parameters and now.item.parameters]
    if not estimated or any(was.item.parameters == now.item.parameters for was, now in estimated):
        return False
    was, now = (result.scale for result in estimated[0])
    # If the new scale has no `origin`, different parameters may only be an edit by hand.
    if not now.origin or now.origin == old.origins[was.name]:
        return False
    # Two calibrations of the same people, as in a regrade, have the same origin and unit.
    summaries = {old_ids[name]: each for name, each in new.summaries.items() if name in old_ids}
    has_the_same_data = "data" in new.calibration and new.calibration["data"] == old.calibration.get("data")
    return bool(was.linked or now.linked) or not (has_the_same_data or are_of_the_same_people(old.summaries, summaries))


def _importance(change: Change) -> tuple[bool, bool, float]:
    """Return the sort key of a change. A change to how an item is marked ranks highest, as it alters totals.

    Other changes rank by how far the curve moved. Curves that cannot be compared count as having moved as far as
    possible.
    """
    movement = change.movement
    if movement is None:
        movement = (
            SMALL_MOVEMENT if change.old.item.unestimated else 1
        )  # an item's first curve matters less than a large move
    return change.rescored and change.rekeyed, change.rescored, movement


def _changes_of_content(pairs: Sequence[tuple[ItemResult, ItemResult]]) -> Iterator[Change]:
    """Yield the changes to fields other than the estimates, for items whose two versions are on different θ scales."""
    for was, now in pairs:
        if fields := [name for name in _changed_fields(was, now) if name not in ESTIMATED_FIELDS and name != "D"]:
            yield Change(was, now, fields, labels=[], flags=[], is_apart=True)


def _changes(
    pairs: Sequence[tuple[ItemResult, ItemResult]], old: Analysis, new: Analysis, population: Population
) -> Iterator[Change]:
    """Yield the changes to the items of one scale, each with the distance that its curve moved."""
    changes = []
    for was, now in pairs:
        fields, labels, flags = _changed_fields(was, now), [], []
        # If only the cut-offs or the scale changed, different labels and flags are not a change of this item.
        if INTERPRETED_FIELDS.intersection(fields) or (
            old.cutoffs == new.cutoffs and _are_interpreted_alike(was.scale, now.scale)
        ):
            labels, flags = _changed_labels(was, now), sorted(_codes(was) ^ _codes(now))
        if fields or labels or flags:
            changes.append(Change(was, now, fields, labels, flags))
    old_p = _probabilities([change.old for change in changes], old, population)
    new_p = _probabilities([change.new for change in changes], new, population)
    for change in changes:
        yield _with_movement(change, old_p.get(change.old.item.id, NO_CURVES), new_p.get(change.new.item.id, NO_CURVES))


def _are_interpreted_alike(old: Scale, new: Scale) -> bool:
    """Return whether the same item would get the same labels and flags on both scales."""
    return (old.kind, old.D, old.population) == (new.kind, new.D, new.population)


def _changed_fields(old: ItemResult, new: ItemResult) -> list[str]:
    """Return the names of the item's fields that differ."""
    fields = [name for name in FIELDS if _comparable_value(old.item, name) != _comparable_value(new.item, name)]
    if old.scale.D != new.scale.D and INTERPRETED_FIELDS.intersection(
        fields
    ):  # by itself, a new D is a change of the scale
        fields.append("D")
    return fields


def _comparable_value(item: Item, field: str) -> object:
    """Return a field's value in the form in which it is compared.

    For example, the key "a, c" is the same as "C,A", and a picture is the same under another file name.
    """
    if field == "key":
        return item.key_answers
    if field == "status":
        return item.status or "scored"
    if field == "image":
        return item.image and item.image.data
    if field == "options":
        return item.options, item.option_count
    return getattr(item, field)


def _changed_labels(old: ItemResult, new: ItemResult) -> list[str]:
    """Return the names of the interpreters whose verdict differs.

    Both `label` and the displayed `word` must differ. If the model fixes the slope, the same word is displayed whatever
    the label, so a reader would see no change.
    """
    if old.item.unestimated or new.item.unestimated:
        return []
    names = []
    for name in {**old.verdicts, **new.verdicts}:
        was, now = old.verdicts.get(name), new.verdicts.get(name)
        if was is None or now is None or (was.label != now.label and was.word != now.word):
            names.append(name)
    return names


def _codes(result: ItemResult) -> set[str]:
    """Return the codes of the item's flags that have not been accepted."""
    return {flag.code for flag in result.open_flags}


def _probabilities(results: Sequence[ItemResult], analysis: Analysis, population: Population) -> dict[str, Array]:
    """Return the items' probabilities on the grid of `population`, by id, with shape (categories, points)."""
    results = [result for result in results if not result.item.unestimated]
    found: dict[str, Array] = {}
    for scale in {result.scale.name: result.scale for result in results}.values():
        items = [result.item for result in results if result.scale is scale]
        curves = probabilities(items, scale, analysis.registry, population.theta(GRID))
        found.update(zip((item.id for item in items), curves, strict=True))
    return found


def _with_movement(change: Change, old_p: Array, new_p: Array) -> Change:
    """Return `change` with the distance between its old and new curves, and with both curves for its chart."""
    gap = None
    if _is_ordered(change.old) and _is_ordered(change.new):
        old_p, new_p = _share_of_maximum(old_p), _share_of_maximum(new_p)
        gap = new_p[0] - old_p[0]
    elif old_p.shape == new_p.shape:
        gap = abs(new_p - old_p).sum(axis=0) / 2  # the share of people who would choose another category
    movement = None if gap is None else float(np.sqrt((gap**2 * WEIGHTS).sum()))
    if movement is not None and movement < NO_MOVEMENT:
        movement = 0
    return change._replace(movement=movement, old_curves=old_p[:, CHART], new_curves=new_p[:, CHART])


def _is_ordered(result: ItemResult) -> bool:
    return isinstance(result, ItemAnalysis) and result.curves.expected_score is not None


def _share_of_maximum(p: Array) -> Array:
    """Return the expected score as a share of the maximum, with shape (1, points)."""
    return expected_score(p)[None] / (len(p) - 1)


def _shift(scale: str, pairs: Sequence[tuple[ItemResult, ItemResult]], population: Population) -> Iterator[Shift]:
    """Yield the change of difficulty or slope that nearly all of a scale's items share, if there is one."""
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
    distance, log_ratio = _common_move(distances), _common_move(log_ratios)
    factor = None if log_ratio is None else float(np.exp(log_ratio))
    if distance is not None or factor is not None:
        yield Shift(scale, distance, factor)


def _common_move(moves: Sequence[float]) -> float | None:
    """Return the median of `moves`, if nearly all have the same sign and it is too large to be chance, or else None."""
    if len(moves) < FEWEST_TO_SHIFT:
        return None
    typical = float(np.median(moves))
    standard_error = MAD_TO_SD * np.median(abs(np.array(moves) - typical)) / np.sqrt(len(moves))
    together = np.mean(np.array(moves) * typical > 0) >= NEARLY_ALL
    is_large = abs(typical) >= max(NOTABLE_SHIFT - ROUNDING, FEWEST_ERRORS * standard_error)
    return typical if together and is_large else None
