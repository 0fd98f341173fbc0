"""The document's bookmarks, the links to them, and its numbered lists."""

import re
from collections.abc import Iterable

from icc_report.core.blocks import Link
from icc_report.formats.word.markup import Look, run, tag
from icc_report.formats.word.styles import BULLETS

READABLE_NAME = 30  # characters of a bookmark's 40


class References:
    def __init__(self, anchors: Iterable[str]) -> None:
        self.numbers = {anchor: number for number, anchor in enumerate(dict.fromkeys(filter(None, anchors)), 1)}
        self.placed: set[str] = set()
        self.list_starts: list[int] = []

    def _name(self, anchor: str) -> str:
        """Word allows letters, digits and underscores, and ignores case. The number keeps names apart."""
        return f"r{self.numbers[anchor]}_{re.sub('[^A-Za-z0-9]+', '_', anchor)[:READABLE_NAME]}"

    def bookmark(self, anchor: str, content: str) -> str:
        if not anchor or anchor in self.placed:
            return content
        self.placed.add(anchor)
        number = self.numbers[anchor]
        return tag("bookmarkStart", id=number, name=self._name(anchor)) + content + tag("bookmarkEnd", id=number)

    def link(self, link: Link) -> str:
        if link.anchor not in self.numbers:
            return run(link.text)
        return tag("hyperlink", run(link.text, Look("Hyperlink")), anchor=self._name(link.anchor), history=1)

    def new_list(self, start: int) -> int:
        self.list_starts.append(start)
        return BULLETS + len(self.list_starts)
