"""Keep track of a Word document's bookmarks, the links to them, and its numbered lists."""

import re
from collections.abc import Iterable

from icc_report.core.blocks import Link
from icc_report.formats.word.markup import RunFormat, run, tag
from icc_report.formats.word.styles import BULLETS

READABLE_NAME = 30  # characters; Word allows 40 in a bookmark's name


class References:
    """The bookmarks and the numbered lists of one document. `anchors` are the names that links may point to."""

    def __init__(self, anchors: Iterable[str]) -> None:
        self.numbers = {anchor: number for number, anchor in enumerate(dict.fromkeys(filter(None, anchors)), 1)}
        self.placed: set[str] = set()
        self.list_starts: list[int] = []

    def _name(self, anchor: str) -> str:
        """Return the name of an anchor's bookmark.

        Word allows only letters, digits and underscores, and ignores case, so a number keeps the names distinct.
        """
        return f"r{self.numbers[anchor]}_{re.sub('[^A-Za-z0-9]+', '_', anchor)[:READABLE_NAME]}"

    def bookmark(self, anchor: str, content: str) -> str:
        """Return `content` inside a bookmark, or unchanged if `anchor` is "" or already has a bookmark."""
        if not anchor or anchor in self.placed:
            return content
        self.placed.add(anchor)
        number = self.numbers[anchor]
        return tag("bookmarkStart", id=number, name=self._name(anchor)) + content + tag("bookmarkEnd", id=number)

    def link(self, link: Link) -> str:
        """Return a link to a bookmark, or only its text if the document has no such anchor."""
        if link.anchor not in self.numbers:
            return run(link.text)
        return tag("hyperlink", run(link.text, RunFormat("Hyperlink")), anchor=self._name(link.anchor), history=1)

    def new_list(self, start: int) -> int:
        """Register a numbered list that starts at `start`, and return the id of its numbering."""
        self.list_starts.append(start)
        return BULLETS + len(self.list_starts)
