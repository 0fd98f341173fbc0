"""Which of this machine's fonts can draw the words in a picture."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

from icc_report.bank.images import SVG_NAMESPACE

SVG = f"{{{SVG_NAMESPACE}}}"
ONLY_BOXES = "Last Resort"
REGULAR = 400


class Font(NamedTuple):
    family: str
    file: str
    face: int


class Lettering:
    def __init__(self, families: Sequence[str]) -> None:
        """The families are tried first, and then any other."""

        def preference(entry: FontEntry) -> tuple[object, ...]:
            place = families.index(entry.name) if entry.name in families else len(families)
            is_special = entry.style != "normal" or entry.weight != REGULAR or entry.stretch != "normal"
            return is_special, place, entry.name, entry.fname

        entries = sorted(fontManager.ttflist, key=preference)
        self.fonts = [Font(each.name, each.fname, each.index) for each in entries if ONLY_BOXES not in each.name]
        self.missing: set[str] = set()
        self.chosen: dict[str, Font | None] = {}

    def font_with(self, character: str) -> Font | None:
        if character not in self.chosen:
            self.chosen[character] = next((font for font in self.fonts if ord(character) in _characters(font)), None)
        return self.chosen[character]

    def fonts_for(self, text: str) -> list[Font]:
        """The rarest first. One that has Chinese also has Latin letters, and so can set a whole label."""
        needed = {font for character in f"a{text}" if character.isprintable() and (font := self.font_with(character))}
        return sorted(needed, key=self.fonts.index, reverse=True)

    def drop_missing(self, svg: Element) -> bool:
        """Empty each label that would show as boxes, and say whether there was one."""
        dropped = False
        for label in svg.iter(f"{SVG}text"):
            words = "".join(label.itertext())
            if missing := {each for each in words if each.isprintable() and not self.font_with(each)}:
                self.missing |= missing
                label.text, label[:] = "", []
                dropped = True
        return dropped


@cache
def _characters(font: Font) -> frozenset[int]:
    try:
        return frozenset(FT2Font(font.file, face_index=font.face).get_charmap())
    except (OSError, RuntimeError):  # matplotlib's list may be older than the font's removal
        return frozenset()
