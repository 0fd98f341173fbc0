"""The tags that tell a screen reader what a PDF holds, and the rules of PDF/UA for their nesting."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

HEADINGS = ("H1", "H2", "H3", "H4", "H5", "H6")
GROUPS = {"Document", "Sect", "Art", "Div", "BlockQuote"}  # these hold paragraphs, and no text of their own
INLINE = {"Span", "Link", "Formula", "Code"}
CELLS = {"TH", "TD"}
TABLE_KIDS = {"Table": {"TR", "Caption"}, "TR": CELLS}

Rectangle = tuple[float, float, float, float]  # left, top, right and bottom, in CSS pixels


class Mark(NamedTuple):
    """A run of text, or a picture, by its number on a page of its part."""

    page: int
    number: int


class Area(NamedTuple):
    """Where a link can be clicked."""

    page: int
    rectangle: Rectangle
    target: str  # an anchor, or a URL
    kind: str  # "internal", "external", or "blank" if the target's page number is to be printed here


@dataclass(slots=True, eq=False)
class Tag:
    role: str
    kids: "list[Tag | Mark | Area]" = field(default_factory=list)
    description: str = ""  # of a picture or a link
    language: str = ""
    attributes: dict[str, str | int] | None = None  # of a table's cell
    source: object = None  # of a tag that only wraps others: what they have in common

    @property
    def tags(self) -> "list[Tag]":
        return [kid for kid in self.kids if isinstance(kid, Tag)]

    def walk(self) -> "Iterator[Tag]":
        """In reading order."""
        waiting = [self]
        while waiting:
            tag = waiting.pop()
            yield tag
            waiting += reversed(tag.tags)

    def add(self, role: str, block: int = 0) -> "Tag":
        tag = Tag(role)
        self.room_for(role, block).kids.append(tag)
        return tag

    def room_for(self, role: str, block: int) -> "Tag":
        """This tag, or one within it that PDF wants around such a kid. `block` tells paragraphs apart."""
        wrapper = _wrapper(self.role, role)
        if wrapper is None:
            return self
        source = block if wrapper in ("P", "TOCI") else wrapper
        parent = self.room_for(wrapper, block)
        last = parent.kids[-1] if parent.kids else None
        starts_an_entry = role == "Lbl"
        if isinstance(last, Tag) and last.role == wrapper and last.source == source and not starts_an_entry:
            return last.room_for(role, block)
        wrapping = Tag(wrapper, source=source)
        parent.kids.append(wrapping)
        return wrapping.room_for(role, block)

    def drop_empty(self) -> None:
        """A cell stays, since the others are counted from it."""
        for tag in self.tags:
            tag.drop_empty()
        self.kids = [kid for kid in self.kids if not isinstance(kid, Tag) or kid.kids or kid.role in CELLS]


def _wrapper(parent: str, kid: str) -> str | None:
    if parent == "LI":
        return None if kid in ("Lbl", "LBody") else "LBody"
    if parent == "L":
        return None if kid == "LI" else "LI"
    if parent == "TOC":
        return None if kid == "TOCI" else "TOCI"
    if parent in GROUPS and kid in INLINE:
        return "P"
    return {"LI": "L", "Lbl": "LI", "LBody": "LI"}.get(kid)


def close_heading_gaps(document: Tag) -> None:
    """No heading may be more than one level below the one before it."""
    above: list[str] = []
    for tag in document.walk():
        if tag.role in HEADINGS:
            above = [role for role in above if role < tag.role] + [tag.role]
            tag.role = HEADINGS[len(above) - 1]


def faults(document: Tag) -> Iterator[str]:
    """What PDF/UA forbids, and only the author of the HTML can put right."""
    for tag in document.walk():
        if tag.role in ("Figure", "Formula") and not tag.description:
            yield "a picture has no alt text"
        if tag.role == "Table":
            yield from _table_faults([row.tags for row in tag.tags if row.role == "TR"])
        if allowed := TABLE_KIDS.get(tag.role):
            roles = {kid.role if isinstance(kid, Tag) else None for kid in tag.kids}
            if not roles <= allowed:
                yield "a table has content outside its cells"


def _table_faults(rows: list[list[Tag]]) -> Iterator[str]:
    if not any(cell.role == "TH" for row in rows for cell in row):
        yield "a table has no header cells"
    widths = [0] * len(rows)
    for number, row in enumerate(rows):
        for cell in row:
            spans = cell.attributes or {}
            for below in range(number, min(number + int(spans.get("RowSpan", 1)), len(rows))):
                widths[below] += int(spans.get("ColSpan", 1))
    if len(set(widths)) > 1:
        yield "a table's rows differ in length"
