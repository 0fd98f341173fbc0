"""The curve command, which works out an item's curve as a textbook does, or writes a page with sliders."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from textwrap import fill
from typing import TYPE_CHECKING, Any

import click

import icc_report
from icc_report.cli import options
from icc_report.cli.help import GroupedCommand
from icc_report.cli.options import PATH
from icc_report.support.errors import BankError, IccReportError

if TYPE_CHECKING:
    from icc_report.core.item_results import ItemAnalysis
    from icc_report.core.plugins.hooks import Model
    from icc_report.core.plugins.registry import Registry
    from icc_report.core.results import Analysis

DEFAULTS = {"a": 1, "c": 0}  # these apply even if --model is given, as the help says
MAX_CURVES = 6  # a figure has this many colours
PAGE_SUFFIXES = (".html", ".htm")
TEXT_WIDTH = 88
# click does not rewrap a paragraph that starts with \b.
EXAMPLES = """\b
Examples:
  icc-report curve -b -1 -a 1.7
  icc-report curve -a 0.5 -a 1 -a 2 -b 0 -o slopes.png
  icc-report curve -o explore.html"""


@click.command(cls=GroupedCommand, epilog=EXAMPLES)
@click.option("-a", multiple=True, metavar="NUMBER", help="Set the discrimination. The default is 1.")
@click.option("-b", multiple=True, metavar="NUMBER", help="Set the difficulty.")
@click.option(
    "-c",
    multiple=True,
    metavar="NUMBER",
    help="Set the chance of guessing right (the lower asymptote). The default is 0.",
)
@click.option(
    "-u", multiple=True, metavar="NUMBER", help="Set the highest chance of a right answer (the upper asymptote)."
)
@click.option(
    "--thresholds", multiple=True, metavar="LIST", help="Set the thresholds of a graded item, such as -1,0.5."
)
@click.option(
    "--steps", multiple=True, metavar="LIST", help="Set the steps of a partial-credit item, such as -0.8,0.4."
)
@click.option(
    "-p",
    "--parameter",
    "others",
    multiple=True,
    metavar="NAME=VALUE",
    help="Set a parameter of a plugin's model. May be repeated.",
)
@click.option(
    "--model",
    metavar="NAME",
    help="Name the model, such as 3pl. By default it follows from the parameters that you give.",
)
@click.option(
    "--D", "-D", "constant", default="1", metavar="NUMBER", help="Set the scaling constant. The default is 1."
)
@click.option(
    "-o",
    "--output",
    type=PATH,
    help="Also draw the curve in a .png, .svg or .pdf file, or write an .html page with a slider for each parameter.",
)
@options.force
@options.language
@options.plugins
def curve(
    others: tuple[str, ...],
    model: str | None,
    constant: str,
    output: Path | None,
    force: bool,
    language: str | None,
    plugins: tuple[str, ...],
    **given: tuple[str, ...],
) -> None:
    """Print an item's curve from θ = -3 to 3, and explain what it means.

    Repeat a parameter to compare up to six curves. If several are repeated, their values are paired in order.
    """
    registry = icc_report.Registry(plugins)
    named = registry.model(model) if model else None
    page = output if output and output.suffix.lower() in PAGE_SUFFIXES else None
    typed = {name: list(texts) for name, texts in given.items() if texts}
    for other in others:
        name, _, text = other.partition("=")
        typed.setdefault(name.strip(), []).append(text)
    if not typed and not page:
        raise click.UsageError("Give at least a difficulty, as in: icc-report curve -b -1 -a 1.7")
    curves = {name: _parameters(texts, named) for name, texts in _curves(typed).items()}
    if page:
        curves = _starting_values(curves, named, registry)
    items = [{"id": name, "model": model, **parameters} for name, parameters in curves.items()]
    try:
        bank = icc_report.make_bank({"D": constant, "items": items}, plugins=registry)
    except BankError as error:
        raise IccReportError(" ".join(dict.fromkeys(problem.message for problem in error.problems))) from error
    analysis = icc_report.analyze(bank, language=language)
    if page:
        from icc_report.formats.html.explorer import write_explorer

        write_explorer(analysis, page, force=force)
    elif output:
        icc_report.write_figure(analysis, output, list(analysis), force=force)
    for index, result in enumerate(analysis.items):
        if index:
            click.echo(f"\n{'-' * TEXT_WIDTH}\n")
        _print_curve(result, analysis)
    if output:
        click.echo(f"Wrote {output}.", err=True)


def _curves(typed: Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
    """Return each curve's parameters, keyed by the curve's name in the legend.

    A parameter that is given once applies to every curve.
    """
    from icc_report.support.language import MINUS

    repeated = {name: texts for name, texts in typed.items() if len(texts) > 1}
    counts = {len(texts) for texts in repeated.values()}
    if len(counts) > 1:
        found = " and ".join(f"{name} has {len(texts)} values" for name, texts in repeated.items())
        raise click.UsageError(f"{found}. Give each parameter once, or once for each curve.")
    count = max(counts, default=1)
    if count > MAX_CURVES:
        raise click.UsageError(
            f"At most {MAX_CURVES} curves can be compared, not {count}. For more, use -o explore.html."
        )
    curves = {}
    for index in range(count):
        own = {name: texts[index if name in repeated else 0] for name, texts in typed.items()}
        legend = ", ".join(f"{name} = {own[name].strip().replace('-', MINUS)}" for name in sorted(repeated))
        curves[legend or "ICC"] = own
    return curves


def _parameters(typed: Mapping[str, str], model: "Model | None") -> dict[str, Any]:
    """Return the parameters in the form that a bank gives them. They stay text, for the bank's reader to check."""
    declared = model.free if model else {}
    parameters: dict[str, Any] = {}
    for name, text in typed.items():
        is_list = name in ("thresholds", "steps") or (name in declared and declared[name].per)
        parameters[name] = text.strip("[] ").replace(",", " ").split() if is_list else text
    defaults = {name: value for name, value in DEFAULTS.items() if name in declared and declared[name].default is None}
    return _with_defaults(parameters, defaults)


def _with_defaults(parameters: Mapping[str, Any], defaults: Mapping[str, float]) -> dict[str, Any]:
    """Return the parameters, with a default for each one that is not given under any of its names."""
    from icc_report.core.items import PARAMETER_SPELLINGS
    from icc_report.support.text import fold

    given = {PARAMETER_SPELLINGS.get(fold(name), fold(name)) for name in parameters} | set(map(fold, parameters))
    return {**{name: value for name, value in defaults.items() if fold(name) not in given}, **parameters}


def _starting_values(
    curves: Mapping[str, dict[str, Any]], model: "Model | None", registry: "Registry"
) -> dict[str, dict[str, Any]]:
    """Return `curves`, which must hold one curve, with a starting value added for each slider that has none.

    If `model` is None, the sliders are a, b and c.
    """
    from icc_report.analysis.explorer.sliders import require_numbers, usual_value

    if len(curves) > 1:
        raise click.UsageError("A page starts from one value of each parameter. To compare, pin a curve on the page.")
    ((name, parameters),) = curves.items()
    if model is None:
        for each in registry.models.values():
            if any(each.free[key].per for key in parameters.keys() & each.free.keys()) and each.inferred is not None:
                require_numbers(each)
        return {name: _with_defaults(parameters, {**DEFAULTS, "b": 0})}
    require_numbers(model)
    return {name: _with_defaults(parameters, {key: usual_value(each) for key, each in model.free.items()})}


def _print_curve(result: "ItemAnalysis", analysis: "Analysis") -> None:
    """Print an item's parameters, the table of its curve, what the parameters mean, and its flags."""
    from icc_report.documents.worked_example import worked_example
    from icc_report.support.language import MINUS, sentences

    listed = []
    for name, value in {**result.item.parameters, "D": result.scale.D}.items():
        listed.append(f"{name} = {list(value)}" if isinstance(value, tuple) else f"{name} = {value:g}")
    click.echo(f"{result.item.model}: {', '.join(listed)}\n")
    _print_table(worked_example(result, analysis.registry))
    for verdict in result.verdicts.values():
        title = f"{verdict.title} {verdict.printed}".rstrip().replace(MINUS, "-")
        _print_paragraph(f"{title}: {verdict.word}", verdict.text)
    for flag in result.flags:
        _print_paragraph(f"{flag.code} [{flag.level}]", sentences([flag.text, flag.advice]))


def _print_table(columns: Mapping[str, list[str]]) -> None:
    aligned = []
    for name, cells in columns.items():
        column = [name, *cells]
        width = max(len(cell) for cell in column)
        aligned.append([cell.rjust(width) for cell in column])
    for row in zip(*aligned, strict=True):
        click.echo("   ".join(row))


def _print_paragraph(heading: str, text: str) -> None:
    click.echo(f"\n{click.style(heading, bold=True)}\n{fill(text, TEXT_WIDTH)}")
