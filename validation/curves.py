"""From given parameters: probabilities, information, expected scores and reliability."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from common import Check, Within, Workspace

MODELS = ["rasch", "2pl", "3pl", "4pl", "grm", "gpcm", "pcm"]  # mirt has no normal ogive
CLOSE = Within(1e-8)


def draw_item(random: np.random.Generator, model: str) -> dict[str, Any]:
    """Return a random item. Some slopes are negative, and steps come in any order."""
    item: dict[str, Any] = {"model": model}
    if model not in ("rasch", "pcm"):
        item["a"] = random.uniform(0.3, 2.5) * (-1 if model == "2pl" and random.random() < 0.2 else 1)
    if model in ("3pl", "4pl"):
        item["c"] = random.uniform(0, 0.35)
    if model == "4pl":
        item["u"] = random.uniform(0.8, 1)
    positions = random.uniform(-2.5, 2.5, random.integers(2, 7)).tolist()
    if model == "grm":
        return item | {"thresholds": sorted(positions)}
    return item | ({"steps": positions} if model in ("gpcm", "pcm") else {"b": positions[0]})


def random_scales(work: Workspace) -> Iterator[tuple[str, Any, Any, Any]]:
    """Each scale's name, what R is given, and our report's scale and items."""
    random = np.random.default_rng(work.seed)
    shifted = {"mean": random.uniform(-1, 1), "sd": random.uniform(0.6, 1.5)}
    for name, D, population in [("standard", 1, {"mean": 0, "sd": 1}), ("shifted", 1.7, shifted)]:
        bank = {"D": D, "population": population, "items": [draw_item(random, model) for model in MODELS * 5]}
        report = work.report(work.write(f"{name}.yaml", bank))
        yield name, bank, report["scales"][0], report["items"]


def given_scales(work: Workspace) -> Iterator[tuple[str, Any, Any, Any]]:
    """Compare the curves of the user's files. R is given the parameters as we read them."""
    for path in work.banks:
        report = work.report(path.resolve())
        for scale in report["scales"]:
            items = [item for item in report["items"] if item["scale"] == scale["name"]]
            numbers = [{"model": item["model"], **item["parameters"]} for item in items]
            yield path.name, {"D": scale["D"], "population": scale["population"], "items": numbers}, scale, items


def checks(work: Workspace) -> Iterator[Check]:
    scales = list(given_scales(work) if work.banks else random_scales(work))
    work.write("scales.json", [bank for _, bank, _, _ in scales])
    for (name, _, scale, items), theirs in zip(scales, work.theirs(), strict=True):
        for ours, item in zip(items, theirs["items"], strict=True):
            case = f"{name} {ours['id']} ({ours['model']})"
            yield Check("probabilities", case, ours["probabilities"], item["probabilities"], CLOSE)
            yield Check("item information", case, ours["information"], item["information"], CLOSE)
            yield Check("item expected score", case, ours["expected_score"], item["expected_score"], CLOSE)
            yield Check("expected percent", case, ours["expected_percent"], item["expected_percent"], Within(1e-4))
            if "difficulty" in item:
                difficulty = ours["difficulty"]["value"]
                yield Check("difficulty, over two categories", case, difficulty, item["difficulty"], Within(1e-4))
        yield Check("test information", name, scale["information"], theirs["information"], CLOSE)
        yield Check("test expected score", name, scale["expected_score"], theirs["expected_score"], CLOSE)
        yield Check("reliability", name, scale["reliability"], theirs["reliability"], Within(1e-5))
