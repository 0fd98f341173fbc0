"""Whole documents, word for word and number for number.

After a change that you meant, run `make golden` and read the diff of tests/golden. These files only show that
something changed; test_printed_numbers.py and test_drawn_values.py say whether it is right.
"""

import json
import re
from pathlib import Path

import pytest
from helpers import ROOT, csv_rows, done, leaves, read_json
from reading import read

import icc_report

GOLDEN = ROOT / "tests/golden"
STORED = ROOT / "tests/released/0.2.0"  # inputs that never change
YEAR_1, YEAR_2 = STORED / "banks/year-1.yaml", STORED / "banks/year-2.yaml"
FIRST, SECOND = STORED / "decisions/year-1-first.csv", STORED / "decisions/year-1-second.csv"
COMMANDS = {
    "fairness": ["build", YEAR_1, "--responses", STORED / "banks/year-1.csv", "--group", "language", "--cards=review"],
    "decisions": ["build", YEAR_1, "--decisions", FIRST, "--decisions", SECOND, "--cards=review"],
    "forms": ["build", YEAR_1, "--cards", "none"],
    "linking": ["link", YEAR_2, "--to", YEAR_1],
    "comparison": ["compare", YEAR_1, STORED / "banks/linked.yaml"],
}


@pytest.fixture
def golden(request):
    def path_of(name, text):
        if request.config.getoption("--rewrite-golden"):
            (GOLDEN / name).write_text(text + "\n", "utf-8", newline="\n")
        return GOLDEN / name

    return path_of


def assert_same_text(page, name, golden):
    text = "\n".join(page.lines).replace(f"icc-report {icc_report.__version__}", "icc-report VERSION")
    text = text.replace("\n#", "\n\n#")
    assert text.splitlines() == golden(f"{name}.txt", text).read_text("utf-8").splitlines()


def assert_same_json(path, name, golden):
    rounded = json.loads(Path(path).read_bytes(), parse_float=lambda number: round(float(number), 4) + 0.0)
    text = json.dumps(rounded, indent=1, ensure_ascii=False)
    text = re.sub(r'\[\s+([^][{}"]+?)\s+\]', lambda numbers: f"[{' '.join(numbers[1].split())}]", text)
    # A tolerance, as another machine may round the last digit the other way.
    assert leaves(read_json(path)) == pytest.approx(leaves(read_json(golden(f"{name}.json", text))), abs=1e-4)


@pytest.mark.parametrize("case", ["sample", "quiz"], indirect=True)
def test_a_report(case, golden):
    assert_same_text(case.page(), case.name, golden)
    assert_same_json(case.file("json"), case.name, golden)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_document(name, golden):
    done(*COMMANDS[name], "-o", "now.html", "-o", "now.json", "-o", "now.csv")
    assert_same_text(read("now.html"), name, golden)
    assert_same_json("now.json", name, golden)
    columns = list(csv_rows("now.csv")[0])
    assert columns == golden(f"{name}.columns.txt", "\n".join(columns)).read_text("utf-8").splitlines()
