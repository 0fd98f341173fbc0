"""Read a bank's settings from the sheets "scales" and "observed" of a workbook that icc-report wrote."""

import json
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress

from icc_report import Source
from icc_report.builtin.importers.collector import Fields
from icc_report.toolkit import Row, padded

CUT_SCORE = re.compile(r"cut_(.*)_theta", re.DOTALL)
STATED_CUT = re.compile(r"stated_(reported|total|form|percent|equated|without)_(.*)", re.DOTALL)
BANK_KEYS = ("title", "language", "markdown")
NESTED_KEYS = ("cutoffs.", "calibration.", "responses.")
LIST_KEYS = ("responses.missing", "responses.valid", "responses.rescored")


def bank_settings(rows: Sequence[Row], source: Source) -> Fields:
    """Return a bank's settings, such as its title and forms, from the rows of the sheet "scales".

    The result has the same structure as a YAML bank. The settings of each scale are under `scales`, by its name.
    """
    settings: Fields = {"scales": {}}
    for row in padded(rows[0], rows[1:], source.refuse):
        cells = {header: cell for header, cell in zip(rows[0].cells, row.cells, strict=True) if cell}
        for header, cell in cells.items():
            if header in BANK_KEYS:
                settings[header] = cell
            elif header.startswith("forms."):
                settings.setdefault("forms", {})[header.removeprefix("forms.")] = cell.splitlines()
            elif header.startswith(NESTED_KEYS):
                *parents, last = header.split(".", 2)
                inner = settings
                for parent in parents:
                    inner = inner.setdefault(parent, {})
                inner[last] = _nested_value(header, cell)
        settings["scales"][cells.get("scale", "")] = _scale_settings(cells)
    return settings


def item_summaries(rows: Sequence[Row], source: Source) -> Fields:
    """Return each item's number of people and mean mark, by item id, from the rows of the sheet "observed"."""
    records = (dict(zip(rows[0].cells, row.cells, strict=True)) for row in padded(rows[0], rows[1:], source.refuse))
    return {record.pop("id", ""): record for record in records}


def _nested_value(header: str, cell: str) -> object:
    """Return the value of a setting, such as `responses.missing`, from the text in its cell.

    A setting in `LIST_KEYS` becomes a list with a text for each line of the cell. `calibration.booklets` becomes a list
    with a JSON value for each line. Any other setting is returned as text. So is invalid JSON, which is reported later,
    when the whole bank is checked.
    """
    if header == "calibration.booklets":
        with suppress(ValueError, RecursionError):
            return [json.loads(line) for line in cell.splitlines()]
    return cell.splitlines() if header in LIST_KEYS else cell


def _scale_settings(cells: Mapping[str, str]) -> Fields:
    """Return a scale's cut scores, reported scale, origin and record of linking, from its row."""
    cuts: Fields = {cut[1]: cell for header, cell in cells.items() if (cut := CUT_SCORE.fullmatch(header))}
    stated: Fields = {}
    for header, cell in cells.items():
        if found := STATED_CUT.fullmatch(header):
            stated.setdefault(found[2], {})[found[1]] = cell.splitlines() if found[1] == "without" else cell
    reported = {key: cells[f"reported_{key}"] for key in ("name", "slope", "intercept") if f"reported_{key}" in cells}
    linked: Fields = {key: cells[f"linked_{key}"] for key in ("to", "method", "anchors") if f"linked_{key}" in cells}
    linked |= {key: cells[f"linked_{key}"].splitlines() for key in ("excluded", "drifted") if f"linked_{key}" in cells}
    given = {"reported": reported, "origin": cells.get("origin"), "linked": linked}
    return {"cut_scores": cuts | stated, **{key: value for key, value in given.items() if value}}
