"""How often the findings are wrong, by seeded simulation: findings.py [SEED] [EFFORT] [class]. Exits 1 on a miss."""

import sys
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import product

import numpy as np
from measure import heading, row

from icc_report import Registry, Responses, analyze, calibrate, make_bank, read_responses

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1
EFFORT = float(sys.argv[2]) if len(sys.argv) > 2 else 1
ITEMS_A_CELL = {60: 3600, 120: 3600, 450: 1800, 3000: 900, 50_000: 300}  # by the number of people
LENGTHS, MODELS = (6, 20, 60), ("2pl", "3pl")
MOST_FLAGGED, FEWEST_NAMED, COVERAGE = 0.01, 0.9, (0.92, 0.98)
MISKEY_FLAGS = {"possible-miskey", "rival-option"}
CLASS_SIZE, CLASS_ITEMS, CLASS_RUNS = 85, 40, 400
PLANTED = ("second-answer", "at-chance", "below-chance")  # the first three items of a class's test
SOUND = {"ordinary": 17, "hard, with guessing": 6, "an attractive distractor": 8, "true or false": 6}
REGISTRY = Registry(installed=False)


def sound_items(rng, model, length):
    a, b = rng.lognormal(0.2, 0.25, length), rng.normal(0, 1, length).clip(-2, 2)
    return a, b, np.full(length, 0.2 if model == "3pl" else 0.0)


def chance(theta, a, b, c):
    return c + (1 - c) / (1 + np.exp(-a * (theta - b)))


def answers(rng, people, a, b, c):
    """Simulate the chosen options. A is right, and the three wrong options are not equally tempting."""
    is_right = rng.random((people, len(a))) < chance(rng.normal(size=(people, 1)), a, b, c)
    edges, draw = rng.dirichlet([5, 5, 5], len(a)).cumsum(axis=1), rng.random(is_right.shape)
    wrong = 1 + (draw > edges[:, 0]).astype(int) + (draw > edges[:, 1])
    return np.array(list("ABCD"))[np.where(is_right, 0, wrong)]


def bank_of(a, b, c, first_key="A"):
    keys = [first_key] + ["A"] * (len(a) - 1)
    items = [{"a": own[0], "b": own[1], "c": own[2], "key": own[3]} for own in zip(a, b, c, keys, strict=True)]
    return make_bank(items, plugins=REGISTRY)


def by_default(table, bank):
    """Analyse the answers. The bank gives only the keys, because the parameters are estimated again."""
    data = read_responses(Responses(table), bank)
    return analyze(calibrate(data), responses=data)


def one_run(rng, model, people, length):
    a, b, c = sound_items(rng, model, length)
    a[0], b[0] = 1.3, rng.uniform(-1, 1)  # an ordinary item, which is miskeyed later
    table = answers(rng, people, a, b, c)
    counts = Counter(runs=1, items=length, neighbours=length - 1)
    counts["flagged"] = by_default(table, bank_of(a, b, c)).to_review
    for result in by_default(table, bank_of(a, b, c, first_key="B")).everything:
        if result.item.id == "1":
            counts["named"] += any(flag.code in MISKEY_FLAGS for flag in result.flags)
        else:
            counts["flagged neighbours"] += result.needs_review
    for at, result in enumerate(analyze(bank_of(a, b, c), responses=Responses(table)).items):
        for point in result.evidence.points:
            counts["points"] += 1
            counts["covering"] += point.low[1] <= chance(point.theta, a[at], b[at], c[at]) <= point.high[1]
    return counts


def cell(setting):
    model, people, length = setting
    rng = np.random.default_rng([SEED, MODELS.index(model), people, length])
    runs = max(round(EFFORT * ITEMS_A_CELL[people] / length), 1)
    return sum((one_run(rng, model, people, length) for _ in range(runs)), Counter())


def class_answers(rng):
    """Return a class's answers to three faulty items and to the sound ones. Those who do not know an answer guess."""
    kinds = np.array([*PLANTED, *np.repeat(list(SOUND), list(SOUND.values()))])
    a, b, _ = sound_items(rng, "2pl", CLASS_ITEMS)
    b = np.where(kinds == "hard, with guessing", rng.uniform(1, 2, CLASS_ITEMS), b)
    a[0], b[0] = 1.3, rng.uniform(-1, 1)
    knows = rng.random((CLASS_SIZE, CLASS_ITEMS)) < chance(rng.normal(size=(CLASS_SIZE, 1)), a, b, 0)
    knows[:, 1:3] = False
    columns = []
    for kind, knowing in zip(kinds, knows.T, strict=True):
        known = rng.choice(list("AB"), CLASS_SIZE) if kind == "second-answer" else "A"
        columns.append(np.where(knowing, known, rng.choice(list("ABCD"), CLASS_SIZE, p=guesses(rng, kind))))
    return kinds, np.column_stack(columns)


def guesses(rng, kind):
    """Return how those who do not know the answer divide among the options."""
    if kind in ("second-answer", "at-chance"):
        return [0.25] * 4
    if kind == "true or false":
        return [0.5, 0.5, 0, 0]
    right = {"below-chance": 0.1, "an attractive distractor": 0.15, "hard, with guessing": 0.25}.get(kind, 0.2)
    return [right, *(1 - right) * rng.dirichlet([12, 3, 3] if kind == "an attractive distractor" else [5, 5, 5])]


def one_class(run):
    kinds, table = class_answers(np.random.default_rng([SEED, CLASS_SIZE, run]))
    bank = bank_of(*np.repeat([[1.0], [0.0], [0.0]], CLASS_ITEMS, axis=1))
    counts = Counter()
    for kind, result in zip(kinds.tolist(), by_default(table, bank).everything, strict=True):
        found = [flag.code for flag in result.flags if flag.code in PLANTED]
        for name in [kind, "all sound items"] if kind in SOUND else [kind]:
            counts.update((name, what) for what in ["items", *found, *["review"] * result.needs_review])
    return counts


def in_a_class():
    """Print how often each finding is made at a class's size, and return whether a target was missed."""
    with ProcessPoolExecutor() as pool:
        counts = sum(pool.map(one_class, range(max(round(EFFORT * CLASS_RUNS), 1))), Counter())
    heading("The item", "Items", "Second answer", "At chance", "Below chance", "To review")
    for kind in (*PLANTED, *SOUND, "all sound items"):
        items = counts[kind, "items"]
        row(kind, f"{items:,}", *(f"{counts[kind, what] / items:.1%}" for what in (*PLANTED, "review")))
    return counts["all sound items", "review"] > MOST_FLAGGED * counts["all sound items", "items"]


def at_every_size():
    """Print the rates for sound items and for one miskey, and return whether a target was missed."""
    settings = list(product(MODELS, ITEMS_A_CELL, LENGTHS))
    heading("Items", "People", "Length", "Runs", "To review", "Beside a miskey", "Miskey named", "Intervals cover")
    missed = False
    with ProcessPoolExecutor() as pool:
        for (model, people, length), counts in zip(settings, pool.map(cell, settings), strict=True):
            flagged = counts["flagged"] / counts["items"], counts["flagged neighbours"] / counts["neighbours"]
            named, covering = counts["named"] / counts["runs"], counts["covering"] / counts["points"]
            rates = [f"{rate:.1%}" for rate in (*flagged, named, covering)]
            row(model.upper(), f"{people:,}", length, counts["runs"], *rates)
            missed |= max(flagged) > MOST_FLAGGED or named < FEWEST_NAMED or not COVERAGE[0] <= covering <= COVERAGE[1]
    return missed


def main():
    parts = [in_a_class] if "class" in sys.argv else [in_a_class, at_every_size]
    missed = [part() for part in parts]
    sys.exit(any(missed))


if __name__ == "__main__":
    main()
