"""Lay out one formula with ziamath."""

import re
from functools import cache
from typing import Any
from xml.etree.ElementTree import Element

import ziamath
from ziafont.glyph import CompoundGlyph, SimpleGlyph
from ziamath.drawable import Glyph
from ziamath.nodes.mrow import Mrow

from icc_report.formats.maths.font import font_for
from icc_report.formats.maths.formula import SIZE, DrawnFormula
from icc_report.formats.maths.latex import parsed, tidied

MAX_EFFORT = 20_000  # about a second
NOT_ROWS = {"mfrac", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr"}
NEVER_STRETCHED = {*"+-−±×÷·⋅=≠≈<>≤≥,;:!"}
RULE = re.compile(r'<rect x="(\S+)" y="(\S+)" width="(\S+)" height="([^"]+)"(?=/>)')  # a path is shorter
SPARE_SPACE = re.compile(r" (?=[-A-Z])|(?<=[A-Z]) ")


def lay_out(latex: str, inline: bool) -> DrawnFormula:
    """Typeset a formula. Raise an exception if it is malformed or would take too long."""
    ziamath.config.svg2 = False  # no <symbol>, which WeasyPrint clips
    ziamath.config.precision = 1
    mathml = parsed(ziamath.zmath.tex2mml(tidied(latex), inline))
    _unwrap(mathml)
    if _effort(mathml) > MAX_EFFORT:
        raise ValueError(latex)
    formula = ziamath.Math(mathml, size=SIZE, font=font_for("".join(mathml.itertext())))
    outlines: dict[str, str] = {}
    _share_glyphs(formula.node, outlines)
    opening, _, content = formula.svg().removesuffix("</svg>").partition(">")
    view_box = opening.partition('viewBox="')[2].partition('"')[0]
    content = re.sub(r' d="[^"]*"', lambda path: SPARE_SPACE.sub("", path[0]), content)
    content = content.replace(' fill="black"', "").replace(" />", "/>")
    content = RULE.sub(r'<path d="M\1 \2h\3v\4H\1z"', content)
    return DrawnFormula(latex, view_box, content, outlines)


class _Row(Mrow, tag="mrow"):
    """A row of a formula that is laid out only once if it has no brackets to stretch.

    ziamath lays out each row twice, and the first time only finds how far its brackets must stretch. Most rows have no
    brackets, so this halves the time that a formula takes.
    """

    def _get_height_nostretch(self, line: list[Element], **settings: Any) -> tuple[float, float]:
        inner = [element for child in line for element in child.iter()]
        if all(map(_keeps_its_height, inner)):
            return 0, 0
        return super()._get_height_nostretch(line, **settings)


def _keeps_its_height(element: Element) -> bool:
    """Return whether the element is certain not to stretch."""
    if element.tag == "mo":
        return element.text in NEVER_STRETCHED and element.get("stretchy") != "true"
    return element.tag != "mfenced" and (element.tag != "mi" or len(element.text or "") == 1)


class _SharedGlyph:
    """Replaces a glyph while a formula is drawn, so that the SVG refers to the outline instead of repeating it."""

    def __init__(self, glyph: SimpleGlyph, outlines: dict[str, str]) -> None:
        self.glyph, self.outlines = glyph, outlines
        self.id, self.advance = glyph.id, glyph.advance

    def place(self, x: float, y: float, size: float) -> Element | None:
        name, outline = _outline(self.glyph, round(size, 1))
        if not outline:
            return None
        self.outlines[name] = outline
        y = round(y, 1) + 0  # adding zero turns −0 into 0
        return Element("use", href=f"#{name}", x=f"{round(x, 1):g}", y=f"{y:g}")


def _share_glyphs(node: Any, outlines: dict[str, str]) -> None:
    """Replace each of the font's glyphs under this node with a _SharedGlyph.

    Brackets that are assembled from parts, and characters that the font lacks, stay as they are.
    """
    if isinstance(node, Glyph) and type(node.glyph) in (SimpleGlyph, CompoundGlyph):
        node.glyph = _SharedGlyph(node.glyph, outlines)  # type: ignore[assignment]
    for inner in getattr(node, "nodes", ()):
        _share_glyphs(inner, outlines)


@cache
def _outline(glyph: SimpleGlyph, size: float) -> tuple[str, str]:
    """Return an id for the glyph at this size, and its outline as an SVG path."""
    path = glyph.svgpath(scale_factor=size / glyph.DFLT_SIZE_PT)
    name = f"g{glyph.index}" if size == SIZE else f"g{glyph.index}-{size:g}"
    return name, "" if path is None else SPARE_SPACE.sub("", path.attrib["d"])


def _unwrap(parent: Element) -> None:
    """Remove each <mrow> that groups nothing, because each level of <mrow> may double the time of the layout."""
    for index, child in enumerate(parent):
        _unwrap(child)
        if child.tag == "mrow" and len(child) == 1 and not child.attrib and child[0].tag in ("mn", "mfrac", "msqrt"):
            parent[index] = child[0]
    if parent.tag == "math" and [child.tag for child in parent] == ["mrow"] and parent.find(".//mspace") is None:
        parent[:] = parent[0]


def _effort(element: Element) -> int:
    """Return the greatest number of elements that ziamath may have to lay out."""
    passes = 1 if element.tag in NOT_ROWS else 2
    return 1 + passes * sum(_effort(child) for child in element)
