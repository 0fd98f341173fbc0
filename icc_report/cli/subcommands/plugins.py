"""The plugins command, which lists the loaded plugins, creates a plugin package, and checks models."""

import re
from pathlib import Path

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import counted
from icc_report.support.errors import IccReportError


@click.group()
def plugins() -> None:
    """List, create and check plugins."""


@plugins.command("list", cls=GroupedCommand)
@options.plugins
def list_plugins(plugins: tuple[str, ...]) -> None:
    """List the loaded plugins, with where each comes from and what it adds."""
    from icc_report.core.plugins.declarations import kind_name

    registry = icc_report.Registry(plugins)
    for clash in registry.clashes:
        options.log.warning("%s", clash)
    for plugin in registry.plugins:
        title = f"{plugin.name} {plugin.version}".strip()
        click.echo(f"{click.style(title, bold=True)} ({plugin.source})")
        kinds: dict[str, list[str]] = {}
        for value in plugin.contributions:
            kinds.setdefault(kind_name(type(value)), []).append(value.name)
        for kind, names in kinds.items():
            click.echo(f"  {kind}s: {', '.join(names)}")


@plugins.command(cls=GroupedCommand)
@click.argument("name")
def new(name: str) -> None:
    """Create a plugin package in the folder NAME, with a model called NAME and a test for it."""
    from icc_report.core.plugins.declarations import claimed_names
    from icc_report.formats.templating.environment import Templates
    from icc_report.support.saving.overwrite_guard import write_outputs

    if not re.fullmatch(r"[a-z\d]+([-_][a-z\d]+)*", name, re.ASCII | re.IGNORECASE):
        raise IccReportError(f"The name '{name}' must be letters and digits, with '-' or '_' between words.")
    if any(name.lower() in claimed_names(model) for model in icc_report.Registry().models.values()):
        raise IccReportError(f"There is already a model '{name}'. Choose another name.")
    folder, module = Path(name), "icc_report_" + name.lower().replace("-", "_")
    if folder.is_file() or any(folder.glob("*")):
        raise IccReportError(f"{folder} already exists. Choose another name, or move it away.")
    sources = {"pyproject.toml": "pyproject.toml", f"{module}.py": "model.py", f"test_{module}.py": "test.py"}
    render = Templates().render
    files = {
        folder / file: render(f"plugin/{source}.j2", name=name.lower(), module=module) + b"\n"
        for file, source in sources.items()
    }
    write_outputs({}, copies=files)
    click.echo(f"Wrote {folder}/. Put your curve in {folder / module}.py, then: pip install -e ./{folder}", err=True)


@plugins.command(cls=GroupedCommand)
@click.argument("names", nargs=-1, metavar="[MODEL]...")
@options.plugins
@click.pass_context
def check(context: click.Context, names: tuple[str, ...], plugins: tuple[str, ...]) -> None:
    """Check that each model gives valid probabilities.

    The checks cover the arrays' shapes, the range and sum of the probabilities, extreme values, batches of items and
    derivatives. Without MODEL, every loaded model is checked.
    """
    registry = icc_report.Registry(plugins)
    failed = 0
    models = [registry.model(name) for name in names or registry.models]
    for model in models:
        findings = icc_report.check_model(model)
        if findings:
            failed += 1
        click.echo(f"{'FAILED' if findings else 'ok':<7}{model.name} ({registry.owner(model).name})")
        for finding in findings:
            click.echo(f"       {finding}")
    click.echo(f"{counted(len(models), 'model')} checked, {failed} failed.", err=True)
    some_went_unchecked = registry.broken and not names
    context.exit(1 if failed or some_went_unchecked else 0)
