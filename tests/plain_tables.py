"""Simulated tables of answers, and what the reader and the command make of them."""

import csv
import shlex

import numpy as np
import pytest
from helpers import BUILT_IN, read_json, run

from icc_report import (
    Responses,
    read_responses,
)

AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


def simulated(top, people=60, items=6, seed=0):
    """Scores from 0 to `top`, which rise together."""
    rng = np.random.default_rng(seed)
    latent = rng.normal(size=(people, 1)) + rng.normal(size=(people, items)) + np.linspace(0.5, -0.5, items)
    return np.digitize(latent, np.linspace(-1.6, 1.6, top) if top > 1 else [0])


def named(table, prefix="Q"):
    return {f"{prefix}{number}": list(column) for number, column in enumerate(np.asarray(table).T.tolist(), 1)}


def write(columns, *last_rows, name="t.csv"):
    with open(name, "w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True), *last_rows])
    return name


def means(path, **options):
    data = read_responses(Responses(path, **options), plugins=BUILT_IN)
    return {name: pytest.approx(np.nanmean(each.marks())) for name, each in data.items.items()}


def truth(columns):
    return {name: np.nanmean(np.array(column, float)) for name, column in columns.items()}


def report(*arguments):
    result = run("build", *arguments, "-o", "report.json")
    assert result.exit_code == 0, result.stderr
    return read_json("report.json")


def answered(*arguments, choices):
    """Return a file's questions, and the report with the options of readings that they list."""
    result = run("build", *arguments, "-o", "report.json")
    assert result.exit_code == 2
    assert [each for each in choices if f": {each}\n" not in result.stderr] == [], result.stderr
    return result.stderr, report(*arguments, *shlex.split(" ".join(choices)))


def item_means(data):
    return {item["id"]: pytest.approx(item["evidence"]["mean"]) for item in data["items"] + data["unestimated"]}


BACKGROUND = {
    "id": lambda rng, n: np.arange(n) + 1,
    "student": lambda rng, n: [f"Person {at}" for at in range(n)],
    "female": lambda rng, n: rng.integers(0, 2, n),
    "ELL": lambda rng, n: rng.integers(0, 2, n),
    "cohort": lambda rng, n: rng.integers(1, 5, n),
    "wave2": lambda rng, n: rng.integers(0, 2, n),
    "Alter": lambda rng, n: rng.integers(18, 70, n),
    "Q99": lambda rng, n: rng.integers(18, 70, n),
    "View Count": lambda rng, n: rng.integers(1, 4, n),
    "site": lambda rng, n: rng.choice(list("ABC"), n),
    "gpa": lambda rng, n: rng.uniform(1, 4, n).round(2),
    "seconds": lambda rng, n: rng.integers(200, 900, n),
}
