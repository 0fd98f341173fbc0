"""Numbering each column's texts, for many rows at once.

Most cells of responses are as short as 1, B, NA or nothing. Once a column has had such a text, NumPy finds its place
from its bytes, in a fraction of the time that a dict takes.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.support.cells import Places

OTHER = 255  # for a longer text, or a place that is not known yet
LONG = 0xFFFF  # as two bytes, which UTF-8 never has


class ColumnCoder:
    def __init__(self, width: int) -> None:
        self.places = [Places() for _ in range(width)]
        self._symbols = np.full(LONG + 1, OTHER, np.uint8)  # a small number for each short text of the table
        self._known = np.full((width, OTHER + 1), OTHER, np.uint8)  # each column's place for each symbol

    def codes(self, rows: Sequence[list[str]]) -> list[NDArray[Any]]:
        """For each column, its cells' places."""
        width = len(self.places)
        cells: list[str] = []
        for row in rows:
            cells += row
        symbols = self._symbols_of(cells).reshape(-1, width).T
        table = np.take_along_axis(self._known, symbols, axis=1)
        columns = list(table)
        for at in np.flatnonzero((table == OTHER).any(axis=1)):
            columns[at] = self.places[at].of(cells[at::width])
            self._known[at, symbols[at]] = np.minimum(columns[at], OTHER)
            self._known[at, OTHER] = OTHER
        return columns

    def _symbols_of(self, cells: list[str]) -> NDArray[np.uint8]:
        pairs = _two_bytes(cells)
        symbols = self._symbols.take(pairs)
        used = np.count_nonzero(self._symbols != OTHER)
        new = np.unique(pairs[(symbols == OTHER) & (pairs != LONG)])[: OTHER - used]
        self._symbols[new] = used + np.arange(len(new))
        return self._symbols.take(pairs) if len(new) else symbols


def _two_bytes(cells: list[str]) -> NDArray[np.uint16]:
    """Each cell's bytes as one number, or LONG."""
    joined = "\0".join(cells)
    text = np.frombuffer(f"\0{joined}\0\0\0".encode(errors="surrogatepass"), np.uint8)
    before = np.flatnonzero(text[:-3] == 0)
    if len(before) != len(cells):  # one of them holds the separator
        return np.full(len(cells), LONG, np.uint16)
    first, second, third = (text[at:].take(before) for at in (1, 2, 3))
    second *= first > 0  # or it is the next cell's
    pairs: NDArray[np.uint16] = first + (second.astype(np.uint16) << 8)
    pairs[(second > 0) & (third > 0)] = LONG
    return pairs
