"""How often a long test's 95% intervals hold the truth: coverage_of_errors.py [SEED]. Exits 1 on a miss.

Each run draws new people, so the intervals must also allow for the error of their mean and SD. That error is common to
all items of a run, which is why many runs of a few hundred items say more than one run of many thousands.
"""

import random
import sys
from pathlib import Path

import numpy as np
from measure import heading, row

from icc_report import Registry, calibrate

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from simulate import scores, true_items

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else random.randrange(10**6)
REGISTRY = Registry(installed=False)
LOWEST, HIGHEST = 0.93, 0.97
DESIGNS = [("2pl", 100, 600, 60), ("2pl", 400, 600, 60), ("2pl", 200, 5000, 20), ("grm", 300, 200, 60)]


def one_run(model, people, count, rng):
    """Return whether each slope's interval holds the truth, and each position's."""
    items = true_items(model, count, rng)
    bank = calibrate(scores(items, rng.normal(size=people), rng), model, plugins=REGISTRY)
    assert bank.calibration["large"]
    covered = {}
    for item in bank.items:
        for name, value in item.parameters.items():
            truth = items[int(item.id) - 1][name]
            if np.shape(value) == np.shape(truth):  # or else nobody had one of its scores
                is_covered = abs(np.subtract(value, truth)) < 1.96 * np.array(item.se[name])
                covered.setdefault(name, []).append(is_covered)
    return [np.mean(each) for each in covered.values()]


print(f"Seed {SEED}")
rng, shares = np.random.default_rng(SEED), []
heading("Model", "People × items", "Runs", "Slopes covered", "Positions covered")
for model, people, count, runs in DESIGNS:
    means = np.mean([one_run(model, people, count, rng) for _ in range(runs)], axis=0)
    row(model.upper(), f"{people} × {count:,}", runs, *(f"{mean:.1%}" for mean in means))
    shares += list(means)
sys.exit(not all(LOWEST <= share <= HIGHEST for share in shares))
