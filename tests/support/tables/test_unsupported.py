"""A file that we cannot read is named for what it is, and only YAML is called bad YAML."""

import zipfile
from pathlib import Path

import pytest
from helpers import SAMPLE, done, run, save, workbook

ROWS = "".join(f"\n{n},Word,80,{n % 2},{n % 3}" for n in range(1, 30))
PAGE = "<!DOCTYPE html>\n<HTML><table><tr><td>1</td></tr></table></HTML>"
FILES = {
    "statistics.csv": (
        "\ufeffQuiz name\nUnit 4\n\nQ#,Question name,Attempts,Facility index,Discriminative efficiency" + ROWS,
        "download Responses or Grades",
    ),
    "analysis.csv": (
        "Question Id,Question Title,Answered Student Count,Difficulty Index,Alpha" + ROWS,
        "download the Student Analysis",
    ),
    "model.out": ("Mplus VERSION 8.11\nMUTHEN & MUTHEN\n\n  TITLE:  a test\n  DATA:  FILE IS t.dat;", "This is Mplus"),
    "model.txt": ("Mplus VERSION 8.11\nMUTHEN & MUTHEN", "This is Mplus"),
    "model.shw": (f"{'=' * 80}\nA test  09:00\nSUMMARY OF THE ESTIMATION\n{'=' * 80}", "This is ConQuest"),
    "samples.jsonl": ("".join(f'{{"doc": {n}, "x": {n % 2}, "y": {n % 3}}}\n' for n in range(30)), "This is JSON"),
    "people.json": ('[{"name": "Ann", "Q1": 1}]', "This is JSON"),
    "results.html": (PAGE, "This is a web page"),
    "results.xls": (PAGE, "This is a web page"),
}


@pytest.mark.parametrize("command", [["build"], ["import"], ["calibrate"], ["build", SAMPLE, "--responses"]])
@pytest.mark.parametrize("name", FILES)
def test_a_file_is_named(name, command):
    text, words = FILES[name]
    Path(name).write_text(text, "utf-8")
    result = run(*command, name, "-o", "out.json" if command[0] == "build" else "out.yaml")
    assert result.exit_code == 2 and words in result.stderr
    assert "YAML" not in result.stderr and "the bank has" not in result.stderr


def test_a_web_page_in_utf_16_is_named():
    Path("results.xls").write_text(PAGE, "utf-16")
    assert "This is a web page" in run("build", "results.xls").stderr


@pytest.mark.parametrize("command", ["build", "calibrate"])
def test_an_archive_is_named_even_if_it_holds_a_workbook(command):
    with zipfile.ZipFile("results.zip", "w") as archive:
        archive.write(workbook("t.xlsx", Items=[["b"], [0]]))
    assert "This is a ZIP archive" in run(command, "results.zip").stderr


def test_an_unknown_text_is_not_called_yaml():
    message = run("build", save("notes.log", "Run: 1: ok\n  more: text")).stderr
    assert "no importer recognises it" in message and "YAML" not in message


@pytest.mark.parametrize("name", ["bank.yaml", "bank"])
def test_yaml_is_known_by_its_suffix_or_its_content(name):
    assert "not valid YAML" in run("build", save(name, "items:\n- {b: 0")).stderr


@pytest.mark.parametrize("text", ['{"items": [{"b": B}]}', '[{"id": "x", "b": B}]'])
def test_a_bank_in_json_keeps_its_own_messages(text):
    done("check", save("bank.json", text.replace("B", "0")))
    assert "b is 'high'" in run("check", save("bank.json", text.replace("B", '"high"'))).stdout
