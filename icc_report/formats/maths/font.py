"""The maths font, extended to leave room for characters that it lacks, such as Chinese.

ziamath lays out these characters like any other glyph. They go into the picture as text, which is drawn in the reader's
fonts. So a formula's bytes do not depend on the fonts that are installed where the report is built.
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

DEFAULT_FONT, FONT_WITH_TEXT = "default", "with text"  # keys in ziamath's table of loaded fonts
MISSING = 0  # any font's index for a character that it lacks
TEXT_SIZE = 0.92  # relative to the maths around it, whose letters look small
ASCENT, DESCENT = 0.88, 0.12  # of an ideograph's square, in ems


def font_for(text: str) -> str:
    """Return the name of a font in which ziamath can draw the whole text. The default font is preferred."""
    default = loadedfonts[DEFAULT_FONT]
    name = DEFAULT_FONT if all(default.glyphindex(character) != MISSING for character in text) else FONT_WITH_TEXT
    if name not in loadedfonts:
        loadedfonts[name] = _FontWithText(default.info.filename, default.basesize)
    # A formula that fails inside \text leaves the font in text mode, which would change the next formula's scripts.
    loadedfonts[name].language("math", "")  # type: ignore[no-untyped-call]
    return name


class _FontWithText(MathFont):
    """The maths font, with a _TextGlyph for each character that it lacks."""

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
    """A character that takes up room in the layout, and is written as SVG text instead of an outline."""

    def __init__(self, character: str, bold: bool, font: Font) -> None:
        self.character, self.bold = character, bold
        em = TEXT_SIZE * font.info.layout.unitsperem
        super().__init__(MISSING, [], BBox(0, em * _width(character), -em * DESCENT, em * ASCENT), font)

    def advance(self, nextchr: SimpleGlyph | None = None) -> int:
        return int(self.bbox.xmax)

    def place(self, x: float, y: float, point_size: float) -> Element:
        """Return the character as SVG text. It is centred, as the reader's font may be narrower than its room."""
        size = TEXT_SIZE * point_size
        centre = x + size * _width(self.character) / 2
        style = {"font-size": f"{size:.1f}", "font-family": _families(), "text-anchor": "middle"}
        text = Element("text", style, x=f"{centre:.1f}", y=f"{y:.1f}")
        if self.bold:
            text.set("font-weight", "bold")
        text.text = self.character
        return text


def _stands_alone(character: str) -> bool:
    """Return whether a character can be drawn on its own.

    WeasyPrint draws a picture's text letter by letter from the left, which would misspell Arabic or Thai.
    """
    return not category(character).startswith("M") and bidirectional(character) not in ("R", "AL")


def _width(character: str) -> float:
    """Return a character's width in ems, as in ziafont's DejaVu Sans. A character that this font lacks is square."""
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
