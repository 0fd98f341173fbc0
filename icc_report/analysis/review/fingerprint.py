"""This module makes an item's fingerprint, a short text that records the version of the item that a reviewer saw.

Each decision is saved with a fingerprint, which later shows whether the item has changed. Fingerprints are stored in
users' files, so the way that they are computed must not change.
"""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from typing import NamedTuple

import numpy as np

from icc_report.core.grid import CHART, GRID, TABLE, Array, normal_weights
from icc_report.core.item_results import ItemAnalysis, ItemResult
from icc_report.core.items import Item
from icc_report.core.keys import keyed_labels
from icc_report.irt.batch import expected_score
from icc_report.support.text import fold

CURVE_POINTS = GRID[CHART][TABLE]  # where the curve is recorded, in SDs
HEIGHT_STEPS = 255  # the curve's height is rounded to this many steps, so that it fits in a byte
# The largest root mean square movement of a curve that is not a change. Calibrating again after another item is
# corrected moves a curve by less.
LARGEST_IGNORED_MOVEMENT = 0.02
ROUNDING = 1 / HEIGHT_STEPS
# A fingerprint starts with letters, so that no spreadsheet converts it to a number.
FINGERPRINT_PATTERN = re.compile(r"fp-([0-9a-f]{6})-([0-9a-f]{8})?-([0-9a-f]{4})?-([0-9a-f]{14})?")


class Fingerprint(NamedTuple):
    """The four hexadecimal parts of a fingerprint. A part is empty if it is absent or withheld.

    The first three are checksums. The curve is stored as its heights, so that a small movement can be ignored.
    """

    id: str
    content: str
    key: str
    curve: str

    def __str__(self) -> str:
        return "-".join(["fp", *self])

    @classmethod
    def of(cls, item: Item, probabilities: Array | None) -> "Fingerprint":
        """Return an item's fingerprint. `probabilities` is (categories, points) at CURVE_POINTS, or None."""
        wording = [item.stem, *(f"{label} {text}" for label, text in sorted(item.options.items()) if text)]
        picture = sha256(item.image.data).hexdigest() if item.image else ""
        categories = 0 if probabilities is None else len(probabilities)
        content = [*(" ".join(text.split()) for text in wording), picture, str(item.reverse), str(categories)]
        return cls(
            id=id_checksum(item.id),
            content=_checksum(content, 8),
            key=_checksum(sorted(item.key_answers), 4) if item.key else "",
            curve="" if probabilities is None else _heights(probabilities).hex(),
        )

    @classmethod
    def read(cls, text: str) -> "Fingerprint | None":
        """Return the fingerprint that the text holds, or None if the text is not a fingerprint."""
        found = FINGERPRINT_PATTERN.fullmatch(fold(text))
        return cls(*found.groups("")) if found else None

    def migrated(self, item: Item) -> "Fingerprint":
        """Return a stored fingerprint in the current form, converting the key's checksum if version 0.2.0 wrote it."""
        if self.key == former_key_checksum(item):
            return self._replace(key=Fingerprint.of(item, None).key)
        return self

    def differs_from(self, now: "Fingerprint", tolerance: float) -> bool:
        """Return whether the item has changed since this fingerprint. Its curve may move by up to `tolerance`.

        Adding a missing key, or removing the key, is not a change, because the people who answer see the same item.
        """
        if self.content and self.content != now.content:
            return True
        if self.key and now.key and self.key != now.key:
            return True
        if not (self.curve and now.curve):
            return self.curve != now.curve
        before, after = (np.array(list(bytes.fromhex(each.curve))) / HEIGHT_STEPS for each in (self, now))
        return bool(np.sqrt((after - before) ** 2 @ normal_weights(CURVE_POINTS)) > tolerance)


def fingerprint(result: ItemResult, redacted: bool) -> str:
    """Return the item's fingerprint as text.

    A redacted copy omits the checksums of the content and the key, because a reader could find the key by computing the
    checksum of each option.
    """
    probabilities = result.curves.probabilities[:, TABLE] if isinstance(result, ItemAnalysis) else None
    whole = Fingerprint.of(result.item, probabilities)
    return str(whole._replace(content="", key="") if redacted else whole)


def bank_checksums(items: Sequence[Item], names: Mapping[str, str], redacted: bool) -> tuple[str, str]:
    """Return two checksums of the whole bank: one of its shown ids, and one of its ids, stems and parameters.

    Neither depends on which items a report selects. With `redacted`, the stems are left out.
    """
    ids = list(names.values())
    contents = [f"{'' if redacted else item.stem} {item.parameters}" for item in items]
    return _checksum(ids, 12), _checksum([*ids, *contents], 12)


def former_key_checksum(item: Item) -> str:
    """Return the key's checksum as version 0.2.0 computed it, from the key as it was typed."""
    return _checksum(sorted(map(fold, keyed_labels(item.key, item.options) or item.key.split(","))), 4)


def id_checksum(item_id: str) -> str:
    """Return the part of a fingerprint that identifies the item."""
    return _checksum([item_id], 6)


def _checksum(texts: list[str], digits: int) -> str:
    return sha256("\0".join(texts).encode(errors="surrogatepass")).hexdigest()[:digits]


def _heights(probabilities: Array) -> bytes:
    """Return the expected share of the top score at each point, as one byte each."""
    share = expected_score(probabilities) / (len(probabilities) - 1)
    return bytes(round(HEIGHT_STEPS * height) for height in share.tolist())
