"""Put charts and items' pictures into a Word file as PNG or JPEG, which every version of Word can show."""

import logging
import re
from collections.abc import Iterable
from io import BytesIO
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring, tostring

from PIL import ExifTags, Image, ImageOps
from resvg_py import svg_to_bytes

from icc_report.core.blocks import Chart, Picture
from icc_report.documents.charts.item_charts import CardChart
from icc_report.formats.figures.charts import svg_of
from icc_report.formats.fonts import missing_glyphs
from icc_report.formats.templating.environment import Templates
from icc_report.formats.templating.theme import font_families
from icc_report.formats.word.installed_fonts import InstalledFonts
from icc_report.formats.word.markup import MILLIMETRE, NAMESPACES, escaped, tag, xml_safe
from icc_report.formats.word.package import Package
from icc_report.formats.word.rasterizer import RasterJob, rasterize
from icc_report.formats.word.styles import fonts
from icc_report.support.errors import IccReportError, quoted
from icc_report.support.processes import jobs

INCH, CSS_PIXEL = 1440, 15  # twips
EMUS = 635  # in one twip; drawings are measured in these English Metric Units
DPI = 300
BATCH = 25  # charts
FEWEST_FOR_WORKERS = 100
TALLEST = round(60 * MILLIMETRE)  # of an item's picture, as in the PDF
ARIAL_SUBSTITUTE = "Liberation Sans"
SVG_UNITS = {"": 1, "px": 1, "pt": 96 / 72, "pc": 16, "mm": 96 / 25.4, "cm": 96 / 2.54, "in": 96}  # in CSS pixels
SVG_BLIP = (
    '<a:extLst><a:ext uri="{{96DAC541-7B7A-43D3-8B79-37D633B846F1}}"><svg:svgBlip r:embed="{}" '
    'xmlns:svg="http://schemas.microsoft.com/office/drawing/2016/SVG/main"/></a:ext></a:extLst>'
)

log = logging.getLogger(__name__)


class Pixels(NamedTuple):
    """A picture as PNG or JPEG, and its SVG too if some labels could not be drawn."""

    data: bytes
    media_type: str = "image/png"
    svg: bytes = b""  # Word 2019 and later show this instead, in the reader's fonts


class Pictures:
    """Adds pictures to a Word file.

    Its methods return the XML of a run, which is Word's term for a piece of a paragraph, that shows the picture. `room`
    is the greatest width that the picture may have, in twips (1/20 point).
    """

    def __init__(self, package: Package, templates: Templates) -> None:
        self.package = package
        self.templates = templates
        self.count = 0
        self.converted: dict[tuple[bytes, int], tuple[Pixels, float]] = {}
        self.lacks_labels = False
        self.families = (fonts(templates.theme)[0], ARIAL_SUBSTITUTE, *font_families(templates.theme))
        self.installed_fonts = InstalledFonts(self.families)

    def prefetch_charts(self, charts: Iterable[tuple[CardChart, int]]) -> None:
        """Start to draw the cards' charts, each of which is given with its width."""
        raster_jobs = [self._raster_job(self._card_svg(chart), room)[0] for chart, room in charts]
        jobs.start(rasterize, raster_jobs, batch=BATCH, is_large_job=len(raster_jobs) > FEWEST_FOR_WORKERS)

    def chart(self, chart: Chart, alt: str, room: int) -> str:
        """Return a run with a chart."""
        if isinstance(chart, CardChart):
            return self.from_template(self._card_svg(chart), alt, room)
        svg, fallback = self._parsed(_xml_safe(svg_of(chart, self.templates.theme)))
        for label in svg.iterfind(".//{*}text"):
            family = self.installed_fonts.fonts_for("".join(label.itertext()))[0].family
            label.set("style", f"{label.get('style', '')}; font-family: '{family}'")
        return self._run(Pixels(self._rendered(svg, room, None, any_font=False), svg=fallback), alt, room)

    def from_template(self, source: bytes, alt: str, room: int) -> str:
        """Return a run with a picture that was rendered from one of the built-in SVG templates."""
        job, fallback = self._raster_job(source, room)
        return self._run(Pixels(jobs.result(rasterize, job), svg=fallback), alt, room)

    def picture(self, picture: Picture, room: int) -> str:
        """Return a run with an item's picture, at its natural size if that fits."""
        image = picture.image
        if (image.data, room) not in self.converted:
            try:
                is_svg = image.media_type == "image/svg+xml"
                converted = self._from_svg(image.data, room) if is_svg else _from_raster(image.data)
            except (ValueError, OSError, SyntaxError) as error:
                raise IccReportError(
                    f"The image {quoted(image.name)} cannot be drawn for Word ({error}). Export it as PNG."
                ) from error
            self.converted[image.data, room] = converted
        pixels, natural_width = self.converted[image.data, room]
        return self._run(pixels, picture.alt, min(natural_width, room, TALLEST * _aspect(pixels)))

    def warn_of_missing_labels(self, name: str) -> None:
        """Warn the user if a label in the file called `name` could not be drawn for lack of a font."""
        if self.lacks_labels:
            advice = missing_glyphs(self.installed_fonts.missing)
            log.warning("Some labels in the pictures of %s will show only in Word 2019 or later. %s", name, advice)

    def _card_svg(self, chart: CardChart) -> bytes:
        name = "word/short.svg.j2" if chart.is_short else "markdown/chart.svg.j2"
        return self.templates.render(name, card=chart.card, panel=chart.panel)

    def _raster_job(self, source: bytes, room: int) -> tuple[RasterJob, bytes]:
        svg, fallback = self._parsed(_xml_safe(source))
        return RasterJob(tostring(svg), _to_pixels(room), self.families, self.templates.theme["paper"]), fallback

    def _parsed(self, source: bytes) -> tuple[Element, bytes]:
        """Parse an SVG, and empty the labels that no installed font can draw.

        Return the tree and, if a label was emptied, the original SVG as a fallback.
        """
        svg = fromstring(source)
        if not self.installed_fonts.drop_missing(svg):
            return svg, b""
        self.lacks_labels = True
        return svg, source

    def _from_svg(self, source: bytes, room: int) -> tuple[Pixels, float]:
        """Return an item's SVG picture as a PNG, and its natural width in twips."""
        svg, fallback = self._parsed(source)
        length = re.fullmatch(rf"\s*(\d*\.?\d+)({'|'.join(SVG_UNITS)})\s*", svg.get("width", ""))
        natural_width = float(length[1]) * SVG_UNITS[length[2]] * CSS_PIXEL if length else room
        return Pixels(self._rendered(svg, room, TALLEST, any_font=True), svg=fallback), natural_width

    def _rendered(self, svg: Element, width: int, height: int | None, any_font: bool) -> bytes:
        """Draw an SVG as a PNG with resvg, as large as will fit in this width and height."""
        needed = self.installed_fonts.fonts_for("".join(svg.itertext()))
        family = needed[0].family
        return svg_to_bytes(
            tostring(svg, "unicode"),
            width=_to_pixels(width),
            height=_to_pixels(height) if height else None,
            dpi=96,
            skip_system_fonts=not any_font,
            font_files=[font.file for font in needed],
            font_family=family,
            serif_family=family,  # which also stands in for any family that is not installed
            sans_serif_family=family,
        )

    def _run(self, pixels: Pixels, alt: str, width: float) -> str:
        """Add a picture to the file, and return the run that shows it at this width."""
        self.count += 1
        size = f'cx="{round(width * EMUS)}" cy="{round(width * EMUS / _aspect(pixels))}"'
        names = f'id="{self.count}" name="Picture {self.count}" descr="{escaped(" ".join(alt.split()))}"'
        reference = self.package.add_image(pixels.data, pixels.media_type)
        svg = SVG_BLIP.format(self.package.add_image(pixels.svg, "image/svg+xml")) if pixels.svg else ""
        inline = (
            f'<wp:inline distT="0" distB="0" distL="0" distR="0"><wp:extent {size}/><wp:docPr {names}/>'
            '<wp:cNvGraphicFramePr><a:graphicFrameLocks noChangeAspect="1"/></wp:cNvGraphicFramePr>'
            f'<a:graphic><a:graphicData uri="{NAMESPACES["pic"]}"><pic:pic>'
            f"<pic:nvPicPr><pic:cNvPr {names}/><pic:cNvPicPr/></pic:nvPicPr>"
            f'<pic:blipFill><a:blip r:embed="{reference}">{svg}</a:blip>'
            "<a:stretch><a:fillRect/></a:stretch></pic:blipFill>"
            f'<pic:spPr><a:xfrm><a:off x="0" y="0"/><a:ext {size}/></a:xfrm>'
            '<a:prstGeom prst="rect"><a:avLst/></a:prstGeom></pic:spPr>'
            "</pic:pic></a:graphicData></a:graphic></wp:inline>"
        )
        return tag("r", tag("drawing", inline))


def _xml_safe(svg: bytes) -> bytes:
    return xml_safe(svg.decode()).encode()


def _to_pixels(twips: int) -> int:
    return round(twips / INCH * DPI)


def _aspect(pixels: Pixels) -> float:
    with Image.open(BytesIO(pixels.data)) as image:
        return image.width / image.height


def _from_raster(data: bytes) -> tuple[Pixels, float]:
    """Return an item's picture as PNG or JPEG, and its natural width in twips.

    A photograph is turned upright, because Word ignores the orientation that the camera recorded.
    """
    with Image.open(BytesIO(data)) as image:
        is_upright = image.getexif().get(ExifTags.Base.Orientation, 1) == 1
        if image.format in ("PNG", "JPEG") and image.mode != "CMYK" and is_upright:
            return Pixels(data, Image.MIME[image.format]), image.width * CSS_PIXEL
        is_photograph = image.format in ("JPEG", "MPO")
        kind = "JPEG" if is_photograph else "PNG"
        upright = ImageOps.exif_transpose(image).convert("RGB" if is_photograph else "RGBA")
    output = BytesIO()
    upright.save(output, kind, quality=92, icc_profile=None)
    return Pixels(output.getvalue(), Image.MIME[kind]), upright.width * CSS_PIXEL
