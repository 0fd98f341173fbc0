"""Every command's help groups its options by purpose."""

import re
import subprocess
import sys

import pytest
from helpers import run

from icc_report.cli import commands
from icc_report.cli.help import GROUPS

MOST_IN_A_GROUP = 14


@pytest.mark.parametrize("name", commands.commands)
def test_each_option_is_listed_once_in_a_short_group(name):
    listing = run(name, "--help").stdout.partition("\nOptions:")[2]
    sections = [re.findall(r"(?m)^  (-[\w-]+)", section) for section in listing.split("\n\n")]
    options = [each for each in commands.commands[name].params if each.param_type_name == "option"]
    assert sum(map(len, sections)) == len(options) + 1  # with --help
    assert max(map(len, sections)) <= MOST_IN_A_GROUP


def test_the_rare_options_come_last():
    usual, _, rare = run("build", "--help").stdout.partition("Rarely needed:")
    assert "--key" in usual and "--zeros" in rare and "--zeros" not in usual


def test_every_grouped_option_exists():
    known = {name for command in commands.commands.values() for each in command.params for name in each.opts}
    assert set(" ".join(GROUPS.values()).split()) - known == set()


def test_help_imports_no_numpy():
    script = "import sys; from icc_report.cli import commands; commands(standalone_mode=False); print(*sys.modules)"
    printed = subprocess.run([sys.executable, "-c", script, "build", "--help"], capture_output=True, text=True).stdout
    assert "Rarely needed" in printed and "numpy" not in printed.split()
