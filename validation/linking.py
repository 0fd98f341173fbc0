"""The constants of each linking method."""

import json
from collections.abc import Iterator

from common import Check, Within, Workspace


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        name = case["name"]
        new, old = (work.write(f"{name}-{which}.yaml", case[which]) for which in ("new", "old"))
        work.command("link", new, "--to", old, "-o", f"{name}.json")
        ours = json.loads((work.folder / f"{name}.json").read_text("utf-8"))["scales"][0]["methods"]
        for method, theirs in case["methods"].items():
            yield Check(f"A and B, {method}", name, [ours[method]["A"], ours[method]["B"]], theirs, Within(1e-4))
