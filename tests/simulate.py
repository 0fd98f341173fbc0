"""Seeded responses, from formulas written apart from the product's."""

import numpy as np


def logistic(x):
    return 1 / (1 + np.exp(-x))


def true_items(model, count, rng):
    items = []
    for number in range(1, count + 1):
        a, b = rng.lognormal(0.15, 0.3), float(np.clip(rng.normal(0, 0.9), -1.8, 1.8))
        positions = (0.6 * b + np.array([-1, 0, 1]) + rng.uniform(-0.2, 0.2, 3)).tolist()
        parameters = {
            "rasch": {"b": b},
            "3pl": {"a": a, "b": b, "c": logistic(rng.normal(-1.4, 0.4))},
            "grm": {"a": a, "thresholds": positions},
            "gpcm": {"a": a, "steps": positions},
            "pcm": {"steps": positions},
        }.get(model, {"a": a, "b": b})
        items.append({"id": str(number), "model": model, **parameters})
    return items


def at_least(item, theta):
    """The chance of reaching each score above 0: (people, scores)."""
    a, theta = item.get("a", 1), theta[:, None]
    if "steps" in item:
        weights = np.exp(np.cumsum(a * (theta - item["steps"]), axis=1))
        return weights[:, ::-1].cumsum(axis=1)[:, ::-1] / (1 + weights.sum(axis=1, keepdims=True))
    logit = a * (theta - item.get("thresholds", item.get("b")))
    if item["model"] == "cloglog":
        return 1 - np.exp(-np.exp(logit))
    return item.get("c", 0) + (1 - item.get("c", 0)) * logistic(logit)


def scores(items, theta, rng):
    columns = [(rng.random((len(theta), 1)) < at_least(item, theta)).sum(axis=1, dtype=np.int8) for item in items]
    return np.column_stack(columns)


def options(scored, rng):
    """The key is A, and a wrong answer is any other."""
    return np.where(scored == 1, "A", rng.choice(list("BCD"), scored.shape))
