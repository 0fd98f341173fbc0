"""Writing documents to files."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from icc_report.analysis.compare import Comparison
from icc_report.analysis.linking.link import Linking
from icc_report.bank.write import bank_files, is_sealed
from icc_report.core.blocks import Chart, Document
from icc_report.core.hooks import ContractError, Output, WriteOptions, Writer
from icc_report.core.registry import Registry
from icc_report.core.results import Analysis
from icc_report.documents.cards import CARD_CHOICES
from icc_report.documents.comparison import comparison_document
from icc_report.documents.linking import linking_document
from icc_report.documents.report import report
from icc_report.formats import authorship
from icc_report.formats.ledger import Ledger
from icc_report.support import drafts, jobs
from icc_report.support.errors import IccReportError
from icc_report.support.files import YAML_SUFFIXES, StrPath, refuse_overwriting, refuse_replacing

PAPERS = {"a4": "A4", "letter": "Letter"}


def write_report(
    analysis: Analysis,
    *paths: StrPath,
    cards: str = "all",
    templates: StrPath | None = None,
    paper: str = "A4",
    force: bool = False,
) -> None:
    """Write the report to each path, in the format of its suffix. If one fails, none is changed.

    `cards` says which items get one: all, those to review, or none.
    A file that we did not write, or that has been edited since, is replaced only with `force`.
    """
    if cards not in CARD_CHOICES:
        raise IccReportError(f"cards must be all, review or none, not {cards!r}.")
    options = _options(templates, paper)
    with analysis.speaking():
        document = report_document(analysis, options.templates, cards)
        _write(document, paths, options, analysis.registry, analysis.inputs, force)


def write_comparison(
    comparison: Comparison, *paths: StrPath, templates: StrPath | None = None, paper: str = "A4", force: bool = False
) -> None:
    """Write a comparison to each path, as `write_report` does."""
    old, new = comparison.old, comparison.new
    with new.speaking():
        document = comparison_document(comparison)
        _write(document, paths, _options(templates, paper), new.registry, [*old.inputs, *new.inputs], force)


def write_linking(
    linking: Linking,
    *paths: StrPath,
    language: str | None = None,
    templates: StrPath | None = None,
    paper: str = "A4",
    force: bool = False,
) -> None:
    """Write the linked bank to each path that ends in .yaml, and the linking document to the others."""
    inputs = [*linking.new.files, *linking.old.files, *linking.new.registry.files]
    banks = [path for path in map(Path, paths) if path.suffix.lower() in YAML_SUFFIXES]
    refuse_overwriting(banks, inputs)
    changes = []
    for path in banks:
        refuse_replacing(path, force or is_sealed(path))
        files = bank_files(linking.bank, path, sealed=True)
        changes += [drafts.Change(file, data) for file, data in files.items() if file == path or not file.exists()]
    with linking.speaking(language) as spoken:
        document, others = linking_document(linking, spoken), [path for path in paths if Path(path) not in banks]
        _write(document, others, _options(templates, paper), linking.new.registry, inputs, force, changes)


def report_document(analysis: Analysis, templates: Path | None, cards: str = "all") -> Document:
    def render_template(template: str | Path, context: Mapping[str, object]) -> str:
        from icc_report.formats.environment import Templates

        return Templates(templates).render_section(template, context)

    return report(analysis, render_template, cards)


def _options(templates: StrPath | None, paper: str) -> WriteOptions:
    if paper.casefold() not in PAPERS:
        raise IccReportError(f"The paper must be A4 or Letter, not '{paper}'.")
    if templates and not Path(templates).is_dir():
        raise IccReportError(f"The templates folder {templates} was not found.")
    return WriteOptions(templates=Path(templates) if templates else None, paper=PAPERS[paper.casefold()])


@jobs.remembering()
def _write(
    document: Document,
    paths: Iterable[StrPath],
    options: WriteOptions,
    registry: Registry,
    inputs: Sequence[Path],
    force: bool,
    besides: Sequence[drafts.Change] = (),
) -> None:
    writers = {path: registry.writer_for(path, of_report=document.analysis is not None) for path in map(Path, paths)}
    refuse_overwriting(writers, inputs)
    for path, writer in writers.items():
        if writer.recognizes and not force:
            with registry.blame(writer):
                authorship.refuse_theirs(path, writer.recognizes)
    changes = list(besides)
    for path, writer in writers.items():
        with registry.blame(writer):
            output = _output(writer, document, replace(options, name=path.name))
        if isinstance(output, bytes):
            changes.append(drafts.Change(path, output))
            continue
        ledger = Ledger(path, {path.parent / name: data for name, data in output.items()}, inputs)
        if document.analysis and document.analysis.redacted:
            ledger.refuse_leftovers()
        ledger.refuse_links()
        if not force:
            ledger.refuse_replacing(edits_too=writer.recognizes is not None)
        changes += ledger.changes()
    refuse_overwriting([change.path for change in changes], inputs)
    drafts.apply(changes)


def _output(writer: Writer, document: Document, options: WriteOptions) -> Output:
    if writer.write and document.analysis is not None:
        output = writer.write(document.analysis, options)
    else:
        assert writer.document
        output = writer.document(document, options)
    files = output if isinstance(output, Mapping) else {options.name: output}
    if options.name not in files or not all(isinstance(data, bytes) for data in files.values()):
        raise ContractError("a writer must return bytes, or bytes by file name with options.name among them")
    if any(Path(file).is_absolute() or ".." in Path(file).parts for file in files):
        raise ContractError("a writer's files must be in the output's folder or below")
    return output


def chart_image(chart: Chart, options: WriteOptions, suffix: str = ".png") -> bytes:
    """A chart in the report's style, as .png, .svg or .pdf."""
    from icc_report.formats.canvas import chart_figure, export, style
    from icc_report.formats.theme import load_theme

    with style(load_theme(options.templates)):
        return export(chart_figure(chart), Path(f"chart{suffix}"))
