"""A Canvas export against the same scores as a plain table, by the command and by the API: exports.py [RUNS]."""

import csv
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np
from measure import COMMAND, cost, heading, row

from icc_report import Registry, analyze, calibrate, read_responses, write_report

PEOPLE, QUESTIONS = 5000, 100
OPTIONS = ["The first option", "The second option", "The third option", "The fourth option"]
LARGEST_RATIO = 2
RUNS = int(sys.argv[1]) if len(sys.argv) > 1 else 5
REGISTRY = Registry(installed=False)


def write_files(plain: Path, canvas: Path) -> None:
    """The first option is always the right one."""
    rng = np.random.default_rng(1)
    logits = rng.uniform(0.7, 2, QUESTIONS) * (rng.normal(size=(PEOPLE, 1)) - rng.normal(size=QUESTIONS))
    scores = (rng.logistic(size=logits.shape) < logits).astype(int)
    chosen = np.where(scores, 0, rng.integers(1, len(OPTIONS), scores.shape))
    np.savetxt(plain, scores, "%d", ",", header=",".join(f"Q{n + 1}" for n in range(QUESTIONS)), comments="")
    with canvas.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file)
        pairs = [cell for n in range(QUESTIONS) for cell in (f"{5100 + n}: Which is right in case {n + 1}?", "1.0")]
        writer.writerow(["name", "id", "section", "submitted", "attempt", *pairs, "score"])
        for person, options in enumerate(chosen.tolist()):
            pairs = [cell for option in options for cell in (OPTIONS[option], float(option == 0))]
            lead = [f"Person {person}", person, "Section A", "2026-03-04 09:00:00 UTC", 1]
            writer.writerow([*lead, *pairs, float(options.count(0))])


def by_command(path: Path, output: Path) -> float:
    return cost(COMMAND, "build", path, "-o", output).seconds


def by_api(path: Path, output: Path) -> float:
    start = time.perf_counter()
    data = read_responses(path, plugins=REGISTRY)
    write_report(analyze(calibrate(data, plugins=REGISTRY), responses=data), output)
    return time.perf_counter() - start


ratios = []
heading(f"{PEOPLE:,} × {QUESTIONS}", "Plain table", "Canvas export", "Ratio")
with tempfile.TemporaryDirectory() as folder:
    files = Path(folder, "plain.csv"), Path(folder, "canvas.csv")
    write_files(*files)
    for way, build in {"Command": by_command, "API": by_api}.items():
        for suffix in (".json", ".html"):
            # In turns, so that a busy machine slows both alike. The first turn only warms up.
            turns = [[build(path, path.with_suffix(suffix)) for path in files] for _ in range(RUNS + 1)][1:]
            plain, canvas = map(median, zip(*turns, strict=True))
            ratios.append(canvas / plain)
            row(f"{way}, to {suffix}", f"{plain:.2f} s", f"{canvas:.2f} s", f"{ratios[-1]:.2f}")
if max(ratios) >= LARGEST_RATIO:
    sys.exit(f"The export takes {max(ratios):.2f} times as long as the plain table, and may take {LARGEST_RATIO}.")
