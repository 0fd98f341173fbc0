"""The init command, which writes a sample bank, and the build command, which writes a report."""

import sys
from dataclasses import replace
from functools import wraps
from pathlib import Path
from typing import Any

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.findings import decision_counts, overview_lines
from icc_report.cli.help import GroupedCommand
from icc_report.cli.inputs import InputOptions
from icc_report.cli.options import PATH, command_line, counted
from icc_report.support.files import YAML_SUFFIXES

SUFFIXES_WITH_CHARTS = {".html", ".pdf", ".docx", ".md"}


def _slow_modules(file: Path, responses: Path | None, outputs: tuple[Path, ...]) -> list[str]:
    """Return the modules that a worker process should import in advance to make these outputs."""
    suffixes = {path.suffix.lower() for path in outputs} or {".html"}
    if not suffixes & SUFFIXES_WITH_CHARTS:
        return []
    modules = ["icc_report.formats.figures.matplotlib_setup"]
    if responses or file.suffix.lower() not in YAML_SUFFIXES:
        modules.append("icc_report.builtin.sections")  # these draw the charts of the answers
    if ".pdf" in suffixes:
        modules.append("weasyprint")
    return modules


def _with_a_worker(command: options.Command) -> options.Command:
    """Wrap a command, so that a worker process imports matplotlib or WeasyPrint while the command reads its input.

    Those libraries take as long to import as everything else together. Put this decorator above any decorator that
    imports the rest of the package.
    """

    @wraps(command)
    def with_a_worker(**given: Any) -> Any:
        from icc_report.support.processes import jobs

        if given["watch"] or "matplotlib" in sys.modules:
            return command(**given)
        with jobs.job_cache(preload=_slow_modules(given["file"], given["responses"], given["outputs"])):
            return command(**given)

    return with_a_worker


@click.command(cls=GroupedCommand)
@click.argument("file", type=PATH, default="sample_items.yaml")
@options.force
def init(file: Path, force: bool) -> None:
    """Write a sample bank, with comments that explain the format.

    The default FILE is sample_items.yaml.
    """
    from importlib.resources import files

    from icc_report.support.saving.overwrite_guard import write_outputs

    sample = (files("icc_report.templates") / "sample_items.yaml").read_bytes()
    write_outputs({}, force=force, copies={file: sample})
    click.echo(f"Wrote {file}. Next: {command_line('build', file)}", err=True)


@click.command(cls=GroupedCommand)
@click.argument("file", type=PATH)
@click.option(
    "-o",
    "--output",
    "outputs",
    type=PATH,
    multiple=True,
    help="Write the report to this file, in the format of its suffix. The default is FILE's name with .html. "
    "May be repeated.",
)
@click.option("--title", help="Set the report's title, in place of the bank's.")
@click.option(
    "--save-bank",
    type=PATH,
    metavar="BANK",
    help="Also save the parameters that were estimated from the answers, as a YAML bank.",
)
@options.language
@options.decisions
@options.where
@click.option(
    "--cards",
    type=click.Choice(["all", "full", "review", "none"], case_sensitive=False),
    help="Choose which items get a card: every item (all or full), only the items that need review (review), or no "
    "item (none). With all, an item that has answers and no problem gets a short card; full never shortens a card. "
    "The default is all, but with answers to over 2,000 items, only the first 200 that need review get a card.",
)
@click.option(
    "--redact",
    is_flag=True,
    help="Leave out the items' content, such as stems, options and keys, and the reviewers' names and notes.",
)
@options.appearance
@options.force
@click.option(
    "--watch", is_flag=True, help="Keep running, and build again whenever an input file or a template changes."
)
@_with_a_worker
@options.inputs
@options.plugins
def build(
    file: Path,
    outputs: tuple[Path, ...],
    title: str | None,
    save_bank: Path | None,
    language: str | None,
    decisions: tuple[Path, ...],
    where: dict[str, list[str]],
    cards: str | None,
    redact: bool,
    paper: str,
    templates: Path | None,
    watch: bool,
    force: bool,
    inputs: InputOptions,
    plugins: tuple[str, ...],
) -> None:
    """Write a report from a bank of parameters, or from a table or export of answers.

    The suffix of each output gives its format: .html, .pdf, .docx, .json, .md, .txt, .csv or .xlsx.
    """
    outputs = outputs or (options.default_output(file, ".html"),)

    def build_once() -> tuple[Path, ...]:
        bank, responses = inputs.load(file, icc_report.Registry(plugins))
        if title:
            bank = replace(bank, title=title)
        analysis = icc_report.analyze(
            bank, responses=responses, decisions=decisions, language=language, where=where, redact=redact
        )
        if save_bank:
            _check_saving(save_bank, analysis, force, is_estimated=bool(responses and not inputs.responses))
        icc_report.write_report(analysis, *outputs, cards=cards, templates=templates, paper=paper, force=force)
        if save_bank:
            icc_report.write_bank(bank, save_bank, force=force)
        for line in overview_lines(analysis):
            click.echo(line, err=True)
        written = ", ".join(str(path) for path in (*outputs, save_bank) if path)
        items = counted(len(analysis.everything), "item")
        click.echo(f"Wrote {written}: {items}, {analysis.to_review:,} to review.", err=True)
        if analysis.is_reviewed:
            click.echo(decision_counts(analysis.outcomes), err=True)
        return analysis.inputs

    if watch:
        from icc_report.cli import watch as watcher

        plugin_files = (Path(plugin) for plugin in plugins if plugin.endswith(".py"))
        watcher.watch(build_once, [file, *plugin_files, *inputs.files, *decisions], templates)
        return
    build_once()


def _check_saving(path: Path, analysis: "icc_report.Analysis", force: bool, is_estimated: bool) -> None:
    """Raise an error if the bank cannot be saved, before any report is written."""
    from icc_report.bank.write import refuse_other_suffix
    from icc_report.support.saving.overwrite_guard import check_outputs

    if not is_estimated:
        raise click.UsageError(
            "--save-bank saves parameters that are estimated from answers, and none were estimated. "
            "To save a file of parameters as a bank, use 'icc-report import'."
        )
    refuse_other_suffix(path)
    check_outputs([path], analysis.inputs, force=force)
