"""A small table, formatted and ready for any template."""

from collections.abc import Sequence
from typing import NamedTuple


class Table(NamedTuple):
    caption: str
    head: Sequence[str]
    rows: Sequence[Sequence[str]]
    text_columns: int = 1  # the columns after these hold numbers
    links: Sequence[str] = ()  # an anchor for each row's first cell
