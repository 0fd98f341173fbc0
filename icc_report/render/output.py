"""Writing reports and figures to files."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report.analysis.compare import Comparison
from icc_report.analysis.results import Analysis
from icc_report.errors import IccReportError
from icc_report.files import StrPath, refuse_overwriting, same_files, write_files
from icc_report.hooks import ContractError, WriteOptions
from icc_report.render.ledger import Ledger

if TYPE_CHECKING:
    from matplotlib.figure import Figure

PAPERS = {"a4": "A4", "letter": "Letter"}


def write_options(name: str, templates: StrPath | None, paper: str) -> WriteOptions:
    if paper.casefold() not in PAPERS:
        raise IccReportError(f"The paper must be A4 or Letter, not '{paper}'.")
    if templates and not Path(templates).is_dir():
        raise IccReportError(f"The templates folder {templates} was not found.")
    return WriteOptions(name, Path(templates) if templates else None, PAPERS[paper.casefold()])


def write_report(analysis: Analysis, *paths: StrPath, templates: StrPath | None = None, paper: str = "A4") -> None:
    """Write the report to each path, in the format of its suffix. If one fails, none is changed."""
    registry = analysis.registry
    writers = {path: registry.writer_for(path) for path in map(Path, paths)}
    refuse_overwriting(writers, analysis.inputs)
    contents: dict[Path, bytes] = {}
    stale: list[Path] = []
    for path, writer in writers.items():
        with registry.blame(writer), analysis.speaking():
            output = writer.write(analysis, write_options(path.name, templates, paper))
            files = output if isinstance(output, Mapping) else {path.name: output}
            if path.name not in files or not all(isinstance(data, bytes) for data in files.values()):
                raise ContractError("a writer must return bytes, or bytes by file name with options.name among them")
            if any(Path(name).is_absolute() or ".." in Path(name).parts for name in files):
                raise ContractError("a writer's files must be in the output's folder or below")
        own = {path.parent / name: data for name, data in files.items()}
        if isinstance(output, Mapping):
            ledger = Ledger(path)
            outdated = ledger.stale(own)
            if analysis.redacted:
                ledger.refuse_leftovers(own, outdated)
            stale += outdated
            own[ledger.path] = ledger.record(own)
        contents |= own
    refuse_overwriting(contents, analysis.inputs)
    write_files(contents, remove=set(stale) - same_files(stale, analysis.inputs))


def write_comparison(
    comparison: Comparison, *paths: StrPath, templates: StrPath | None = None, paper: str = "A4"
) -> None:
    """Write a comparison to each path, as .md, .html, .pdf or .txt."""
    from icc_report.render.comparison import FORMATS

    refuse_overwriting(map(Path, paths), [*comparison.old.inputs, *comparison.new.inputs])
    contents = {}
    for path in map(Path, paths):
        if (render := FORMATS.get(path.suffix.lower())) is None:
            raise IccReportError(f"{path}: a comparison's name must end in one of {', '.join(FORMATS)}.")
        with comparison.new.speaking():
            contents[path] = render(comparison, write_options(path.name, templates, paper))
    write_files(contents)


def plot(analysis: Analysis, ids: Sequence[str] | str = ()) -> "Figure":
    """The curves of the given items or, with none, the charts of the scale."""
    from icc_report.render.charts.figures import draw

    return draw(analysis, [ids] if isinstance(ids, str) else ids)


def write_figure(analysis: Analysis, path: StrPath, ids: Sequence[str] | str = ()) -> None:
    """Save what `plot` draws, as .png, .svg or .pdf."""
    from icc_report.render.charts.canvas import export

    path = Path(path)
    refuse_overwriting([path], analysis.inputs)
    write_files({path: export(plot(analysis, ids), path)})
