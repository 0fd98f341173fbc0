"""Numbering each column's texts, for many rows at once.

Most cells of responses are as short as 1, B, NA or nothing. Once a column has had such a text, NumPy finds its place
from its bytes, in a fraction of the time that a dict takes.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from icc_report.support.cells import Places

NO_SYMBOL = 255  # for a long text, or a short one once all other symbols are taken
UNKNOWN = 255  # for a place that was not met yet, or that a byte cannot hold
LONG = 0xFFFF  # for a text of more than two bytes. UTF-8 never has these two


class ColumnCoder:
    def __init__(self, width: int) -> None:
        self.places = [Places() for _ in range(width)]
        self._symbols = np.full(LONG + 1, NO_SYMBOL, np.uint8)  # a small number for each short text, by its bytes
        self._known = np.full((width, NO_SYMBOL + 1), UNKNOWN, np.uint8)  # each column's place for each symbol

    def codes(self, rows: Sequence[list[str]]) -> list[NDArray[Any]]:
        """For each column, its cells' places."""
        width = len(self.places)
        cells: list[str] = []
        for row in rows:
            cells += row
        symbols = self._symbols_of(cells).reshape(-1, width).T
        table = np.take_along_axis(self._known, symbols, axis=1)
        columns = list(table)
        # A column with any unknown cell is looked up in its dict, and its short texts are known from then on.
        for at in np.flatnonzero((table == UNKNOWN).any(axis=1)):
            columns[at] = self.places[at].of(cells[at::width])
            self._known[at, symbols[at]] = np.minimum(columns[at], UNKNOWN)
            self._known[at, NO_SYMBOL] = UNKNOWN  # many texts share it
        return columns

    def _symbols_of(self, cells: list[str]) -> NDArray[np.uint8]:
        pairs = _two_bytes(cells)
        symbols = self._symbols.take(pairs)
        used = np.count_nonzero(self._symbols != NO_SYMBOL)
        new = np.unique(pairs[(symbols == NO_SYMBOL) & (pairs != LONG)])[: NO_SYMBOL - used]
        self._symbols[new] = used + np.arange(len(new))
        return self._symbols.take(pairs) if len(new) else symbols


def _two_bytes(cells: list[str]) -> NDArray[np.uint16]:
    """Each cell's bytes as one number, or LONG."""
    joined = "\0".join(cells)
    # Each cell follows a zero, and the last can be read for three bytes like any other.
    text = np.frombuffer(f"\0{joined}\0\0\0".encode(errors="surrogatepass"), np.uint8)
    separators = np.flatnonzero(text[:-3] == 0)
    if len(separators) != len(cells):  # a cell holds a zero itself
        return np.full(len(cells), LONG, np.uint16)
    first, second, third = (text[at:].take(separators) for at in (1, 2, 3))
    second *= first > 0  # after an empty cell, it is the next one's
    pairs: NDArray[np.uint16] = first + (second.astype(np.uint16) << 8)
    pairs[(second > 0) & (third > 0)] = LONG
    return pairs
