"""Calibration with a mean and SD for each booklet."""

from collections.abc import Iterator

import numpy as np
from common import Check, Within, Workspace
from estimates import ERROR, ESTIMATE, LOG_LIKELIHOOD


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name, fit = case["name"], case["fit"]
        options = [f"--model={model}" for model in case["models"]]
        if case["old"]:
            options += ["--anchor", work.write(f"{name}-old.yaml", case["old"])]
        work.command("calibrate", f"{name}.csv", *options, "--valid=0", "-o", f"{name}.yaml")
        report = work.report(f"{name}.yaml")
        record, items = report["calibration"], {item["id"]: item for item in report["items"]}
        means, sds = np.array([[each["mean"], each["sd"]] for each in record["booklets"]]).T
        # Without anchors, mirt's scale is that of its first group. Standard errors on two scales cannot be compared.
        origin = 0 if case["old"] else means[0]
        unit = 1 if case["old"] or "rasch" in case["models"] else sds[0]
        for theirs in fit["items"]:
            ours = items[theirs["id"]]
            for parameter, value in theirs["parameters"].items():
                where, own = f"{name} {theirs['id']} {parameter}", np.array(ours["parameters"][parameter])
                moved = own * unit if parameter == "a" else (own - origin) / unit
                yield Check("Estimates", where, moved, value, ESTIMATE)
                if case["old"]:
                    errors = ours["se"][parameter], theirs["se"][parameter]
                    yield Check("Standard errors, with anchors", where, *errors, ERROR)
        yield Check("Means", name, (means - origin) / unit, fit["means"], ESTIMATE)
        yield Check("SDs", name, sds / unit, fit["sds"], ESTIMATE)
        yield Check("Log likelihood", name, record["log_likelihood"], fit["log_likelihood"], LOG_LIKELIHOOD)
        yield Check("Free parameters", name, record["parameters"], fit["parameters"], Within())
