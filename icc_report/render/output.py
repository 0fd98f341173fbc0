"""Writing reports and figures to files."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from icc_report import drafts
from icc_report.analysis.compare import Comparison
from icc_report.analysis.results import Analysis
from icc_report.errors import IccReportError
from icc_report.files import StrPath, refuse_overwriting, same_files
from icc_report.hooks import ContractError, WriteOptions, Writer
from icc_report.render import authorship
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


def write_report(
    analysis: Analysis, *paths: StrPath, templates: StrPath | None = None, paper: str = "A4", force: bool = False
) -> None:
    """Write the report to each path, in the format of its suffix. If one fails, none is changed.

    A file that we did not write, or that has been edited since, is replaced only with `force`.
    """
    registry = analysis.registry
    writers = {path: registry.writer_for(path) for path in map(Path, paths)}
    refuse_overwriting(writers, analysis.inputs)
    for path, writer in writers.items():
        if writer.recognizes and not force:
            with registry.blame(writer):
                _refuse_theirs(path, writer.recognizes)
    changes: list[drafts.Change] = []
    for path, writer in writers.items():
        with registry.blame(writer), analysis.speaking():
            output = writer.write(analysis, write_options(path.name, templates, paper))
            _check_output(output, path.name)
        if isinstance(output, Mapping):
            changes += _with_companions(path, output, writer, analysis, force)
        else:
            changes.append(drafts.Change(path, output))
    refuse_overwriting([change.path for change in changes], analysis.inputs)
    drafts.apply(changes)


def _check_output(output: bytes | Mapping[str, bytes], name: str) -> None:
    files = output if isinstance(output, Mapping) else {name: output}
    if name not in files or not all(isinstance(data, bytes) for data in files.values()):
        raise ContractError("a writer must return bytes, or bytes by file name with options.name among them")
    if any(Path(file).is_absolute() or ".." in Path(file).parts for file in files):
        raise ContractError("a writer's files must be in the output's folder or below")


def _with_companions(
    path: Path, files: Mapping[str, bytes], writer: Writer, analysis: Analysis, force: bool
) -> Iterable[drafts.Change]:
    ledger = Ledger(path, {path.parent / name: data for name, data in files.items()})
    stale = ledger.stale()
    inputs = same_files(stale, analysis.inputs)
    stale = [file for file in stale if file not in inputs]
    if analysis.redacted:
        ledger.refuse_leftovers(stale)
    ledger.refuse_links()
    if not force:
        ledger.refuse_replacing(edits_too=writer.recognizes is not None)
    return ledger.changes(stale)


def _refuse_theirs(path: Path, is_ours: Callable[[bytes], bool]) -> None:
    try:
        data = path.read_bytes() if path.is_file() else b""
    except OSError as error:
        raise drafts.failure(path, error) from error
    if data.strip() and not is_ours(data):
        raise IccReportError(
            f"{path} already exists, and is not as icc-report wrote it. Choose another name, or pass --force."
        )


def write_comparison(
    comparison: Comparison, *paths: StrPath, templates: StrPath | None = None, paper: str = "A4", force: bool = False
) -> None:
    """Write a comparison to each path, as .md, .html, .pdf or .txt."""
    from icc_report.render.comparison import FORMATS

    refuse_overwriting(map(Path, paths), [*comparison.old.inputs, *comparison.new.inputs])
    contents = {}
    for path in map(Path, paths):
        if path.suffix.lower() not in FORMATS:
            raise IccReportError(f"{path}: a comparison's name must end in one of {', '.join(FORMATS)}.")
        render, is_ours = FORMATS[path.suffix.lower()]
        if not force:
            _refuse_theirs(path, is_ours)
        with comparison.new.speaking():
            contents[path] = render(comparison, write_options(path.name, templates, paper))
    drafts.write_files(contents)


def plot(analysis: Analysis, ids: Sequence[str] | str = ()) -> "Figure":
    """The curves of the given items or, with none, the charts of the scale."""
    from icc_report.render.charts.figures import draw

    return draw(analysis, [ids] if isinstance(ids, str) else ids)


def write_figure(analysis: Analysis, path: StrPath, ids: Sequence[str] | str = (), *, force: bool = False) -> None:
    """Save what `plot` draws, as .png, .svg or .pdf."""
    from icc_report.render.charts.canvas import export

    path = Path(path)
    refuse_overwriting([path], analysis.inputs)
    if not force:
        _refuse_theirs(path, authorship.is_our_figure)
    drafts.write_files({path: export(plot(analysis, ids), path)})
