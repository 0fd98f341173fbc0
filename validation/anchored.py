"""Calibration with anchors: the new items, their standard errors, and the cohort's mean and SD."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from common import Check, Within, Workspace
from estimates import ERROR, ESTIMATE, LOG_LIKELIHOOD, WITH_PRIORS


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name, row, old, fit = case["name"], case["group"], case["old"], case["fit"]
        anchor = work.write(f"{name}-old.yaml", old)
        options = ["--anchor", anchor, "--valid=0"] + ["--priors"] * case["priors"]
        work.command("calibrate", f"{name}.csv", *options, "-o", f"{name}.yaml")
        report = work.report(f"{name}.yaml")
        tolerance = WITH_PRIORS if case["priors"] else ESTIMATE
        items = {item["id"]: item for item in report["items"]}
        for theirs in fit["items"]:
            ours = items[theirs["id"]]
            for parameter, value in theirs["parameters"].items():
                where = f"{name} {theirs['id']} {parameter}"
                origin, unit = origin_and_unit(parameter, old)
                estimate = (np.array(ours["parameters"][parameter]) - origin) / unit
                yield Check(f"{row}: estimates", where, estimate, value, tolerance)
                error = np.array(ours["se"][parameter]) / unit
                yield Check(f"{row}: standard errors", where, error, theirs["se"][parameter], ERROR)
        population, (origin, unit) = report["scales"][0]["population"], origin_and_unit("b", old)
        standardized = [(population["mean"] - origin) / unit, population["sd"] / unit]
        yield Check(f"{row}: mean and SD", name, standardized, [fit["mean"], fit["sd"]], tolerance)
        record = report["calibration"]
        yield Check(f"{row}: log likelihood", name, record["log_likelihood"], fit["log_likelihood"], LOG_LIKELIHOOD)
        yield Check("Free parameters", name, record["parameters"], fit["parameters"], Within())


def origin_and_unit(parameter: str, old: dict[str, Any]) -> tuple[float, float]:
    """Where mirt's 0 and 1 are on the old bank's scale."""
    mean, sd = old["population"]["mean"], old["population"]["sd"]
    return {"a": (0, 1 / sd / old["D"]), "c": (0, 1)}.get(parameter, (mean, sd))
