"""The column of people's ids, as a layout or a header shows it."""

import re
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from icc_report.core.response_data import joined_id
from icc_report.responses.vocabulary import (
    ADDRESS,
    ASKING,
    FIRST_NAME,
    LAST_NAME,
    NAME,
    OTHER_ID,
    PERSON_NUMBER,
    SERIAL,
    WHO,
    says,
)
from icc_report.support.cells import Cells
from icc_report.support.frames import Frame

SAMPLE = 500  # people, by whom a column is judged

NAMES = [(FIRST_NAME, LAST_NAME), ("name", LAST_NAME), ("姓氏?", "名字?"), (NAME,), (LAST_NAME,), (FIRST_NAME,)]


def id_columns(table: Frame, rows: NDArray[np.intp], person: int | None, taken: set[str]) -> list[Cells]:
    """One, or the parts of a name, or none. `person` is the importer's choice, and `taken` headers have other uses."""
    sample = rows[:SAMPLE].tolist()
    free = {at: re.sub(r"\d", "", name) for at, name in enumerate(table.header) if name not in taken}
    for places in _likeliest_first(table, free, sample[0], person):
        columns = [table[at] for at in places]
        # A tool writes its column of addresses even where that is empty, or says 'anonymous' throughout.
        if len({joined_id(columns, row) for row in sample} - {""}) >= len(sample) / 2:
            return columns
    return []


def _likeliest_first(table: Frame, free: Mapping[int, str], row: int, person: int | None) -> Iterator[Sequence[int]]:
    def headed(pattern: str) -> list[int]:
        return [at for at, name in free.items() if says(f"({ASKING})({pattern})", name)]

    yield from zip(headed(PERSON_NUMBER))
    if person is not None:
        yield [person]
    yield from zip(headed(OTHER_ID))
    yield from ([at] for at in headed(WHO) if re.search(r"\d", table[at][row]))  # without digits it is a name
    yield from zip(headed(ADDRESS))
    for parts in NAMES:
        yield from zip(*map(headed, parts), strict=False)
    yield from zip(headed(SERIAL))
    if 0 in free and not table.header[0] and any(table.header):  # as R and pandas write their rows' names
        yield [0]
