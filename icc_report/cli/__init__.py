"""The command line.

Each command is a thin layer over the public API. It imports the API only when it runs, so that --help is fast.
"""

import gc
import logging
import os
import sys
from io import TextIOWrapper
from typing import Any

import click

from icc_report.cli.options import command_line, report_error
from icc_report.cli.questions import ask, can_ask
from icc_report.cli.subcommands import (
    build,
    calibrate,
    check,
    compare,
    curve,
    importing,
    inspect,
    link,
    plot,
    plugins,
    score,
)
from icc_report.support import progress
from icc_report.support.errors import IccReportError
from icc_report.support.questions import QuestionError

ARGUMENTS = "icc_report.arguments"  # the key under which click's context keeps the command line


class _Commands(click.Group):
    """The group of all commands, which turns an error into a message and an exit status."""

    def parse_args(self, context: click.Context, arguments: list[str]) -> list[str]:
        context.meta[ARGUMENTS] = list(arguments)
        return super().parse_args(context, arguments)

    def invoke(self, context: click.Context) -> Any:
        try:
            return self._invoke_with_questions(context)
        except IccReportError as error:
            report_error(error)
            context.exit(2)
        except MemoryError:
            report_error(IccReportError("There is not enough memory. Split the bank, or select items with --where."))
            context.exit(2)
        except KeyboardInterrupt:
            click.echo("Stopped.", err=True)
            context.exit(130)

    def _invoke_with_questions(self, context: click.Context) -> Any:
        """Run the command. If a file is ambiguous, ask the user on a terminal, and rerun with the options chosen."""
        given = context.meta[ARGUMENTS]
        end = given.index("--") if "--" in given else len(given)
        answers: list[str] = []
        try:
            while True:
                try:
                    return super().invoke(context)
                except QuestionError as error:
                    if not can_ask(error):
                        raise
                    chosen = ask(error)
                if not chosen:
                    context.exit(2)
                answers += chosen
                self.parse_args(context, [*given[:end], *answers, *given[end:]])
        finally:
            if answers:
                click.echo(f"The whole command, for next time: {command_line(*context.meta[ARGUMENTS])}", err=True)


class _ToStderr(logging.Handler):
    """A logging handler that prints each message to stderr."""

    def emit(self, record: logging.LogRecord) -> None:
        click.echo(("Warning: " if record.levelno >= logging.WARNING else "") + self.format(record), err=True)


@click.group(
    cls=_Commands,
    commands=[
        build.init,
        build.build,
        inspect.inspect,
        plot.plot,
        importing.import_bank,
        calibrate.calibrate,
        score.score,
        link.link,
        check.check,
        check.schema,
        compare.compare,
        curve.curve,
        plugins.plugins,
    ],
)
@click.version_option(package_name="icc-report", message="%(package)s %(version)s")
def commands() -> None:
    """Turn item response theory parameters, or an export of answers, into an item-analysis report.

    To try it, run 'icc-report init' and then 'icc-report build sample_items.yaml'.
    """
    logger = logging.getLogger("icc_report")
    logger.handlers = [_ToStderr()]
    logger.setLevel(logging.INFO)
    logger.propagate = False  # a library may give the root logger a handler, which would print each message again


def main() -> None:
    """Set up the process and run the command that is named on the command line."""
    # With one thread, BLAS starts faster and adds numbers in the same order on any number of cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes millions of objects and almost no garbage. Frequent collection would take a third of the time.
    gc.set_threshold(500_000, 5, 5)
    if isinstance(sys.stdout, TextIOWrapper):  # on Windows, the default encoding of a pipe has no θ
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace")
    progress.show(sys.stderr.isatty())
    try:
        # On Windows, click would replace a pattern such as --items Q* by the names of files.
        commands(help_option_names=["-h", "--help"], windows_expand_args=False)
    except OSError as error:  # click.echo flushes, so a full disk shows here
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # otherwise Python flushes it again on exit
        report_error(IccReportError(f"{error.filename or 'The output'} cannot be written or read: {error.strerror}."))
        sys.exit(2)
    finally:
        gc.freeze()  # otherwise Python scans every object once more on exit
