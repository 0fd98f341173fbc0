"""Each command and its Python call, on a small input, a usual one and ten times that: commands.py [SEED [WORK]...]."""

import contextlib
import logging
import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from banks import bank
from measure import COMMAND, cost, heading, row
from pdf_navigation import check_navigation

import icc_report as icc

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from simulate import scores, true_items

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(10**6)
ITEMS, PAGES, PEOPLE, ANCHORS = (30, 1000), (30, 300), (100, 10_000), (30, 300)  # a small size and a usual one
QUESTIONS = 40


class Work(NamedTuple):
    words: list[object]
    call: Callable[[], object]


def saved_bank(count: int, variant: str = "") -> Path:
    path = Path(f"bank{count}{variant}.yaml")
    path.write_text(bank("mixed", count, f"{SEED}{variant}"), "utf-8")
    return path


def analysis(path: Path, **options: object) -> icc.Analysis:
    return icc.analyze(icc.load_bank(path), **options)


def build(suffix: str) -> Callable[[int], Work]:
    def work(count: int) -> Work:
        path, output = saved_bank(count), f"report{count}.{suffix}"
        return Work(["build", path, "-o", output], lambda: icc.write_report(analysis(path), output))

    return work


def check(count: int) -> Work:
    path = saved_bank(count)
    return Work(["check", path], lambda: analysis(path))


def compare(count: int) -> Work:
    old, new = saved_bank(count), saved_bank(count, "new")
    return Work(
        ["compare", old, new, "-o", "changes.html"],
        lambda: icc.write_comparison(icc.compare(analysis(old), analysis(new)), "changes.html"),
    )


def plot(count: int) -> Work:
    path = saved_bank(count)
    return Work(
        ["plot", path, "--where", "scale=A", "-o", "scale.png"],
        lambda: icc.write_figure(analysis(path, where={"scale": "A"}), "scale.png"),
    )


def importing(count: int) -> Work:
    icc.write_report(analysis(saved_bank(count)), "table.csv")
    return Work(["import", "table.csv", "--force"], lambda: icc.write_bank(icc.load_bank("table.csv"), "table.yaml"))


def decisions(count: int) -> Work:
    """Five reviewers, each of whom decides on every item."""
    path, files, rng = saved_bank(count), [Path(f"reviewer{number}.csv") for number in range(5)], random.Random(SEED)
    for file in files:
        words = rng.choices(["accept", "revise", "reject"], [18, 1, 1], k=count)
        file.write_text("id,decision\n" + "".join(f"Q{at:06},{word}\n" for at, word in enumerate(words, 1)))
    return Work(
        ["build", path, *(f"--decisions={file}" for file in files), "-o", "decided.html"],
        lambda: icc.write_report(analysis(path, decisions=files), "decided.html"),
    )


def link(count: int) -> Work:
    rng = np.random.default_rng(SEED)
    old = true_items("2pl", count, rng)
    new = [item | {"a": item["a"] * rng.lognormal(0.1, 0.05), "b": item["b"] + rng.normal(0.3, 0.05)} for item in old]
    for name, items in {"old.yaml": old, "new.yaml": new}.items():
        icc.write_bank(icc.make_bank(items), name)
    return Work(
        ["link", "new.yaml", "--to", "old.yaml", "-o", "linked.yaml", "-o", "link.html"],
        lambda: icc.write_linking(
            icc.link(icc.load_bank("new.yaml"), icc.load_bank("old.yaml")), "linked.yaml", "link.html"
        ),
    )


def sitting(people: int) -> None:
    """Write test.yaml, and answers.csv with a column of two groups."""
    rng = np.random.default_rng(SEED)
    items = [item | {"id": f"Q{item['id']}"} for item in true_items("2pl", QUESTIONS, rng)]
    icc.write_bank(icc.make_bank(items), "test.yaml")
    lines = [",".join(["group", *(item["id"] for item in items)])]
    for answers in scores(items, rng.normal(size=people), rng).tolist():
        lines.append(",".join([rng.choice(["North", "South"]), *map(str, answers)]))
    Path("answers.csv").write_text("\n".join(lines))


def calibrate(people: int) -> Work:
    sitting(people)
    return Work(
        ["calibrate", "answers.csv", "--items", "Q*", "-o", "fit.yaml", "--force"],
        lambda: icc.write_bank(icc.calibrate(icc.Responses("answers.csv", items=["Q*"])), "fit.yaml"),
    )


def groups(people: int) -> Work:
    sitting(people)
    responses = icc.Responses("answers.csv", group=["group"])
    return Work(
        ["build", "test.yaml", "--responses", "answers.csv", "--group", "group", "-o", "fair.html"],
        lambda: icc.write_report(analysis(Path("test.yaml"), responses=responses), "fair.html"),
    )


def score(people: int) -> Work:
    sitting(people)
    return Work(
        ["score", "test.yaml", "--responses", "answers.csv", "-o", "scores.csv"],
        lambda: icc.write_scores(icc.score(icc.load_bank("test.yaml"), "answers.csv"), "scores.csv"),
    )


def inspect(people: int) -> Work:
    sitting(people)
    return Work(
        ["inspect", "answers.csv", "--items", "Q*"],
        lambda: icc.read_responses(icc.Responses("answers.csv", items=["Q*"])),
    )


def curve() -> None:
    """Time the command whose input has no size."""
    heading("curve", "Ours")
    for output in ("", "curve.png", "curve.html"):
        row(output or "printed", cost(COMMAND, "curve", "-b", 0, *(["-o", output] if output else []), runs=3))


WORKS = {
    **{
        f"build to .{suffix}": (build(suffix), ITEMS, "items")
        for suffix in ("html", "md", "txt", "json", "csv", "xlsx")
    },
    **{f"build to .{suffix}": (build(suffix), PAGES, "items") for suffix in ("pdf", "docx")},
    "build --decisions": (decisions, ITEMS, "items"),
    "build --group": (groups, PEOPLE, "people"),
    "check": (check, ITEMS, "items"),
    "compare": (compare, ITEMS, "items"),
    "plot": (plot, ITEMS, "items"),
    "import": (importing, ITEMS, "items"),
    "inspect": (inspect, PEOPLE, "people"),
    "calibrate": (calibrate, PEOPLE, "people"),
    "score": (score, PEOPLE, "people"),
    "link": (link, ANCHORS, "anchors"),
}


def seconds(call: Callable[[], object]) -> str:
    start = time.perf_counter()
    call()
    return f"{time.perf_counter() - start:.2f} s"


logging.getLogger("icc_report").setLevel(logging.ERROR)
print(f"Seed {SEED}")
heading("Work", "Small and usual", "Small", "Usual", "Ten times", "Time", "Memory", "Python, small", "Ten times")
with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
    for name, (prepare, (small, usual), unit) in WORKS.items():
        if sys.argv[2:] and not any(word in name for word in sys.argv[2:]):
            continue
        work = prepare(small)
        work.call()  # so that the libraries are loaded
        least, call_least = cost(COMMAND, *work.words), seconds(work.call)
        middle = cost(COMMAND, *prepare(usual).words)
        work = prepare(10 * usual)
        most, call_most = cost(COMMAND, *work.words), seconds(work.call)
        growth = f"{most.seconds / middle.seconds:.1f}×", f"{most.megabytes / middle.megabytes:.1f}×"
        row(name, f"{small:,} and {usual:,} {unit}", least, middle, most, *growth, call_least, call_most)
    for path in Path().glob(f"report{10 * PAGES[1]}.pdf"):
        check_navigation(path, 10 * PAGES[1])
    if "curve" in sys.argv[2:] or not sys.argv[2:]:
        curve()
