"""The manual's examples run, the example plugins install, and the references leave nothing out."""

import dataclasses
import re
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, blocks, page, pdf_text, run, save, shell

from icc_report.core import hooks
from icc_report.core.declarations import HOOKS


@pytest.mark.slow
def test_the_tutorial():
    printed = ""
    for language, title, text in blocks("plugin-tutorial.md"):
        printed += shell(text) if language == "sh" else str(save(title, text))
    assert "Discrimination 1.53: high" in printed
    assert "icc-report-cauchy 0.1.0 (installed)" in printed
    assert "icc-report-cauchy 0.1.0" in Path("report.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["lpe", "nominal", "house-style", "upper-lower"])
def test_an_example_plugin_installs_and_passes_its_tests(name):
    shutil.copytree(ROOT / "plugins" / name, name, ignore=shutil.ignore_patterns("build", "*.egg-info"))
    printed = shell(f"pip install ./{name}; rm -r {name}/icc_report_*; pytest {name}; icc-report plugins list")
    assert f"icc-report-{name} 0.1.0 (installed)" in printed


def code_in(text):
    return re.findall(r"`([^`]+)`", text)


def first_column(text, heading):
    """The names down the first column of the table with this heading."""
    tables = [block for block in text.split("\n\n") if block.startswith(f"| {heading} |")]
    return [name for table in tables for row in table.splitlines()[2:] for name in code_in(row.split("|")[1])]


def fields_by_type(text, types):
    """A type's fields are in its own table; else in its row of a table; else in the prose that follows its name.

    A paragraph that names no type is about the first that its section's prose named.
    """
    prose = {kind: [] for kind in types}
    for section in re.sub(r"(?ms)^```.*?^```", "", text).split("\n## ")[1:]:
        subject = None
        for paragraph in (block for block in section.split("\n\n") if not block.startswith("|")):
            owner = subject
            for name in code_in(paragraph):
                if name in types:
                    owner, subject = name, subject or name
                elif owner:
                    prose[owner].append(name)
    rows = {kind: code_in("".join(re.findall(rf"(?m)^\| `{kind}` \|(.*)", text))) for kind in types}
    return {kind: first_column(text, f"`{kind}`") or rows[kind] or prose[kind] for kind in types}


def test_every_hook_and_field_is_documented():
    reference = page("hooks.md")
    assert {name for name in vars(hooks) if name.startswith("icc_")} == set(HOOKS)
    assert [hook for hook in HOOKS if f"\n## {hook}\n" not in reference] == []
    values = [value for value in vars(hooks).values() if dataclasses.is_dataclass(value)]
    documented = fields_by_type(reference, [value.__name__ for value in values])
    fields = [(value.__name__, field.name) for value in values for field in dataclasses.fields(value)]
    assert len(fields) > 50 and [(kind, name) for kind, name in fields if name not in documented[kind]] == []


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
    documented = [name for heading in ("Block", "Variables") for name in first_column(page("templates.md"), heading)]
    assert sorted(set(names)) == sorted(documented)


@pytest.mark.slow
def test_the_template_examples():
    shutil.copytree(ROOT / "plugins/house-style/templates", "look")
    for _, title, text in blocks("templates.md"):
        if title:
            save(f"look/{title}", text)
    assert run("build", SAMPLE, "--templates", "look", "-o", "out.pdf").exit_code == 0
    assert pdf_text("out.pdf").count("Form A, item") == pdf_text("out.pdf").count("Revise") == 16
    assert "DejaVu-Serif" in shell("pdffonts out.pdf")
