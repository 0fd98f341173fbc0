"""Tests of thousands of items, against theta-irt, py-irt and version 0.2.0: long_tests.py [SEED [PART]...].

py-irt brings PyTorch, so it is not among the benchmarks' packages. It is timed if it is installed.
"""

import multiprocessing
import random
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

import numpy as np
from measure import COMMAND, cost, heading, row
from released import released_command
from wrong_labels import Kind, simulate

from icc_report import Registry, calibrate, read_responses

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(10**6)
REGISTRY = Registry(installed=False)


def two_pl(people, count):
    """Return scores and true slopes. The people's θ has an SD of exactly 1, which every program takes for its unit."""
    rng = np.random.default_rng(SEED)
    a, b, theta = rng.lognormal(0.15, 0.3, count), rng.normal(size=count), rng.normal(size=(people, 1))
    theta = (theta - theta.mean()) / theta.std()
    table = (rng.random((people, count)) < 1 / (1 + np.exp(-a * (theta - b)))).astype(np.int8)
    varies = table.std(axis=0) > 0
    return table[:, varies], a[varies]


def timed(work, calls):
    """Return the seconds of the fastest call, and its result. A first call may also compile and import."""
    seconds = []
    for _ in range(calls):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def our_slopes(responses, model):
    return [item.parameters["a"] for item in calibrate(responses, model, plugins=REGISTRY).items]


def by_py_irt(table, is_ready):
    import pandas
    from py_irt.config import IrtConfig
    from py_irt.dataset import Dataset
    from py_irt.training import IrtModelTrainer

    frame = pandas.DataFrame(table).add_prefix("Q").assign(model=[f"M{n}" for n in range(len(table))])
    dataset = Dataset.from_pandas(frame, "model", list(frame.columns[:-1]))
    trainer = IrtModelTrainer(data_path=None, config=IrtConfig(model_type="2pl"), dataset=dataset, verbose=False)
    sys.stdout = None  # it draws a table of its progress
    is_ready.set()
    trainer.train()


def py_irt_seconds(table, limit):
    """Return how long py-irt's fit takes, or None if it is stopped at the limit."""
    context = multiprocessing.get_context("spawn")
    process = context.Process(target=by_py_irt, args=(table, is_ready := context.Event()))
    process.start()
    while process.is_alive() and not is_ready.wait(1):
        pass
    seconds, _ = timed(lambda: process.join(limit), 1)
    if process.exitcode:
        sys.exit("py-irt failed.")
    is_late = process.is_alive()
    process.kill()
    return None if is_late else seconds


def fits():
    import theta

    heading("2PL", "Program", "Seconds", "Speed against the faster peer", "Median of slope over true slope")
    for people, count in ((100, 5000), (400, 14_000)):
        table, slopes = two_pl(people, count)
        size, data = f"{people} × {count:,}", read_responses(table, plugins=REGISTRY)
        programs = {
            "theta-irt": lambda table=table: np.asarray(theta.fit(table, "2PL").a),
            "ours, `2pl`, from the array": lambda table=table: our_slopes(table, "2pl"),
            "ours, `2pl`, after reading": lambda data=data: our_slopes(data, "2pl"),
            "ours, the default, after reading": lambda data=data: our_slopes(data, ()),
        }
        results = {name: timed(work, 2) for name, work in programs.items()}
        best = results["theta-irt"][0]
        if find_spec("py_irt"):
            seconds = py_irt_seconds(table, best)
            row(size, "py-irt", f"{seconds:.2f}" if seconds else f"stopped after {best:.2f}", "", "")
            best = seconds or best
        for name, (seconds, found) in results.items():
            row(size, name, f"{seconds:.2f}", f"{best / seconds:.1f}×", f"{np.median(found / slopes):.3f}")


def saved_benchmark(folder, models, count):
    """Write models' chosen options under a row of keys, of which some are wrong."""
    answers, labels, _ = simulate(np.random.default_rng(SEED), Kind(guesses=True), models, count)
    letters = np.array(list("ABCD"))
    rows = [["model", *(f"Q{n}" for n in range(1, count + 1))], ["KEY", *letters[labels]]]
    rows += [[f"model-{n}", *letters[own]] for n, own in enumerate(answers, 1)]
    path = Path(folder, f"{models}x{count}.csv")
    path.write_text("".join(",".join(cells) + "\n" for cells in rows))
    return path


def builds():
    heading("`build` to HTML", "Ours", "Version 0.2.0", "Speed")
    with tempfile.TemporaryDirectory() as folder:
        options = ["-o", Path(folder, "report.html"), "--force"]
        path = saved_benchmark(folder, 60, 1900)
        old = cost(*released_command("0.2.0", folder), "build", path, *options, runs=2)
        own = cost(COMMAND, "build", path, *options, runs=3)
        row("60 × 1,900", own, old, f"{old.seconds / own.seconds:.1f}×")
        for models, count in ((60, 5000), (12, 42_000), (400, 14_000)):
            own = cost(COMMAND, "build", saved_benchmark(folder, models, count), *options)
            row(f"{models} × {count:,}", own, "refused", "")


if __name__ == "__main__":
    print(f"Seed {SEED}")
    for part in (builds, fits):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
