"""Mantel-Haenszel and Q3 against PyPI's mirt, and a report with groups against one without: groups.py [SEED]."""

import json
import random
import sys
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

import mirt
import numpy as np
from measure import COMMAND, Cost, cost, heading, row
from mirt.diagnostics.ld import compute_q3
from mirt.utils.empirical import mantel_haenszel

from icc_report import Responses, Sample, load_bank, read_responses
from icc_report.analysis.observe import sample_of
from icc_report.builtin.statistics.abilities import scored
from icc_report.builtin.statistics.dimensions.residuals import q3
from icc_report.builtin.statistics.fairness.comparisons import TwoGroups, comparisons

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from simulate import scores, true_items

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(10**6)
PEOPLE, ITEMS, RUNS = 50_000, 60, 7
LEAST_SPEED = 2


def write_files(bank: Path, answers: Path) -> None:
    """Simulate two groups. The second is half an SD lower and finds three items harder, so matching is purified."""
    rng = np.random.default_rng(SEED)
    items, theta = true_items("2pl", ITEMS, rng), rng.normal(size=(2, PEOPLE // 2))
    harder = [{**item, "b": item["b"] + (at < 3)} for at, item in enumerate(items)]
    table = np.vstack([scores(items, theta[0] + 0.25, rng), scores(harder, theta[1] - 0.25, rng)])
    table = rng.permutation(np.column_stack([np.repeat([0, 1], PEOPLE // 2), table]))
    np.savetxt(answers, table, "%d", ",", header=",".join(["group", *(item["id"] for item in items)]), comments="")
    bank.write_text(json.dumps({"items": items}), "utf-8")


def seconds(call: Callable[[], object]) -> tuple[float, float]:
    """On the clock, and of the processor over all threads."""
    time.sleep(0.2)  # until the last call's threads have stopped spinning
    wall, processor = time.perf_counter(), time.process_time()
    call()
    return time.perf_counter() - wall, time.process_time() - processor


def race(name: str, ours: Callable[[], object], theirs: Callable[[], object]) -> float:
    """In turns, so that a busy machine slows both alike. The first turn only warms up."""
    times = np.median([[seconds(ours), seconds(theirs)] for _ in range(RUNS + 1)][1:], axis=0)
    speed, by_processor = times[1] / times[0]
    cells = [f"{1000 * wall:.0f} ms ({1000 * processor:.0f})" for wall, processor in times]
    row(name, *cells, f"{speed:.1f}× ({by_processor:.1f}×)")
    return speed


def afresh(sample: Sample, *known: Callable) -> Sample:
    """Without the results of an earlier call, but for those named."""
    return replace(sample, _shared={compute: sample.shared(compute) for compute in known})


def race_mantel_haenszel(sample: Sample) -> float:
    (grouping,) = sample.groupings
    table = np.array(sample.scores, float).T  # the type and the order that mirt reads fastest

    def ours() -> object:
        groups = TwoGroups(afresh(sample), grouping, 1)
        return groups.outcomes(dict(groups.tables(left_out=())))

    def theirs() -> object:
        total = table.sum(axis=1)
        return [mantel_haenszel(table, grouping.places, total, item, n_strata=ITEMS + 1) for item in range(ITEMS)]

    speed = race("Mantel-Haenszel", ours, theirs)
    race("The same, ours purified and with crossing curves", lambda: comparisons(afresh(sample)), theirs)
    return speed


def race_q3(sample: Sample) -> float:
    table, theta = np.column_stack(sample.scores).astype(int), sample.shared(scored).z[:, None]
    a, b = (np.array([item.parameters[name] for item in sample.items]) for name in "ab")
    model = mirt.TwoParameterLogistic(ITEMS).set_parameters(discrimination=a, difficulty=b)
    model._is_fitted = True  # or it refuses to score people

    def from_theta() -> object:
        return q3(afresh(sample, scored))

    return min(
        race("Q3 from given θ, against `Q3`", from_theta, lambda: mirt.Q3(model, table, theta)),
        race("Q3 from given θ, against `compute_q3`", from_theta, lambda: compute_q3(model, table, theta)),
        race("EAP and Q3, against `compute_q3`", lambda: q3(afresh(sample)), lambda: compute_q3(model, table)),
    )


def commands(bank: Path, answers: Path) -> list[Cost]:
    """Return the median run without groups, and the median run with them."""
    build = COMMAND, "build", bank, "--responses", answers
    turns = [[cost(*build), cost(*build, "--group", "group")] for _ in range(RUNS)]
    return [sorted(runs)[RUNS // 2] for runs in zip(*turns, strict=True)]


print(f"Seed {SEED}")
with tempfile.TemporaryDirectory() as folder:
    files = Path(folder, "bank.yaml"), Path(folder, "answers.csv")
    write_files(*files)
    bank = load_bank(files[0])
    sample = sample_of(bank.items, bank, read_responses(Responses(files[1], group=["group"]), bank), calibrated=False)
    heading(f"2PL, {PEOPLE:,} × {ITEMS}", "Ours", "mirt", "Speed")
    slowest = min(race_mantel_haenszel(sample), race_q3(sample))
    heading(f"2PL, {PEOPLE:,} × {ITEMS}", "Without groups", "With --group", "Ratio")
    plain, grouped = commands(*files)
    row("build --responses", plain, grouped, f"{grouped.seconds / plain.seconds:.2f}")
if slowest < LEAST_SPEED:
    sys.exit(f"One of ours is only {slowest:.1f} times as fast as mirt's, and should be {LEAST_SPEED}.")
