"""A comparison of two banks as a document. Content is named but never quoted, as it may be secret."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

from icc_report.analysis.compare import Change, Comparison, Shift
from icc_report.core.blocks import Block, Cell, Chapter, Document, Grid, Listing, Paragraph, Sheets, Table
from icc_report.core.items import ITEM_FIELDS, Scale
from icc_report.core.results import ItemAnalysis, ItemResult
from icc_report.documents.card_curves import probability_paths
from icc_report.documents.cards import anchor, model_name, parameters
from icc_report.documents.model_fit import model_fit, shared_fit
from icc_report.documents.report_data import FORMAT
from icc_report.support.language import N_, NOTHING, _, brief, decimal, listing, ngettext, sentences

WITH_THEIR_OWN_LINE = {"model", "parameters", "D", "scale", "key", "reverse"}  # the other fields are only named
KINDS = {"test": N_("a test"), "survey": N_("a survey")}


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
    changed = [_changed_item(comparison, change) for change in comparison.changed]
    chapters = [
        Chapter("opening", _("Summary"), _opening(comparison)),
        Chapter("fit", _("Which fits better?"), model_fit(comparison)),
        Chapter("changed", _("Changed items"), _changed(changed)),
        Chapter("added", _("Added items"), _listed(comparison.added)),
        Chapter("removed", _("Removed items"), _listed(comparison.removed)),
    ]
    return Document(
        "comparison",
        title,
        new.language,
        [chapter for chapter in chapters if chapter.blocks],
        data=partial(_data, comparison),
        sheets=partial(_sheets, comparison, changed),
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
            "Added: {added}. Removed: {removed}. Changed: {changed} ({moved} with a different curve). "
            "Unchanged: {unchanged}.",
            **{name: f"{count:,}" for name, count in _counts(comparison).items()},
        )
    warnings = [*_rescored(comparison), *_scale_changes(comparison)]
    return [Paragraph(text, "opening"), *(Paragraph(warning, "alert") for warning in warnings)]


def _rescored(comparison: Comparison) -> Iterator[str]:
    if count := sum(change.rescored for change in comparison.changed):
        yield ngettext(
            "{n} item is scored differently now, and is listed first. Results that used it may need scoring again.",
            "{n} items are scored differently now, and are listed first. "
            "Results that used them may need scoring again.",
            count,
        )


def _scale_changes(comparison: Comparison) -> Iterator[str]:
    """What holds for many items at once, and so is not said of each."""
    new = comparison.new
    scales = {result.scale.name: result.scale for result in new.scales}
    for shift in comparison.shifts:
        with new.speaking(scales[shift.scale]):
            said = _shift(shift)
        yield said  # outside the block, so that the caller keeps its own words
    for title, was, now in _settings(comparison):
        yield _arrow(title, _number(was), _number(now))
    for old_scale, scale in comparison.kept_scales:
        if old_scale.kind != scale.kind:
            yield _arrow(_of_scale(scale, _("Treated as")), _(KINDS[old_scale.kind]), _(KINDS[scale.kind]))
    for name, interpreter in new.registry.interpreters.items():
        if comparison.old.cutoffs.get(name) != new.cutoffs.get(name):
            yield _("{name}: {text}", name=interpreter.heading, text=_("The cut-offs have changed."))
    if comparison.judged_otherwise:
        yield _(
            "Such a change can alter an item’s labels and flags. That alone does not count as a change to the item."
        )


def _changed_item(comparison: Comparison, change: Change) -> ChangedItem:
    name = change.new.item.id
    return ChangedItem(change, name, anchor(name), decimal(change.movement, 3), _lines(comparison, change))


def _changed(entries: Sequence[ChangedItem]) -> list[Block]:
    if not entries:
        return []
    method = _(
        "Movement is the typical gap between an item’s old and new expected score, across the new population. "
        "A movement of 0.050 is 5% of the item’s maximum score."
    )
    return [Paragraph(method, "intro"), Changes(entries)]


def _listed(results: Sequence[ItemResult]) -> list[Block]:
    rows = []
    for result in results:
        values = parameters(result) if isinstance(result, ItemAnalysis) else []
        model = " · ".join([_model(result), *values])
        rows.append([result.item.id, model, _(", ").join(flag.title for flag in result.open_flags)])
    return [Table([_("Item"), _("Model"), _("Flag")], rows, text_columns=3)] if rows else []


def _model(result: ItemResult) -> str:
    return _("No parameters") if result.item.unestimated else model_name(result.item.model)


def _shift(shift: Shift) -> str:
    said = []
    if shift.distance:
        said.append(_("Nearly all difficulties shifted together, by {distance} SD.", distance=decimal(shift.distance)))
    if shift.factor:
        said.append(_("Nearly all slopes changed together, by a factor of {factor}.", factor=decimal(shift.factor)))
    said.append(
        _(
            "The two versions probably measure from a different zero or in different units. "
            "Put them on one scale, with icc-report link, before you judge single items."
        )
    )
    return _("{name}: {text}", name=shift.scale, text=sentences(said)) if shift.scale else sentences(said)


def _settings(comparison: Comparison) -> Iterator[tuple[str, float | None, float | None]]:
    """Each number of a scale that changed, with its old and new value."""
    for old, new in (map(_settings_of, pair) for pair in comparison.kept_scales):
        for title in old | new:
            if old.get(title) != new.get(title):
                yield title, old.get(title), new.get(title)


def _settings_of(scale: Scale) -> dict[str, float]:
    return {
        _of_scale(scale, _("Population"), _("Mean")): scale.population.mean,
        _of_scale(scale, _("Population"), _("SD")): scale.population.sd,
        _of_scale(scale, _("Scaling constant D")): scale.D,
        **{_of_scale(scale, _("Cut score"), name): theta for name, theta in scale.cut_scores.items()},
    }


def _of_scale(scale: Scale, *words: str) -> str:
    return " · ".join(filter(None, [scale.name, *words]))


def _arrow(name: str, old: str, new: str) -> str:
    return _("{name}: {text}", name=name, text=f"{old} → {new}")


def _number(value: float | tuple[float, ...] | None) -> str:
    if isinstance(value, tuple):
        return f"[{', '.join(map(brief, value))}]"
    return NOTHING if value is None else brief(value)


def _lines(comparison: Comparison, change: Change) -> list[str]:
    """In the words of the item's own scale, as a bank may hold both a test and a survey."""
    with comparison.new.speaking(change.new.scale):
        lines = [*_scoring(change), *_measurement(change), *_findings(change)]
        fields = [name for name in change.fields if name not in WITH_THEIR_OWN_LINE]
        if "parameters" in change.fields and "se" in fields:
            fields.remove("se")  # new estimates come with new errors
        if edited := [_(ITEM_FIELDS[name].title or name) for name in fields]:
            lines.append(_("Edited: {fields}", fields=listing(edited)))
    return lines


def _scoring(change: Change) -> Iterator[str]:
    item = change.new.item
    if change.rekeyed:
        yield _("The key has changed")
    elif "key" in change.fields:
        yield _("A key was added") if item.key else _("The key was removed")
    if "reverse" in change.fields:
        yield _("Now reverse-scored") if item.reverse else _("No longer reverse-scored")


def _measurement(change: Change) -> Iterator[str]:
    old, new = change.old, change.new
    if "scale" in change.fields:
        yield _arrow(_("Scale"), old.scale.name or NOTHING, new.scale.name or NOTHING)
        if "D" in change.fields:  # otherwise the summary says so, for the whole scale
            yield _arrow(_("Scaling constant D"), brief(old.scale.D), brief(new.scale.D))
    if "model" in change.fields:
        yield _arrow(_("Model"), _model(old), _model(new))
    for name in {**old.item.parameters, **new.item.parameters}:
        before, after = old.item.parameters.get(name), new.item.parameters.get(name)
        if before != after:
            yield _arrow(_(name), _number(before), _number(after))


def _findings(change: Change) -> Iterator[str]:
    old, new = change.old.verdicts, change.new.verdicts
    for name in change.labels:
        was, now = old.get(name), new.get(name)
        yield _arrow((now or old[name]).title, was.word if was else NOTHING, now.word if now else NOTHING)
    for title in _flag_titles(change.new, change.flags).values():
        yield _("New flag: {title}", title=title)
    accepted = {flag.code for flag in change.new.flags}
    for code, title in _flag_titles(change.old, change.flags).items():
        if code in accepted:
            yield _("Flag accepted: {title}", title=title)
        else:
            yield _("No longer flagged: {title}", title=title)


def _flag_titles(result: ItemResult, codes: Sequence[str]) -> dict[str, str]:
    return {flag.code: flag.title for flag in result.open_flags if flag.code in codes}


def _state(result: ItemResult) -> dict[str, Any]:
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
        "fit": shared_fit(comparison),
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


def _sheets(comparison: Comparison, changed: Sequence[ChangedItem]) -> Sheets:
    grid: Grid = [["id", "change", "movement", "differences"]]
    grid += [[entry.id, "changed", entry.change.movement, _("; ").join(entry.lines)] for entry in changed]
    grid += [[result.item.id, "added", None, None] for result in comparison.added]
    grid += [[result.item.id, "removed", None, None] for result in comparison.removed]
    return Sheets({"changes": grid})
