"""A bank held against responses: classical statistics, the sample's mean and SD, and S-X²."""

from collections.abc import Iterator
from typing import Any

from common import Check, Within, Workspace

CLOSE, ITERATED = Within(1e-9), Within(0.001)


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name = case["name"]
        blank = ["--blank=wrong"] if "shares" in case else []
        report = work.report(work.write(f"{name}.yaml", case["bank"]), "--responses", f"{name}.csv", *blank)
        scale, items = report["scales"][0]["evidence"], [item["evidence"] for item in report["items"]]
        yield Check("item means", name, [item["mean"] for item in items], case["means"], CLOSE)
        yield Check(
            "sample's mean and SD", name, [scale["theta_mean"], scale["theta_sd"]], [case["mean"], case["sd"]], ITERATED
        )
        item_rest = [item["item_rest"] for item in items]
        if "with_theta" in case:
            yield Check("item-rest correlations, booklets", name, item_rest, case["with_theta"], ITERATED)
            continue
        yield Check("item-rest correlations", name, item_rest, case["item_rest"], CLOSE)
        yield Check("alpha", name, scale["alpha"], case["alpha"], CLOSE)
        for at, ours in enumerate(items):
            where = f"{name} item {at + 1}"
            yield from s_x2(where, ours["s_x2"], case["s_x2"][at], "calibration" in case["bank"])
            if "shares" in case:
                shares = {option["label"]: option["share"] for option in ours["options"]}
                theirs = [case["shares"][at].get(label, 0) for label in "ABCDE"]
                yield Check("option shares", where, [shares[label] for label in "ABCDE"], theirs, CLOSE)


def s_x2(where: str, ours: Any, theirs: Any, calibrated: bool) -> Iterator[Check]:
    """Compare S-X². The programs pool sparse cells differently, so only a table without them is judged."""
    if theirs["sparse"]:
        yield Check("S-X², sparse cells", where, ours["value"], theirs["value"], None)
        if calibrated:
            yield Check("S-X², sparse cells: p", where, ours["p"], theirs["p"], None)
        return
    yield Check("S-X², no sparse cell", where, ours["value"], theirs["value"], Within(0.01))
    # mirt also takes a degree of freedom each for an estimated mean and variance.
    yield Check("S-X², no sparse cell: df", where, ours["df"], theirs["df"] + (0 if calibrated else 2), Within())
