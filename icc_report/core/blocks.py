"""A Document: chapters of blocks, which every format can show. docs/hooks.md is the reference."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from icc_report.support.language import NOTHING, decimal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from icc_report.core.items import Image
    from icc_report.core.results import Analysis

LONGEST_HALF = 20  # rows


@dataclass(frozen=True)
class Span:
    """A piece of a line that is more than plain text."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Strong(Span):
    """Bold."""


@dataclass(frozen=True)
class Link(Span):
    anchor: str


@dataclass(frozen=True)
class Prose(Span):
    """A stem or an option, with $…$ maths."""

    markdown: bool = False


@dataclass(frozen=True)
class Number(Span):
    """A number with its own way of being printed."""

    value: float | None


Text = str | Span | Sequence[str | Span]
Cell = Text | float | None


def spans(text: Text) -> Sequence[str | Span]:
    return [text] if isinstance(text, str | Span) else text


def plain_text(text: Text) -> str:
    return "".join(map(str, spans(text)))


class Block:
    @property
    def kind(self) -> str:
        return type(self).__name__

    def plain(self) -> Iterable[Block]:
        """The same content as Heading, Paragraph, Table, Chart, Picture, Formula and Html."""
        return [self]


@dataclass(frozen=True)
class Heading(Block):
    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph(Block):
    text: Text
    style: Literal["", "opening", "intro", "note", "alert", "bullet"] = ""


@dataclass(frozen=True)
class Table(Block):
    """Its cells keep their values, and are printed when a page needs them."""

    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    _: KW_ONLY
    text_columns: int = 1  # the columns after these hold numbers
    digits: int = 2
    halves: bool = False  # a long and narrow one, which a page may set in two halves side by side

    def printed(self) -> list[list[Text]]:
        return [[self._printed(cell) for cell in row] for row in self.rows]

    def in_halves(self) -> Iterator[tuple[Table, Table]]:
        """Pairs that are short enough to stay on one page."""
        size = math.ceil(len(self.rows) / math.ceil(len(self.rows) / (2 * LONGEST_HALF)) / 2)
        for start in range(0, len(self.rows), 2 * size):
            left, right = self.rows[start : start + size], self.rows[start + size : start + 2 * size]
            yield replace(self, rows=left), replace(self, rows=right)

    def values(self) -> list[list[str | float | None]]:
        return [[_value(cell) for cell in row] for row in self.rows]

    def _printed(self, cell: Cell) -> Text:
        if isinstance(cell, str | Span | Sequence):
            return cell
        value = _value(cell)
        if value is None:
            return NOTHING
        return f"{value:,}" if isinstance(value, int) else decimal(float(value), self.digits)


def _value(cell: Cell) -> str | float | None:
    if isinstance(cell, Number):
        cell = cell.value
    if isinstance(cell, str | Span | Sequence):
        return plain_text(cell)
    if isinstance(cell, Integral):
        return int(cell)
    return float(cell) if cell is not None and abs(cell) < float("inf") else None


@dataclass(frozen=True)
class Chart(Block):
    title: str
    draw: Callable[[Axes], object]
    caption: str = ""
    _: KW_ONLY
    half: bool = False  # of the page's width, beside another
    name: str = ""  # of its file, where it has one
    portable: bool = False  # `draw` can be pickled and translates nothing, so a worker may run it; built-ins only

    @property
    def kind(self) -> str:
        return "Chart"  # also of the kinds that add to it


@dataclass(frozen=True)
class Picture(Block):
    image: Image
    alt: str


@dataclass(frozen=True)
class Formula(Block):
    latex: str
    caption: str = ""


@dataclass(frozen=True)
class Html(Block):
    """Trusted markup, or a function that gives it. A format that cannot hold it shows its text, or nothing."""

    source: str | Callable[[], str]

    @cached_property
    def markup(self) -> str:
        return self.source if isinstance(self.source, str) else self.source()


@dataclass(frozen=True)
class Topic(Block):
    """Blocks under a heading. One with an anchor is listed in the contents."""

    title: str
    blocks: Sequence[Block]
    anchor: str = ""

    @property
    def charts(self) -> list[Chart]:
        return [block for block in self.blocks if isinstance(block, Chart)]

    @property
    def tables(self) -> list[Table]:
        return [block for block in self.blocks if isinstance(block, Table)]

    def plain(self) -> Iterator[Block]:
        if self.title:
            yield Heading(self.title, self.anchor)
        for block in self.blocks:
            yield from block.plain()


@dataclass(frozen=True)
class Listing(Block):
    """A block with an entry for each item. A long one is cut into several."""

    entries: Sequence[Any]

    @property
    def work(self) -> float:
        """Return the work of laying out one entry, in full cards."""
        return 1


@dataclass(frozen=True)
class Chapter:
    anchor: str
    title: str
    blocks: Sequence[Block]
    _: KW_ONLY
    in_print: bool = True  # whether PDF and Word have it

    def plain(self) -> list[Block]:
        return [plain for block in self.blocks for plain in block.plain()]


Grid = list[list[str | float | None]]  # a header, then the rows


class Sheets(NamedTuple):
    """A document's numbers as tables. A format of one table takes the first."""

    grids: Mapping[str, Grid]
    beyond_first: Sequence[str] = ()  # what only the other sheets hold
    beyond_all: Sequence[str] = ()
    fingerprints: Sequence[str] = ()  # of the first grid's rows, if reviewers are to decide on them
    decided_at: str = ""  # the time that those decisions count as having


@dataclass(frozen=True)
class Document:
    """The first chapter is the opening, which stands under the title without a heading of its own."""

    kind: str
    title: str
    language: str
    chapters: Sequence[Chapter]
    data: Callable[[], Mapping[str, Any]]  # every number, for JSON
    sheets: Callable[[], Sheets]
    _: KW_ONLY
    subtitle: str = ""
    analysis: Analysis | None = field(default=None, repr=False)  # of a report

    def for_print(self) -> Document:
        """Return the document without the chapters that are only for a screen."""
        return replace(self, chapters=[chapter for chapter in self.chapters if chapter.in_print])

    def blocks(self) -> Iterator[Block]:
        for chapter in self.chapters:
            yield from chapter.blocks
