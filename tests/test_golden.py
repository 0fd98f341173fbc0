"""The sample's report, and that of examples/ with responses, word for word.

After a change that you meant, run `make golden` and read the diff of tests/golden. These files only show that
something changed; test_figures.py and test_drawings.py say whether it is right.
"""

import json
import re
from pathlib import Path

import pytest
from helpers import leaves, read_json

import icc_report

GOLDEN = Path(__file__).with_name("golden")
pytestmark = pytest.mark.parametrize("case", ["sample", "quiz"], indirect=True)


@pytest.fixture
def golden(request):
    def path_of(name, text):
        if request.config.getoption("--rewrite-golden"):
            (GOLDEN / name).write_text(text + "\n", "utf-8", newline="\n")
        return GOLDEN / name

    return path_of


def test_the_visible_text(case, golden):
    text = "\n".join(case.page().lines).replace(f"icc-report {icc_report.__version__}", "icc-report VERSION")
    text = text.replace("\n#", "\n\n#")
    assert text.splitlines() == golden(f"{case.name}.txt", text).read_text("utf-8").splitlines()


def test_the_json(case, golden):
    rounded = json.loads(case.file("json").read_bytes(), parse_float=lambda number: round(float(number), 4) + 0.0)
    text = json.dumps(rounded, indent=1, ensure_ascii=False)
    text = re.sub(r'\[\s+([^][{}"]+?)\s+\]', lambda numbers: f"[{' '.join(numbers[1].split())}]", text)
    # A tolerance, as another machine may round the last digit the other way.
    assert leaves(case.json) == pytest.approx(leaves(read_json(golden(f"{case.name}.json", text))), abs=1e-4)
