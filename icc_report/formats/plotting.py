"""Figures for the Python API. matplotlib loads only when one is drawn."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report.core.results import Analysis
from icc_report.formats import authorship
from icc_report.support import drafts
from icc_report.support.files import StrPath, refuse_overwriting

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def plot(analysis: Analysis, ids: Sequence[str] | str = ()) -> "Figure":
    """The curves of the given items or, with none, the charts of the scale."""
    from icc_report.formats.figures import draw

    return draw(analysis, [ids] if isinstance(ids, str) else ids)


def write_figure(analysis: Analysis, path: StrPath, ids: Sequence[str] | str = (), *, force: bool = False) -> None:
    """Save what `plot` draws, as .png, .svg or .pdf."""
    from icc_report.formats.canvas import export

    path = Path(path)
    refuse_overwriting([path], analysis.inputs)
    if not force:
        authorship.refuse_theirs(path, authorship.is_our_figure)
    drafts.write_files({path: export(plot(analysis, ids), path)})
