"""The basic use of each command, and its exit status after a mistake."""

import json
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import CLOGLOG, SAMPLE, run, save


def test_curve_prints_the_textbook_table():
    lines = [line.split() for line in run("curve", "-b", "-1", "-a", "1.7").stdout.splitlines()]
    assert ["-3", "-3.400000000", "29.964100047", "30.964100047", "0.03229546"] in lines
    assert ["Difficulty", "-1.00:", "easy"] in lines


def test_curve_of_other_models():
    assert "0.26894142   0.46211716   0.26894142" in run("curve", "--thresholds", "-1,1").stdout
    assert "0.73105858" in run("curve", "-b", "0", "--model", "3pl").stdout
    assert "0.63212056" in run("curve", "-b", "0", "--model", "cloglog", "--plugin", save("c.py", CLOGLOG)).stdout


def test_curve_draws_a_figure():
    assert run("curve", "-b", "-1", "-o", "icc.svg").exit_code == 0
    svg = Path("icc.svg").read_text()
    assert "Ability" in svg and "Probability of Correct Response" in svg and "stroke-dasharray" in svg


@pytest.mark.slow
@pytest.mark.parametrize(
    "ids", [[], ["NUM-01"], ["NUM-01", "DAT-01"], [f"{t}-0{n}" for t in ("NUM", "GEO") for n in "1234"]]
)
def test_plot(ids):
    assert run("plot", SAMPLE, *ids, "-o", "figure.svg").exit_code == 0
    assert all(name in Path("figure.svg").read_text() for name in ids or ["Item map"])


@pytest.mark.slow
def test_init_then_build_names_the_report_after_the_bank():
    assert run("init", "mine.yaml").exit_code == 0
    result = run("build", "mine.yaml")
    assert (result.stdout, result.stderr) == ("", "Wrote mine.html: 16 items, 3 to review.\n")
    assert "NUM-01" in Path("mine.html").read_text()


def test_init_needs_force_to_replace_a_file():
    path = save("sample_items.yaml", "mine")
    assert (run("init").exit_code, path.read_text()) == (2, "mine")
    assert (run("init", "--force").exit_code, path.read_bytes()) == (0, SAMPLE.read_bytes())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["build", "absent.yaml"], "absent.yaml: cannot be read"),
        (["build", SAMPLE, "-o", "report.odt"], "no format has the suffix '.odt'"),
        (["build", SAMPLE, "--where", "topic=Algbra"], "Did you mean 'Algebra'?"),
        (["build", SAMPLE, "--where", "colour=red"], "No item has a field 'colour'"),
        (["build", SAMPLE, "--language", "tlh"], "zh-CN"),
        (["plot", SAMPLE, "NUM-1", "-o", "a.png"], "Did you mean 'NUM-01'?"),
        (["plot", SAMPLE, "-o", "a.gif"], ".png, .svg or .pdf"),
        (["curve", "-b", "0", "-c", "20"], "write 0.20"),
        (["check", SAMPLE, "--fail-on", "hihg-guessing"], "Did you mean 'high-guessing'?"),
    ],
)
def test_a_mistake_exits_with_2_and_writes_nothing(arguments, words):
    result = run(*arguments)
    assert (result.exit_code, list(Path().iterdir())) == (2, [])
    assert words in result.stderr


def test_an_input_is_never_overwritten():
    bank = save("bank.json", '[{"b": 0}]')
    Path("link.json").symlink_to(bank)
    assert run("build", bank, "-o", "link.json").exit_code == 2
    assert json.loads(bank.read_text()) == [{"b": 0}]


def test_version():
    assert run("--version").stdout.startswith("icc-report 0.")


@pytest.mark.slow
def test_a_missing_pango_is_one_message_and_html_does_without_it():
    save("broken/weasyprint.py", "print('banner'); raise OSError('cannot load library libgobject')")
    command = [Path(sys.executable).with_name("icc-report"), "build", SAMPLE, "-o"]
    pdf, html = (
        subprocess.run([*command, name], env={"PYTHONPATH": "broken"}, capture_output=True, text=True)
        for name in ("report.pdf", "report.html")
    )
    assert (pdf.returncode, pdf.stdout, html.returncode) == (2, "", 0)
    assert "apt-get install libpango" in pdf.stderr and pdf.stderr.count("\n") == 1


@pytest.mark.parametrize("command", ["build", "import", "calibrate"])
def test_a_folder_is_no_input(command):
    result = run(command, ".")
    assert result.exit_code == 2 and "cannot be read" in result.stderr
