"""The manual's examples run, the example plugins install, and the references leave nothing out."""

import dataclasses
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, blocks, page, pdf_text, run, save

from icc_report.core import hooks
from icc_report.core.declarations import HOOKS


def shell(script):
    """Run commands as a user would. pip installs into a folder of this test, without the network."""
    site = Path("site").resolve()
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST")} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": str(site),
    }
    pip = f'pip() {{ python -m pip "$@" --quiet --no-index --no-deps --no-build-isolation --target "{site}"; }}'
    done = subprocess.run(["bash", "-ec", f"{pip}\n{script}"], env=environment, capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_the_tutorial():
    printed = ""
    for language, title, text in blocks("plugin-tutorial.md"):
        printed += shell(text) if language == "sh" else str(save(title, text))
    assert "Discrimination 1.53: high" in printed
    assert "icc-report-cauchy 0.1.0 (installed)" in printed
    assert "icc-report-cauchy 0.1.0" in Path("report.html").read_text("utf-8")


@pytest.mark.parametrize("name", ["lpe", "nominal", "house-style", "upper-lower"])
def test_an_example_plugin_installs_and_passes_its_tests(name):
    shutil.copytree(ROOT / "plugins" / name, name, ignore=shutil.ignore_patterns("build", "*.egg-info"))
    printed = shell(f"pip install ./{name}; rm -r {name}/icc_report_*; pytest {name}; icc-report plugins list")
    assert f"icc-report-{name} 0.1.0 (installed)" in printed


def test_every_hook_and_field_is_documented():
    reference = page("hooks.md")
    assert {name for name in vars(hooks) if name.startswith("icc_")} == set(HOOKS)
    assert [hook for hook in HOOKS if f"\n## {hook}\n" not in reference] == []
    values = [value for value in vars(hooks).values() if dataclasses.is_dataclass(value)]
    names = [name for value in values for name in (value.__name__, *(f.name for f in dataclasses.fields(value)))]
    assert [name for name in names if f"`{name}`" not in reference] == []


def test_the_hook_examples():
    examples = [
        word for _, title, text in blocks("hooks.md") if title for word in ("--plugin", save(f"{title}.py", text))
    ]
    assert run("build", save("bank.yaml", "- {id: Q1, a: 0.7, b: 0}"), *examples, "-o", "list.txt").exit_code == 0
    assert Path("list.txt").read_text() == "Q1"
    assert "2 rasch" in run("check", save("a.dif", "0.5 1"), *examples).stderr


def test_every_block_and_variable_is_documented():
    names = re.findall(r"{% block (\w+)", (ROOT / "templates/base.html.j2").read_text("utf-8"))
    names += re.findall(r"(--[\w-]+):", (ROOT / "templates/style/variables.css").read_text("utf-8"))
    assert len(names) > 20
    assert [name for name in names if f"`{name}`" not in page("templates.md")] == []


def test_the_template_examples():
    shutil.copytree(ROOT / "plugins/house-style/templates", "look")
    for _, title, text in blocks("templates.md"):
        if title:
            save(f"look/{title}", text)
    assert run("build", SAMPLE, "--templates", "look", "-o", "out.pdf").exit_code == 0
    assert pdf_text("out.pdf").count("Form A, item") == pdf_text("out.pdf").count("Revise") == 16
    assert "DejaVu-Serif" in shell("pdffonts out.pdf")
