"""A bank of 2,000 items in 2,000 files, against the same bank in one file. The target is at most 1.5 times the time."""

import os
import subprocess
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import dedent

import banks
from measure import COMMAND, ENVIRONMENT, heading, row

ITEMS, RUNS = 2000, 5


def write_both(folder: Path) -> None:
    whole = banks.bank("mixed", ITEMS)
    settings, _, items = whole.partition("items:\n")
    (folder / "items").mkdir()
    (folder / "whole.yaml").write_text(whole, "utf-8")
    (folder / "split.yaml").write_text(settings + "include: items/*.yaml\n", "utf-8")
    for number, item in enumerate(items.split("  - ")[1:], 1):
        (folder / "items" / f"Q{number}.yaml").write_text(dedent("    " + item), "utf-8")


def seconds(folder: Path, *arguments: str) -> tuple[float, float]:
    """Return a command's wall time and its CPU time, which depends less on what else the machine does."""
    start, before = time.perf_counter(), os.times()
    subprocess.run([COMMAND, *arguments], cwd=folder, env=ENVIRONMENT, check=True, capture_output=True)
    after = os.times()
    cpu = after.children_user + after.children_system - before.children_user - before.children_system
    return time.perf_counter() - start, cpu


def compare(folder: Path, suffix: str) -> list[str]:
    """Return the least times of each bank, which take turns, and their ratios. Without a suffix, time `check`."""
    runs: dict[str, list[tuple[float, float]]] = {"whole": [], "split": []}
    for _ in range(RUNS):
        for name, times in runs.items():
            command = ["build", f"{name}.yaml", "-o", name + suffix] if suffix else ["check", f"{name}.yaml"]
            times.append(seconds(folder, *command))
    if suffix:
        assert (folder / f"whole{suffix}").read_bytes() == (folder / f"split{suffix}").read_bytes()
    whole, split = ([min(column) for column in zip(*times, strict=True)] for times in runs.values())
    ratios = [f"{many / one:.2f}×" for one, many in zip(whole, split, strict=True)]
    return [*(f"{wall:.2f} s, CPU {cpu:.2f} s" for wall, cpu in (whole, split)), *ratios]


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        write_both(Path(temporary))
        heading("2,000 items", "One file", "2,000 files", "Time", "CPU time")
        for title, suffix in {"HTML": ".html", "JSON": ".json", "`check`": ""}.items():
            row(title, *compare(Path(temporary), suffix))
