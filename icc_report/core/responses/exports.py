"""This module defines what a response importer returns: the columns that may be items, and their details."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from icc_report.support.tables.cells import Cells, Mask
from icc_report.support.tables.frames import Frame


@dataclass(frozen=True)
class ItemColumn:
    """The responses to one question in an `Export`. It needs `answers` or `marks`, or both.

    - `header`: the column's heading.
    - `answers`: what each person answered, as `Cells` of options, words or scores.
    - `marks`: the mark that the file gives each person, as `Cells`.
    - `id`: the item's id, if it is not to be made from the header.
    - `stem`, `topic`, `key`, `maximum`: the item's question, topic, key and full mark, if the file has them.
    - `labels`: the value labels, which give the words for each code, such as {"1": "Never"}.
    - `listed`: the options' texts, if everyone saw them in this order, so that a key can name one by its letter.
    - `offered`: the options' texts in any order, if the file shows them all.
    - `is_marked_by_version`: whether each version of the test has been marked with its own key, after which no other
      key can apply. icc-report sets this.
    - `has_a_sure_weight`: False if the item's worth was inferred from people's totals, and a different worth would
      fit those totals too.
    - `declared_missing`: for each code that the file defines as a missing value, the number of cells that had it.
    - `unmarked`: a mask of the people whose answer has no mark yet, or None.

    Use the cell `ABSENT` for a person who was not given the item, for a declared missing code, and for a mark that is
    not there yet.
    """

    header: str
    answers: Cells | None = None
    marks: Cells | None = None
    _: KW_ONLY
    id: str = ""
    stem: str = ""
    topic: str = ""
    key: str = ""
    maximum: float | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    listed: Sequence[str] = ()
    offered: Sequence[str] = ()
    is_marked_by_version: bool = False
    has_a_sure_weight: bool = True
    declared_missing: Mapping[str, int] = field(default_factory=dict)
    unmarked: Mask | None = field(default=None, compare=False)

    @property
    def cells(self) -> Cells:
        """The marks if the column has them, and otherwise the answers."""
        cells = self.answers if self.marks is None else self.marks
        assert cells is not None
        return cells


@dataclass(frozen=True)
class Export:
    """A file of responses, as a `ResponseImporter` describes it.

    - `kind`: the report's name for this type of file, such as "Long table".
    - `columns`: an `ItemColumn` for each question, with one cell for each of `lines`.
    - `lines`: each person's line number in the file.
    - `certain`: True if every one of `columns` is known to be an item. If False, icc-report decides which are items,
      and leaves out columns such as names and totals.
    - `headed`: False if the file has no header row, so that the columns are named 1, 2, 3 and so on.
    - `survey`: whether this type of file holds a survey and not a test.
    - `blank`: what an empty cell means, "wrong" or "missing", unless the user says otherwise.
    - `title`: the test's title.
    - `without_key`: advice to show if the answers need a key and the user gave none.
    - `spare`: an `ItemColumn` for each question that is not an item, but that `--group` may name.
    - `table`: the `Frame` that has each person's other columns. The default is the one that `source.frame` returned.
    - `whole_table`: that `Frame` including the rows that were set aside. icc-report sets this.
    - `person`: the index in `table` of the column of people's ids, if the headers do not show it.
    - `total`: the index in `table` of the column of people's totals, against which the items' marks are checked.
    - `long`: whether `table` has a row for each answer, and so several rows for each person.
    """

    kind: str
    columns: Sequence[ItemColumn]
    lines: NDArray[np.intp]
    _: KW_ONLY
    certain: bool = False
    headed: bool = True
    survey: bool = False
    blank: Literal["wrong", "missing"] | None = None
    title: str = ""
    without_key: str = ""
    spare: Sequence[ItemColumn] = ()
    table: Frame | None = None
    whole_table: Frame | None = None
    person: int | None = None
    total: int | None = None
    long: bool = False

    def among(self, people: Mask) -> "Export":
        """Return the export of the selected people only."""
        if people.all():
            return self

        def taken(column: ItemColumn) -> ItemColumn:
            answers, marks = (None if cells is None else cells.take(people) for cells in (column.answers, column.marks))
            unmarked = None if column.unmarked is None else column.unmarked[people]
            return replace(column, answers=answers, marks=marks, unmarked=unmarked)

        columns, spare = list(map(taken, self.columns)), list(map(taken, self.spare))
        return replace(self, columns=columns, spare=spare, lines=self.lines[people])
