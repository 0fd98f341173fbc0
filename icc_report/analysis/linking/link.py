"""Linking each scale of a new bank to the old bank's, and the new bank that results."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from icc_report.analysis.linking.constants import METHODS, Anchors, Constants
from icc_report.analysis.linking.drift import drifted, gaps
from icc_report.analysis.linking.equating import Equivalent, equating_table
from icc_report.analysis.linking.standards import Standard, carried_over, standards
from icc_report.analysis.measure import measure
from icc_report.bank.cut_scores import totals_of, with_cuts_placed
from icc_report.core.grid import Array
from icc_report.core.identity import Match, match_items
from icc_report.core.items import (
    Bank,
    BookletPopulation,
    Calibration,
    Item,
    LinkRecord,
    Population,
    Reported,
    Scale,
    booklets_on,
)
from icc_report.irt.rescale import moved_value, refuse_without_locations, rescaled
from icc_report.irt.totals import Totals
from icc_report.support.errors import IccReportError, quoted, some, suggest
from icc_report.support.language import find_language, speaking


class Anchor(NamedTuple):
    id: str
    gap: float  # between its curves after linking
    drifted: bool
    edited: tuple[str, ...]  # of stem, options and key


@dataclass(frozen=True, eq=False)
class ScaleLink:
    old_scale: Scale
    new_scale: Scale
    scale: Scale  # the new one, linked
    constants: Constants
    methods: Mapping[str, Constants | None]
    anchors: tuple[Anchor, ...]
    excluded: tuple[str, ...]
    unlike: tuple[str, ...]  # shared ids whose numbers of scores differ
    without_drifted: Constants | None
    equating: tuple[Equivalent, ...] = field(repr=False)
    items: Anchors = field(repr=False)
    sound_constants: Constants = field(repr=False)  # by which the anchors were judged
    size: int = field(repr=False)  # the new scale's items
    standards: tuple[Standard, ...] = field(default=(), repr=False)


@dataclass(frozen=True, eq=False)
class Linking:
    bank: Bank = field(repr=False)  # the new one, on the old scale
    old: Bank = field(repr=False)
    new: Bank = field(repr=False)
    method: str
    scales: tuple[ScaleLink, ...]

    @contextmanager
    def speaking(self, language: str | None) -> Iterator[str]:
        """In the new bank's language, unless another is given."""
        spoken = find_language(language) if language else self.new.language
        is_survey = all(link.scale.kind == "survey" for link in self.scales)
        with speaking(spoken, "survey" if is_survey else "test", self.new.registry.locales):
            yield spoken


def link(new: Bank, old: Bank, method: str = "stocking-lord", exclude: Sequence[str] | str = ()) -> Linking:
    """Put `new` on the scale of `old`. The items that both have are the anchors, but for those in `exclude`.

    Where an item's ids differ, `exclude` takes the one in `new`.
    """
    if method not in METHODS:
        raise IccReportError(f"There is no method {quoted(method)}. {suggest(method, METHODS)}")
    matches = match_items(old.everything, new.everything)
    excluded = checked_exclusions(exclude, {name: match.old.id for name, match in matches.items()})
    for name in dict.fromkeys(item.model for item in new.items):
        refuse_without_locations(new.registry.models[name])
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
    links = [replace(each, standards=standards(old, each.old_scale, bank, each.scale.name)) for each in links]
    return Linking(bank, old, new, method, tuple(links))


def checked_exclusions(exclude: Sequence[str] | str, old_ids: Mapping[str, str]) -> list[str]:
    """Return the ids to exclude, each of which must be a new id of `old_ids`."""
    excluded = [exclude] if isinstance(exclude, str) else list(exclude)
    new_ids = {was: now for now, was in old_ids.items()}
    for name in excluded:
        if old_ids and name not in old_ids:
            advice = suggest(name, sorted(old_ids))
            if name in new_ids:
                advice = f"The old bank's {name} is {new_ids[name]} now: exclude it by that id."
            raise IccReportError(f"{quoted(name)} cannot be excluded, as it is no anchor. {advice}")
    return excluded


def name_of(bank: Bank, beside: Bank) -> str:
    """Return a bank's title or, if that does not tell it from the other, its file's name."""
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
            moved.append({**each, "mean": moved_value(each["mean"], A, B), "sd": moved_value(each["sd"], A, 0)})
    return {**calibration, "booklets": moved}


def _with_cut_scores(bank: Bank, old: Bank, links: Sequence[ScaleLink]) -> Bank:
    """The old cut scores carry over, unless the new bank has its own."""
    without = [each for each in links if not each.new_scale.cut_scores]
    carried = {each.scale.name: carried_over(old, each.old_scale, bank, each.scale.name) for each in without}
    return with_cuts_placed(replace(bank, scales={**bank.scales, **carried}))


def _link_scale(
    members: Sequence[Item], matches: Mapping[str, Match], new: Bank, old: Bank, method: str, excluded: Sequence[str]
) -> tuple[ScaleLink, list[Item]]:
    registry = new.registry
    shared = [matches[item.id][:2] for item in members if item.id in matches and matches[item.id].old.parameters]
    unlike = [now.id for was, now in shared if old.registry.categories_of(was) != new.registry.categories_of(now)]
    pairs = [(was, now) for was, now in shared if now.id not in excluded and now.id not in unlike]
    new_scale, old_scale = new.scales[members[0].scale], _old_scale(pairs, members, old, has_shared=bool(shared))
    for name in dict.fromkeys(was.model for was, _now in pairs):
        refuse_without_locations(old.registry.models[name])
    anchors = Anchors(
        measure([was for was, _now in pairs], old_scale, old.cutoffs, old.registry).items,
        measure([now for _was, now in pairs], new_scale, new.cutoffs, registry).items,
        registry,
    )
    methods = {name: anchors.by(name) for name in METHODS}
    constants = methods[method]
    if constants is None:
        others = some(name for name in METHODS if methods[name])
        advice = f"Try --method {others}." if others else "Check that they are the same items, scored the same way."
        raise IccReportError(f"These anchors give no link by {method}: {some(now.id for _was, now in pairs)}. {advice}")
    scale = replace(_linked_scale(new_scale, old_scale, constants), origin=old.origin_of(old_scale.name))
    items = rescaled(members, new_scale, scale, *constants, registry)
    places, sound = drifted(anchors, [bank.calibration["n"] for bank in (old, new) if bank.calibration.get("n")])
    own_gaps: Array = gaps(anchors, sound or constants)
    left_out = tuple(now.id for _was, now in shared if now.id in excluded)
    record = LinkRecord(name_of(old, new), method, len(pairs), left_out, tuple(pairs[at][1].id for at in places))
    scale = replace(scale, linked=record)
    new_totals = Totals([*items, *(item for item in new.unestimated if item.scale == scale.name)], scale, registry)
    return ScaleLink(
        old_scale,
        new_scale,
        scale,
        constants,
        methods,
        anchors=tuple(
            Anchor(now.id, float(own_gaps[at]), at in places, matches[now.id].edited)
            for at, (was, now) in enumerate(pairs)
        ),
        excluded=left_out,
        unlike=tuple(unlike),
        without_drifted=anchors.without(places).by(method) if places else None,
        equating=equating_table(new_totals, totals_of(old, old_scale.name)),
        items=anchors,
        sound_constants=sound or constants,
        size=len(members),
    ), items


def _old_scale(pairs: Sequence[tuple[Item, Item]], members: Sequence[Item], old: Bank, has_shared: bool) -> Scale:
    """The one that its anchors are on, whatever that is called."""
    about = f"The scale {quoted(members[0].scale)}" if members[0].scale else "The new bank"
    names = list(dict.fromkeys(was.scale for was, _now in pairs))
    if not names and has_shared:
        raise IccReportError(f"{about} has no anchor left: its shared items are excluded, or have other scores now.")
    if not names:
        raise IccReportError(
            f"{about} has no anchors, as it shares no id with the old bank. It has {some((i.id for i in members), 3)}; "
            f"the old bank has {some((item.id for item in old.items), 3)}."
        )
    if len(names) > 1:
        raise IccReportError(f"{about} has anchors on several old scales: {some(names)}. Exclude those of all but one.")
    return old.scales[names[0]]


def _linked_scale(new: Scale, old: Scale, constants: Constants) -> Scale:
    """Scores are reported as on the old scale."""
    A, B = constants
    reported = old.reported
    if new.reported and not reported:
        slope = new.reported.slope / A
        reported = Reported(
            new.reported.name, moved_value(slope, 1, 0), moved_value(new.reported.intercept, 1, -slope * B)
        )
    cuts = {name: moved_value(theta, A, B) for name, theta in new.cut_scores.items()}
    population = Population(moved_value(new.population.mean, A, B), moved_value(new.population.sd, A, 0))
    return replace(new, D=old.D, population=population, reported=reported, cut_scores=cuts)


def _notes(links: Sequence[ScaleLink], method: str) -> tuple[str, ...]:
    return tuple(
        f"{each.scale.name + ': ' if each.scale.name else ''}Linked by {method}. Anchors: {len(each.anchors):,}. "
        f"Theta on the old scale = {each.constants.A:.5f} * theta in the new calibration "
        f"{'-' if each.constants.B < 0 else '+'} {abs(each.constants.B):.5f}."
        for each in links
    )
