"""This module links each scale of a new bank to the old bank's scale, and returns the linked bank."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from icc_report.analysis.linking.constants import METHODS, AnchorPairs, Constants
from icc_report.analysis.linking.cut_scores import (
    LinkedCutScore,
    carried_over,
    last_test,
    linked_cut_scores,
    refuse_a_sitting_again,
)
from icc_report.analysis.linking.drift import drifted, gaps
from icc_report.analysis.linking.equating import Equivalent, equating_table
from icc_report.analysis.linking.non_anchors import NonAnchor, compare_non_anchor
from icc_report.analysis.measure import measure
from icc_report.bank.cut_scores import totals_of, with_cuts_converted
from icc_report.core.bank import Bank, BookletPopulation, Calibration, booklets_on
from icc_report.core.grid import Array
from icc_report.core.identity import Match, match_items
from icc_report.core.items import Item
from icc_report.core.scales import LinkRecord, Population, Reported, Scale
from icc_report.irt.rescale import require_locations, rescaled, rescaled_value
from icc_report.irt.totals import Totals
from icc_report.support.errors import IccReportError, quoted, some, suggest
from icc_report.support.language import find_language, use_language


class Anchor(NamedTuple):
    """One anchor of a link, and whether it has drifted."""

    id: str
    gap: float  # the root mean square gap between its two curves after linking
    drifted: bool
    edited: tuple[str, ...]  # which of its stem, options and key differ between the banks
    old_id: str


@dataclass(frozen=True, eq=False)
class ScaleLink:
    """The link of one scale of the new bank."""

    old_scale: Scale
    new_scale: Scale
    scale: Scale  # the new scale after linking
    constants: Constants
    methods: Mapping[str, Constants | None]  # the constants by every method
    anchors: tuple[Anchor, ...]
    excluded: tuple[str, ...]
    unlike: tuple[str, ...]  # the ids of shared items that have a different number of scores in each bank
    without_drifted: Constants | None  # the constants without the drifted anchors, if any drifted
    equating: tuple[Equivalent, ...] = field(repr=False)
    items: AnchorPairs = field(repr=False)
    sound_constants: Constants = field(repr=False)  # the constants with which drift was judged
    size: int = field(repr=False)  # the number of items on the new scale
    old_ids: Mapping[str, str] = field(repr=False)  # each shared item's old id, by its new id
    # Shared items on which everyone now has the same score, which their old curve makes unlikely. Largest gap first.
    collapsed: tuple[NonAnchor, ...] = field(repr=False)
    left_out: tuple[NonAnchor, ...] = field(repr=False)  # the excluded items whose curves can be compared
    without_curve: tuple[str, ...] = field(repr=False)  # the other shared items that have no new parameters
    standards: tuple[LinkedCutScore, ...] = field(default=(), repr=False)

    @property
    def drifted(self) -> tuple[str, ...]:
        """The ids of the items that have drifted, with the worst first."""
        return _worst_first(self.collapsed, self.anchors)


@dataclass(frozen=True, eq=False)
class Linking:
    """The result of `link`: the linked `bank`, the `method`, and the link of each scale in `scales`."""

    bank: Bank = field(repr=False)  # the new bank, on the old scale
    old: Bank = field(repr=False)
    new: Bank = field(repr=False)
    method: str
    scales: tuple[ScaleLink, ...]

    @cached_property
    def with_excluded(self) -> Mapping[str, ScaleLink]:
        """The links as they would be if no item were excluded, for each scale that would have more anchors."""
        if not any(each.excluded for each in self.scales):
            return {}
        try:
            pairs = zip(self.scales, link(self.new, self.old, self.method).scales, strict=True)
        except IccReportError:  # for example, if the excluded items are on another scale of the old bank
            return {}
        return {actual.scale.name: other for actual, other in pairs if len(other.anchors) > len(actual.anchors)}

    @contextmanager
    def use_language(self, language: str | None) -> Iterator[str]:
        """Use `language`, or else the new bank's language, within a `with` block, and yield its code."""
        spoken = find_language(language) if language else self.new.language
        is_survey = all(link.scale.kind == "survey" for link in self.scales)
        with use_language(spoken, "survey" if is_survey else "test", self.new.registry.locales):
            yield spoken


def link(new: Bank, old: Bank, method: str = "stocking-lord", exclude: Sequence[str] | str = ()) -> Linking:
    """Put the bank `new` on the scale of the bank `old`, and return a `Linking`.

    The anchors are the items that both banks have, except those in `exclude`. If an item has a different id in each
    bank, `exclude` takes its id in `new`. `method` is "mean-mean", "mean-sigma", "haebara" or "stocking-lord".
    """
    if method not in METHODS:
        raise IccReportError(f"There is no method {quoted(method)}. {suggest(method, METHODS)}")
    if not new.items:
        raise IccReportError("The new bank has only drafts, so there are no parameters to link.")
    matches = match_items(old.everything, new.everything)
    refuse_a_sitting_again(old, new.calibration)
    if old.sittings:  # a bank with sittings has each item's current status, which applies to the new bank too
        stated = (match for match in matches.values() if not (match.new.status or match.old.is_draft))
        new = new.with_items(replace(match.new, status=match.old.status) for match in stated)
    excluded = [exclude] if isinstance(exclude, str) else list(exclude)
    check_exclusions(excluded, {name: match.old.id for name, match in matches.items()})
    for name in dict.fromkeys(item.model for item in new.items):
        require_locations(new.registry.models[name])
    links = []
    moved: list[Item] = []
    for scale in new.scales.values():
        if members := [item for item in new.items if item.scale == scale.name]:
            link_of_scale, items = _link_scale(members, matches, new, old, method, excluded)
            links.append(link_of_scale)
            moved += items
    scales = {**new.scales, **{each.scale.name: each.scale for each in links}}
    bank = replace(new.with_items(moved), scales=scales, notes=_notes(links, method))
    bank = replace(bank, calibration=_with_moved_booklets(new.calibration, links))
    bank = _with_cut_scores(bank, old, links)
    links = [replace(each, standards=linked_cut_scores(old, each.old_scale, bank, each.scale.name)) for each in links]
    return Linking(bank, old, new, method, tuple(links))


def check_exclusions(excluded: Sequence[str], old_ids: Mapping[str, str]) -> None:
    """Raise an error if an excluded item is not in both banks. `old_ids` has the old ids by the new ids."""
    new_ids = {was: now for now, was in old_ids.items()}
    for name in excluded:
        if old_ids and name not in old_ids:
            advice = suggest(name, sorted(old_ids))
            if name in new_ids:
                advice = f"The old bank's {name} is {new_ids[name]} now: exclude it by that id."
            raise IccReportError(f"{quoted(name)} cannot be excluded, as it is not an anchor. {advice}")


def name_of(bank: Bank, beside: Bank) -> str:
    """Return a bank's title, or its file's name if it has no title or the same title as `beside`."""
    if bank.path and bank.title in ("", beside.title):
        return bank.path.name
    return bank.title


def _with_moved_booklets(calibration: Calibration, links: Sequence[ScaleLink]) -> Calibration:
    """Return the calibration's record with its booklets' means and SDs on the old scale."""
    if "booklets" not in calibration:
        return calibration
    moved: list[BookletPopulation] = []
    for link_of_scale in links:
        A, B = link_of_scale.constants
        for each in booklets_on(link_of_scale.new_scale.name, calibration):
            moved.append({**each, "mean": rescaled_value(each["mean"], A, B), "sd": rescaled_value(each["sd"], A, 0)})
    return {**calibration, "booklets": moved}


def _with_cut_scores(bank: Bank, old: Bank, links: Sequence[ScaleLink]) -> Bank:
    """Return the bank with the old bank's cut scores on each scale that has none of its own."""
    without = [each for each in links if not each.new_scale.cut_scores]
    carried = {each.scale.name: carried_over(old, each.old_scale, bank, each.scale.name) for each in without}
    return with_cuts_converted(replace(bank, scales={**bank.scales, **carried}))


def _link_scale(
    members: Sequence[Item], matches: Mapping[str, Match], new: Bank, old: Bank, method: str, excluded: Sequence[str]
) -> tuple[ScaleLink, list[Item]]:
    """Link one scale, and return its link and its items on the old scale."""
    registry = new.registry
    scale_matches = [each for each in matches.values() if each.new.scale == members[0].scale]
    shared = [each for each in scale_matches if each.old.parameters or each.new.parameters]
    candidates = [(each.old, each.new) for each in shared if each.old.parameters and each.new.parameters]
    unlike = [now.id for was, now in candidates if old.registry.categories_of(was) != registry.categories_of(now)]
    pairs = [(was, now) for was, now in candidates if now.id not in excluded and now.id not in unlike]
    new_scale, old_scale = new.scales[members[0].scale], _old_scale(pairs, members, old, has_shared=bool(candidates))
    for name in dict.fromkeys(was.model for was, _now in pairs):
        require_locations(old.registry.models[name])
    anchors = AnchorPairs(
        measure([was for was, _now in pairs], old_scale, old.cutoffs, old.registry).items,
        measure([now for _was, now in pairs], new_scale, new.cutoffs, registry).items,
        registry,
    )
    methods = {name: anchors.by(name) for name in METHODS}
    constants = methods[method]
    if constants is None:
        others = some(name for name in METHODS if methods[name])
        advice = f"Try --method {others}." if others else "Check that they are the same items, scored the same way."
        named = (now.id if now.id == was.id else f"{now.id} (was {was.id})" for was, now in pairs)
        raise IccReportError(f"These anchors give no link by {method}: {some(named)}. {advice}")
    scale = replace(_linked_scale(new_scale, old_scale, constants), origin=old.origin_of(old_scale.name))
    items = rescaled(members, new_scale, scale, *constants, registry)
    last_bank, last_scale = last_test(old, old_scale)
    drifted_indices, purified = drifted(
        anchors, [bank.calibration["n"] for bank in (last_bank, new) if bank.calibration.get("n")]
    )
    anchor_gaps: Array = gaps(anchors, purified or constants)
    judged = tuple(
        Anchor(now.id, float(anchor_gaps[index]), index in drifted_indices, matches[now.id].edited, was.id)
        for index, (was, now) in enumerate(pairs)
    )
    left_out = tuple(each.new.id for each in shared if each.new.id in excluded)
    no_curve = [each.new.id for each in shared if not each.new.parameters and not each.new.is_draft]
    comparisons = (
        compare_non_anchor(matches[name], old, new, anchors, purified or constants) for name in {*left_out, *no_curve}
    )
    unused = sorted(filter(None, comparisons), key=lambda each: (-each.gap, each.id))
    collapsed = {each.id: each for each in unused if each.has_collapsed and each.id not in left_out}
    record = LinkRecord(name_of(old, new), method, len(pairs), left_out, _worst_first(collapsed.values(), judged))
    scale = replace(scale, linked=record)
    new_totals = Totals([*items, *(item for item in new.unestimated if item.scale == scale.name)], scale, registry)
    return ScaleLink(
        old_scale,
        new_scale,
        scale,
        constants,
        methods,
        anchors=judged,
        excluded=left_out,
        unlike=tuple(unlike),
        without_drifted=anchors.without(drifted_indices).by(method) if drifted_indices else None,
        equating=equating_table(new_totals, totals_of(last_bank, last_scale.name)),
        items=anchors,
        sound_constants=purified or constants,
        size=len(members),
        old_ids={each.new.id: each.old.id for each in shared},
        collapsed=tuple(collapsed.values()),
        left_out=tuple(each for each in unused if each.id in left_out),
        without_curve=tuple(name for name in no_curve if name not in collapsed and name not in left_out),
    ), items


def _worst_first(collapsed: Iterable[NonAnchor], anchors: Sequence[Anchor]) -> tuple[str, ...]:
    """Return the ids in `collapsed`, and then those of the drifted anchors, with the largest gap first."""
    widest_first = sorted(anchors, key=lambda anchor: -anchor.gap)
    return (*(each.id for each in collapsed), *(anchor.id for anchor in widest_first if anchor.drifted))


def _old_scale(pairs: Sequence[tuple[Item, Item]], members: Sequence[Item], old: Bank, has_shared: bool) -> Scale:
    """Return the old bank's scale that the anchors are on, or raise an error unless there is exactly one."""
    about = f"The scale {quoted(members[0].scale)}" if members[0].scale else "The new bank"
    names = list(dict.fromkeys(was.scale for was, _now in pairs))
    if not names and has_shared:
        raise IccReportError(
            f"{about} has no anchor left: each shared item is excluded, or has a different number of scores in the "
            "two banks. Exclude fewer items, or check that both banks mark them in the same way."
        )
    if not names:
        raise IccReportError(
            f"{about} has no anchors, as it shares no id or wording with the old bank. "
            f"It has {some((item.id for item in members), 3)}; "
            f"the old bank has {some((item.id for item in old.items), 3)}."
        )
    if len(names) > 1:
        raise IccReportError(f"{about} has anchors on several old scales: {some(names)}. Exclude those of all but one.")
    return old.scales[names[0]]


def _linked_scale(new: Scale, old: Scale, constants: Constants) -> Scale:
    """Return the new scale transformed to the old θ. It takes the old scale's `reported`, if there is one."""
    A, B = constants
    reported = old.reported
    if new.reported and not reported:
        slope = new.reported.slope / A
        reported = Reported(
            new.reported.name, rescaled_value(slope, 1, 0), rescaled_value(new.reported.intercept, 1, -slope * B)
        )
    cuts = {name: rescaled_value(theta, A, B) for name, theta in new.cut_scores.items()}
    population = Population(rescaled_value(new.population.mean, A, B), rescaled_value(new.population.sd, A, 0))
    return replace(new, D=old.D, population=population, reported=reported, cut_scores=cuts)


def _notes(links: Sequence[ScaleLink], method: str) -> tuple[str, ...]:
    """Return a note for each scale, with the method and the linking equation."""
    return tuple(
        f"{each.scale.name + ': ' if each.scale.name else ''}Linked by {method}. Anchors: {len(each.anchors):,}. "
        f"Theta on the old scale = {each.constants.A:.5f} * theta in the new calibration "
        f"{'-' if each.constants.B < 0 else '+'} {abs(each.constants.B):.5f}."
        for each in links
    )
