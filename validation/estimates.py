"""Calibration: estimates, standard errors, the population's variance and the log likelihood."""

from collections.abc import Iterator

from common import Check, Within, Workspace

ESTIMATE, ERROR, LOG_LIKELIHOOD = Within(0.001, 0.001), Within(relative=0.01), Within(0.01)
WITH_PRIORS = Within(0.005, 0.001)  # the 3PL's maximum is flat, and mirt stops a little short of it


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name = case["name"]
        options = [f"--model={model}" for model in case["models"]] + ["--priors"] * case["priors"]
        work.command("calibrate", f"{name}.csv", *options, "--valid=0", "-o", f"{name}.yaml")
        report = work.report(f"{name}.yaml")
        tolerance = WITH_PRIORS if case["priors"] else ESTIMATE
        for program, fit in case["fits"].items():
            row = f"{case['group']} ({program})"
            for ours, theirs in zip(report["items"], fit["items"], strict=True):
                for parameter, value in theirs["parameters"].items():
                    where = f"{name} {theirs['id']} {parameter}"
                    yield Check(f"{row}: estimates", where, ours["parameters"][parameter], value, tolerance)
                    if program == "mirt":
                        errors = ours["se"][parameter], theirs["se"][parameter]
                        yield Check(f"{row}: standard errors", where, *errors, ERROR)
            if case["models"][0] in ("rasch", "pcm"):
                variance = report["scales"][0]["population"]["sd"] ** 2
                yield Check(f"{row}: variance", name, variance, fit["variance"], ESTIMATE)
            log_likelihood = report["calibration"]["log_likelihood"]
            yield Check(f"{row}: log likelihood", name, log_likelihood, fit["log_likelihood"], LOG_LIKELIHOOD)
