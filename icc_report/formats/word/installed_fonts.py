"""Find the installed fonts that can draw the text in a picture."""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple
from xml.etree.ElementTree import Element

from matplotlib.font_manager import FontEntry, fontManager
from matplotlib.ft2font import FT2Font

from icc_report.bank.images import SVG_NAMESPACE

SVG = f"{{{SVG_NAMESPACE}}}"
PLACEHOLDER_FONT = "Last Resort"  # it draws every character as a box
REGULAR = 400


class Font(NamedTuple):
    """A font's family, its file, and the index of its face in that file."""

    family: str
    file: str
    face: int


class InstalledFonts:
    """Chooses an installed font for each character, and records the characters that no font has."""

    def __init__(self, families: Sequence[str]) -> None:
        """Prefer the given families, in their order, to all other fonts."""

        def preference(entry: FontEntry) -> tuple[object, ...]:
            rank = families.index(entry.name) if entry.name in families else len(families)
            is_special = entry.style != "normal" or entry.weight != REGULAR or entry.stretch != "normal"
            return is_special, rank, entry.name, entry.fname

        entries = sorted(fontManager.ttflist, key=preference)
        self.fonts = [Font(each.name, each.fname, each.index) for each in entries if PLACEHOLDER_FONT not in each.name]
        self.missing: set[str] = set()
        self.chosen: dict[str, Font | None] = {}

    def font_with(self, character: str) -> Font | None:
        """Return the most preferred font that has the character, or None."""
        if character not in self.chosen:
            self.chosen[character] = next((font for font in self.fonts if ord(character) in _characters(font)), None)
        return self.chosen[character]

    def fonts_for(self, text: str) -> list[Font]:
        """Return the fonts that the text needs, the least preferred first.

        The least preferred font is the most likely to have every character of the text. For example, a Chinese font
        also has Latin letters.
        """
        needed = {font for character in f"a{text}" if character.isprintable() and (font := self.font_with(character))}
        return sorted(needed, key=self.fonts.index, reverse=True)

    def drop_missing(self, svg: Element) -> bool:
        """Empty each label that has a character that no font can draw. Return whether there was such a label."""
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
