"""A comparison of two banks in words. Content is named but never quoted, as it may be secret."""

from collections.abc import Iterator
from typing import NamedTuple

from icc_report.analysis.compare import Change, Comparison, Shift
from icc_report.analysis.results import ItemAnalysis
from icc_report.language import NOTHING, _, brief, decimal, listing, sentences
from icc_report.render.view.card import anchor, model_name, parameters
from icc_report.render.view.table import Table


class Entry(NamedTuple):
    change: Change
    id: str
    anchor: str
    movement: str
    lines: list[str]


class ComparisonView(NamedTuple):
    title: str
    language: str
    opening: str
    warnings: list[str]
    entries: list[Entry]
    others: list[Table]  # the added and the removed items
    method: str


def comparison_view(comparison: Comparison) -> ComparisonView:
    counts = {name: len(getattr(comparison, name)) for name in ("added", "removed", "changed")}
    moved = sum(change.moved for change in comparison.changed)
    opening = _(
        "Added: {added}. Removed: {removed}. Changed: {changed}, of which {moved} moved. Unchanged: {unchanged}.",
        **{name: f"{count:,}" for name, count in {**counts, "moved": moved, "unchanged": comparison.unchanged}.items()},
    )
    others = [(_("Added items"), comparison.added), (_("Removed items"), comparison.removed)]
    return ComparisonView(
        title=_("Changes to {title}", title=comparison.new.title) if comparison.new.title else _("Changes to the bank"),
        language=comparison.new.language,
        opening=opening if any(counts.values()) else _("No item has changed."),
        warnings=[*map(_shift, comparison.shifts), *_settings(comparison)],
        entries=[
            Entry(c, c.new.item.id, anchor(c.new.item.id), decimal(c.movement, 3), list(_differences(c)))
            for c in comparison.changed
        ],
        others=[
            Table(title, [_("Item"), _("Model"), _("Flag")], list(map(_row, results)), text_columns=3)
            for title, results in others
            if results
        ],
        method=_(
            "Movement is the root mean square difference between an item’s old and new expected score, as a share of "
            "its maximum, over the new population."
        ),
    )


def _row(result: ItemAnalysis) -> list[str]:
    model = " · ".join([model_name(result.item.model), *parameters(result)])
    return [result.item.id, model, _(", ").join(flag.title for flag in result.open_flags)]


def _shift(shift: Shift) -> str:
    text = sentences(
        [
            _("Nearly all difficulties shifted together, by {distance} SD.", distance=decimal(shift.distance))
            if shift.distance
            else "",
            _("Nearly all slopes changed together, by a factor of {factor}.", factor=decimal(shift.factor))
            if shift.factor
            else "",
            _("The two calibrations are probably on different scales: link them before judging single items."),
        ]
    )
    return _("{name}: {text}", name=shift.scale, text=text) if shift.scale else text


def _settings(comparison: Comparison) -> Iterator[str]:
    before = {result.scale.name: result.scale for result in comparison.old.scales}
    for scale in (result.scale for result in comparison.new.scales if result.scale.name in before):
        was, now = (
            {
                (_("Population"), _("Mean")): each.population.mean,
                (_("Population"), _("SD")): each.population.sd,
                **{(_("Cut score"), name): theta for name, theta in each.cut_scores.items()},
            }
            for each in (before[scale.name], scale)
        )
        for key in {**was, **now}:
            if was.get(key) != now.get(key):
                title = " · ".join(filter(None, [scale.name, *key]))
                yield _arrow(title, *(brief(values[key]) if key in values else NOTHING for values in (was, now)))


def _arrow(name: str, old: str, new: str) -> str:
    return _("{name}: {text}", name=name, text=f"{old} → {new}")


def _value(result: ItemAnalysis, name: str) -> str:
    value = result.item.parameters.get(name)
    return (
        f"[{', '.join(map(brief, value))}]" if isinstance(value, tuple) else NOTHING if value is None else brief(value)
    )


def _differences(change: Change) -> Iterator[str]:
    old, new = change.old, change.new
    if "model" in change.fields:
        yield _arrow(_("Model"), model_name(old.item.model), model_name(new.item.model))
    if "D" in change.fields:
        yield _arrow("D", brief(old.scale.D), brief(new.scale.D))
    for name in {**old.item.parameters, **new.item.parameters}:
        if old.item.parameters.get(name) != new.item.parameters.get(name):
            yield _arrow(_(name), _value(old, name), _value(new, name))
    for name in change.labels:
        verdicts = [result.verdicts.get(name) for result in (old, new)]
        yield _arrow(next(filter(None, verdicts)).title, *(v.word if v else NOTHING for v in verdicts))
    was, now = ({flag.code: flag.title for flag in result.open_flags} for result in (old, new))
    yield from (_("New flag: {title}", title=title) for code, title in now.items() if code not in was)
    yield from (_("No longer flagged: {title}", title=title) for code, title in was.items() if code not in now)
    if others := [name for name in change.fields if name not in ("model", "D", "parameters")]:
        yield _("Edited: {fields}", fields=listing(others))
