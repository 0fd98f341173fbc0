"""The role of every row and column in a table of answers."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from typing import Literal, NamedTuple

from icc_report.core.responses.exports import ItemColumn
from icc_report.support.frozen import freeze_fields
from icc_report.support.tables.frames import Frame

RowRole = Literal[
    "key", "maximum", "wording", "topic", "summary", "skip", "absent", "unfinished", "later", "preview", "repeated"
]
Rows = Mapping[int, RowRole]  # by line


class ItemPlaces(NamedTuple):
    """The columns of one question. In a long table, one of these stands for every question."""

    about: ItemColumn  # what the header says of it, without any cells
    answer: int | None = None
    key: int | None = None
    score: int | None = None


@dataclass(frozen=True)
class Layout:
    """Columns are given by their places in the table, and rows by their lines in the file."""

    kind: str  # what the report calls such a file
    items: tuple[ItemPlaces, ...]
    _: KW_ONLY
    rows: Rows = field(default_factory=dict)  # any other row under the header is a person's
    person: int | None = None
    identifying: tuple[int, ...] = ()  # the columns that a tool fills with who someone is, whatever their headers
    total: int | None = None
    version: int | None = None
    item: int | None = None  # the column that names each row's item, if the table is long
    topic: int | None = None  # the column of such a table that has the item's topic
    certain: bool = False  # that all of `items` are items. Otherwise the total or the headers must choose among them
    headed: bool = True  # if not, the items are named by their positions
    marked: bool = False  # by a tool, which gives every omission a 0
    survey: bool = False
    blank: Literal["wrong", "missing"] | None = None
    title: str = ""
    without_key: str = ""  # advice, if the answers turn out to need a key

    def __post_init__(self) -> None:
        freeze_fields(self, "rows")


class LaidOut(NamedTuple):
    """A table, and how to read it."""

    table: Frame
    layout: Layout
