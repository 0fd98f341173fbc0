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
from icc_report.cli.inputs import InputOptions, import_options
from icc_report.support.errors import BankError, DecisionsError, IccReportError
from icc_report.support.files import YAML_SUFFIXES
from icc_report.support.questions import QuestionError, shell_words


class _HomePath(click.Path):
    """A path in which ~ means the home folder on Windows too, where the shell does not expand it."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        return super().convert(os.path.expanduser(value) if sys.platform == "win32" else value, param, ctx)


PATH = _HomePath(path_type=Path)
MAX_PROBLEMS = 200

Command = Callable[..., Any]
Decorator = Callable[[Command], Command]

log = logging.getLogger("icc_report")


def _set_debug(context: click.Context, option: click.Parameter, debug: bool) -> None:
    if debug:
        log.setLevel(logging.DEBUG)


def _parse_pairs(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, list[str]]:
    """Parse an option's NAME=VALUE arguments, and return the values for each name."""
    values: dict[str, list[str]] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        if not equals:
            raise click.BadParameter(f"write {option.metavar}, not '{pair}'.")
        values.setdefault(name.strip().casefold() if option.name == "where" else name.strip(), []).append(value)
    return values


def _cut_scores(context: click.Context, option: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    """Parse the arguments of --cut, such as pass=13, and refuse a name that is given twice."""
    by_name = _parse_pairs(context, option, pairs)
    if repeated := [name for name, values in by_name.items() if len(values) > 1]:
        raise click.BadParameter(f"'{repeated[0]}' is given twice. Give each level one cut score.")
    return {name: values[0] for name, values in by_name.items()}


def plugins(command: Command) -> Command:
    """Add --plugin and --debug to a command."""
    debug = click.option(
        "--debug", is_flag=True, expose_value=False, callback=_set_debug, help="Show Python's traceback with an error."
    )
    plugin = click.option(
        "--plugin",
        "plugins",
        multiple=True,
        metavar="FILE.py|MODULE",
        help="Load a plugin from a .py file, or by the name of its module. May be repeated.",
    )
    return plugin(debug(command))


def appearance(command: Command) -> Command:
    """Add --paper and --templates to a command."""
    sizes = click.Choice(["A4", "Letter"], case_sensitive=False)
    paper = click.option(
        "--paper", type=sizes, default="A4", help="Set the page size of a PDF or Word file. The default is A4."
    )
    templates = click.option(
        "--templates",
        type=PATH,
        metavar="DIR",
        help="Use the templates and styles in this folder instead of the built-in ones.",
    )
    return paper(templates(command))


def _add_options(options: Sequence[Decorator], command: Command) -> Command:
    """Add the options to a command, so that its help lists them in this order."""
    for option in reversed(options):
        command = option(command)
    return command


def _importing_options(model: Decorator) -> list[Decorator]:
    """Return the options for reading a file of parameters. `model` is the command's own --model option."""
    return [
        click.option(
            "--preset",
            metavar="NAME",
            help="Name the layout of a file of parameters, if it is not recognised. 'icc-report plugins list' shows "
            "the names.",
        ),
        click.option(
            "--D",
            "-D",
            "D",
            type=float,
            help="Give the scaling constant with which a file of parameters was calibrated, usually 1 or 1.7.",
        ),
        model,
        click.option(
            "--step-sign",
            type=click.Choice(["minus", "plus"]),
            help="Say whether an item's steps are b - d (minus) or b + d (plus), in a file of parameters that gives "
            "b and d.",
        ),
        columns,
        click.option(
            "--rest-meta",
            is_flag=True,
            help="Keep every unknown column of a table of parameters as your own data about the items (meta).",
        ),
        click.option(
            "--zeros",
            type=click.Choice(["padding", "steps"]),
            help="Say whether steps of exactly 0 in a table of parameters only fill the row (padding) or are real "
            "(steps).",
        ),
        sheet,
        encoding,
    ]


def importing(command: Command) -> Command:
    """Add the options for a file of parameters that is not YAML.

    The command receives them as one ImportOptions object, in its argument `reading`.
    """

    @wraps(command)
    def with_reading(*arguments: Any, **given: Any) -> Any:
        reading = import_options(given)
        return command(*arguments, reading=reading, **given)

    model = click.option(
        "--model",
        metavar="NAME",
        help="Name the model for rows of parameters that name none, such as grm or gpcm for columns b1, b2 and so on.",
    )
    return _add_options(_importing_options(model), with_reading)


def _repeatable(name: str, metavar: str, text: str) -> Decorator:
    return click.option(name, multiple=True, metavar=metavar, help=text)


SCORING = {
    "key": click.option(
        "--key",
        "--codebook",
        "key",
        type=PATH,
        multiple=True,
        metavar="FILE",
        help="Read the right answers and other details of the items from a bank, or from a table with an id "
        "column and any of key, points, status, stem, scale and reverse. May be repeated: a later file "
        "overrides an earlier one.",
    ),
    "items": _repeatable(
        "--items",
        "PATTERN",
        'Name the columns that are items, by header or by a pattern such as "Q*". May be repeated.',
    ),
    "ignore": _repeatable(
        "--ignore", "PATTERN", "Leave out columns of the answers, by header or by a pattern. May be repeated."
    ),
    "rows": click.option(
        "--row",
        "rows",
        multiple=True,
        metavar="ROLE=N",
        callback=_parse_pairs,
        help="Give the role of a row of the answers, such as header=3. The roles are header, key, maximum, "
        "person, repeated and skip. N is the row's number in a spreadsheet. May be repeated.",
    ),
    "transpose": click.option(
        "--transpose",
        is_flag=True,
        help="Read a table of answers that has a column for each person and a row for each item.",
    ),
    "cells": click.option(
        "--cells",
        type=click.Choice(["scores", "options"]),
        help="Say whether the cells hold the marks earned (scores) or the options that people chose (options).",
    ),
    "kind": click.option(
        "--kind",
        type=click.Choice(["test", "survey"]),
        help="Say whether the answers are to a test or a survey. This sets the report's words and the default "
        "model. By default it is found from the bank or the file.",
    ),
    "blank": click.option(
        "--blank",
        type=click.Choice(["wrong", "missing"]),
        help="Say whether an empty cell or NA is a wrong answer (wrong) or an item that the person was not given "
        "(missing).",
    ),
    "match": click.option(
        "--match",
        type=click.Choice(["id", "wording"]),
        help="Say whether the file's questions are matched to the bank's items by id or by wording, where the two "
        "disagree.",
    ),
    "missing": _repeatable(
        "--missing", "CODE", "Treat this code, such as 99, as an item that the person was not given. May be repeated."
    ),
    "valid": _repeatable(
        "--valid",
        "CODE",
        "Treat this value as a real answer, although it looks like a code for a missing one. May be repeated.",
    ),
    "lowest": click.option(
        "--lowest-score",
        "lowest",
        type=click.IntRange(0, 1),
        metavar="0|1",
        help="Say whether the scores in the file start at 0 or at 1.",
    ),
    "order": _repeatable(
        "--order",
        "ANSWER",
        "Give the order of ratings that are words. Repeat the option for each rating, lowest first, as in "
        "--order Poor --order Good.",
    ),
    "reverse": _repeatable(
        "--reverse", "ID", "Reverse the scores of this item, as for a negatively worded question. May be repeated."
    ),
    "group": _repeatable(
        "--group",
        "COLUMN",
        "Compare the groups of people in this column, such as gender. For a column of numbers, add where "
        "each band starts, as in age:30,45, or add :each if the numbers are codes. May be repeated.",
    ),
    "reference": _repeatable(
        "--reference",
        "VALUE",
        "Name the group with which the others are compared. The default is the largest. May be repeated, "
        "once for each --group.",
    ),
}


def scoring(command: Command) -> Command:
    """Add the options for a table of answers.

    The command receives the options that were given as one dict of keywords for Responses, in its argument `scoring`.
    """

    @wraps(command)
    def with_scoring(*arguments: Any, **given: Any) -> Any:
        chosen = {}
        for name in SCORING:
            value = given.pop(name)
            if value not in (None, (), {}) and value is not False:  # 0 is a value of --lowest-score
                chosen[name] = value
        return command(*arguments, scoring=chosen, **given)

    return _add_options(list(SCORING.values()), with_scoring)


def inputs(command: Command) -> Command:
    """Add all the options for reading a bank and answers.

    The command receives them as one InputOptions object, in its argument `inputs`.
    """

    @wraps(command)
    def with_inputs(*arguments: Any, **given: Any) -> Any:
        own = {
            name: given.pop(name)
            for name in ("models", "priors", "responses", "responses_sheet", "scoring", "cut_scores")
        }
        given["model"] = own["models"][0] if own["models"] else None
        reading = import_options(given)
        return command(*arguments, inputs=InputOptions(reading, **own), **given)

    model = click.option(
        "--model",
        "models",
        multiple=True,
        metavar="NAME",
        help="Name the model to estimate from answers, such as rasch or 2pl. By default it is chosen from the "
        "answers. If you give several, each item takes the first that suits it. For a table of parameters, name the "
        "model for rows that do not name one.",
    )
    for_responses = [
        click.option(
            "--responses",
            type=PATH,
            metavar="FILE",
            help="Read people's answers from this table or export, and use them with the bank's parameters.",
        ),
        click.option(
            "--responses-sheet", metavar="NAME", help="Name the sheet to read, if the --responses workbook has several."
        ),
        priors,
        cut,
    ]
    return _add_options([*_importing_options(model), *for_responses], scoring(with_inputs))


columns = click.option(
    "--map",
    "columns",
    multiple=True,
    metavar="ROLE=COLUMN",
    callback=_parse_pairs,
    help="Give the role of a column, such as person=Email. For answers, the roles are person, total, "
    "version, item, answer, key and score. For parameters, a role is a field of the bank, such as id or "
    "b. May be repeated.",
)
cut = click.option(
    "--cut",
    "cut_scores",
    multiple=True,
    metavar="NAME=MARK",
    callback=_cut_scores,
    help="Set a cut score: name a level and the lowest total or percentage that reaches it, such as pass=13 or "
    "pass=50%. May be repeated.",
)
priors = click.option(
    "--priors",
    is_flag=True,
    help="Use weak priors, which make the estimates more stable in a small sample. The 3PL always uses them.",
)
person = click.option(
    "--person", metavar="COLUMN", help="Name the column of people's ids. By default it is found from the file."
)
sheet = click.option("--sheet", metavar="NAME", help="Name the sheet to read, if the workbook has several.")
encoding = click.option(
    "--encoding",
    metavar="NAME",
    help="Name the file's text encoding, such as cp1252 or gbk. By default it is detected.",
)
force = click.option(
    "--force",
    is_flag=True,
    help="Replace an output file even if icc-report did not write it, or if it has been edited since.",
)
language = click.option(
    "--language",
    metavar="CODE",
    help="Write in English (en) or Chinese (zh-CN). The default is the bank's language, or else English.",
)
decisions = click.option(
    "--decisions",
    type=PATH,
    multiple=True,
    metavar="FILE",
    help="Read a reviewer's decisions from this file. May be repeated.",
)
where = click.option(
    "--where",
    multiple=True,
    metavar="FIELD=VALUE",
    callback=_parse_pairs,
    help="Keep only the items with this value, such as topic=Algebra. FIELD is id, model, scale, topic, "
    "status, form, decision or a meta field. May be repeated: an item must match every field that you name, "
    "and any one of that field's values.",
)


def load_pair(
    paths: tuple[Path, Path], reading: "icc_report.ImportOptions", registry: "icc_report.Registry"
) -> "list[icc_report.Bank]":
    """Load and return two banks. If only one file is YAML, `reading` applies to the other, except for its encoding."""
    imported = [path for path in paths if path.suffix.lower() not in YAML_SUFFIXES] or paths
    for_yaml = icc_report.ImportOptions(encoding=reading.encoding)
    return [icc_report.load_bank(path, reading if path in imported else for_yaml, plugins=registry) for path in paths]


def report_error(error: IccReportError) -> None:
    """Print an error and each of its problems to stderr. With --debug, print the traceback first."""
    if log.isEnabledFor(logging.DEBUG):
        click.echo("".join(traceback.format_exception(error)), err=True)
    if not isinstance(error, BankError):
        click.echo(f"Error: {error}", err=True)
        return
    for problem in error.problems[:MAX_PROBLEMS]:
        click.echo(problem, err=True)
    if isinstance(error, QuestionError):
        if any(reading.options for question in error.questions for reading in question.readings):
            click.echo("Choose the right answer, and run the command again with its options.", err=True)
        return
    count = len(error.problems)
    shown = f"; the first {MAX_PROBLEMS} are above" if count > MAX_PROBLEMS else ""
    if isinstance(error, DecisionsError):
        click.echo(f"Error: the decisions have {counted(count, 'problem')}{shown}.", err=True)
    elif all(problem.file.lower().endswith(YAML_SUFFIXES) for problem in error.problems):
        click.echo(f"Error: the bank has {counted(count, 'problem')}{shown}.", err=True)
    else:
        several = f", as it has {counted(count, 'problem')}{shown}" if count > 1 else ""
        click.echo(f"Error: the file was not read{several}.", err=True)


def command_line(*words: object) -> str:
    """Return an icc-report command with these arguments, quoted so that it can be pasted into a shell."""
    return shell_words(["icc-report", *words])


def default_output(path: Path, suffix: str) -> Path:
    """Return `path` with another suffix. Path.with_suffix would fail on a name such as '.'."""
    return path.parent / f"{path.stem}{suffix}"


def counted(count: int, noun: str) -> str:
    """Return the count with its noun in the singular or the plural, such as "3 items"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"
