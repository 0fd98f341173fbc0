"""A model's fit: AIC and BIC, and the Rasch models' infit and outfit."""

from collections.abc import Iterator

from common import Check, Within, Workspace

CRITERION, MEAN_SQUARE = Within(0.02), Within(1e-4)


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name = case["name"]
        work.command("calibrate", f"{name}.csv", f"--model={case['model']}", "--valid=0", "-o", f"{name}.yaml")
        ours = work.report(f"{name}.yaml")["calibration"]
        yield Check("free parameters", name, ours["parameters"], case["parameters"], Within())
        yield Check("AIC and BIC", name, [ours["aic"], ours["bic"]], [case["aic"], case["bic"]], CRITERION)
        if "bank" in case:
            report = work.report(work.write(f"{name}-tam.yaml", case["bank"]), "--responses", f"{name}.csv")
            for figure in ("infit", "outfit"):
                found = [item["evidence"][figure] for item in report["items"]]
                yield Check(figure, name, found, case[figure], MEAN_SQUARE)
