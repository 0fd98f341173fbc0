"""Draw matplotlib figures in the report's style, and save them reproducibly. No global state is changed."""

import re
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from html import escape
from io import BytesIO
from pathlib import Path
from typing import Any

import matplotlib as mpl
from cycler import cycler
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.transforms import Bbox

from icc_report.core.blocks import Chart
from icc_report.core.charting import palette
from icc_report.formats.figures.size import pixels
from icc_report.formats.fonts import missing_glyphs
from icc_report.formats.templating.theme import Theme, font_families, series_colours, svg_font
from icc_report.support.errors import IccReportError

SIZE = (3.9, 2.45)  # inches
HALF_FRAME = (0.125, 0.16, 0.735, 0.76)  # left, bottom, width and height of the axes
METADATA: dict[str, Any] = {
    "png": {"Software": "icc-report"},
    "svg": {"Creator": "icc-report", "Date": None},
    "pdf": {"Creator": "icc-report", "CreationDate": None},
}
MISSING_GLYPH = r"Glyph (\d+) .*missing"
EXPORT_DPI = 200
NOTEBOOK_DPI = 100  # half of EXPORT_DPI, which keeps the picture sharp
# Read as a plain dict, since asking rcParams for its backend would choose one.
DEFAULTS: Any = {key: value for key, value in dict.items(mpl.rcParamsDefault) if key != "backend"}
DEFAULTS |= {"svg.hashsalt": "icc-report", "pdf.fonttype": 42}  # reproducible ids, and TrueType fonts


class NotebookFigure(Figure):
    """A Figure that a notebook can show. A plain Figure needs pyplot for that, which changes global state."""

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        return export(self, Path("figure.png")), {"width": round(NOTEBOOK_DPI * self.get_figwidth())}


@contextmanager
def style(theme: Theme, *, real_fonts: bool = True) -> Iterator[None]:
    """Use the theme's style inside the `with` block, whatever the user's matplotlibrc says.

    Without `real_fonts`, text is measured in matplotlib's own font, and stays text in an SVG.
    """
    installed = {font.name for font in fontManager.ttflist} if real_fonts else set()
    settings: Any = {
        "font.family": [name for name in font_families(theme) if name in installed] or ["DejaVu Sans"],
        "font.size": 8,
        "text.parse_math": False,
        "text.color": theme["ink"],
        "axes.labelcolor": theme["muted"],
        "axes.edgecolor": theme["guide"],
        "axes.linewidth": 0.6,
        "axes.titlesize": 9,
        "axes.titlelocation": "left",
        "axes.titley": 1.02,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.prop_cycle": cycler(color=series_colours(theme)),
        "grid.color": theme["rule"],
        "grid.linewidth": 0.5,
        "legend.frameon": False,
        "lines.linewidth": 1.6,
        "svg.fonttype": "path" if real_fonts else "none",
        "xtick.color": theme["muted"],
        "ytick.color": theme["muted"],
        "xtick.major.size": 0,
        "ytick.major.size": 0,
        "xtick.bottom": False,  # otherwise ticks of zero length would be drawn
        "ytick.left": False,
    }
    with defaults(), palette(theme):
        mpl.rcParams.update(settings)
        yield


@contextmanager
def defaults() -> Iterator[None]:
    """Use matplotlib's default settings inside the `with` block.

    Only the settings that differ are set, because there are hundreds and matplotlib validates each one.
    """
    with mpl.rc_context({key: value for key, value in DEFAULTS.items() if dict.get(mpl.rcParams, key) != value}):
        yield


def chart_figure(chart: Chart) -> Figure:
    """Draw a chart on a new figure. Half-width charts have fixed margins, so that two of them line up."""
    if chart.half:
        figure = Figure(SIZE)
        chart.draw(figure.add_axes(HALF_FRAME))
    else:
        figure = Figure((2 * SIZE[0], SIZE[1]), layout="constrained")
        chart.draw(figure.add_subplot())
    return figure


def report_svg(chart: Chart, theme: Theme) -> bytes:
    """Return a chart as SVG. Its labels are <text> elements and not outlines, so they are drawn in the page's fonts."""
    output = BytesIO()
    with style(theme, real_fonts=False), warnings.catch_warnings():
        warnings.filterwarnings("ignore", MISSING_GLYPH)
        figure = chart_figure(chart)
        figure.savefig(output, format="svg", metadata={"Date": None, "Creator": None}, transparent=True)
    families = escape(svg_font([*font_families(theme), "sans-serif"]).replace('"', ""), quote=False)
    svg = output.getvalue().decode().replace("font-family: 'DejaVu Sans'", f"font-family: {families}")
    return re.sub(r"<metadata>.*?</metadata>|\n +(?=<)", "", svg[svg.index("<svg") :], flags=re.DOTALL).encode()


def export(figure: Figure, path: Path, dpi: float = EXPORT_DPI) -> bytes:
    """Return a figure as PNG, SVG or PDF, by the suffix of `path`. Raise an error if a character is in no font."""
    kind = path.suffix[1:].lower()
    if kind not in METADATA:
        raise IccReportError(f"{path}: a figure's name must end in .png, .svg or .pdf.")
    page = None
    if kind == "png":  # matplotlib would drop the last part of a pixel, however large
        across, down = pixels(figure.get_figwidth(), figure.get_figheight(), dpi)
        page = Bbox.from_bounds(0, 0, across / dpi, down / dpi)
    output = BytesIO()
    with defaults(), warnings.catch_warnings(record=True, action="always") as caught:
        figure.savefig(output, format=kind, dpi=dpi, metadata=METADATA[kind], bbox_inches=page)
    matches = [re.match(MISSING_GLYPH, str(warning.message)) for warning in caught]
    missing = [chr(int(match[1])) for match in matches if match]
    if missing:
        advice = f"Then delete the fontlist file in {mpl.get_cachedir()}, so that matplotlib finds it."
        raise IccReportError(f"{missing_glyphs(missing)} {advice}")
    return output.getvalue()
