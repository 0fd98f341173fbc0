"""Each tool's export, read and calibrated, on a class and on ten times a large course: exports.py [LAYOUT]..."""

import contextlib
import logging
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

import polars
import pyreadstat
from measure import COMMAND, cost, heading, row

from icc_report import Registry, calibrate

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))  # first, as it has an exports.py too
import exports

PEOPLE = (40, 1000, 10_000)
QUESTIONS = 30
REGISTRY = Registry(installed=False)
ONE_OF_EACH = [
    *("moodle-grades", "moodle-responses", "canvas", "blackboard", "google-quiz", "microsoft-quiz", "gradescope"),
    *("zipgrade", "qualtrics", "wjx"),
]


def export(name: str, people: int, save=exports.as_csv) -> Path:
    layout = exports.EXPORTS[name]
    return save(layout.file, layout.rows(layout.truth(QUESTIONS, people)))


def marks(truth: exports.Truth) -> polars.DataFrame:
    return polars.DataFrame({f"q{n}": [attempt.marks[n - 1] for attempt in truth.first] for n in truth.numbers})


def plain(people: int) -> Path:
    marks(exports.quiz(QUESTIONS, people, weights=[1])).write_csv("table.csv")
    return Path("table.csv")


def statistical(write, name: str, people: int) -> Path:
    table = marks(exports.survey(QUESTIONS, people))
    write(
        table, name, variable_value_labels={column: dict(enumerate(exports.AGREEMENT, 1)) for column in table.columns}
    )
    return Path(name)


def json_lines(people: int) -> Path:
    Path("answers.jsonl").write_text(exports.json_lines(exports.quiz(QUESTIONS, people, weights=[1])), "utf-8")
    return Path("answers.jsonl")


def by_python(path: Path) -> str:
    start = time.perf_counter()
    calibrate(path, plugins=REGISTRY)
    return f"{time.perf_counter() - start:.2f} s"


FILES = {
    "plain table": plain,
    **{name: partial(export, name) for name in ONE_OF_EACH},
    "microsoft-quiz as .xlsx": partial(export, "microsoft-quiz", save=exports.as_workbook),
    "SPSS": partial(statistical, pyreadstat.write_sav, "survey.sav"),
    "Stata": partial(statistical, pyreadstat.write_dta, "survey.dta"),
    "py-irt": json_lines,
}

logging.getLogger("icc_report").setLevel(logging.ERROR)
sizes = [f"{people:,} people" for people in PEOPLE]
heading(f"calibrate, {QUESTIONS} items", *sizes, "Time", "Memory", f"Python, {PEOPLE[0]}", f"Python, {PEOPLE[-1]:,}")
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for name in sys.argv[1:] or FILES:
        costs, calls = [], []
        for people in PEOPLE:
            path = FILES[name](people)
            costs.append(cost(COMMAND, "calibrate", path, "-o", "bank.yaml", "--force"))
            by_python(path)  # so that the libraries are loaded
            calls.append(by_python(path))
        _small, usual, large = costs
        growth = f"{large.seconds / usual.seconds:.1f}×", f"{large.megabytes / usual.megabytes:.1f}×"
        row(name, *costs, *growth, calls[0], calls[-1])
