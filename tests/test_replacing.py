"""An output replaces only what we wrote, and a failed or killed build leaves the old files whole."""

import os
import subprocess
import sys
import zipfile
from pathlib import Path

import pikepdf
import pytest
from helpers import FORMATS, SAMPLE, offering, run, save, snapshot, workbook

DYING = """
import os, sys
from icc_report.cli import main

moves, move = iter(range(int(sys.argv.pop(1)))), os.replace
os.replace = lambda *paths: move(*paths) if next(moves, None) is not None else os._exit(9)
main()
"""


def bank(b, stem="SECRET"):
    return save("bank.yaml", "".join(f"- {{id: Q{n}, b: {b + n / 10}, stem: {stem}}}\n" for n in range(4)))


def killed_after(moves, *arguments):
    assert subprocess.run([sys.executable, save("dying.py", DYING), str(moves), *map(str, arguments)]).returncode == 9


def fail_on_move(monkeypatch, name, error):
    def replace(source, target):
        if Path(target).name == name:
            raise error
        move(source, target)

    move = os.replace
    monkeypatch.setattr(os, "replace", replace)


def test_the_workbook_that_a_bank_came_from_is_not_replaced():
    before = Path(workbook("items.xlsx", Sheet1=[["b"], [0.5]])).read_bytes()
    run("import", "items.xlsx")
    result = run("build", "items.yaml", "-o", "items.xlsx")
    assert (result.exit_code, Path("items.xlsx").read_bytes()) == (2, before) and "--force" in result.stderr
    assert run("build", "items.yaml", "-o", "items.xlsx", "--force").exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    "command",
    [
        *(["build", SAMPLE, "-o", name] for name in FORMATS),
        *(["compare", SAMPLE, SAMPLE, "-o", f"changes.{suffix}"] for suffix in ("md", "html", "pdf", "txt")),
        *(["plot", SAMPLE, "NUM-01", "-o", f"figure.{suffix}"] for suffix in ("png", "svg", "pdf")),
        ["curve", "-b", "0", "-o", "icc.svg"],
    ],
    ids=lambda command: f"{command[0]} {command[-1]}",
)
def test_someone_elses_file_needs_force_and_our_own_does_not(command):
    theirs = save(command[-1], "# Notes\n\nMade with icc-report, and by hand.\n")
    assert run(*command).exit_code == 2 and theirs.read_text().startswith("# Notes")
    assert run(*command, "--force").exit_code == 0
    english = theirs.read_bytes()
    assert run(*command, "--language", "zh-CN").exit_code == 0 and theirs.read_bytes() != english
    assert run(*command).exit_code == 0


def append(path):
    path.write_bytes(path.read_bytes() + b"My note.\n")


def reword(path):
    path.write_bytes(path.read_bytes().replace(b"SECRET", b"Better"))


def add_column(path):
    path.write_bytes(path.read_bytes().replace(b"\r\n", b",My verdict\r\n"))


def annotate(path):
    with pikepdf.open(path, allow_overwriting_input=True) as pdf:
        pdf.pages[0].Annots.append(pikepdf.Dictionary(Subtype=pikepdf.Name.Text, Contents="Reject"))
        pdf.save()


def save_again(path):
    with zipfile.ZipFile(path) as book:
        parts = {name: book.read(name) for name in book.namelist()}
    with zipfile.ZipFile(path, "w") as book:
        for name, data in parts.items():
            book.writestr(
                name, data.replace(b"2000-01-01T00:00:00Z</dcterms:mod", b"2027-01-01T09:30:00Z</dcterms:mod")
            )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("output", "edited", "edit"),
    [
        ("out.md", "out.md", append),
        ("out.md", "out.md", reword),
        ("out.md", "out-files/scale-1-information.svg", append),
        ("out.html", "out.html", reword),
        ("out.csv", "out.csv", add_column),
        ("out.pdf", "out.pdf", annotate),
        ("out.xlsx", "out.xlsx", save_again),
    ],
)
def test_an_edit_is_not_lost(output, edited, edit):
    run("build", bank(0), "-o", output)
    edit(Path(edited))
    bank(1)
    before = snapshot()
    result = run("build", "bank.yaml", "-o", output)
    assert (result.exit_code, snapshot()) == (2, before) and "--force" in result.stderr
    assert run("build", "bank.yaml", "-o", output, "--force").exit_code == 0


@pytest.mark.slow
def test_line_ends_that_git_changed_and_an_empty_file_are_no_edit():
    run("build", bank(0), "-o", "out.md", "-o", "out.html")
    for path, data in snapshot().items():
        path.write_bytes(data.replace(b"\n", b"\r\n"))
    Path("out.json").touch()
    assert run("build", bank(1), "-o", "out.md", "-o", "out.html", "-o", "out.json").exit_code == 0


@pytest.mark.slow
def test_a_report_from_a_template_of_ones_own_is_rebuilt():
    save("look/report.html.j2", "<html>{{ analysis.items[0].item.parameters.b }}</html>")
    assert [run("build", bank(b), "--templates", "look").exit_code for b in (0, 1)] == [0, 0]


def test_a_plugins_format_is_replaced():
    plugin = save("own.py", offering("icc_writers", "Writer('x', '.x', lambda *_: b'new')"))
    assert run("build", bank(0), "--plugin", plugin, "-o", save("a.x", "old")).exit_code == 0
    assert Path("a.x").read_text() == "new"


@pytest.mark.slow
@pytest.mark.parametrize("moves", [0, 3])
def test_a_killed_build_leaves_no_secret_beside_the_redacted_one_after_it(moves):
    killed_after(moves, "build", bank(0), "-o", "out/index.md", "-o", "out/all.json")
    assert any(b"SECRET" in data for data in snapshot("out").values())
    assert run("build", "bank.yaml", "-o", "out/index.md", "--redact").exit_code == 0
    assert [path for path, data in snapshot("out").items() if b"SECRET" in data] == []


@pytest.mark.slow
@pytest.mark.parametrize(("moves", "is_rebuild"), [(1, True), (2, True), (5, False), (9, True)])
def test_the_next_build_mends_one_that_was_killed_while_it_moved_files(moves, is_rebuild):
    run("build", bank(2), "-o", "clean/index.md")
    if is_rebuild:
        run("build", bank(0), "-o", "out/index.md")
    killed_after(moves, "build", bank(1), "-o", "out/index.md")
    assert run("build", bank(2), "-o", "out/index.md").exit_code == 0
    assert sorted(snapshot("out").values()) == sorted(snapshot("clean").values())


@pytest.mark.slow
def test_ctrl_c_while_files_are_moved_leaves_the_old_ones(monkeypatch):
    run("build", bank(0), "-o", "out/index.md")
    before = snapshot("out")
    with monkeypatch.context() as patch:
        fail_on_move(patch, "scale-1-item-map.svg", KeyboardInterrupt)
        assert run("build", bank(1), "-o", "out/index.md").exit_code == 130
    assert snapshot("out") == before


def test_a_locked_output_leaves_the_other_as_it_was(monkeypatch):
    run("build", bank(0), "-o", "out/a.json", "-o", "out/a.xlsx")
    before = snapshot("out")
    fail_on_move(monkeypatch, "a.xlsx", PermissionError(13, "Access is denied"))
    result = run("build", bank(1), "-o", "out/a.json", "-o", "out/new.csv", "-o", "out/a.xlsx")
    assert (result.exit_code, snapshot("out")) == (2, before) and "close it in Excel" in result.stderr


def test_the_drafts_of_a_build_that_is_running_are_left_alone(monkeypatch):
    def replace(*paths):
        subprocess.run([sys.executable, "-c", "from icc_report.cli import main; main()", "init"], check=True)
        move(*paths)

    move = os.replace
    monkeypatch.setattr(os, "replace", replace)
    assert run("build", bank(0), "-o", "out.json").exit_code == 0
    assert sorted(os.listdir()) == ["bank.yaml", "out.json", "sample_items.yaml"]
