"""Collect the numbers of a comparison, for JSON and for sheets. docs/data.md describes them."""

from collections.abc import Iterator
from dataclasses import asdict
from typing import Any

from icc_report.analysis.comparison.compare import Comparison
from icc_report.core.blocks import SheetRows, Sheets
from icc_report.core.item_results import ItemResult
from icc_report.documents.comparison.item_changes import change_lines
from icc_report.documents.comparison.model_fit import shared_fit
from icc_report.documents.comparison.summary import scale_label, scoring_rows, settings
from icc_report.documents.data.report_data import FORMAT
from icc_report.support.language import _


def comparison_data(comparison: Comparison) -> dict[str, Any]:
    """Return a comparison as the data of its JSON file."""
    return {
        "format": FORMAT,
        "title": comparison.new.title,
        "language": comparison.new.language,
        "summary": {
            "added": len(comparison.added),
            "removed": len(comparison.removed),
            "changed": len(comparison.changed),
            "moved": sum(change.moved for change in comparison.changed),
            "unchanged": comparison.unchanged,
        },
        "fit": shared_fit(comparison),
        "apart": comparison.apart,
        "shifts": [shift._asdict() for shift in comparison.shifts],
        "settings": [*(each._asdict() for each in settings(comparison)), *_cuts(comparison)],
        "reported": [
            {
                "scale": new.name,
                "old": old.reported and asdict(old.reported),
                "new": new.reported and asdict(new.reported),
            }
            for old, new in comparison.kept_scales
            if old.reported != new.reported
        ],
        "forms": [form._asdict() for form in comparison.forms],
        "rules": comparison.rules,
        "old_ids": {new: old for new, old in comparison.old_ids.items() if new != old},
        "changed": [
            {
                "id": change.new.item.id,
                "movement": change.movement,
                "fields": change.fields,
                "rescored": change.rescored,
                "minor": change.is_minor,
                "old": _state(change.old),
                "new": _state(change.new),
            }
            for change in comparison.changed
        ],
        "added": [{"id": result.item.id, **_state(result)} for result in comparison.added],
        "removed": [{"id": result.item.id, **_state(result)} for result in comparison.removed],
    }


def _cuts(comparison: Comparison) -> Iterator[dict[str, Any]]:
    """Yield the old and new value of each changed cut score, both as θ and in the bank's own unit, such as a total."""
    old_scales = {new.name: old for old, new in comparison.kept_scales}
    for scale, name, old, new in comparison.cuts:
        yield {
            "name": scale_label(scale, _("Cut score"), name),
            "old": old_scales[scale.name].cut_scores.get(name),
            "new": scale.cut_scores.get(name),
            "old_stated": old and old._asdict(),
            "new_stated": new and new._asdict(),
        }


def _state(result: ItemResult) -> dict[str, Any]:
    """Return an item's model, parameters, labels and open flags in one of the two banks."""
    return {
        "model": result.item.model,
        "D": result.scale.D,
        "parameters": result.item.parameters,
        "labels": {name: verdict.label for name, verdict in result.verdicts.items()},
        "flags": [flag.code for flag in result.open_flags],
    }


def comparison_sheets(comparison: Comparison) -> Sheets:
    """Return the sheet of changed items and, if people's scores can change, a sheet that says why."""
    grid: SheetRows = [["id", "change", "movement", "differences", "old_id"]]
    for change in comparison.changed:
        differences = _("; ").join(change_lines(comparison, change))
        grid.append([change.new.item.id, "changed", change.movement, differences, change.old.item.id])
    grid += [[result.item.id, "added", None, None, None] for result in comparison.added]
    grid += [[result.item.id, "removed", None, None, result.item.id] for result in comparison.removed]
    if rows := scoring_rows(comparison):
        scoring: SheetRows = [["change", "details"]]
        scoring += [[change, details] for change, details in rows]
        return Sheets({"changes": grid, "scoring": scoring}, ["the list of what changes people's scores"])
    return Sheets({"changes": grid})
