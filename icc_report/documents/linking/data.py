"""Collect the numbers of a linking, for JSON and for sheets. docs/linking.md describes them."""

import math
from dataclasses import asdict
from typing import Any

from icc_report.analysis.linking.constants import Constants
from icc_report.analysis.linking.link import Linking, ScaleLink
from icc_report.core.blocks import SheetRows, Sheets
from icc_report.documents.data.report_data import FORMAT
from icc_report.documents.linking.charts import parameter_pairs

TRAIT_COLUMNS = ["old_difficulty", "new_difficulty", "old_discrimination", "new_discrimination"]
ANCHOR_COLUMNS = ["scale", "id", "gap", "drifted", "edited", *TRAIT_COLUMNS, "old_id"]


def linking_data(linking: Linking, language: str) -> dict[str, Any]:
    """Return a linking as the data of its JSON file."""
    return {
        "format": FORMAT,
        "title": linking.new.title,
        "language": language,
        "old_title": linking.old.title,
        "scales": [_scale(linking, link) for link in linking.scales],
    }


def _constants(constants: Constants | None) -> dict[str, float] | None:
    return constants._asdict() if constants else None


def _other_link(link: ScaleLink | None) -> dict[str, Any] | None:
    """Return the constants and cut scores of `link`, which was made without excluding any item, or else None."""
    return {**link.constants._asdict(), "cut_scores": [each._asdict() for each in link.standards]} if link else None


def _scale(linking: Linking, link: ScaleLink) -> dict[str, Any]:
    """Return the entry of one scale's link."""
    return {
        "name": link.scale.name,
        "anchors": [anchor.id for anchor in link.anchors],
        "method": linking.method,
        **link.constants._asdict(),
        "methods": {name: _constants(constants) for name, constants in link.methods.items()},
        "population": asdict(link.scale.population),
        "excluded": link.excluded,
        "unlike": link.unlike,
        "without_curve": link.without_curve,
        "drifted": link.drifted,
        "not_anchors": [
            {"id": each.id, "old_id": link.old_ids[each.id], "gap": each.gap}
            for each in (*link.collapsed, *link.left_out)
        ],
        "with_excluded": _other_link(linking.with_excluded.get(link.scale.name)),
        "without_drifted": _constants(link.without_drifted),
        "items": [anchor._asdict() | traits for anchor, traits in zip(link.anchors, traits_of(link), strict=True)],
        "cut_scores": [each._asdict() for each in link.standards],
        "equating": [row._asdict() for row in link.equating],
    }


def traits_of(link: ScaleLink) -> list[dict[str, float | None]]:
    """Return each anchor's old and new difficulty and discrimination, under the names in TRAIT_COLUMNS."""
    pairs = parameter_pairs(link)
    rows = zip(*pairs["difficulty"].tolist(), *pairs["discrimination"].tolist(), strict=True)
    return [
        {name: None if math.isnan(value) else value for name, value in zip(TRAIT_COLUMNS, row, strict=True)}
        for row in rows
    ]


def linking_sheets(linking: Linking) -> Sheets:
    """Return the sheets of the anchors, the constants, the equivalent totals and any items that are not anchors."""
    anchors: SheetRows = [list(ANCHOR_COLUMNS)]
    constants: SheetRows = [["scale", "method", "A", "B", "used"]]
    equating: SheetRows = [["scale", "new_total", "theta", "old_total"]]
    unused: SheetRows = [["scale", "id", "old_id", "gap", "why"]]
    for link in linking.scales:
        scale = link.scale.name
        for anchor, traits in zip(link.anchors, traits_of(link), strict=True):
            drifted = str(anchor.drifted).lower()
            edited = ", ".join(anchor.edited)
            anchors.append([scale, anchor.id, anchor.gap, drifted, edited, *traits.values(), anchor.old_id])
        for each in (*link.collapsed, *link.left_out):
            why = "excluded" if each.id in link.excluded else "same-score"
            unused.append([scale, each.id, link.old_ids[each.id], each.gap, why])
        for name, found in link.methods.items():
            constants.append([scale, name, *(found or (None, None)), str(name == linking.method).lower()])
        equating += [[scale, *row] for row in link.equating]
    grids = {"anchors": anchors, "constants": constants, "equating": equating}
    beyond_anchors = ["the constants and the equivalent totals"]
    if len(unused) > 1:
        grids["not_anchors"] = unused
        beyond_anchors.append("the shared items that are not anchors")
    return Sheets(grids, beyond_anchors)
