"""The maths font, with room for the characters that it lacks, such as Chinese.

ziamath lays these out like any other glyph. They go into the picture as text, for the reader's fonts to set, so a
formula's bytes do not depend on the fonts that are installed where it is drawn.
"""

from functools import cache
from unicodedata import bidirectional, category
from xml.etree.ElementTree import Element

from ziafont.font import Font
from ziafont.fonttypes import BBox
from ziafont.glyph import SimpleGlyph
from ziamath.mathfont import MathFont
from ziamath.styles import MathVariant
from ziamath.zmath import loadedfonts

OWN, WITH_TEXT = "default", "with text"  # among ziamath's fonts
MISSING = 0  # any font's index for a character that it lacks
TEXT_SIZE = 0.92  # of the maths around it, whose letters run small
ASCENT, DESCENT = 0.88, 0.12  # of an ideograph's square, in ems


def font_for(text: str) -> str:
    """The name of a font in which ziamath can draw all of this text: if possible its own, which is loaded already."""
    own = loadedfonts[OWN]
    name = OWN if all(own.glyphindex(character) != MISSING for character in text) else WITH_TEXT
    if name not in loadedfonts:
        loadedfonts[name] = _FontWithText(own.info.filename, own.basesize)
    # A formula that fails among its words leaves the font set for words, which would alter the next one's scripts.
    loadedfonts[name].language("math", "")  # type: ignore[no-untyped-call]
    return name


class _FontWithText(MathFont):
    def findglyph(self, char: str, variant: MathVariant) -> SimpleGlyph:
        if self.glyphindex(char) != MISSING:
            return super().findglyph(char, variant)
        if not _stands_alone(char):
            raise ValueError(f"{char} must be joined to its neighbours")
        return _TextGlyph(char, variant.bold, self)

    def glyph_fromid(self, glyphid: int) -> SimpleGlyph:
        if glyphid == MISSING:
            raise ValueError("a character that the font lacks cannot be stretched")
        return super().glyph_fromid(glyphid)


class _TextGlyph(SimpleGlyph):
    def __init__(self, character: str, bold: bool, font: Font) -> None:
        self.character, self.bold = character, bold
        em = TEXT_SIZE * font.info.layout.unitsperem
        super().__init__(MISSING, [], BBox(0, em * _width(character), -em * DESCENT, em * ASCENT), font)

    def advance(self, nextchr: SimpleGlyph | None = None) -> int:
        return int(self.bbox.xmax)

    def place(self, x: float, y: float, point_size: float) -> Element:
        """Centred, since the reader's font may be narrower than the room that was kept."""
        size = TEXT_SIZE * point_size
        centre = x + size * _width(self.character) / 2
        style = {"font-size": f"{size:.1f}", "font-family": _families(), "text-anchor": "middle"}
        text = Element("text", style, x=f"{centre:.1f}", y=f"{y:.1f}")
        if self.bold:
            text.set("font-weight", "bold")
        text.text = self.character
        return text


def _stands_alone(character: str) -> bool:
    """WeasyPrint sets a picture's text letter by letter from the left, which would misspell Arabic or Thai."""
    return not category(character).startswith("M") and bidirectional(character) not in ("R", "AL")


def _width(character: str) -> float:
    """In ems. DejaVu Sans, which ziafont brings, has most alphabets; what it lacks is taken to be square."""
    font = _dejavu()
    if font.glyphindex(character) == MISSING:
        return 1
    return float(font.glyph(character).advance() / font.info.layout.unitsperem)


@cache
def _dejavu() -> Font:
    return Font()


@cache
def _families() -> str:
    from icc_report.formats.templating.theme import families_in, load_theme, svg_font

    return svg_font([*families_in(load_theme()["fallback-fonts"]), "sans-serif"])
