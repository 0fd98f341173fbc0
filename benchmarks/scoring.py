"""Scoring people against PyPI's mirt in one process, and the command's memory: scoring.py [SEED]."""

import random
import sys
import tempfile
import time
from pathlib import Path

import mirt
import numpy as np
from measure import COMMAND, cost, heading, row

from icc_report import Registry, make_bank, read_responses, score, write_bank

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from simulate import scores, true_items

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(10**6)


def sitting(people, count):
    rng = np.random.default_rng(SEED)
    items = true_items("2pl", count, rng)
    return items, make_bank(items, plugins=Registry(installed=False)), scores(items, rng.normal(size=people), rng)


def fastest(*calls):
    """Of five turns each, after one to warm up; and what each gave."""
    seconds, results = np.zeros((6, len(calls))), {}
    for turn, at in np.ndindex(seconds.shape):
        start = time.perf_counter()
        results[at] = calls[at]()
        seconds[turn, at] = time.perf_counter() - start
    return seconds[1:].min(axis=0), results


print(f"Seed {SEED}")
items, bank, table = sitting(50_000, 60)
data, as_integers = read_responses(table, bank), table.astype(int)
model = mirt.TwoParameterLogistic(n_items=len(items))
model.set_parameters(discrimination=np.array([i["a"] for i in items]), difficulty=np.array([i["b"] for i in items]))
model._is_fitted = True
heading("50,000 × 60", "icc-report", "mirt", "Its time over ours", "Largest gap in θ")
for method in ("eap", "wle"):
    (ours, theirs), found = fastest(
        lambda method=method: score(bank, data, method).columns["theta"],
        lambda method=method: mirt.fscores(model, as_integers, method=method.upper()).theta.ravel(),
    )
    row(
        method.upper(),
        f"{ours:.3f} s",
        f"{theirs:.3f} s",
        f"{theirs / ours:.1f}×",
        f"{np.nanmax(abs(found[0] - found[1])):.1e}",
    )

heading("The score command", "EAP", "WLE")
with tempfile.TemporaryDirectory() as folder:
    answers, bank_file, output = (Path(folder, name) for name in ("answers.csv", "bank.yaml", "scores.csv"))
    for people, count in ((100, 20), (50_000, 60), (500_000, 100)):
        items, bank, table = sitting(people, count)
        write_bank(bank, bank_file)
        header = ",".join(["student id", *(item["id"] for item in items)])
        np.savetxt(answers, np.column_stack([np.arange(people), table]), "%d", ",", header=header, comments="")
        command = [COMMAND, "score", bank_file, "--responses", answers, "-o", output]
        row(f"{people:,} × {count}", cost(*command), cost(*command, "--method", "wle"))
