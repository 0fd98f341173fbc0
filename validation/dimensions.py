"""Whether items measure one thing: eigenvalues, SRMSR and Q3."""

from collections.abc import Iterator

import numpy as np
from common import Check, Within, Workspace

from icc_report import Responses, load_bank, read_responses
from icc_report.analysis.observe import sample_of
from icc_report.builtin.statistics.dimensions.residuals import q3

CLOSE, INTEGRATED = Within(1e-9), Within(1e-4)


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name, theirs = case["name"], np.array(case["q3"])
        report = work.report(work.write(f"{name}.yaml", case["bank"]), "--responses", f"{name}.csv")
        scale, ids = report["scales"][0]["evidence"], [item["id"] for item in report["items"]]
        yield Check("eigenvalues", name, scale["eigenvalues"], case["eigenvalues"], CLOSE)
        if "srmsr" in case:
            scores = "two scores" if "b" in case["bank"]["items"][0] else "more scores"
            yield Check(f"SRMSR, {scores}", name, scale["srmsr"], case["srmsr"], INTEGRATED)
        pairs = np.triu_indices(len(ids), 1)
        yield Check("Q3, every pair", name, every_q3(work, name)[pairs], theirs[pairs], INTEGRATED)
        for pair in scale["dependent_pairs"]:
            value = theirs[tuple(map(ids.index, pair["items"]))]
            both = [value, value - theirs[pairs].mean()]
            yield Check("Q3 and adjusted Q3, as reported", name, [pair["q3"], pair["adjusted"]], both, INTEGRATED)


def every_q3(work: Workspace, name: str) -> np.ndarray:
    """Return the Q3 of every pair. A report has only the pairs that it flags."""
    bank = load_bank(work.folder / f"{name}.yaml")
    data = read_responses(Responses(work.folder / f"{name}.csv"), bank)
    return q3(sample_of(bank.items, bank, data, calibrated=False)).correlations
