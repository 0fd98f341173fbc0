"""How often random classes from a real test show its known miskey: classes.py RESPONSES.csv KEY.csv ITEM [RUNS]."""

import csv
import sys

import numpy as np
from measure import heading, row

from icc_report import Responses, analyze, calibrate, read_responses

MISKEY_FLAGS = {"possible-miskey", "rival-option"}
responses, key, known = sys.argv[1:4]
runs = int(sys.argv[4]) if len(sys.argv) > 4 else 200
with open(responses, encoding="utf-8", newline="") as file:
    header, *people = csv.reader(file)
rng = np.random.default_rng(1)

heading("Class", "Runs", f"{known} named", "Other items named, a report", "All to review, a report")
for size in (60, 120):
    found = others = to_review = 0
    for _ in range(runs):
        columns = dict(zip(header, rng.permutation(people)[:size].T, strict=True))
        data = read_responses(Responses(columns, key=key, cells="options", valid=["8"]))
        analysis = analyze(calibrate(data), responses=data)
        named = [each.item.id for each in analysis.everything if MISKEY_FLAGS & {flag.code for flag in each.flags}]
        found += known in named
        others += len(named) - (known in named)
        to_review += analysis.to_review
    row(size, runs, f"{found / runs:.0%}", f"{others / runs:.2f}", f"{to_review / runs:.2f}")
