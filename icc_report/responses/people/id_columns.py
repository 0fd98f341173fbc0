"""Find the column that holds people's ids, from the layout, the headers and the cells."""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from icc_report.core.responses.data import joined_id
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.vocabulary import (
    ADDRESS,
    ASKING,
    FIRST_NAME,
    IDENTIFYING,
    LAST_NAME,
    NAME,
    NO_ID,
    OTHER_ID,
    PERSON_NUMBER,
    SERIAL,
    WHO,
    is_one_of,
    mentions,
)
from icc_report.support.errors import quoted
from icc_report.support.questions import Reading
from icc_report.support.tables.frames import Frame

SAMPLE = 500  # the number of people whose cells are examined
LONGEST_NAME = 5  # words
# A time, a date, a decimal fraction or a percentage.
MEASUREMENT = re.compile(r"\d:\d\d|^\d{1,4}([-/.])\d\d?\1\d{2,4}$|^-?\d+[.,]\d*[1-9]\d*$|%$")

NAMES = [(FIRST_NAME, LAST_NAME), ("name", LAST_NAME), ("姓氏?", "名字?"), (NAME,), (LAST_NAME,), (FIRST_NAME,)]


def find_id_columns(
    source: ResponseSource, table: Frame, rows: NDArray[np.intp], person: int | None, items: Collection[str]
) -> Sequence[int]:
    """Return the index of the id column, or the indices of the parts of a name, or an empty list.

    `person` is the column that the importer suggests, and `items` holds the headers of the item columns. If several
    columns with unfamiliar headers could hold the ids, the user is asked before people are scored.
    """
    sample = rows[:SAMPLE].tolist()
    free = {
        i: re.sub(r"\d", "", name)
        for i, name in enumerate(table.header)
        if name not in items and not source.options.names_groups(name)
    }

    def distinguishes_people(indices: Sequence[int]) -> bool:
        # A tool may write a column of email addresses that is empty, or that says 'anonymous' in every row.
        return len({joined_id(table[i][row] for i in indices) for row in sample} - {""}) >= len(sample) / 2

    if known := next(filter(distinguishes_people, _candidate_columns(table, free, sample[0], person)), None):
        return known
    first_item = next((i for i, name in enumerate(table.header) if name in items), 0)
    unknown = [i for i in free if _may_be_id_header(table.header[i]) and distinguishes_people([i])]
    unknown = [i for i in unknown if _may_be_ids([table[i][row] for row in sample], i < first_item)]
    if len(unknown) > 1:
        names = [table.header[i] for i in unknown]
        readings = [Reading(f"The column {quoted(name)}", ("--person", name)) for name in names]
        source.ask_before_marking("Several columns could identify the people. Which one holds their ids?", readings)
        return []
    return unknown


def identifying_columns(table: Frame, items: Collection[str]) -> list[int]:
    """Return the indices of the columns whose headers show that they identify people."""
    pattern = f"({ASKING})({IDENTIFYING})"
    return [i for i, name in enumerate(table.header) if name not in items and is_one_of(pattern, name)]


def _may_be_id_header(header: str) -> bool:
    """Return whether a column with this header could hold ids. "School ID" could, but "School" could not."""
    return bool(header) and (mentions("id", header) or not mentions(NO_ID, header))


def _may_be_ids(texts: Sequence[str], is_before_the_items: bool) -> bool:
    """Return whether the cells look like ids or names, rather than times, measurements or remarks."""
    filled = [text for text in texts if text]
    short = [text for text in filled if len(text.split()) <= LONGEST_NAME and not MEASUREMENT.search(text)]
    is_numbered = len(set(filled)) == len(texts) and all(re.fullmatch(r"\S*\d", text) for text in filled)
    if not (is_before_the_items or is_numbered):  # columns after the items often hold counts or free text
        short = [text for text in short if "@" in text or (not text.isdecimal() and text == text.title())]
    return len(short) > 0.8 * len(filled)


def _candidate_columns(table: Frame, free: Mapping[int, str], row: int, person: int | None) -> Iterator[Sequence[int]]:
    """Yield the columns that may hold people's ids, with the most reliable first.

    Each candidate is a sequence of column indices. It has one index, or two for a first name and a last name.
    """

    def headed(pattern: str) -> list[int]:
        return [i for i, name in free.items() if is_one_of(f"({ASKING})({pattern})", name)]

    yield from ([i] for i in headed(PERSON_NUMBER))
    if person is not None:
        yield [person]
    yield from ([i] for i in headed(OTHER_ID))
    yield from ([i] for i in headed(WHO) if re.search(r"\d", table[i][row]))  # without digits it is a name
    yield from ([i] for i in headed(ADDRESS))
    for parts in NAMES:
        yield from zip(*map(headed, parts), strict=False)
    yield from ([i] for i in headed(SERIAL))
    if 0 in free and not table.header[0] and any(table.header):  # R and pandas write row names without a header
        yield [0]
