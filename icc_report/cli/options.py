"""Options and messages that several commands share."""

import logging
import os
import sys
import traceback
from collections.abc import Callable, Sequence
from functools import wraps
from pathlib import Path
from typing import Any

import click

import icc_report
from icc_report.cli.inputs import Subject, import_options
from icc_report.support.errors import BankError, DecisionsError, IccReportError
from icc_report.support.files import YAML_SUFFIXES
from icc_report.support.questions import QuestionError, shell_words


class _HomePath(click.Path):
    """A path in which ~ is the home folder on Windows too, where the shell leaves it as it is."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value) if sys.platform == "win32" else value, param, ctx)


PATH = _HomePath(path_type=Path)
MOST_PROBLEMS = 200

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

log = logging.getLogger("icc_report")


def _set_debug(context: click.Context, option: click.Parameter, debug: bool) -> None:
    if debug:
        log.setLevel(logging.DEBUG)


def _by_field(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[str]]:
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {option.metavar}, not '{pair}'.")
        values.setdefault(name.strip().casefold() if option.name == "where" else name.strip(), []).append(value)
    return values


def _cut_scores(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    by_name = _by_field(context, option, pairs)
    if repeated := [name for name, values in by_name.items() if len(values) > 1]:
        raise click.BadParameter(f"'{repeated[0]}' is given twice.")
    return {name: values[0] for name, values in by_name.items()}


def plugins(command: Command) -> Command:
    debug = click.option("--debug", is_flag=True, expose_value=False, callback=_set_debug, help="Show tracebacks.")
    plugin = click.option(
        "--plugin", "plugins", multiple=True, metavar="FILE.py|MODULE", help="Load a plugin; may be repeated."
    )
    return plugin(debug(command))


def look(command: Command) -> Command:
    sizes = click.Choice(["A4", "Letter"], case_sensitive=False)
    paper = click.option("--paper", type=sizes, default="A4", help="The PDF's page size.")
    templates = click.option("--templates", type=PATH, metavar="DIR", help="Templates and styles that override ours.")
    return paper(templates(command))


def _with(options: Sequence[Decorator], command: Command) -> Command:
    for option in reversed(options):
        command = option(command)
    return command


def _for_importing(model: Decorator) -> list[Decorator]:
    return [
        click.option(
            "--preset", metavar="NAME", help="The file's layout, if it is not recognised: see 'plugins list'."
        ),
        click.option("--D", "-D", "D", type=float, help="The scaling constant of the file's calibration."),
        model,
        click.option("--step-sign", type=click.Choice(["minus", "plus"]), help="Whether steps are b - d or b + d."),
        columns,
        click.option("--rest-meta", is_flag=True, help="Take every column that is not recognised or mapped for meta."),
        click.option("--zeros", type=click.Choice(["padding", "steps"]), help="What a step of exactly 0 is."),
        sheet,
        encoding,
    ]


def importing(command: Command) -> Command:
    """The options for a file that is not YAML. The command receives them as one ImportOptions, `reading`."""

    @wraps(command)
    def with_reading(*arguments: Any, **given: Any) -> Any:
        reading = import_options(given)
        return command(*arguments, reading=reading, **given)

    model = click.option("--model", metavar="NAME", help="The model of rows that name none: grm or gpcm for b1, b2….")
    return _with(_for_importing(model), with_reading)


def _repeated(name: str, metavar: str, text: str) -> Decorator:
    return click.option(name, multiple=True, metavar=metavar, help=text)


SCORING = {
    "key": click.option(
        "--key",
        "--codebook",
        "key",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="A table of id and key, points, status, stem, scale or reverse; or a bank. A later one refines it.",
    ),
    "items": _repeated("--items", "PATTERN", "The columns that are items, such as 'Q*'; may be repeated."),
    "ignore": _repeated("--ignore", "PATTERN", "Columns of responses to leave out; may be repeated."),
    "rows": click.option(
        "--row",
        "rows",
        multiple=True,
        metavar="ROLE=N",
        callback=_by_field,
        help="A row's role: header, key, maximum, person, repeated or skip.",
    ),
    "transpose": click.option("--transpose", is_flag=True, help="People are in columns."),
    "cells": click.option("--cells", type=click.Choice(["scores", "options"]), help="What the responses are."),
    "kind": click.option("--kind", type=click.Choice(["test", "survey"]), help="What they are responses to."),
    "blank": click.option("--blank", type=click.Choice(["wrong", "missing"]), help="What a blank means."),
    "match": click.option(
        "--match", type=click.Choice(["id", "wording"]), help="Which identifies a question, if the two conflict."
    ),
    "missing": _repeated("--missing", "CODE", "A response that means not given; may be repeated."),
    "valid": _repeated("--valid", "CODE", "A response that only looks like such a code; may be repeated."),
    "lowest": click.option(
        "--lowest-score", "lowest", type=click.IntRange(0, 1), metavar="0|1", help="Where scores start."
    ),
    "order": _repeated("--order", "ANSWER", "An answer in words; give each, lowest first."),
    "reverse": _repeated("--reverse", "ID", "An item whose scores run the other way; may be repeated."),
    "group": _repeated(
        "--group", "COLUMN", "A column of groups to compare: gender, or in bands age:30,45; may be repeated."
    ),
    "reference": _repeated("--reference", "VALUE", "The group to hold the others against.  [default: the largest]"),
}


def scoring(command: Command) -> Command:
    """The options for a response table. The command receives those that were given as `scoring`, for Responses."""

    @wraps(command)
    def with_scoring(*arguments: Any, **given: Any) -> Any:
        chosen = {name: given.pop(name) for name in SCORING}
        return command(
            *arguments, scoring={k: v for k, v in chosen.items() if v not in (None, (), {}) and v is not False}, **given
        )

    return _with(list(SCORING.values()), with_scoring)


def subject(command: Command) -> Command:
    """Every option for a bank or for responses. The command receives them as one Subject, `subject`."""

    @wraps(command)
    def with_subject(*arguments: Any, **given: Any) -> Any:
        own = {
            name: given.pop(name)
            for name in ("models", "priors", "responses", "responses_sheet", "scoring", "cut_scores")
        }
        given["model"] = own["models"][0] if own["models"] else None
        reading = import_options(given)
        return command(*arguments, subject=Subject(reading, **own), **given)

    model = click.option(
        "--model",
        "models",
        multiple=True,
        metavar="NAME",
        help="The model to estimate, or that of rows which name none.",
    )
    for_responses = [
        click.option("--responses", type=PATH, metavar="FILE", help="A table of responses to hold a bank against."),
        click.option("--responses-sheet", metavar="NAME", help="Its sheet, if it has several."),
        priors,
        cut,
    ]
    return _with([*_for_importing(model), *for_responses], scoring(with_subject))


columns = click.option(
    "--map",
    "columns",
    multiple=True,
    metavar="ROLE=COLUMN",
    callback=_by_field,
    help="A column's role. In answers: person, total, version, item, answer, key or score. In parameters: a field.",
)
cut = click.option(
    "--cut",
    "cut_scores",
    multiple=True,
    metavar="NAME=MARK",
    callback=_cut_scores,
    help="A level's lowest total or percentage: pass=13 or pass=50%; may be repeated.",
)
priors = click.option("--priors", is_flag=True, help="Steady the estimates with weak priors, as the 3PL always is.")
person = click.option("--person", metavar="COLUMN", help="The column of people's ids, if not the one that is found.")
sheet = click.option("--sheet", metavar="NAME", help="The spreadsheet's sheet to read.")
encoding = click.option("--encoding", metavar="NAME", help="The file's encoding, if it is guessed wrongly.")
force = click.option("--force", is_flag=True, help="Replace files that icc-report did not write, or that were edited.")
language = click.option(
    "--language", metavar="CODE", help="The language of the words: en or zh-CN. Overrides the bank's."
)
decisions = click.option(
    "--decisions", type=PATH, multiple=True, metavar="FILE", help="A reviewer's saved decisions; may be repeated."
)
where = click.option(
    "--where",
    multiple=True,
    metavar="FIELD=VALUE",
    callback=_by_field,
    help="Keep the items with this id, model, scale, topic, form, decision or meta value. May be repeated.",
)


def load_pair(
    paths: tuple[Path, Path], reading: "icc_report.ImportOptions", registry: "icc_report.Registry"
) -> "list[icc_report.Bank]":
    """Return two banks. If only one of the files is YAML, the options for importing are for the other."""
    imported = [path for path in paths if path.suffix.lower() not in YAML_SUFFIXES] or paths
    for_yaml = icc_report.ImportOptions(encoding=reading.encoding)
    return [icc_report.load_bank(path, reading if path in imported else for_yaml, plugins=registry) for path in paths]


def report_error(error: IccReportError) -> None:
    if log.isEnabledFor(logging.DEBUG):
        click.echo("".join(traceback.format_exception(error)), err=True)
    if not isinstance(error, BankError):
        click.echo(f"Error: {error}", err=True)
        return
    for problem in error.problems[:MOST_PROBLEMS]:
        click.echo(problem, err=True)
    if isinstance(error, QuestionError):
        if any(reading.options for question in error.questions for reading in question.readings):
            click.echo("Run the command again with the options of the right reading.", err=True)
        return
    count = len(error.problems)
    shown = f"; the first {MOST_PROBLEMS} are above" if count > MOST_PROBLEMS else ""
    if isinstance(error, DecisionsError):
        click.echo(f"Error: the decisions have {counted(count, 'problem')}{shown}.", err=True)
    elif all(problem.file.lower().endswith(YAML_SUFFIXES) for problem in error.problems):
        click.echo(f"Error: the bank has {counted(count, 'problem')}{shown}.", err=True)
    else:
        several = f", as it has {counted(count, 'problem')}{shown}" if count > 1 else ""
        click.echo(f"Error: the file was not read{several}.", err=True)


def command_line(*words: object) -> str:
    """Return a command to paste."""
    return shell_words(["icc-report", *words])


def beside(path: Path, suffix: str) -> Path:
    """The default output. Path.with_suffix would fail on a name such as '.'."""
    return path.parent / f"{path.stem}{suffix}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
