"""Write the lines of cards' charts and the outlines of formulas directly into a PDF page, for speed.

WeasyPrint spends a sixth of a card's time on drawing its chart, and as much again on each formula. So the plain shapes
of an `<svg data-shapes>` are taken out before the layout, and put back afterwards. WeasyPrint positions the picture and
draws the rest of it. A plain shape is a path with opaque colours and no transform other than a shift.
"""

import re
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, ParseError, fromstring, tostring

from fontTools.pens.basePen import BasePen
from fontTools.svgLib.path import parse_path

SHAPES_ATTRIBUTE = "data-shapes"
PICTURE = re.compile(rf"<svg {SHAPES_ATTRIBUTE}=.*?</svg>", re.DOTALL)
PAINTS = ("fill", "stroke", "stroke-width", "stroke-dasharray", "stroke-linejoin")
OPAQUE = re.compile(r"#[0-9a-f]{6}|none")
TRANSLATION = re.compile(r"translate\((\S+) (\S+)\)")
PAINTING_OPERATORS = {(False, False): "n", (True, False): "f", (False, True): "S", (True, True): "B"}

Point = tuple[float, float]


class Shapes(NamedTuple):
    """The shapes that were taken out of one picture, as PDF operators in the coordinates of its view box."""

    view_box: str
    operators: str

    def fitted(self, width: float, height: float) -> bytes:
        """Return the operators that draw the shapes centred in a box at the origin, as large as will fit."""
        left, top, across, down = map(float, self.view_box.split())
        scale = min(width / across, height / down)
        x, y = width / 2 - scale * (left + across / 2), height / 2 - scale * (top + down / 2)
        return f"q {scale:f} 0 0 {scale:f} {x:f} {y:f} cm 4 M {self.operators} Q".encode()


def take_out_shapes(html: str) -> tuple[str, dict[str, Shapes]]:
    """Return the HTML without its plain shapes, and those shapes keyed by their picture's new data-shapes value."""
    taken: dict[str, Shapes] = {}

    def without_shapes(picture: re.Match[str]) -> str:
        try:
            svg = fromstring(picture[0])
        except ParseError:  # a user's template may write HTML that is not XML
            return picture[0]
        name = svg.attrib[SHAPES_ATTRIBUTE] = str(len(taken))
        taken[name] = Shapes(svg.attrib["viewBox"], _take_out(svg))
        return tostring(svg, "unicode")

    return PICTURE.sub(without_shapes, html), taken


def _take_out(svg: Element) -> str:
    """Remove the picture's plain paths, and return the operators that draw them.

    This stops at the first element that is not plain, because the paths after it may have to be drawn on top of it.
    """
    inherited = {name: svg.attrib[name] for name in PAINTS if name in svg.attrib}
    operators = []
    for child in list(svg):
        if child.tag in ("title", "text"):
            continue
        drawing = _drawing(inherited | child.attrib) if child.tag == "path" else None
        if drawing is None:
            break
        operators.append(drawing)
        svg.remove(child)
    return "\n".join(operators)


def _drawing(attributes: dict[str, str]) -> str | None:
    """Return the PDF operators that draw an SVG path, or None if the path is not a plain shape as defined above."""
    path = attributes.pop("d", "")
    shift = TRANSLATION.fullmatch(attributes.pop("transform", "translate(0 0)"))
    try:
        settings, painting = _paint(tuple(attributes.items()))
        return f"q 1 0 0 1 {shift[1]} {shift[2]} cm {settings} {_outline(path)} {painting} Q" if shift else None
    except ValueError:
        return None


@lru_cache
def _paint(attributes: tuple[tuple[str, str], ...]) -> tuple[str, str]:
    """Return the PDF operators that go before and after a path's outline.

    Raise ValueError if a colour is not opaque, or if an attribute is not one of PAINTS.
    """
    style = dict(attributes)
    fill, stroke = style.pop("fill", "#000000"), style.pop("stroke", "none")
    width = float(style.pop("stroke-width", 1))
    dashes = " ".join(f"{float(length):f}" for length in style.pop("stroke-dasharray", "").split())
    join = ["miter", "round", "bevel"].index(style.pop("stroke-linejoin", "miter"))
    if style or not (OPAQUE.fullmatch(fill) and OPAQUE.fullmatch(stroke)):
        raise ValueError(attributes)
    settings = f"{_colour(fill, 'rg')} {_colour(stroke, 'RG')} {width:f} w [{dashes}] 0 d {join} j"
    return settings, PAINTING_OPERATORS[fill != "none", stroke != "none"]


def _colour(colour: str, operator: str) -> str:
    if colour == "none":
        return ""
    return " ".join([*(f"{channel / 255:f}" for channel in bytes.fromhex(colour[1:])), operator])


@lru_cache(maxsize=1024)
def _outline(path: str) -> str:
    """Return an SVG path as PDF operators."""
    pen = _Pen()
    parse_path(path, pen)
    return " ".join(pen.operators)


class _Pen(BasePen):  # type: ignore[misc]
    """Collects PDF operators as fontTools parses a path. fontTools turns arcs and quadratic curves into cubic ones."""

    def __init__(self) -> None:
        super().__init__()
        self.operators: list[str] = []

    def _add(self, operator: str, *points: Point) -> None:
        self.operators += [f"{round(x, 2):g} {round(y, 2):g}" for x, y in points]
        self.operators.append(operator)

    def _moveTo(self, point: Point) -> None:  # noqa: N802
        self._add("m", point)

    def _lineTo(self, point: Point) -> None:  # noqa: N802
        self._add("l", point)

    def _curveToOne(self, *points: Point) -> None:  # noqa: N802
        self._add("c", *points)

    def _closePath(self) -> None:  # noqa: N802
        self._add("h")
