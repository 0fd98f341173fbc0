"""The sheet "scales" of our own workbook, which holds the bank's settings."""

import re
from collections.abc import Sequence

from icc_report import Source
from icc_report.builtin.importers.collector import Fields
from icc_report.toolkit import Row, padded

CUT_SCORE = re.compile(r"cut_(.*)_theta", re.DOTALL)
BANK_KEYS = ("title", "language", "markdown")
NESTED_KEYS = ("cutoffs.", "calibration.", "responses.")
LISTS = ("responses.missing", "responses.valid")


def bank_settings(rows: Sequence[Row], source: Source) -> Fields:
    """The bank's own keys, and under `scales` each scale's cut scores."""
    settings: Fields = {"scales": {}}
    for row in padded(rows[0], rows[1:], source.refuse):
        cells = {header: cell for header, cell in zip(rows[0].cells, row.cells, strict=True) if cell}
        cut_scores = {}
        for header, cell in cells.items():
            if cut := CUT_SCORE.fullmatch(header):
                cut_scores[cut[1]] = cell
            elif header in BANK_KEYS:
                settings[header] = cell
            elif header.startswith(NESTED_KEYS):
                *parents, last = header.split(".", 2)
                inner = settings
                for parent in parents:
                    inner = inner.setdefault(parent, {})
                inner[last] = cell.splitlines() if header in LISTS else cell
        settings["scales"][cells.get("scale", "")] = {"cut_scores": cut_scores}
    return settings
