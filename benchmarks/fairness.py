"""How often DIF and a second dimension are found, by simulation: fairness.py [SEED] [RUNS]. Exits 1 on a miss."""

import sys
from concurrent.futures import ProcessPoolExecutor

import numpy as np
from findings import REGISTRY, chance, sound_items
from measure import heading, row

from icc_report import Responses, analyze, calibrate, read_responses

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1
RUNS = int(sys.argv[2]) if len(sys.argv) > 2 else 100


def analysed(scores, **groups):
    columns = {f"Q{at}": column for at, column in enumerate(scores.T, 1)} | groups
    data = read_responses(Responses(columns, group=list(groups), blank="missing"), plugins=REGISTRY)
    return analyze(calibrate(data), responses=data)


def classes(rng, model, each, length, shift=0.0, booklets=False):
    """Simulate two groups that are one SD apart. The first item is `shift` harder for the second group."""
    a, b, c = sound_items(rng, model, length)
    a[0], b[0] = 1.2, rng.uniform(-0.5, 0.5)
    is_focal = np.arange(2 * each) % 2
    theta = (rng.normal(size=2 * each) + 0.5 - is_focal)[:, None]
    harder = shift * np.outer(is_focal, np.arange(length) == 0)
    scores = (rng.random((2 * each, length)) < chance(theta, a, b + harder, c)).astype(float)
    if booklets:
        scores[np.arange(length) % 3 == rng.integers(3, size=(2 * each, 1))] = np.nan
    return [result.evidence.dif_class for result in analysed(scores, group=is_focal).items]


def in_class_c(rng, *setting):
    return np.mean(np.array(classes(rng, *setting)) == "C")


def shift_is_found(rng, *setting):
    return classes(rng, *setting)[0] in ("B", "C")


def flagged_beside_random_groups(rng, model, people, length):
    """Return the items with a DIF flag, worst first. Only Q1 differs, by language; the ten schools are random."""
    a, b, c = sound_items(rng, model, length)
    a[0], b[0] = 1.2, rng.uniform(-0.5, 0.5)
    is_focal = rng.random(people) < 1 / 3
    theta = (rng.normal(size=people) - 0.3 * is_focal)[:, None]
    scores = rng.random((people, length)) < chance(theta, a, b + 0.8 * np.outer(is_focal, np.arange(length) == 0), c)
    schools = np.array(list("ABCDEFGHIJ"))[rng.integers(10, size=people)]
    analysis = analysed(scores.astype(int), language=is_focal.astype(int), school=schools)
    flags = [(flag, result.item.id) for result in analysis.items for flag in result.flags if flag.code == "dif"]
    return [name for flag, name in sorted(flags, key=lambda pair: (pair[0].level != "review", -pair[0].severity))]


def a_sound_item_leads(rng, *setting):
    return flagged_beside_random_groups(rng, *setting)[:1] not in ([], ["Q1"])


def the_real_one_leads(rng, *setting):
    return flagged_beside_random_groups(rng, *setting)[:1] == ["Q1"]


def is_called_split(rng, model, people, length, correlation=1.0):
    first, own = rng.normal(size=(2, people, 1))
    second = correlation * first + np.sqrt(1 - correlation**2) * own
    theta = np.where(np.arange(length) % 2, first, second)
    scores = rng.random((people, length)) < chance(theta, *sound_items(rng, model, length))
    return bool(analysed(scores.astype(int)).scales[0].evidence.dimensions.sides)


def settings():
    """Each is what is counted, its measure, the least and the most that it may be, and the measure's arguments."""
    for model in ("2pl", "3pl"):
        for each, length in ((500, 20), (500, 40), (5000, 40)):
            yield "No DIF: items in C", in_class_c, 0, 0.01, (model, each, length)
        yield "The same, in booklets", in_class_c, 0, 0.01, (model, 1000, 45, 0, True)
        yield "A shift of 0.8 is B or C", shift_is_found, 0.9, 1, (model, 500, 30, 0.8)
        for people, length in ((100, 20), (100, 60), (50_000, 20), (50_000, 60)):
            yield "One dimension is called more", is_called_split, 0, 0.05, (model, people, length)
        for length in (20, 40):
            yield "Two, correlated 0.5, are found", is_called_split, 0.9, 1, (model, 500, length, 0.5)
    for model in ("2pl", "3pl"):
        yield "Ten random groups: a sound item leads", a_sound_item_leads, 0, 0.05, (model, 800, 24)
    for model, least in (("2pl", 0.9), ("3pl", 0.55)):  # guessing makes the same shift much fainter
        yield "Ten random groups: the shifted item leads", the_real_one_leads, least, 1, (model, 800, 24)


def rate(numbered):
    number, (_what, measure, _least, _most, setting) = numbered
    rng = np.random.default_rng([SEED, number])
    runs = RUNS if setting[1] < 5000 else max(RUNS // 5, 1)
    return runs, np.mean([measure(rng, *setting) for _ in range(runs)])


def main():
    heading("What", "Items", "People (a group, for DIF)", "Length", "Runs", "Rate")
    missed = False
    with ProcessPoolExecutor() as pool:
        for setting, (runs, found) in zip(settings(), pool.map(rate, enumerate(settings())), strict=True):
            what, _measure, least, most, (model, people, length, *_) = setting
            row(what, model.upper(), f"{people:,}", length, runs, f"{found:.1%}")
            missed |= not least <= found <= most
    sys.exit(missed)


if __name__ == "__main__":
    main()
