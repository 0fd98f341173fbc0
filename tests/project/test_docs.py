"""The manual's examples run, the example plugins install, and the references are current and leave nothing out."""

import dataclasses
import re
import runpy
import shutil
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, blocks, page, pdf_text, read_json, run, save, shell

from icc_report import api, toolkit
from icc_report.core.plugins import hooks
from icc_report.core.plugins.declarations import HOOKS

PAGES = sorted(path.name for path in (ROOT / "docs").glob("*.md"))


@pytest.fixture(scope="module")
def reference():
    """The names of scripts/reference.py."""
    return runpy.run_path(str(ROOT / "scripts/reference.py"))


def test_no_generated_part_is_stale(reference):
    stale = [name for name in PAGES if reference["regenerated"](page(name)) != page(name)]
    assert stale == [], "Run `make reference`."


def test_every_generated_part_is_on_one_page(reference):
    found = [match[2] for name in PAGES for match in reference["GENERATED"].finditer(page(name))]
    assert sorted(found) == sorted([*reference["PARTS"], *reference["NAME_GROUPS"]])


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


@pytest.mark.parametrize("name", PAGES)
def test_no_code_in_a_table_has_a_bar(name):
    """Escaped, the site shows its backslash; bare, GitHub ends the cell there. So name the choices in words."""
    rows = [line for line in page(name).splitlines() if line.startswith("|")]
    assert [code for row in rows for code in code_in(row) if "|" in code] == []


def test_every_page_is_in_the_navigation_and_the_readme():
    assert set(re.findall(r"[\w.-]+\.md", page("../mkdocs.yml"))) == set(PAGES)
    assert set(re.findall(r"\(docs/([\w.-]+\.md)", page("../README.md"))) == set(PAGES) - {"index.md"}


def test_the_page_on_parameters_opens_with_the_words_that_people_search_for():
    opening = page("parameters.md").partition("\n## ")[0]
    assert "Excel" in opening and "spreadsheet" in opening


def first_column(text, heading):
    """The names down the first column of the table with this heading."""
    tables = [block for block in text.split("\n\n") if block.startswith(f"| {heading} |")]
    return [name for table in tables for row in table.splitlines()[2:] for name in code_in(row.split("|")[1])]


def leading_names(spans):
    return {re.match(r"@?(\w*)", span)[1] for span in spans}


def explained_fields(text, kind):
    """The names down the first column of a type's own table, or else those in its row of the tables of types."""
    rows = [row for block in text.split("\n\n") if block.startswith("| Type |") for row in block.splitlines()]
    in_its_row = [name for row in rows if f"`{kind}`" in row.split("|")[1] for name in code_in(row.split("|")[2])]
    return leading_names([*first_column(text, "Every type"), *(first_column(text, f"`{kind}`") or in_its_row)])


def test_every_hook_and_field_is_explained():
    """A generated signature only lists a field, so this looks at the written tables."""
    text = page("hooks.md")
    assert {name for name in vars(hooks) if name.startswith("icc_")} == set(HOOKS)
    assert [hook for hook in HOOKS if f"\n## {hook}\n" not in text] == []
    public = [getattr(api, name) for name in api.__all__]
    others = [value for value in public if value.__module__.rpartition(".")[2] in ("blocks", "exports", "sample")]
    values = [value for value in [*vars(hooks).values(), *others] if dataclasses.is_dataclass(value)]
    fields = [(value.__name__, field.name) for value in values for field in dataclasses.fields(value)]
    missing = [(kind, name) for kind, name in fields if name not in explained_fields(text, kind) and name[0] != "_"]
    assert len(fields) > 50 and missing == []


def test_every_public_name_is_documented():
    """Functions and classes are in generated tables, but constants have no docstring to generate a row from."""
    prose = re.sub(r"(?ms)^```.*?^```", "", page("python.md") + page("hooks.md"))
    assert sorted(set(api.__all__) - leading_names(code_in(prose))) == []
    assert leading_names(first_column(page("toolkit.md"), "Name")) == set(toolkit.__all__)


def test_every_statistic_is_defined():
    registry = api.Registry(installed=False)
    assert sorted(first_column(page("data.md"), "Of an item")) == sorted(registry.item_statistics)
    assert sorted(first_column(page("data.md"), "Of a scale")) == sorted(registry.scale_statistics)


@pytest.fixture
def examples():
    """The options that load every plugin of hooks.md."""
    files = [save(f"{title}.py", text) for _, title, text in blocks("hooks.md") if title]
    return [word for file in files for word in ("--plugin", file)]


def test_the_hook_examples(examples):
    bank = save("bank.yaml", "- {id: Q1, a: 0.7, b: 0}")
    assert run("build", bank, *examples, "-o", "list.ids", "-o", "out.outline", "-o", "out.html").exit_code == 0
    assert Path("list.ids").read_text() == "Q1"
    assert "Peak information" in Path("out.outline").read_text().splitlines()
    assert "How many items reach each height." in Path("out.html").read_text("utf-8")
    assert "2 rasch" in run("check", save("a.dif", "0.5 1"), *examples).stderr
    assert run("plugins", "check", "four-options", *examples).exit_code == 0


def test_the_response_importer_and_statistic_examples(examples):
    marks = ["0,0,0", "1,0,0", "0,2,0", "1,2,0", "1,,1", "1,2,1", "1,2,1", "0,0,0"]
    rows = ["Handset,State,Q1,Q2,Q3", "H0,started,1,,", *(f"H{n},finished,{row}" for n, row in enumerate(marks, 1))]
    result = run("build", save("votes.csv", "\n".join(rows)), *examples, "-o", "out.json")
    assert result.exit_code == 0, result.stderr
    report = read_json("out.json")
    assert (report["data"]["kind"], report["data"]["people"]) == ("Handset export", 8)
    assert {"what": "Unfinished attempts, set aside", "count": 1, "names": []} in report["data"]["notes"]
    assert [item["evidence"]["zeros"] for item in report["items"]] == [3 / 8, 4 / 8, 5 / 8]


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
