"""Calibration against theta-irt and PyPI's mirt, and of a sparse table against version 0.1.0: calibration.py [SEED]."""

import random
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import mirt
import numpy as np
import theta
from measure import COMMAND, cost, heading, row
from released import released_command

from icc_report import Registry, calibrate, load_bank

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from simulate import at_least, scores, true_items

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(10**6)
REGISTRY = Registry(installed=False)


def simulated(model: str, people: int, count: int) -> np.ndarray:
    rng = np.random.default_rng(SEED)
    return scores(true_items(model, count, rng), rng.normal(size=people), rng)


def write(path: Path, table: np.ndarray, form: str) -> None:
    np.savetxt(path, table, form, ",", header=",".join(f"Q{n}" for n in range(table.shape[1])), comments="")


def with_blanks(table: np.ndarray, given: int) -> np.ndarray:
    """Each person keeps so many items, at random."""
    is_given = np.broadcast_to(np.arange(table.shape[1]) < given, table.shape)
    return np.where(np.random.default_rng(SEED).permuted(is_given, axis=1), table.astype("U1"), "")


def ours(table: np.ndarray, model: str = "2pl") -> list[dict]:
    return [item.parameters for item in calibrate(table, model, plugins=REGISTRY).items]


def by_theta(table: np.ndarray) -> list[dict]:
    fit = theta.fit(table, "2PL", n_points=61)
    return [{"a": a, "b": b} for a, b in zip(fit.a, fit.b, strict=True)]


def by_mirt(table: np.ndarray) -> list[dict]:
    found = mirt.fit_mirt(table.astype(int), "2PL", n_quadpts=61, compute_standard_errors=False).model.parameters
    return [{"a": a, "b": b} for a, b in zip(found["discrimination"], found["difficulty"], strict=True)]


def fastest(fit: Callable[[], list[dict]], calls: int) -> tuple[float, list[dict]]:
    """Time the fastest of several calls, because a first call may also compile and import."""
    seconds = []
    for _ in range(calls):
        start = time.perf_counter()
        items = fit()
        seconds.append(time.perf_counter() - start)
    return min(seconds), items


def log_likelihood(table: np.ndarray, items: list[dict]) -> float:
    """By one rule for every program's estimates."""
    nodes = np.linspace(-7, 7, 281)
    p = np.hstack([at_least({"model": "2pl", **item}, nodes) for item in items]).clip(1e-15, 1 - 1e-15)
    weights = np.exp(-(nodes**2) / 2)
    return np.log(np.exp(table @ np.log(p.T) + (1 - table) @ np.log1p(-p.T)) @ weights / weights.sum()).sum()


print(f"Seed {SEED}")
table = simulated("2pl", 50_000, 60)
heading("2PL, 50,000 × 60", "Fit", "Log likelihood", "Time over ours")
fits = {
    name: fastest(lambda fit=fit: fit(table), calls)
    for name, fit, calls in (("icc-report", ours, 4), ("theta-irt", by_theta, 4), ("mirt", by_mirt, 1))
}
for name, (seconds, items) in fits.items():
    row(name, f"{seconds:.2f} s", f"{log_likelihood(table, items):,.2f}", f"{seconds / fits['icc-report'][0]:.1f}×")

heading("2PL, 20,000 × 1,000, with 40 items each", "The calibrate command", "Log likelihood", "Time over ours")
with tempfile.TemporaryDirectory() as folder:
    answers = Path(folder, "answers.csv")
    write(answers, with_blanks(simulated("2pl", 20_000, 1000), 40), "%s")
    costs = {}
    for name, command in {"icc-report": [COMMAND], "icc-report 0.1.0": released_command("0.1.0", folder)}.items():
        costs[name] = cost(*command, "calibrate", answers, "--model", "2pl", "--force")
        reached = load_bank(answers.with_suffix(".yaml")).calibration["log_likelihood"]
        row(name, costs[name], f"{reached:,.2f}", f"{costs[name].seconds / costs['icc-report'].seconds:.1f}×")

heading("icc-report", "Fit", "The calibrate command", "build --responses")
with tempfile.TemporaryDirectory() as folder:
    for model, people, count in (("2pl", 50_000, 60), ("3pl", 50_000, 60), ("grm", 50_000, 60), ("2pl", 500_000, 100)):
        table, answers = simulated(model, people, count), Path(folder, "answers.csv")
        write(answers, table, "%d")
        seconds, _ = fastest(lambda table=table, model=model: ours(table, model), 3 if people < 100_000 else 1)
        whole = cost(COMMAND, "calibrate", answers, "--model", model, "--force")
        report = cost(COMMAND, "build", answers.with_suffix(".yaml"), "--responses", answers)
        row(f"{model.upper()}, {people:,} × {count}", f"{seconds:.2f} s", whole, report)
