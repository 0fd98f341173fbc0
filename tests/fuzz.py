"""Damage small files at random: each reader must give a bank or a clear error. `fuzz.py SECONDS` runs longer."""

import os
import random
import sys
import tempfile
import time
import traceback
import warnings
from pathlib import Path

import exports
from helpers import BUILT_IN, ROOT, SAMPLE, workbook
from layouts import LAYOUTS, REFUSALS

from icc_report import (
    IccReportError,
    ImportOptions,
    PluginError,
    Responses,
    ResponseSource,
    analyze,
    calibrate,
    load_bank,
    read_responses,
    write_report,
)
from icc_report.responses.recognize import holds_responses

PIECES = [
    *"\t\n\r ,;:'\"[]{}#&*!|>-?%$\\.09e\0\ufeff分²",
    *[
        "1e999",
        "nan",
        "-0",
        "1e-320",
        "9" * 30,
        "9" * 5000,
        "<<: ",
        "null",
        "---\n",
        "&a ",
        "*a",
        "NA",
        "0",
        "-1",
        "\n\n",
    ],
    *["id", "se", "b", "d1", "model", "scale", "key", "steps", "options", "scores: [0, 1]", "meta_", "option_", "1.5"],
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 4)):
        start = rng.randrange(len(data) + 1)
        end = start + rng.choice([0, 0, 1, 1, 3, 8, 40, len(data)])
        other = rng.randrange(len(data) + 1)
        filler = rng.choice(
            [b"", rng.choice(PIECES).encode(), rng.choice(PIECES).encode(), rng.randbytes(1), data[other : other + 12]]
        )
        data = data[:start] + filler + data[end:]
    return data


def export_seeds(reader):
    def read(path):
        read_responses(path, plugins=BUILT_IN)

    def report(path):
        data = read_responses(path, plugins=BUILT_IN)
        write_report(analyze(calibrate(data, plugins=BUILT_IN), responses=data), "out.json")

    def table(rows):
        return "t.csv", exports.as_csv("t", rows).read_bytes()

    small = exports.quiz(3, 8, weights=[1])
    if reader == "py-irt":
        files = [("t.jsonlines", exports.json_lines(small.with_pool()).encode())]
    elif reader in STATISTICAL_READERS:
        name = STATISTICAL_READERS[reader]
        files = [(name, (exports.STATISTICAL_FILES / name).read_bytes())]
    elif reader == "shuffled":
        files = [table(exports.blackboard(small, shuffled=True)), table(exports.moodle_responses(small.with_pool()))]
    else:
        layout = exports.EXPORTS[reader]
        files = [table(layout.rows(layout.truth(3, 8)))]
    # Most rounds only read, which is much quicker.
    return [(name, data, use) for name, data in files for use in (read, read, read, report)]


def plain_tables():
    rng = random.Random(0)
    marks = [[rng.randint(0, 3) + person % 3 for _ in range(4)] for person in range(14)]
    words = ["Never", "Rarely", "Sometimes", "Often", "Always", "Always"]
    sheet = [f"P{at},{','.join(map(str, row))},{sum(row)}" for at, row in enumerate(marks)]
    strings = [f"{at:04}  {''.join('ABCDAA'[mark] for mark in row)}" for at, row in enumerate(marks)]
    tables = [
        ("t.csv", ["Name,Q1,Q2,Q3,Q4,Total", "Out of,5,5,5,5,20", *sheet, "Mean,2.1,2.2,2.3,2.4,9"]),
        ("t.csv", ["Q1,Q2,Q3,Q4", *(",".join(words[mark] for mark in row) for row in marks)]),
        ("t.dat", [" ".join(map(str, row)) for row in marks]),
        ("t.dat", ["KEY   AAAA", *strings]),
    ]
    return [(name, "\n".join(lines).encode()) for name, lines in tables]


def seeds(reader):
    """Each file's name, bytes, and the function that reads it."""

    def bank(options):
        return lambda path: write_report(
            analyze(load_bank(path, ImportOptions(**options), plugins=BUILT_IN)), "out.json"
        )

    def answers(path):
        source = Responses(path, key=ROOT / "examples/quiz.yaml", blank="wrong")
        write_report(analyze(calibrate(source, plugins=BUILT_IN), responses=source), "out.json")

    def unaided(path):
        source = ResponseSource(Responses(path))
        if holds_responses(source, BUILT_IN):
            data = read_responses(source, plugins=BUILT_IN)
            write_report(analyze(calibrate(data), responses=data), "out.json")

    if reader in EXPORT_READERS:
        return export_seeds(reader)
    layouts = [
        (name, text.encode(), bank(options)) for name, text, options, *_ in [*LAYOUTS.values(), *REFUSALS.values()]
    ]
    sheets = b"".join((ROOT / "examples/answers.csv").read_bytes().splitlines(True)[:14])
    long_form = b"id,item,score\n" + b"".join(b"%d,Q%d,%d\n" % (n // 3, n % 3 + 1, n * n % 5 < 2) for n in range(18))
    small = b"scales: {A: &a {D: 1.7, cut_scores: {x: 1}}}\nitems:\n"
    small += b"- {a: 1, b: 0, se: {a: 1}, options: [x, y], key: A}\n- steps: [0, 1]"
    return {
        "yaml": [("t.yaml", SAMPLE.read_bytes(), bank({})), ("t.yaml", small, bank({}))],
        "tables": [seed for seed in layouts if seed[0] == "t.csv"],
        "programs": [seed for seed in layouts if seed[0] not in ("t.csv", "t.xlsx", "t.yaml")],
        "spreadsheets": [("t.xlsx", Path(workbook("t.xlsx", S=[["a", "b"], [1, 2]])).read_bytes(), bank({}))],
        "plain": [(name, data, unaided) for name, data in plain_tables()],
        "responses": [("t.csv", sheets, answers), ("t.csv", long_form, answers)],
    }[reader]


def failures(reader, rounds):
    """The inputs that gave anything but a result or a user's error. A failing built-in plugin is a fault of ours."""
    files = seeds(reader)
    for round_number in rounds:
        rng = random.Random(round_number)
        name, data, read = rng.choice(files)
        Path(name).write_bytes(data := damaged(data, rng))
        try:
            with warnings.catch_warnings(action="error", category=RuntimeWarning):
                read(name)
        except Exception as error:
            if isinstance(error, PluginError) or not isinstance(error, IccReportError):
                yield name, data, error.__cause__ or error


STATISTICAL_READERS = {"spss": "survey.sav", "stata": "survey.dta"}
EXPORT_READERS = [*exports.EXPORTS, "shuffled", "py-irt", *STATISTICAL_READERS]
READERS = ["yaml", "tables", "programs", "spreadsheets", "responses", "plain"]

if __name__ == "__main__":
    os.chdir(tempfile.mkdtemp())
    for reader in sys.argv[2:] or [*READERS, *EXPORT_READERS]:
        tried, places, deadline = [], set(), time.monotonic() + float(sys.argv[1])
        rounds = iter(lambda: tried.append(time.monotonic()) or (tried[-1] < deadline and len(tried)), False)  # noqa: B023
        for name, data, error in failures(reader, rounds):
            if (place := traceback.extract_tb(error.__traceback__)[-1][:2]) not in places:
                places.add(place)
                print(f"{place}: {error!r:.200}\n    {name}: {data[:400]!r}")
        slowest = max(after - before for before, after in zip(tried, tried[1:], strict=False))  # noqa: RUF007
        print(f"{reader}: {len(tried):,} inputs, {len(places)} faults, the slowest {slowest:.1f} s")
