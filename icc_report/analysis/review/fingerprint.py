"""What a reviewer saw of an item, in a few characters that a decision carries with it."""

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

POINTS = GRID[CHART][TABLE]  # in SDs
LEVELS = 255  # of a curve's height, which then takes a byte
# The root mean square gap that a curve may move by. Estimating again after mending another item moves it by less.
STILL = 0.02
ROUNDING = 1 / LEVELS
# It starts with letters, so that no spreadsheet takes it for a number.
PRINTED = re.compile(r"fp-([0-9a-f]{6})-([0-9a-f]{8})?-([0-9a-f]{4})?-([0-9a-f]{14})?")


class Fingerprint(NamedTuple):
    """Hexadecimal parts, each empty if there is nothing to say. The curve is not a digest, so that it may move."""

    id: str
    content: str
    key: str
    curve: str

    def __str__(self) -> str:
        return "-".join(["fp", *self])

    @classmethod
    def of(cls, item: Item, probabilities: Array | None) -> "Fingerprint":
        """`probabilities` are at POINTS."""
        wording = [item.stem, *(f"{label} {text}" for label, text in sorted(item.options.items()) if text)]
        picture = sha256(item.image.data).hexdigest() if item.image else ""
        categories = 0 if probabilities is None else len(probabilities)
        content = [*(" ".join(text.split()) for text in wording), picture, str(item.reverse), str(categories)]
        return cls(
            id=id_digest(item.id),
            content=_digest(content, 8),
            key=_digest(sorted(item.key_answers), 4) if item.key else "",
            curve="" if probabilities is None else _heights(probabilities).hex(),
        )

    @classmethod
    def read(cls, text: str) -> "Fingerprint | None":
        found = PRINTED.fullmatch(fold(text))
        return cls(*found.groups("")) if found else None

    def migrated(self, item: Item) -> "Fingerprint":
        """Return a stored fingerprint in today's form."""
        if self.key == former_key(item):
            return self._replace(key=Fingerprint.of(item, None).key)
        return self

    def differs_from(self, now: "Fingerprint", leeway: float) -> bool:
        """To fill in a key, or to leave it out, changes nothing for those who answer."""
        if self.content and self.content != now.content:
            return True
        if self.key and now.key and self.key != now.key:
            return True
        if not (self.curve and now.curve):
            return self.curve != now.curve
        before, after = (np.array(list(bytes.fromhex(each.curve))) / LEVELS for each in (self, now))
        return bool(np.sqrt((after - before) ** 2 @ normal_weights(POINTS)) > leeway)


def fingerprint(result: ItemResult, redacted: bool) -> str:
    """A redacted copy says nothing of the content, as a digest would let a guess at it be checked."""
    probabilities = result.curves.probabilities[:, TABLE] if isinstance(result, ItemAnalysis) else None
    whole = Fingerprint.of(result.item, probabilities)
    return str(whole._replace(content="", key="") if redacted else whole)


def bank_digests(items: Sequence[Item], names: Mapping[str, str], redacted: bool) -> tuple[str, str]:
    """Return digests of a whole bank's shown ids and of this version of it, which are the same in every view."""
    ids = list(names.values())
    contents = [f"{'' if redacted else item.stem} {item.parameters}" for item in items]
    return _digest(ids, 12), _digest([*ids, *contents], 12)


def former_key(item: Item) -> str:
    """Return the key's part of a fingerprint in version 0.2.0, which took the key as it was typed."""
    return _digest(sorted(map(fold, keyed_labels(item.key, item.options) or item.key.split(","))), 4)


def id_digest(item_id: str) -> str:
    return _digest([item_id], 6)


def _digest(texts: list[str], digits: int) -> str:
    return sha256("\0".join(texts).encode(errors="surrogatepass")).hexdigest()[:digits]


def _heights(probabilities: Array) -> bytes:
    share = expected_score(probabilities) / (len(probabilities) - 1)
    return bytes(round(LEVELS * height) for height in share.tolist())
