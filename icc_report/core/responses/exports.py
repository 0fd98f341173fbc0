"""What a response importer makes of a file: columns that may be items, with all that the file says of them."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from icc_report.support.tables.cells import Cells, Mask
from icc_report.support.tables.frames import Frame


@dataclass(frozen=True)
class ItemColumn:
    """`answers` are what people gave, as options, words or scores. `marks` are what the file says they earned."""

    header: str
    answers: Cells | None = None
    marks: Cells | None = None
    _: KW_ONLY
    id: str = ""
    stem: str = ""
    topic: str = ""
    key: str = ""
    maximum: float | None = None
    labels: Mapping[str, str] = field(default_factory=dict)  # the words for each code
    listed: Sequence[str] = ()  # the options, if everyone saw them in this order
    offered: Sequence[str] = ()  # the options in any order, if the file shows them all
    is_marked_by_version: bool = False  # so its answers are gone, and no other key can apply
    has_a_sure_weight: bool = True  # if not, other marks would give the file's totals too
    declared_missing: Mapping[str, int] = field(default_factory=dict)  # how many had each such code, now ABSENT
    unmarked: Mask | None = field(default=None, compare=False)  # whose answer has no mark yet, if anyone's

    @property
    def cells(self) -> Cells:
        """The marks if there are any, and else the answers."""
        cells = self.answers if self.marks is None else self.marks
        assert cells is not None
        return cells


@dataclass(frozen=True)
class Export:
    """Every column has a cell for each of `lines`, which are the people's."""

    kind: str
    columns: Sequence[ItemColumn]
    lines: NDArray[np.intp]
    _: KW_ONLY
    certain: bool = False  # that every column is an item
    headed: bool = True  # if not, the headers are positions
    survey: bool = False
    blank: Literal["wrong", "missing"] | None = None  # what an empty cell means in such a file
    title: str = ""
    without_key: str = ""  # advice, if the answers turn out to need a key
    spare: Sequence[ItemColumn] = ()  # questions that are no items, but may describe the people
    table: Frame | None = None  # in which `lines` find each person's row, if it is not the source's frame
    whole_table: Frame | None = None  # the same with the rows that were set aside, such as later attempts
    person: int | None = None  # the place in that table of the column that says whose a row is
    total: int | None = None  # the place there of the tool's own total
    long: bool = False  # that all the rows which agree in that column are one person's

    def among(self, people: Mask) -> "Export":
        """Return the export of these people alone."""
        if people.all():
            return self

        def taken(column: ItemColumn) -> ItemColumn:
            answers, marks = (None if cells is None else cells.take(people) for cells in (column.answers, column.marks))
            unmarked = None if column.unmarked is None else column.unmarked[people]
            return replace(column, answers=answers, marks=marks, unmarked=unmarked)

        columns, spare = list(map(taken, self.columns)), list(map(taken, self.spare))
        return replace(self, columns=columns, spare=spare, lines=self.lines[people])
