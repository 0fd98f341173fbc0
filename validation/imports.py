"""mirt's and TAM's exports, as we read them, give the curves of the fits that wrote them."""

from collections.abc import Iterator

from common import Check, Within, Workspace

CLOSE = Within(1e-8)


def checks(work: Workspace) -> Iterator[Check]:
    for case in work.theirs():
        report = work.report(case["file"], *case["options"])
        yield Check("population, as θ at ±3 SD", case["file"], report["scales"][0]["theta"], case["theta"], CLOSE)
        for ours, theirs in zip(report["items"], case["curves"], strict=True):
            where = f"{case['file']} {ours['id']}"
            yield Check(f"{case['row']}: probabilities", where, ours["probabilities"], theirs, CLOSE)
