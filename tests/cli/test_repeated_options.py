"""An option that is given twice is used twice, or refused."""

import click
from helpers import done, run

from icc_report.cli import commands


def single_options(command=commands, words=()):
    for name, inner in getattr(command, "commands", {}).items():
        yield from single_options(inner, (*words, name))
    for option in command.params:
        if isinstance(option, click.Option) and not option.multiple and not option.is_flag:
            yield words, option.opts


def test_every_option_that_takes_one_value_refuses_a_second():
    every = list(single_options())
    assert len(every) > 50
    for words, names in every:
        result = run(*words, names[0], "1", names[-1], "2")
        assert (result.exit_code, "is given 2 times" in result.stderr) == (2, True), (words, names)


def test_a_flag_may_be_repeated():
    done("curve", "-b", "0", "--force", "--force")
