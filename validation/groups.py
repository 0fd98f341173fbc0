"""DIF between two groups: Mantel-Haenszel, Mantel's test, purification and crossing curves."""

import math
from collections.abc import Iterator
from typing import Any

from common import Check, Within, Workspace

CLOSE, ITERATED, EXACT = Within(1e-8), Within(1e-6), Within()


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name = case["name"]
        bank = work.write(f"{name}.yaml", case["bank"])
        report = work.report(bank, "--responses", f"{name}.csv", "--group=group", "--reference=reference")
        (comparison,) = report["scales"][0]["evidence"]["comparisons"]
        for item, theirs in zip(report["items"], case["tests"], strict=True):
            where, (ours,) = f"{name} {item['id']}", item["dif"]
            left_out = item["id"] in comparison["left_out"], item["id"] in case["left_out"]
            yield Check("left out of the matching", where, *left_out, EXACT)
            yield Check("class", where, ours["class"] == theirs["class"], True, EXACT)
            yield from (two_scores if "odds_ratio" in theirs else more_scores)(where, ours, theirs)


def two_scores(where: str, ours: Any, theirs: Any) -> Iterator[Check]:
    chi_square = "Mantel-Haenszel: χ²" + ", correction added" * theirs["overshoots"]
    yield Check(chi_square, where, ours["chi_square"], theirs["chi_square"], CLOSE)
    yield Check("Mantel-Haenszel: odds ratio", where, math.exp(ours["delta"] / -2.35), theirs["odds_ratio"], CLOSE)
    yield Check("Mantel-Haenszel: delta's standard error", where, ours["delta_se"], theirs["delta_se"], CLOSE)
    yield Check("crossing curves: p", where, ours["nonuniform_p"], theirs["crossing_p"], ITERATED)


def more_scores(where: str, ours: Any, theirs: Any) -> Iterator[Check]:
    yield Check("Mantel: χ²", where, ours["chi_square"], theirs["chi_square"], CLOSE)
    yield Check("Mantel: effect size", where, ours["effect_size"], theirs["effect_size"], CLOSE)
