"""The tags that tell a screen reader what a PDF contains, and PDF/UA's rules for nesting them."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

HEADINGS = ("H1", "H2", "H3", "H4", "H5", "H6")
GROUPS = {"Document", "Sect", "Art", "Div", "BlockQuote"}  # these hold paragraphs, and no text of their own
INLINE = {"Span", "Link", "Formula", "Code"}
CELLS = {"TH", "TD"}
TABLE_KIDS = {"Table": {"TR", "Caption"}, "TR": CELLS}

Rectangle = tuple[float, float, float, float]  # left, top, right and bottom, in CSS pixels


class MarkedContent(NamedTuple):
    """A run of text or a picture, identified by its page and its number (MCID) on that page."""

    page: int
    number: int


class LinkArea(NamedTuple):
    """The rectangle in which a link can be clicked, and the link's target."""

    page: int
    rectangle: Rectangle
    target: str  # an anchor, or a URL
    kind: str  # "internal", "external", or "blank" if the target's page number is to be printed here


@dataclass(slots=True, eq=False)
class Tag:
    """A node in the structure tree, such as a paragraph or a table's cell. `kids` is PDF's word for children."""

    role: str
    kids: "list[Tag | MarkedContent | LinkArea]" = field(default_factory=list)
    description: str = ""  # of a picture or a link
    language: str = ""
    attributes: dict[str, str | int] | None = None  # of a table's cell
    source: object = None  # for a tag that only wraps others: identifies the children that belong in it

    @property
    def tags(self) -> "list[Tag]":
        """The children that are tags."""
        return [kid for kid in self.kids if isinstance(kid, Tag)]

    def walk(self) -> "Iterator[Tag]":
        """Yield this tag and all the tags inside it, in reading order."""
        waiting = [self]
        while waiting:
            tag = waiting.pop()
            yield tag
            waiting += reversed(tag.tags)

    def add(self, role: str, block: int = 0) -> "Tag":
        """Add a child with this role, inside any wrapper that it needs, and return the child."""
        tag = Tag(role)
        self.parent_for(role, block).kids.append(tag)
        return tag

    def parent_for(self, role: str, block: int) -> "Tag":
        """Return the tag to which a child with this role should be added.

        That is this tag, or a wrapper inside it that PDF requires, such as LI inside L. The wrapper is made if
        necessary. `block` identifies the child's paragraph, so that different paragraphs get different wrappers.
        """
        wrapper = _wrapper(self.role, role)
        if wrapper is None:
            return self
        source = block if wrapper in ("P", "TOCI") else wrapper
        parent = self.parent_for(wrapper, block)
        last = parent.kids[-1] if parent.kids else None
        starts_an_entry = role == "Lbl"
        if isinstance(last, Tag) and last.role == wrapper and last.source == source and not starts_an_entry:
            return last.parent_for(role, block)
        wrapping = Tag(wrapper, source=source)
        parent.kids.append(wrapping)
        return wrapping.parent_for(role, block)

    def drop_empty(self) -> None:
        """Remove the empty tags inside this one. An empty cell stays, so that the later cells keep their columns."""
        for tag in self.tags:
            tag.drop_empty()
        self.kids = [kid for kid in self.kids if not isinstance(kid, Tag) or kid.kids or kid.role in CELLS]


def _wrapper(parent: str, kid: str) -> str | None:
    """Return the role that must come between these two roles, or None if they can be parent and child."""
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
    """Change the headings' levels so that none is more than one level below the heading before it."""
    above: list[str] = []
    for tag in document.walk():
        if tag.role in HEADINGS:
            above = [role for role in above if role < tag.role] + [tag.role]
            tag.role = HEADINGS[len(above) - 1]


def faults(document: Tag) -> Iterator[str]:
    """Yield a message for each broken rule of PDF/UA that only a change to the HTML can fix."""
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
