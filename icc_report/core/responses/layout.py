"""The layout of a table of responses: the role of each row and column."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple

from icc_report.core.responses.exports import ItemColumn
from icc_report.support.frozen import freeze_fields
from icc_report.support.tables.frames import Frame

RowRole = Literal[
    "key", "maximum", "wording", "topic", "summary", "skip", "absent", "unfinished", "later", "preview", "repeated"
]
Rows = Mapping[int, RowRole]  # the role of each row that is not read as a person's answers, by its line number


class ItemIndices(NamedTuple):
    """The indices of the columns that hold one item's answer, key and mark.

    A long table, which has a row for each person and item, keeps all its items in the same columns. Its layout
    therefore has only one `ItemIndices`.
    """

    about: ItemColumn  # what the header says about the question; it has no cells
    answer: int | None = None
    key: int | None = None
    score: int | None = None


@dataclass(frozen=True)
class Layout:
    """The role of each row and column in a table of responses.

    Columns are given by their index in the table, and rows by their line number in the file.
    """

    kind: str  # the report's name for this type of file, such as "Long table"
    items: tuple[ItemIndices, ...]
    _: KW_ONLY
    rows: Rows = field(default_factory=dict)  # every other row below the header is a person
    person: int | None = None
    identifying: tuple[int, ...] = ()  # the columns that identify a person in this tool's files, whatever their headers
    total: int | None = None
    maximum: int | None = None  # the column with the most that each person could earn on the whole test
    version: int | None = None
    item: int | None = None  # the column that names each row's item, if the table is long
    topic: int | None = None  # the column that names each row's topic, if the table is long
    certain: bool = False  # every entry of `items` is known to be an item, and not a column such as age
    headed: bool = True  # the table has a header row. Without one, the items are named by their positions
    marked: bool = False  # the testing tool that wrote the file marked the answers, and gave 0 for omissions
    zero_may_be_unmarked: bool = False  # the tool also gives 0 to an answer that is not yet marked
    survey: bool = False
    blank: Literal["wrong", "missing"] | None = None
    title: str = ""
    without_key: str = ""  # advice to show if the answers need a key and the user gave none

    def __post_init__(self) -> None:
        freeze_fields(self, "rows")


class TableWithLayout(NamedTuple):
    """A table of responses together with its layout."""

    table: Frame
    layout: Layout
