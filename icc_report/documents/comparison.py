"""A comparison of two banks as a document. Content is named but never quoted, as it may be secret."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from icc_report.analysis.compare import Change, Comparison, Shift
from icc_report.core.blocks import Block, Cell, Chapter, Document, Grid, Listing, Paragraph, Sheets, Table
from icc_report.core.items import Scale
from icc_report.core.results import ItemAnalysis
from icc_report.documents.card_curves import probability_paths
from icc_report.documents.cards import anchor, model_name, parameters
from icc_report.documents.report_data import FORMAT
from icc_report.support.language import NOTHING, _, brief, decimal, listing, sentences


class ChangedItem(NamedTuple):
    change: Change
    id: str
    anchor: str
    movement: str
    lines: list[str]

    @property
    def paths(self) -> tuple[str, str]:
        """The old curves and the new, as a card draws them."""
        return "".join(probability_paths(self.change.old_curves)), "".join(probability_paths(self.change.new_curves))


@dataclass(frozen=True)
class Changes(Listing):
    entries: Sequence[ChangedItem]
    work = 0.5

    def plain(self) -> list[Block]:
        rows: list[list[Cell]] = [[entry.id, entry.movement, "\n".join(entry.lines)] for entry in self.entries]
        return [Table([_("Item"), _("Movement"), _("Changes")], rows, text_columns=3)]


def comparison_document(comparison: Comparison) -> Document:
    new = comparison.new
    title = _("Changes to {title}", title=new.title) if new.title else _("Changes to the bank")
    chapters = [
        Chapter("opening", _("Summary"), _opening(comparison)),
        Chapter("changed", _("Changed items"), _changed(comparison)),
        Chapter("added", _("Added items"), _listed(comparison.added)),
        Chapter("removed", _("Removed items"), _listed(comparison.removed)),
    ]
    return Document(
        "comparison",
        title,
        new.language,
        [chapter for chapter in chapters if chapter.blocks],
        data=partial(_data, comparison),
        sheets=partial(_sheets, comparison),
    )


def _counts(comparison: Comparison) -> dict[str, int]:
    return {
        "added": len(comparison.added),
        "removed": len(comparison.removed),
        "changed": len(comparison.changed),
        "moved": sum(change.moved for change in comparison.changed),
        "unchanged": comparison.unchanged,
    }


def _opening(comparison: Comparison) -> list[Block]:
    text = _("No item has changed.")
    if comparison.added or comparison.removed or comparison.changed:
        text = _(
            "Added: {added}. Removed: {removed}. Changed: {changed}, of which {moved} moved. Unchanged: {unchanged}.",
            **{name: f"{count:,}" for name, count in _counts(comparison).items()},
        )
    warnings = [_shift(shift) for shift in comparison.shifts]
    warnings += [_arrow(title, _number(old), _number(new)) for title, old, new in _settings(comparison)]
    return [Paragraph(text, "opening"), *(Paragraph(warning, "alert") for warning in warnings)]


def _changed(comparison: Comparison) -> list[Block]:
    if not comparison.changed:
        return []
    method = _(
        "Movement is the root mean square difference between an item’s old and new expected score, as a share of "
        "its maximum, over the new population."
    )
    entries = []
    for change in comparison.changed:
        name = change.new.item.id
        entries.append(ChangedItem(change, name, anchor(name), decimal(change.movement, 3), list(_differences(change))))
    return [Paragraph(method, "intro"), Changes(entries)]


def _listed(results: Sequence[ItemAnalysis]) -> list[Block]:
    rows = []
    for result in results:
        model = " · ".join([model_name(result.item.model), *parameters(result)])
        rows.append([result.item.id, model, _(", ").join(flag.title for flag in result.open_flags)])
    return [Table([_("Item"), _("Model"), _("Flag")], rows, text_columns=3)] if rows else []


def _shift(shift: Shift) -> str:
    said = []
    if shift.distance:
        said.append(_("Nearly all difficulties shifted together, by {distance} SD.", distance=decimal(shift.distance)))
    if shift.factor:
        said.append(_("Nearly all slopes changed together, by a factor of {factor}.", factor=decimal(shift.factor)))
    said.append(_("The two calibrations are probably on different scales: link them before judging single items."))
    return _("{name}: {text}", name=shift.scale, text=sentences(said)) if shift.scale else sentences(said)


def _settings(comparison: Comparison) -> Iterator[tuple[str, float | None, float | None]]:
    """Each setting of a scale that changed, with its old and new value."""
    before = {result.scale.name: result.scale for result in comparison.old.scales}
    for scale in (result.scale for result in comparison.new.scales if result.scale.name in before):
        old, new = _settings_of(before[scale.name]), _settings_of(scale)
        for title in old | new:
            if old.get(title) != new.get(title):
                yield title, old.get(title), new.get(title)


def _settings_of(scale: Scale) -> dict[str, float]:
    values = {(_("Population"), _("Mean")): scale.population.mean, (_("Population"), _("SD")): scale.population.sd}
    values |= {(_("Cut score"), name): theta for name, theta in scale.cut_scores.items()}
    return {" · ".join(filter(None, [scale.name, *words])): value for words, value in values.items()}


def _arrow(name: str, old: str, new: str) -> str:
    return _("{name}: {text}", name=name, text=f"{old} → {new}")


def _number(value: float | tuple[float, ...] | None) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(brief, value))}]"
    return NOTHING if value is None else brief(value)


def _differences(change: Change) -> Iterator[str]:
    old, new = change.old, change.new
    if "model" in change.fields:
        yield _arrow(_("Model"), model_name(old.item.model), model_name(new.item.model))
    if "D" in change.fields:
        yield _arrow("D", brief(old.scale.D), brief(new.scale.D))
    for name in {**old.item.parameters, **new.item.parameters}:
        before, after = old.item.parameters.get(name), new.item.parameters.get(name)
        if before != after:
            yield _arrow(_(name), _number(before), _number(after))
    for name in change.labels:
        was, now = old.verdicts.get(name), new.verdicts.get(name)
        title = now.title if now else old.verdicts[name].title
        yield _arrow(title, was.word if was else NOTHING, now.word if now else NOTHING)
    old_flags = {flag.code: flag.title for flag in old.open_flags}
    new_flags = {flag.code: flag.title for flag in new.open_flags}
    yield from (_("New flag: {title}", title=title) for code, title in new_flags.items() if code not in old_flags)
    yield from (
        _("No longer flagged: {title}", title=title) for code, title in old_flags.items() if code not in new_flags
    )
    if others := [name for name in change.fields if name not in ("model", "D", "parameters")]:
        yield _("Edited: {fields}", fields=listing(others))


def _state(result: ItemAnalysis) -> dict[str, Any]:
    return {
        "model": result.item.model,
        "D": result.scale.D,
        "parameters": result.item.parameters,
        "labels": {name: verdict.label for name, verdict in result.verdicts.items()},
        "flags": [flag.code for flag in result.open_flags],
    }


def _data(comparison: Comparison) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "title": comparison.new.title,
        "language": comparison.new.language,
        "summary": _counts(comparison),
        "shifts": [shift._asdict() for shift in comparison.shifts],
        "settings": [{"name": name, "old": old, "new": new} for name, old, new in _settings(comparison)],
        "changed": [
            {
                "id": change.new.item.id,
                "movement": change.movement,
                "fields": change.fields,
                "old": _state(change.old),
                "new": _state(change.new),
            }
            for change in comparison.changed
        ],
        "added": [{"id": result.item.id, **_state(result)} for result in comparison.added],
        "removed": [{"id": result.item.id, **_state(result)} for result in comparison.removed],
    }


def _sheets(comparison: Comparison) -> Sheets:
    grid: Grid = [["id", "change", "movement", "differences"]]
    for change in comparison.changed:
        grid.append([change.new.item.id, "changed", change.movement, "; ".join(_differences(change))])
    grid += [[result.item.id, "added", None, None] for result in comparison.added]
    grid += [[result.item.id, "removed", None, None] for result in comparison.removed]
    return Sheets({"changes": grid})
