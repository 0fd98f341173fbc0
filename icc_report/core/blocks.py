"""The content of a document, independent of any output format.

A `Document` has chapters, a chapter has blocks, and the text of a block may have spans, such as bold words or links.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import cached_property
from numbers import Integral
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from icc_report.support.language import NO_VALUE_DASH, decimal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from icc_report.core.items import Image
    from icc_report.core.results import Analysis

MOST_ROWS_IN_A_HALF = 20  # of a table that is set in two halves


@dataclass(frozen=True)
class Span:
    """The base class for a piece of text that has a style or a meaning, such as bold text or a link."""

    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Strong(Span):
    """Bold `text` within a paragraph or a table's cell."""


@dataclass(frozen=True)
class Link(Span):
    """A link within the document. It shows `text`, and leads to the heading, chapter or card that has `anchor`."""

    anchor: str


@dataclass(frozen=True)
class Prose(Span):
    """An author's `text`, such as a stem or an option, in which $…$ is LaTeX maths.

    If `markdown` is true, the text is also read as Markdown.
    """

    markdown: bool = False


@dataclass(frozen=True)
class Number(Span):
    """A number that is printed as `text`, while JSON and spreadsheets get its `value`."""

    value: float | None


Text = str | Span | Sequence[str | Span]
Cell = Text | float | None


def spans(text: Text) -> Sequence[str | Span]:
    """Return the text of a paragraph or a cell as a sequence of strings and spans."""
    return [text] if isinstance(text, str | Span) else text


def plain_text(text: Text) -> str:
    """Return the text of a paragraph or a cell as one string, without any styles or links."""
    return "".join(map(str, spans(text)))


class Block:
    """The base class for the parts of a chapter, such as `Paragraph`, `Table` and `Chart`."""

    @property
    def kind(self) -> str:
        """The name of the block's class, by which a template chooses how to show it."""
        return type(self).__name__

    def plain(self) -> Iterable[Block]:
        """Return the same content as basic blocks: Heading, Paragraph, Table, Chart, Picture, Formula and Html.

        So an output format needs to support only those seven kinds.
        """
        return [self]


@dataclass(frozen=True)
class Heading(Block):
    """A heading within a chapter. It shows `text`, and a `Link` can lead to its `anchor`."""

    text: str
    anchor: str = ""


@dataclass(frozen=True)
class Paragraph(Block):
    """A paragraph of text.

    - `text`: a string, a span such as `Strong` or `Link`, or a list of both. Strings are escaped.
    - `style`: "opening", "intro", "note", "alert", "bullet", or "" for ordinary text.
    """

    text: Text
    style: Literal["", "opening", "intro", "note", "alert", "bullet"] = ""


@dataclass(frozen=True)
class Table(Block):
    """A table whose cells keep their values, so that JSON and spreadsheets get numbers.

    - `head`: the heading of each column.
    - `rows`: the cells of each row. A cell is text, a number or None.
    - `caption`: the table's caption.
    - `text_columns`: how many columns of text come before the columns of numbers.
    - `digits`: the decimals with which floats are printed.
    - `halves`: whether this long, narrow table may be split into two halves that are printed side by side.
    """

    head: Sequence[str]
    rows: Sequence[Sequence[Cell]]
    caption: str = ""
    _: KW_ONLY
    text_columns: int = 1
    digits: int = 2
    halves: bool = False

    def printed(self) -> list[list[Text]]:
        """Return the rows with every number printed as text. None, NaN and infinity become a dash."""
        return [[self._printed(cell) for cell in row] for row in self.rows]

    def in_halves(self) -> Iterator[tuple[Table, Table]]:
        """Yield the table as pairs of a left and a right half, each pair short enough for one page."""
        pairs = math.ceil(len(self.rows) / (2 * MOST_ROWS_IN_A_HALF))
        size = math.ceil(len(self.rows) / pairs / 2)
        for start in range(0, len(self.rows), 2 * size):
            left, right = self.rows[start : start + size], self.rows[start + size : start + 2 * size]
            yield replace(self, rows=left), replace(self, rows=right)

    def values(self) -> list[list[str | float | None]]:
        """Return the rows with numbers as numbers and text as plain strings. NaN and infinity become None."""
        return [[_value(cell) for cell in row] for row in self.rows]

    def _printed(self, cell: Cell) -> Text:
        if isinstance(cell, str | Span | Sequence):
            return cell
        value = _value(cell)
        if value is None:
            return NO_VALUE_DASH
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
    """A chart that is drawn with matplotlib, when an output format needs it.

    - `title`, `caption`: the words that go with the chart.
    - `draw`: a function that draws on a matplotlib `Axes`.
    - `half`: whether the chart takes half of the page's width, beside another chart.
    - `name`: the name of the chart's file, and its name in `icc-report plot --show`.
    - `portable`: whether `draw` can be pickled and translates nothing, so that a worker process may run it. It has no
      effect on a plugin's chart.
    """

    title: str
    draw: Callable[[Axes], object]
    caption: str = ""
    _: KW_ONLY
    half: bool = False
    name: str = ""
    portable: bool = False

    @property
    def kind(self) -> str:
        return "Chart"  # subclasses are shown as charts too


@dataclass(frozen=True)
class Picture(Block):
    """A picture. `image` is the picture itself, such as an item's `image`, and `alt` describes it in words."""

    image: Image
    alt: str


@dataclass(frozen=True)
class Formula(Block):
    """A formula on a line of its own, written in `latex`, with an optional `caption`."""

    latex: str
    caption: str = ""


@dataclass(frozen=True)
class Html(Block):
    """A piece of HTML, which is trusted and is not escaped.

    `source` is the markup, or a function that returns it. A format that cannot hold HTML shows only its text, or
    nothing.
    """

    source: str | Callable[[], str]

    @cached_property
    def markup(self) -> str:
        """The HTML as a string."""
        return self.source if isinstance(self.source, str) else self.source()


@dataclass(frozen=True)
class Topic(Block):
    """A group of `blocks` under a heading, its `title`. A topic that has an `anchor` is listed in the contents."""

    title: str
    blocks: Sequence[Block]
    anchor: str = ""

    @property
    def charts(self) -> list[Chart]:
        """The charts among the topic's own blocks."""
        return [block for block in self.blocks if isinstance(block, Chart)]

    @property
    def tables(self) -> list[Table]:
        """The tables among the topic's own blocks."""
        return [block for block in self.blocks if isinstance(block, Table)]

    def plain(self) -> Iterator[Block]:
        if self.title:
            yield Heading(self.title, self.anchor)
        for block in self.blocks:
            yield from block.plain()


@dataclass(frozen=True)
class Listing(Block):
    """The base class for a block that has an entry for each item. A PDF cuts a long listing into parts."""

    entries: Sequence[Any]

    @property
    def work(self) -> float:
        """The time that it takes to lay out one entry, relative to one item's full card."""
        return 1


@dataclass(frozen=True)
class Chapter:
    """One chapter of a document.

    - `anchor`: the name by which a `Link` leads to the chapter.
    - `title`: its heading.
    - `blocks`: its content.
    - `in_print`: whether PDF and Word include the chapter.
    """

    anchor: str
    title: str
    blocks: Sequence[Block]
    _: KW_ONLY
    in_print: bool = True

    def plain(self) -> list[Block]:
        """Return the chapter's content as the seven basic kinds of block. See `Block.plain`."""
        return [plain for block in self.blocks for plain in block.plain()]


SheetRows = list[list[str | float | None]]  # a header, then the rows


class Sheets(NamedTuple):
    """A document's numbers as the sheets of a workbook. A format such as CSV writes only the first sheet."""

    grids: Mapping[str, SheetRows]
    beyond_first: Sequence[str] = ()  # descriptions of what only the other sheets hold
    beyond_all: Sequence[str] = ()  # descriptions of what no sheet can hold
    fingerprints: Sequence[str] = ()  # one for each row of the first sheet, if reviewers will enter decisions
    decided_at: str = ""  # the time that is recorded for those decisions


@dataclass(frozen=True)
class Document:
    """A report, a comparison or a linking, as chapters of blocks that any output format can write.

    - `kind`: "report", "comparison" or "linking".
    - `title`, `subtitle`, `language`: the document's title, the line below it, and the code of its language.
    - `chapters`: each `Chapter`. The first is printed directly under the title, without a heading.
    - `data`: a function that returns the content of the JSON output.
    - `sheets`: a function whose result has `grids`: the workbook's sheets by name, each a header and then rows.
    - `analysis`: the `Analysis` of a report; None for the other kinds.
    """

    kind: str
    title: str
    language: str
    chapters: Sequence[Chapter]
    data: Callable[[], Mapping[str, Any]]
    sheets: Callable[[], Sheets]
    _: KW_ONLY
    subtitle: str = ""
    analysis: Analysis | None = field(default=None, repr=False)

    def for_print(self) -> Document:
        """Return the document without the chapters that are only for a screen."""
        return replace(self, chapters=[chapter for chapter in self.chapters if chapter.in_print])

    def blocks(self) -> Iterator[Block]:
        """Yield the blocks of all the chapters, in order."""
        for chapter in self.chapters:
            yield from chapter.blocks
