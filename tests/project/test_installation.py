"""What an installation relies on, and the advice that each system gets."""

import ast
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions

import pytest
import yaml
from helpers import ROOT
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from icc_report.formats.fonts import missing_glyphs
from icc_report.formats.pdf.layout import PANGO_COMMANDS

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
REQUIREMENTS = [Requirement(line) for line in PROJECT["dependencies"]]


def imported_packages():
    for path in (ROOT / "icc_report").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


@pytest.mark.slow
def test_every_imported_library_is_declared():
    declared = {canonicalize_name(requirement.name) for requirement in REQUIREMENTS}
    providers = packages_distributions()
    libraries = set(imported_packages()) - sys.stdlib_module_names - {"icc_report"}
    assert {name for name in libraries if declared.isdisjoint(map(canonicalize_name, providers[name]))} == set()


@pytest.mark.parametrize(
    ("platform", "machine", "python", "newest"),
    [
        ("linux", "x86_64", "3.11", "10.14.0"),
        ("win32", "AMD64", "3.14", "10.14.0"),
        ("darwin", "arm64", "3.11", "10.13.0.post1"),
        ("darwin", "x86_64", "3.14", "9.11.0"),
        ("darwin", "x86_64", "3.15", "10.13.0.post1"),
    ],
)
def test_macs_get_a_pikepdf_that_has_a_wheel(platform, machine, python, newest):
    system = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    versions = ["9.11.0", "10.13.0.post1", "10.14.0"]
    for requirement in REQUIREMENTS:
        if requirement.name == "pikepdf" and (not requirement.marker or requirement.marker.evaluate(system)):
            versions = list(requirement.specifier.filter(versions))
    assert versions[-1] == newest


@pytest.mark.parametrize(
    ("platform", "chinese", "other"),
    [
        ("linux", "apt-get install fonts-noto-cjk.", "apt-get install fonts-noto."),
        ("freebsd14", "Install Noto Sans CJK SC", "Install the Noto fonts"),
        ("darwin", "brew install --cask", "Font Book"),
        ("win32", "Microsoft YaHei", "for all users"),
    ],
)
def test_font_advice_suits_the_system(monkeypatch, platform, chinese, other):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        for_chinese, for_thai = missing_glyphs("题"), missing_glyphs("ก")
    assert "题 (U+9898)" in for_chinese and chinese in for_chinese
    assert other in for_thai and "CJK" not in for_thai
    assert ("apt-get" in for_chinese + for_thai) == (platform not in ("darwin", "win32"))


@pytest.mark.parametrize("advice", PANGO_COMMANDS.values(), ids=PANGO_COMMANDS)
def test_the_manual_gives_the_same_pango_command(advice):
    command = re.search(r"(brew|pacman|sudo) [^(]+(?= \()", advice)[0]
    assert command in (ROOT / "docs/install.md").read_text("utf-8")


def test_the_hook_leaves_hidden_files_and_folders_alone():
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    banks = ["check-items.yml", "v1.2/Items.YAML", "exams/item-bank/grade.8.yaml", "geometry/Q1.yml"]
    others = [".github/workflows/check-items.yml", "app/.circleci/bank.yml", ".gitlab-ci-items.yml", "items.json"]
    assert [name for name in banks + others if re.search(hook["files"], name)] == banks


@pytest.mark.slow
def test_the_script_that_checks_other_systems_passes_on_this_one():
    done = subprocess.run([sys.executable, ROOT / ".github/workflows/smoke.py"], capture_output=True)
    assert done.returncode == 0, done.stderr.decode(errors="replace")
