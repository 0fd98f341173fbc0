"""The commands, Python and banks on every page of the manual work as printed.

A new block is run as soon as it is written; if it needs a file, add that to `prepare`. The plugins and templates in
the manual are run by test_docs.py.
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT, SAMPLE, blocks, run, save, shell

PAGES = ["../README.md", "../README.zh-CN.md", *sorted(path.name for path in (ROOT / "docs").glob("*.md"))]
# These set up the machine, or need the network or R.
NOT_RUN = re.compile(
    r"^(python3 -m venv|\. \.venv|pip install|sudo |brew |pacman |uv "
    r"|make (demo|test|validate)|\.venv/bin/python validation).*\n",
    re.MULTILINE,
)


def examples(*languages):
    return [
        pytest.param(name, text, id=name.removeprefix("../"))
        for name in PAGES
        for language, title, text in blocks(name)
        if language in languages and not title and name != "plugin-tutorial.md" and NOT_RUN.sub("", text)
    ]


def prepare(name, language):
    """The files that a page takes for granted."""
    shutil.copytree(ROOT / "examples", "examples")
    shutil.copy(SAMPLE, "sample_items.yaml")
    if language == "python":
        shutil.copy(SAMPLE, "bank.yaml")
        save("items.csv", "id,a,Location 2026,d1,d2\nQ1,1.1,0.3,0.5,-0.5\n")
    elif name == "parameters.md":
        (table,) = (text for _, title, text in blocks(name) if title == "parameters.csv")
        save("parameters.csv", table)
        save("gamma.csv", table.replace(",c,", ",gamma,"))
    elif name == "ci.md":
        save("banks/maths.yaml", "#\n" * 30 + "- {id: NUM-04, a: -0.75, b: 0}")
        save("bank.yaml", "- {id: Q1, b: 0}")
        shell("git init -qb main; git add bank.yaml; git -c user.name=A -c user.email=a@example.org commit -qm First")
        save("bank.yaml", "- {id: Q1, b: 1}")


def assert_outputs_exist(text):
    names = re.findall(r"-o (\S+)", text) + re.findall(r'"(\w+\.(?:html|json|svg|yaml))"', text)
    assert [name for name in names if not Path(name).stat().st_size] == []


@pytest.mark.slow
@pytest.mark.parametrize(("name", "text"), examples("sh"))
def test_shell_commands(name, text):
    prepare(name, "sh")
    shell(NOT_RUN.sub("", text))
    assert_outputs_exist(text)


@pytest.mark.slow
@pytest.mark.parametrize(("name", "text"), examples("console"))
def test_a_transcript(name, text):
    prepare(name, "console")
    command, *expected = text.removeprefix("$ ").splitlines()
    *printed, status = shell(f"{command} 2>&1 && echo 0 || echo $?").splitlines()
    assert status == {"ci.md": "1", "parameters.md": "2"}[name]
    for line in expected:
        assert re.search(".*".join(map(re.escape, line.split("…"))), "\n".join(printed))
    for offered in re.findall(r"^  (icc-report .*)", text, re.MULTILINE):
        shell(offered)


@pytest.mark.slow
def test_the_gitlab_job():
    (job,) = (text for _, title, text in blocks("ci.md") if title == ".gitlab-ci.yml")
    save("bank.yaml", "- {id: Q1, b: 0, stem: SECRET}")
    shell("\n".join(re.findall(r"- (icc-report .*)", job)))
    assert "SECRET" not in Path("public/index.html").read_text("utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(("name", "text"), examples("python"))
def test_python(name, text, capsys):
    prepare(name, "python")
    exec(text if "import " in text else f"from icc_report import *\n{text}", {})
    assert_outputs_exist(text)
    expected = {  # by a part of the example
        '"bank.yaml"))': "85% for an average examinee",
        'language="zh-CN"': "85%",
        "ImportOptions(": "Location 2026",
        'Responses("examples/answers.csv"': r"^-0\.2",
    }
    printed = capsys.readouterr().out
    assert [pattern for part, pattern in expected.items() if part in text and not re.search(pattern, printed)] == []


def ids_to_review(*arguments):
    return list(dict.fromkeys(re.findall(r"item (\w+): .*\[review\]", run("check", *arguments).stdout)))


def test_the_table_of_parameters_shows_what_its_page_says():
    prepare("parameters.md", "sh")
    assert ids_to_review("parameters.csv", "--D", "1") == ["Q3"]


def test_the_regrade_is_the_printed_table_and_corrects_the_wrong_key():
    prepare("regrade.md", "sh")
    (table,) = (text for language, _, text in blocks("regrade.md") if language == "csv")
    assert table == Path("examples/regrade.csv").read_text("utf-8")
    quiz = ["examples/answers.csv", "--key", "examples/quiz.yaml", "--blank", "wrong"]
    assert ids_to_review(*quiz) == ["Q9"]
    assert ids_to_review(*quiz, "--key", "examples/regrade.csv") == []


def test_the_survey_is_what_its_script_prints_and_shows_what_its_page_says():
    folder = ROOT / "examples"
    printed = subprocess.check_output([sys.executable, folder / "simulate_survey.py"], text=True)
    assert printed == (folder / "survey.csv").read_text("utf-8")
    findings = run("check", folder / "survey.csv", "--codebook", folder / "survey-codebook.csv").stdout
    assert re.findall(r"item (\w+): .*\[review\]", findings) == ["Q10"]


@pytest.mark.parametrize(("name", "text"), examples("yaml"))
def test_a_bank(name, text):
    items = "items: [{b: 0}]" if text.startswith("cutoffs:") else ""
    assert run("check", save("bank.yaml", text + items), "--fail-on", "review").exit_code == 0
