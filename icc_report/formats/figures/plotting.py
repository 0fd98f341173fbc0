"""Drawing a figure, and saving it. matplotlib is loaded only once the options have been checked."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report.core.results import Analysis
from icc_report.formats import authorship
from icc_report.formats.figures.size import check_dpi, read_size
from icc_report.support import drafts
from icc_report.support.errors import IccReportError, quoted, suggest
from icc_report.support.files import StrPath, refuse_overwriting

if TYPE_CHECKING:
    from matplotlib.figure import Figure

SHOWS = ("curves", "categories", "information")


def plot(
    analysis: Analysis,
    ids: Sequence[str] | str = (),
    *,
    show: str | None = None,
    size: str | None = None,
    dpi: float | None = None,
) -> "Figure":
    """`show` the "curves", "categories" or "information" of the given items or, with none, of them all.

    Without `show`: the curves of the given items or, with none, the charts of the scale.
    `size` is a width, as "85mm", or a width and a height, as "17x12cm".
    """
    if show is not None and show not in SHOWS:
        raise IccReportError(f"A figure cannot show {quoted(str(show))}. {suggest(str(show), SHOWS)}")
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
    """Save what `plot` draws, as .png, .svg or .pdf."""
    path = Path(path)
    refuse_overwriting([path], analysis.inputs)
    if not force:
        authorship.refuse_theirs(path, authorship.is_our_figure)
    figure = plot(analysis, ids, show=show, size=size, dpi=dpi)
    from icc_report.formats.canvas import EXPORT_DPI, export

    drafts.write_files({path: export(figure, path, dpi or EXPORT_DPI)})
