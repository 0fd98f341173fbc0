"""A typeset formula. Its glyphs are given by reference, so that formulas can share their outlines."""

import re
from collections.abc import Mapping
from typing import NamedTuple

SIZE = 20  # a formula is drawn at this size, and scaled to the text around it
EM = SIZE / 1.08  # the maths font runs small beside a sans-serif
USE = re.compile(r'<use href="#([^"]+)" x="([^"]+)" y="([^"]+)"')


class DrawnFormula(NamedTuple):
    latex: str
    view_box: str
    content: str  # which uses the outlines
    outlines: Mapping[str, str]  # by id

    @property
    def ems(self) -> tuple[float, float, float]:
        """Its width, its height, and its depth below the baseline."""
        _left, top, width, height = map(float, self.view_box.split())
        return width / EM, height / EM, (top + height) / EM

    @property
    def own_content(self) -> str:
        """The content with the outlines in it. WeasyPrint draws a path sooner than a reference to one."""
        return USE.sub(
            lambda use: f'<path transform="translate({use[2]} {use[3]})" d="{self.outlines[use[1]]}"', self.content
        )

    @property
    def svg(self) -> bytes:
        """As a file of its own."""
        *_corner, width, height = self.view_box.split()
        size = f'width="{width}" height="{height}" viewBox="{self.view_box}"'
        return f'<svg xmlns="http://www.w3.org/2000/svg" {size}>{self.own_content}</svg>'.encode()


Piece = str | DrawnFormula  # a string is plain text, unless it is Markup
