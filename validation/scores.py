"""People's scores, the table of totals, and classification at a cut score."""

import csv
from collections.abc import Iterator

from common import Check, Within, Workspace

POSTERIOR, SEARCHED, SHARE = Within(1e-4), Within(1e-3), Within(1e-6)


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name = case["name"]
        bank = work.write(f"{name}.yaml", case["bank"])
        for method, within in (("eap", POSTERIOR), ("wle", SEARCHED)):
            if method in case:
                output = f"{name}-{method}.csv"
                options = ["--responses", f"{name}.csv", "--blank", "missing", "--method", method]
                work.command("score", bank, *options, "-o", output)
                rows = csv.DictReader((work.folder / output).read_text("utf-8-sig").splitlines())
                ours = [[float(row["theta"]), float(row["se"])] for row in rows]
                yield Check(f"{method.upper()} and its error", name, ours, case[method], within)
        scale = work.report(bank)["scales"][0]
        table = [[row["theta"], row["se"]] for row in scale["score_table"]]
        yield Check("θ and its error for each total", name, table, case["table"], POSTERIOR)
        ours = [scale["cut_scores"]["pass"][figure] for figure in case["passing"]]
        yield Check("passing total, accuracy, consistency", name, ours, list(case["passing"].values()), SHARE)
