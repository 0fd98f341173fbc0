"""Write a report, a comparison or a linking to files, each in the format of its suffix."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

from icc_report.analysis.comparison.compare import Comparison
from icc_report.analysis.linking.link import Linking
from icc_report.bank.write import pictures_to_copy, render_bank, with_free_picture_names
from icc_report.core.blocks import Chart, Document
from icc_report.core.plugins.hooks import ContractError, Output, WriteOptions, Writer
from icc_report.core.plugins.registry import Registry
from icc_report.core.results import Analysis
from icc_report.documents.cards.deck import CARD_CHOICES
from icc_report.documents.comparison.document import comparison_document
from icc_report.documents.linking.document import linking_document
from icc_report.documents.report.outline import report
from icc_report.support.errors import IccReportError
from icc_report.support.files import YAML_SUFFIXES, StrPath
from icc_report.support.processes import jobs
from icc_report.support.saving.overwrite_guard import Render, write_outputs

PAPERS = {"a4": "A4", "letter": "Letter"}


def write_report(
    analysis: Analysis,
    *paths: StrPath,
    cards: str | None = None,
    templates: StrPath | None = None,
    paper: str = "A4",
    force: bool = False,
) -> None:
    """Write the report to each path, in the format of its suffix. If one file fails, none is changed.

    `cards` chooses the items that get a card: "all", "review" (those that need review) or "none". "full" is like "all",
    but no card is shortened. The default is "all", except that with responses to over 2,000 items, only the first 200
    that need review get a card.

    `templates` is a folder of your own templates and styles. `paper` is "A4" or "Letter". A file that icc-report did
    not write, or that has been edited since, is replaced only with `force`.
    """
    if cards is not None and cards not in CARD_CHOICES:
        raise IccReportError(f"cards must be all, full, review or none, not {cards!r}.")
    options = _options(templates, paper)
    with analysis.use_language():
        document = report_document(analysis, options.templates, cards)
        outputs = _outputs(document, paths, options, analysis.registry)
        with jobs.job_cache():
            write_outputs(outputs, analysis.inputs, force=force, redacted=analysis.redacted)


def write_comparison(
    comparison: Comparison, *paths: StrPath, templates: StrPath | None = None, paper: str = "A4", force: bool = False
) -> None:
    """Write a comparison of two banks to each path, in the format of its suffix.

    The keywords are the same as for `write_report`.
    """
    old, new = comparison.old, comparison.new
    with new.use_language(), jobs.job_cache():
        outputs = _outputs(comparison_document(comparison), paths, _options(templates, paper), new.registry)
        write_outputs(outputs, [*old.inputs, *new.inputs], force=force)


def write_linking(
    linking: Linking,
    *paths: StrPath,
    language: str | None = None,
    templates: StrPath | None = None,
    paper: str = "A4",
    force: bool = False,
) -> None:
    """Write the linked bank to each path that ends in .yaml, and a report on the linking to each other path."""
    inputs = [*linking.new.files, *linking.old.files, *linking.new.registry.files]
    banks = [path for path in map(Path, paths) if path.suffix.lower() in YAML_SUFFIXES]
    others = [path for path in paths if Path(path) not in banks]
    linked = with_free_picture_names(linking.bank, banks)
    pictures = {picture_path: data for path in banks for picture_path, data in pictures_to_copy(linked, path).items()}
    with linking.use_language(language) as chosen_language, jobs.job_cache():
        outputs = _outputs(
            linking_document(linking, chosen_language), others, _options(templates, paper), linking.new.registry
        )
        outputs |= dict.fromkeys(banks, partial(render_bank, linked))
        write_outputs(outputs, inputs, force=force, copies=pictures)


def report_document(analysis: Analysis, templates: Path | None, cards: str | None = None) -> Document:
    """Return the report as a Document. Plugins' sections are rendered with the templates in the given folder."""

    def render_template(template: str | Path, context: Mapping[str, object]) -> str:
        from icc_report.formats.templating.environment import Templates

        return Templates(templates).render_section(template, context)

    return report(analysis, render_template, cards)


def _options(templates: StrPath | None, paper: str) -> WriteOptions:
    """Check the templates folder and the paper size, and return them as WriteOptions."""
    if paper.casefold() not in PAPERS:
        raise IccReportError(f"The paper must be A4 or Letter, not '{paper}'.")
    if templates and not Path(templates).is_dir():
        raise IccReportError(f"The templates folder {templates} was not found.")
    return WriteOptions(templates=Path(templates) if templates else None, paper=PAPERS[paper.casefold()])


def _outputs(
    document: Document, paths: Iterable[StrPath], options: WriteOptions, registry: Registry
) -> dict[Path, Render]:
    """Return, for each path, a function that renders the document in the format of its suffix."""

    def render(writer: Writer, name: str) -> Output:
        with registry.blame(writer):
            return _output(writer, document, replace(options, name=name))

    writers = {path: registry.writer_for(path, of_report=document.analysis is not None) for path in map(Path, paths)}
    return {path: partial(render, writer, path.name) for path, writer in writers.items()}


def _output(writer: Writer, document: Document, options: WriteOptions) -> Output:
    """Run a writer, and check that it returns bytes for files in the output's folder."""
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
    """Return a chart, drawn in the report's style, as the bytes of a .png, .svg or .pdf file."""
    from icc_report.formats.figures.matplotlib_setup import chart_figure, export, style
    from icc_report.formats.templating.theme import load_theme

    with style(load_theme(options.templates)):
        return export(chart_figure(chart), Path(f"chart{suffix}"))
