"""How often a linking names an anchor that drifted, by simulation: drift.py [SEED] [RUNS]. Exits 1 on a miss."""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from findings import REGISTRY, chance, sound_items
from measure import heading, row

from icc_report import calibrate, link

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1
RUNS = int(sys.argv[2]) if len(sys.argv) > 2 else 200
ANCHORS, OWN, PEOPLE, SHIFT = 15, 15, 1000, 0.8


def one_run(rng, model):
    """Simulate and link two years. The second is 0.4 SD abler, and its first anchor has drifted up or down."""
    a, b, c = sound_items(rng, model, ANCHORS + 2 * OWN)
    banks = []
    for year in (0, 1):
        own = b + year * SHIFT * rng.choice([-1, 1]) * (np.arange(len(b)) == 0)
        scores = rng.random((PEOPLE, len(b))) < chance(rng.normal(0.4 * year, 1, (PEOPLE, 1)), a, own, c)
        given = [*range(ANCHORS), *range(ANCHORS + year * OWN, ANCHORS + (year + 1) * OWN)]
        banks.append(calibrate({f"Q{at}": scores[:, at].astype(int) for at in given}, model, plugins=REGISTRY))
    moved, *sound = (anchor.drifted for anchor in link(banks[1], banks[0]).scales[0].anchors)
    return moved, np.mean(sound), any(sound)


def rates(model):
    rng = np.random.default_rng(SEED)
    return np.mean([one_run(rng, model) for _ in range(RUNS)], axis=0)


if __name__ == "__main__":
    heading("Items", "Runs", "The moved anchor is named", "Sound anchors named", "Runs that name a sound one")
    with ProcessPoolExecutor() as pool:
        found = dict(zip(("2pl", "3pl"), pool.map(rates, ("2pl", "3pl")), strict=True))
    for model, own in found.items():
        row(model.upper(), RUNS, *(f"{rate:.1%}" for rate in own))
    sys.exit(any(moved < 0.9 or sound > 0.05 for moved, sound, _any in found.values()))
