"""A typeset formula. It refers to its glyphs by id, so that several formulas can share their outlines."""

import re
from collections.abc import Mapping
from typing import NamedTuple

SIZE = 20  # a formula is drawn at this size, and scaled to the text around it
EM = SIZE / 1.08  # the maths font looks small beside a sans-serif font
USE = re.compile(r'<use href="#([^"]+)" x="([^"]+)" y="([^"]+)"')


class DrawnFormula(NamedTuple):
    """A formula as SVG, with the outlines of the glyphs that it uses."""

    latex: str
    view_box: str
    content: str  # SVG elements that refer to the outlines
    outlines: Mapping[str, str]  # by id

    @property
    def ems(self) -> tuple[float, float, float]:
        """The formula's width, its height, and its depth below the baseline, in ems."""
        _left, top, width, height = map(float, self.view_box.split())
        return width / EM, height / EM, (top + height) / EM

    @property
    def inlined_content(self) -> str:
        """The content with each reference replaced by its outline, which WeasyPrint draws faster."""
        return USE.sub(
            lambda use: f'<path transform="translate({use[2]} {use[3]})" d="{self.outlines[use[1]]}"', self.content
        )

    @property
    def svg(self) -> bytes:
        """The formula as a complete SVG file."""
        *_corner, width, height = self.view_box.split()
        size = f'width="{width}" height="{height}" viewBox="{self.view_box}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{self.inlined_content}</svg>'.encode()


Piece = str | DrawnFormula  # a string is plain text, unless it is Markup
