"""Draw a card's chart as a PNG, from the SVG that the other formats show.

That SVG has only paths and short labels, which matplotlib's renderer draws about three times as fast as resvg. With
resvg, a report of 500 cards takes about 80% more processor time.
"""

from functools import lru_cache
from io import BytesIO
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element, fromstring

from fontTools.pens.recordingPen import RecordingPen
from fontTools.svgLib.path import parse_path
from matplotlib.backends.backend_agg import RendererAgg
from matplotlib.colors import to_rgba
from matplotlib.font_manager import FontProperties
from matplotlib.path import Path
from matplotlib.textpath import TextPath, text_to_path
from matplotlib.transforms import Affine2D, Transform
from PIL import Image

from icc_report.formats.figures.matplotlib_setup import defaults
from icc_report.formats.word.installed_fonts import SVG, InstalledFonts

ANCHORS = {"start": 0, "middle": 0.5, "end": 1}  # how much of a label lies before its x
CODES = {"moveTo": Path.MOVETO, "lineTo": Path.LINETO, "curveTo": Path.CURVE4, "qCurveTo": Path.CURVE3}
POINTS_ARE_PIXELS = 72  # at this dpi, one point is one pixel
QUICK_COMPRESSION = 2


class RasterJob(NamedTuple):
    """An SVG picture to draw, with its width, the preferred font families and the background colour."""

    svg: bytes
    width: int  # in pixels
    families: tuple[str, ...]
    paper: str


def rasterize(job: RasterJob) -> bytes:
    """Return the job's picture as a PNG."""
    with defaults():  # or a user's matplotlibrc would change it
        return _Rasterizer(fromstring(job.svg), job.width, _installed_fonts(job.families)).png(job.paper)


_installed_fonts = lru_cache(maxsize=1)(InstalledFonts)


class _Rasterizer:
    """Draws the paths and labels of one SVG picture with matplotlib's Agg renderer."""

    def __init__(self, svg: Element, width: int, installed_fonts: InstalledFonts) -> None:
        left, top, across, down = map(float, svg.attrib["viewBox"].split())
        self.svg = svg
        self.installed_fonts = installed_fonts
        self.scale = width / across
        self.size = width, round(down * self.scale)
        self.placement = Affine2D().translate(-left, -top - down).scale(self.scale, -self.scale)
        self.renderer: Any = RendererAgg(*self.size, POINTS_ARE_PIXELS)  # type: ignore[no-untyped-call]

    def png(self, paper: str) -> bytes:
        self._fill(Path.unit_rectangle(), Affine2D().scale(*self.size), paper)
        self._paint(self.svg, {})
        output = BytesIO()
        pixels = Image.frombytes("RGB", self.size, self.renderer.buffer_rgba(), "raw", "RGBX")
        pixels.save(output, "PNG", compress_level=QUICK_COMPRESSION)
        return output.getvalue()

    def _paint(self, element: Element, inherited: dict[str, str]) -> None:
        style = inherited | element.attrib
        if element.tag == f"{SVG}path" and style["d"]:
            self._shape(_outline(style["d"]), style)
        elif element.tag == f"{SVG}text" and element.text:
            self._label("".join(filter(str.isprintable, element.text)).strip(), style)
        for child in element:
            self._paint(child, style)

    def _shape(self, outline: Path, style: dict[str, str]) -> None:
        if style["fill"] != "none":
            self._fill(outline, self.placement, style["fill"])
        if "stroke" in style:
            pen = self.renderer.new_gc()
            pen.set_foreground(style["stroke"])
            pen.set_linewidth(float(style["stroke-width"]) * self.scale)
            if dashes := style.get("stroke-dasharray"):
                pen.set_dashes(0, [float(length) * self.scale for length in dashes.split()])
            self.renderer.draw_path(pen, outline, self.placement)

    def _label(self, words: str, style: dict[str, str]) -> None:
        families = tuple(font.family for font in self.installed_fonts.fonts_for(words))
        outline, width = _letters(words, families, float(style["font-size"]))
        x = float(style["x"]) - width * ANCHORS[style.get("text-anchor", "start")]
        self._fill(outline, Affine2D().scale(1, -1).translate(x, float(style["y"])) + self.placement, style["fill"])

    def _fill(self, outline: Path, placement: Transform, colour: str) -> None:
        pen = self.renderer.new_gc()
        pen.set_linewidth(0)
        pen.set_snap(False)
        self.renderer.draw_path(pen, outline, placement, to_rgba(colour))


@lru_cache(maxsize=64)
def _outline(path: str) -> Path:
    """Return an SVG path as a matplotlib Path."""
    pen = RecordingPen()
    parse_path(path, pen)
    steps = [(point, CODES[step]) for step, points in pen.value for point in points]
    return Path([point for point, _code in steps], [code for _point, code in steps])


@lru_cache(maxsize=1024)
def _letters(words: str, families: tuple[str, ...], size: float) -> tuple[Path, float]:
    """Return the outline of the text, and its width."""
    font = FontProperties(family=list(families), size=size)
    width, _height, _descent = text_to_path.get_text_width_height_descent(words, font, ismath=False)
    return TextPath((0, 0), words.replace("$", r"\$"), prop=font), width
