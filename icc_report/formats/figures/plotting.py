"""Draw a figure, and save it. matplotlib is imported only after the size and the dpi have been checked."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report.core.results import Analysis
from icc_report.formats.figures.size import check_dpi, read_size
from icc_report.support.files import StrPath
from icc_report.support.saving import checksum
from icc_report.support.saving.overwrite_guard import write_outputs

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(
    analysis: Analysis,
    ids: Sequence[str] | str = (),
    *,
    show: str | None = None,
    size: str | None = None,
    dpi: float | None = None,
) -> "Figure":
    """Draw a chart of some items or of the scale, and return it as a matplotlib Figure.

    `show` names the chart, such as "fit" for items or "test-information" for the scale. A wrong name raises an error
    that lists the right ones. With no ids, "curves", "categories" and "information" draw every item. Without `show`,
    the figure has the curves of the given items or, if there are none, the charts of the scale.

    `size` is a width, such as "85mm", or a width and a height, such as "17x12cm".
    """
    inches = None if size is None else read_size(size)
    if dpi is not None:
        check_dpi(dpi)
    from icc_report.formats.figures.drawing import draw

    figure = draw(analysis, [ids] if isinstance(ids, str) else ids, show, inches)
    if dpi is not None:
        figure.set_dpi(dpi)
    return figure


def write_figure(
    analysis: Analysis,
    path: StrPath,
    ids: Sequence[str] | str = (),
    *,
    show: str | None = None,
    size: str | None = None,
    dpi: float | None = None,
    force: bool = False,
) -> None:
    """Draw a figure as `plot` does, and save it as a .png, .svg or .pdf file."""
    file = Path(path)

    def render() -> bytes:
        figure = plot(analysis, ids, show=show, size=size, dpi=dpi)
        from icc_report.formats.figures.matplotlib_setup import EXPORT_DPI, export

        return _with_checksum(export(figure, file, dpi or EXPORT_DPI), file.suffix.lower())

    write_outputs({file: render}, analysis.inputs, force=force)


def _with_checksum(image: bytes, suffix: str) -> bytes:
    if suffix == ".png":
        return checksum.add_to_png(image)
    if suffix == ".pdf":
        return checksum.add_to_pdf(image)
    return checksum.add_to_text(image.rstrip(), checksum.MARKUP_LINE)
