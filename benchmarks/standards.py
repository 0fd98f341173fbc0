"""How often a link keeps a pass mark, and `score` says that answers do not fit: standards.py [SEED] [RUNS]."""

import logging
import math
import sys
from logging.handlers import BufferingHandler
from pathlib import Path

import numpy as np
from measure import heading, row

from icc_report import Registry, Responses, calibrate, link, score

sys.path.append(str(Path(__file__).parent.parent / "tests"))
from simulate import scores, true_items

SEED = int(sys.argv[1]) if len(sys.argv) > 1 else 1
RUNS = int(sys.argv[2]) if len(sys.argv) > 2 else 200
REGISTRY = Registry(installed=False)
ITEMS, PEOPLE, PASS = 24, 800, 13


def sitting(items, rng, people=PEOPLE, mean=0.0):
    table = scores(items, rng.normal(mean, 1, people), rng)
    return {item["id"]: column for item, column in zip(items, table.T, strict=True)}


def first_year(items, rng, people=PEOPLE):
    return calibrate(Responses(sitting(items, rng, people), cut_scores={"pass": PASS}), plugins=REGISTRY)


def pass_marks(rng):
    """Return the linked pass mark of the same test, of that test with half its ids new, and with that half harder."""
    items = true_items("2pl", ITEMS, rng)
    old, shared, own = first_year(items, rng), items[::2], [item | {"id": f"N{item['id']}"} for item in items[1::2]]
    forms = items, shared + own, shared + [item | {"b": item["b"] + 0.5} for item in own]
    linked = (link(calibrate(sitting(form, rng), plugins=REGISTRY), old).bank for form in forms)
    return [math.ceil(bank.scales[""].stated_cuts["pass"].total) for bank in linked]


def is_said_to_misfit(bank, answers):
    handler, log = BufferingHandler(100), logging.getLogger("icc_report")
    log.addHandler(handler)
    score(bank, answers)
    log.removeHandler(handler)
    return any("do not fit" in record.getMessage() for record in handler.buffer)


def alarms(rng):
    items = true_items("2pl", ITEMS, rng)
    bank, rough = first_year(items, rng), first_year(items, rng, 100)
    leaked = [item | {"b": item["b"] - 1.5 * (at < 2)} for at, item in enumerate(items)]
    sittings = {
        "The same test, 800 people": (bank, sitting(items, rng)),
        "The same, 30 people": (bank, sitting(items, rng, 30)),
        "The same, people 1 SD abler": (bank, sitting(items, rng, mean=1)),
        "The same, two items leaked": (bank, sitting(leaked, rng)),
        "The same, a bank from 100 people": (rough, sitting(items, rng)),
        "Another test, 800 people": (bank, sitting(true_items("2pl", ITEMS, rng), rng)),
        "Another test, 30 people": (bank, sitting(true_items("2pl", ITEMS, rng), rng, 30)),
    }
    return {name: is_said_to_misfit(*each) for name, each in sittings.items()}


if __name__ == "__main__":
    generator = np.random.default_rng(SEED)
    same, renamed, harder = np.array([pass_marks(generator) for _ in range(RUNS)]).T
    heading("Linked", "Runs", "The pass mark stays", "It falls")
    for name, marks in {"The same test": same, "Half its ids new": renamed, "That half harder": harder}.items():
        row(name, RUNS, f"{np.mean(marks == PASS):.1%}", f"{np.mean(marks < PASS):.1%}")
    found = [alarms(generator) for _ in range(RUNS)]
    heading("Scored", "Runs", "Said not to fit")
    for name in found[0]:
        row(name, RUNS, f"{np.mean([run[name] for run in found]):.1%}")
    sys.exit(bool(np.mean(same == PASS) < 0.95))
