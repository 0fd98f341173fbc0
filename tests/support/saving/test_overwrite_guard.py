"""An output replaces only what we wrote, and a failed or killed build leaves the old files whole."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pikepdf
import pytest
from helpers import BUILT_IN, ROOT, SAMPLE, done, everything_in, offering, run, save, snapshot, workbook
from PIL import Image

from icc_report import IccReportError, load_bank, write_bank

RELEASED = ROOT / "tests/released"
# Each command, without the name of its output, and the formats that are tried with it.
COMMANDS = {
    "build bank.yaml -o": "html md txt pdf docx json csv xlsx",
    "compare old.yaml bank.yaml -o": "md csv",
    "link bank.yaml --to old.yaml -o": "yaml json",
    "score bank.yaml --responses answers.csv -o": "csv xlsx",
    "plot bank.yaml Q1 -o": "svg png pdf",
    "calibrate answers.csv -o": "yaml",
    "import table.csv -o": "yaml",
    "build answers.csv -o report.json --save-bank": "yaml",
    "build bank.yaml --plugin own.py -o": "own",
}
OWN_WRITER = offering("icc_writers", "Writer('own', '.own', lambda analysis, _: repr(analysis.items[1].item).encode())")
BINARY = (".pdf", ".png", ".docx", ".xlsx")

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


def write_inputs(version):
    """Write the input of every command. Each version gives other outputs."""
    save("old.yaml", "".join(f"- {{id: Q{n}, b: {n / 10}}}\n" for n in range(4)))
    save("bank.yaml", "".join(f"- {{id: Q{n}, b: {(version + 1) * n / 5}}}\n" for n in range(4)))
    save("table.csv", f"id,b\nQ1,{version}\n")
    rows = ["0,0,0,0", "1,0,0,0", "0,1,0,0", "1,1,0,0", "1,0,1,0", "1,1,1,0", "1,1,0,1", "1,1,1,1"] * 5
    save("answers.csv", "\n".join(["Q0,Q1,Q2,Q3", *rows, *["0,1,1,1"] * version]))
    save("own.py", OWN_WRITER)


@pytest.fixture(
    params=[
        pytest.param([*words.split(), f"out/result.{suffix}"], id=f"{words} {suffix}", marks=pytest.mark.slow)
        for words, suffixes in COMMANDS.items()
        for suffix in suffixes.split()
    ]
)
def command(request):
    """A command that has been run once. Its last word is its output."""
    write_inputs(0)
    done(*request.param)
    return request.param


def replace_in_part(path, part, old, new):
    """Change one part of a zip package, and keep all other parts and all dates."""
    with zipfile.ZipFile(path) as package:
        parts = [(info, package.read(info)) for info in package.infolist()]
    with zipfile.ZipFile(path, "w") as package:
        for info, data in parts:
            package.writestr(info, data.replace(old, new, 1) if info.filename == part else data)


def edit(path):
    """Change one value, and keep the file's metadata and any checksum in it."""
    before = path.read_bytes()
    if path.suffix == ".xlsx":
        replace_in_part(path, "xl/worksheets/sheet1.xml", b"<v>0</v>", b"<v>1</v>")
    elif path.suffix == ".docx":
        replace_in_part(path, "word/document.xml", b">Q1<", b">Q7<")
    elif path.suffix == ".pdf":
        path.write_bytes(before.replace(b"stream\n", b"stream\n ", 1))
    elif path.suffix == ".png":
        path.write_bytes(before.replace(b"Software", b"Comments"))
    else:
        path.write_bytes(before.replace(b"1", b"7", 1))
    assert path.read_bytes() != before


def assert_refused(*command, name):
    before = snapshot()
    result = run(*command)
    assert (result.exit_code, snapshot()) == (2, before)
    assert f"{name} is in the way" in result.stderr and "--force" in result.stderr


def test_an_edit_survives_until_force_is_passed(command):
    output = Path(command[-1])
    original = output.read_bytes()
    edit(output)
    assert_refused(*command, name=output)
    done(*command, "--force")
    assert output.read_bytes() == original


def test_an_untouched_output_is_rebuilt_here_and_in_a_checkout_with_other_line_ends(command, monkeypatch):
    output = Path(command[-1])
    first = snapshot("out")
    done(*command)
    assert snapshot("out") == first

    for path, data in first.items():
        if path.suffix not in BINARY:
            data = data.replace(b"\r\n", b"\n") if b"\r\n" in data else data.replace(b"\n", b"\r\n")
        ("checkout" / path).parent.mkdir(parents=True, exist_ok=True)
        ("checkout" / path).write_bytes(data)
    write_inputs(1)
    done(*command)
    second = snapshot("out")
    assert second[output] != first[output]

    monkeypatch.chdir("checkout")
    write_inputs(1)
    done(*command)
    assert output.read_bytes() == second[output]


def test_only_a_file_without_room_for_a_checksum_has_a_manifest(command):
    suffix = Path(command[-1]).suffix
    needs_one = suffix in (".csv", ".json", ".own") or (command[0], suffix) == ("build", ".md")
    assert Path(f"out/.result{suffix}.icc-report.json").exists() == needs_one


@pytest.mark.parametrize("name", ["notes.md", "notes.csv", "notes.docx"])
def test_someone_elses_file_is_kept(name):
    assert_refused("build", bank(0), "-o", save(name, "# Notes\n\nMade with icc-report 0.1.0, and by hand."), name=name)


def test_an_empty_file_is_replaced():
    done("build", bank(0), "-o", save("out.json", ""))
    assert "SECRET" in Path("out.json").read_text()


def test_the_figure_of_the_curve_command_follows_the_rule():
    done("curve", "-b", "0", "-o", "icc.svg")
    done("curve", "-b", "1", "-o", "icc.svg")
    edit(Path("icc.svg"))
    assert_refused("curve", "-b", "1", "-o", "icc.svg", name="icc.svg")


def test_a_row_added_to_the_scores_survives():
    write_inputs(0)
    done("score", "answers.csv")
    Path("scores.csv").write_bytes(Path("scores.csv").read_bytes() + b"late,,4,3,,,,\r\n")
    assert_refused("score", "answers.csv", name="scores.csv")


@pytest.mark.slow
def test_an_edited_picture_of_a_markdown_report_survives():
    done("build", bank(0), "-o", "out.md")
    edit(picture := Path("out-files/scale-1-information.svg"))
    assert_refused("build", bank(1), "-o", "out.md", name=picture)


def test_a_title_changed_in_a_workbooks_properties_survives():
    done("build", bank(0), "-o", "out.xlsx")
    replace_in_part("out.xlsx", "docProps/core.xml", b"<dc:title>", b"<dc:title>My ")
    assert_refused("build", "bank.yaml", "-o", "out.xlsx", name="out.xlsx")


@pytest.mark.slow
def test_a_comment_in_a_pdf_survives(sample):
    with pikepdf.open(sample / "report.pdf") as pdf:
        pdf.pages[0].Annots.append(pikepdf.Dictionary(Subtype=pikepdf.Name.Text, Contents="Reject"))
        pdf.save("saved.pdf")
    Path("appended.pdf").write_bytes((sample / "report.pdf").read_bytes() + b"99 0 obj (Reject) endobj\n")
    for name in ("saved.pdf", "appended.pdf"):
        assert_refused("build", SAMPLE, "-o", name, name=name)


@pytest.mark.slow
def test_a_pdf_and_a_png_stay_valid_with_their_checksums(sample):
    for name in ("figure.pdf", "figure.png"):
        done("curve", "-b", "0", "-o", name)
    for path in (Path("figure.pdf"), sample / "report.pdf"):
        with pikepdf.open(path, attempt_recovery=False) as pdf:
            assert pdf.get_warnings() == [] and path.read_bytes().endswith(b"%%EOF\n")
    Image.open("figure.png").verify()
    assert Image.open("figure.png").text["Comment"].startswith("icc-report ")


def test_a_csv_without_its_manifest_is_replaced_only_by_the_same_content():
    done("build", bank(0), "-o", "first.csv")
    Path("first.csv").rename("moved.csv")
    assert_refused("build", bank(1), "-o", "moved.csv", name="moved.csv")
    done("build", bank(0), "-o", "moved.csv")
    done("build", bank(1), "-o", "moved.csv")


def test_a_manifest_that_is_a_link_is_not_written_through():
    Path(".out.csv.icc-report.json").symlink_to(save("notes.txt", "mine"))
    assert "is a link" in run("build", bank(0), "-o", "out.csv", "--force").stderr
    assert Path("notes.txt").read_text() == "mine"


def test_a_pipe_is_refused_and_gets_no_manifest():
    os.mkfifo("out.csv")
    assert "it is a folder or a device" in run("build", bank(0), "-o", "out.csv").stderr
    assert sorted(os.listdir()) == ["bank.yaml", "out.csv"]


@pytest.mark.parametrize("name", ["mine.html", "mine.csv"])
def test_a_refusal_comes_before_a_format_with_a_checksum_is_rendered(name):
    plugin = save("own.py", offering("icc_writers", "Writer('failing', '.svg', lambda *_: 1 / 0)"))
    result = run("build", bank(0), "--plugin", plugin, "-o", "out.svg", "-o", save(name, "mine"))
    assert f"{name} is in the way" in result.stderr


@pytest.mark.parametrize(("command", "name"), [("calibrate", "a.yaml"), ("import", "a.yaml"), ("score", "a.xlsx")])
def test_a_refusal_comes_before_the_input_is_read(command, name):
    assert_refused(command, "absent.csv", "-o", save(name, "mine"), name=name)


def test_a_writers_own_test_of_its_files_is_accepted_and_not_asked():
    plugin = save("own.py", offering("icc_writers", "Writer('x', '.x', lambda *_: b'new', recognizes=lambda _: True)"))
    done("build", bank(0), "--plugin", plugin, "-o", "a.x")
    save("a.x", "edited")
    assert "a.x is in the way" in run("build", "bank.yaml", "--plugin", plugin, "-o", "a.x").stderr


def test_write_bank_follows_the_rule():
    loaded = load_bank(SAMPLE, plugins=BUILT_IN)
    with pytest.raises(IccReportError, match="is in the way"):
        write_bank(loaded, save("mine.yaml", "- b: 0"))
    write_bank(loaded, "mine.yaml", force=True)
    write_bank(load_bank(bank(0), plugins=BUILT_IN), "mine.yaml", sealed=True)
    assert "SECRET" in Path("mine.yaml").read_text()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["report.html", "report.md", "report.txt", "report.docx", "saved.yaml", "linked.yaml"])
def test_a_file_with_a_checksum_from_version_0_2_is_rebuilt_until_it_is_edited(name):
    write_inputs(1)
    command = ["import", "table.csv"] if name.endswith(".yaml") else ["build", "bank.yaml"]
    for folder in ("untouched", "edited"):
        shutil.copytree(RELEASED / "0.2.0/reports", folder)
    done(*command, "-o", untouched := Path("untouched", name))
    assert everything_in(untouched) != everything_in(Path("edited", name))
    edit(edited := Path("edited", name))
    assert_refused(*command, "-o", edited, name=edited)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "name"),
    [
        *(("build bank.yaml", f"0.2.0/reports/report.{suffix}") for suffix in ("pdf", "json", "csv", "xlsx")),
        *(("score answers.csv", f"0.2.0/reports/scores.{suffix}") for suffix in ("csv", "xlsx")),
        ("plot bank.yaml", "0.2.0/reports/figure.svg"),
        *(("build bank.yaml", f"reports/en/report.{suffix}") for suffix in ("html", "md")),
    ],
)
def test_a_released_file_without_a_checksum_needs_force_once(words, name):
    shutil.copytree((RELEASED / name).parent, "out")
    output = Path("out", Path(name).name)
    command = [*words.split(), "-o", output]
    write_inputs(0)
    assert_refused(*command, name=output)
    done(*command, "--force")
    write_inputs(1)
    done(*command)


@pytest.mark.slow
def test_a_report_from_a_template_of_ones_own_is_rebuilt():
    save("look/report.html.j2", "<html>{{ analysis.items[0].item.parameters.b }}</html>")
    assert [run("build", bank(b), "--templates", "look").exit_code for b in (0, 1)] == [0, 0]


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
@pytest.mark.parametrize("moves", [1, 2])
def test_a_csv_is_still_ours_after_a_build_was_killed(moves):
    done("build", bank(0), "-o", "out/a.csv")
    killed_after(moves, "build", bank(1), "-o", "out/a.csv")
    for folder in ("out", "clean"):
        done("build", bank(2), "-o", f"{folder}/a.csv")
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
    assert sorted(os.listdir()) == [".out.json.icc-report.json", "bank.yaml", "out.json", "sample_items.yaml"]
