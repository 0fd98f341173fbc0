"""Reports against the plain stack and against earlier versions, on banks with a new seed."""

import argparse
import random
import shutil
import sys
import tempfile
import time
from pathlib import Path

from banks import KINDS, bank, scales
from measure import COMMAND, cost, costs, heading, median, row, spread
from midterm import saved_midterm
from playwright.sync_api import sync_playwright
from released import released_command

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("seed", nargs="?", default=random.randrange(10**6))
parser.add_argument("parts", nargs="*", help="The functions to run; by default, all.")
parser.add_argument("--answers", type=Path, help="A class's answers, to take the place of the simulated ones.")
ARGUMENTS = parser.parse_args()
SEED = ARGUMENTS.seed
BASELINE = Path(__file__).with_name("plain_stack.py")
# By the baseline's format: ours, each with its suffix and options.
REPORTS = {
    "html": {"HTML": ["html"]},
    "pdf": {"PDF": ["pdf"], "PDF with `--cards review`": ["pdf", "--cards", "review"], "Word": ["docx"]},
}
RUNS = {"HTML": 5, "PDF": 3}  # of ours; others run once
BASELINE_RUNS = {("html", 30): 5, ("html", 1000): 3, ("pdf", 500): 2}
PAINTED = "await new Promise((done) => requestAnimationFrame(() => setTimeout(done)))"
PREPARED = "const q = (selector) => document.querySelector(selector), start = performance.now()"
ACTIONS = {
    "search": "const box = q('#filters input'); box.value = 'Q009'; box.dispatchEvent(new Event('input', "
    "{bubbles: true}))",
    "clear": "q('#filters').reset()",
    "filter": "const menu = q('#filters select'); menu.value = 0; menu.dispatchEvent(new Event('input', "
    "{bubbles: true}))",
    "clear again": "q('#filters').reset()",
    "sort": "q('.index thead th:last-child button').click()",
}


def saved(kind: str, count: int, variant: str = "") -> Path:
    path = folder / f"{kind}{count}{variant}.yaml"
    path.write_text(bank(kind, count, f"{SEED}{variant}"), "utf-8")
    return path


def against_the_baseline() -> None:
    """Time each report against the baseline. The baseline reads only plain banks, so it always gets one."""
    heading("Report", "Bank", "Ours", "Baseline", "Its runs", "Speed", "Memory", "Bytes")
    for (suffix, count), runs in BASELINE_RUNS.items():
        theirs = folder / f"theirs.{suffix}"
        bases = costs(sys.executable, BASELINE, saved("plain", count), theirs, runs=runs)
        base = median(bases)
        for name, (own_suffix, *options) in REPORTS[suffix].items():
            ours = folder / f"ours.{own_suffix}"
            for kind in KINDS:
                own = cost(COMMAND, "build", saved(kind, count), "-o", ours, *options, runs=RUNS.get(name, 1))
                shares = own.megabytes / base.megabytes, ours.stat().st_size / theirs.stat().st_size
                speed = f"{base.seconds / own.seconds:.1f}×"
                row(f"{name}, {count:,}", kind, own, base, spread(bases), speed, *(f"{share:.0%}" for share in shares))


def a_class() -> None:
    heading("PDF of a class", "Ours", "Version 0.2.0", "Its runs", "Speed")
    answers = ARGUMENTS.answers or saved_midterm(folder, SEED)
    olds = costs(*released_command("0.2.0", folder), "build", answers, "-o", folder / "old.pdf", runs=5)
    own, old = cost(COMMAND, "build", answers, "-o", folder / "class.pdf", runs=5), median(olds)
    row(answers.name, own, old, spread(olds), f"{old.seconds / own.seconds:.2f}×")


def start_up() -> None:
    heading("Command", "Ours", "Importing numpy, yaml and jinja2", "Ratio")
    imports = cost(sys.executable, "-c", "import numpy, yaml, jinja2", runs=15).seconds
    for name, command in {"check, 30": ["check", saved("plain", 30)], "--help": ["--help"]}.items():
        own = cost(COMMAND, *command, runs=15).seconds
        row(name, f"{own:.3f} s", f"{imports:.3f} s", f"{own / imports:.2f}")


def many_scales() -> None:
    heading("HTML", "Ours", "Version 0.1.0", "Speed")
    path = folder / "scales.yaml"
    path.write_text(scales(100, 10, SEED), "utf-8")
    old = cost(*released_command("0.1.0", folder), "build", path, "-o", folder / "old.html")
    own = cost(COMMAND, "build", path, "-o", folder / "scales.html", runs=3)
    row("100 scales of 10 items", own, old, f"{old.seconds / own.seconds:.1f}×")


def the_largest() -> None:
    heading("HTML, 20,000 items", "Ours")
    for kind in KINDS:
        row(kind, cost(COMMAND, "build", saved(kind, 20_000), "-o", folder / "large.html"))


def in_the_browser() -> None:
    heading("10,000 items in Chromium", "Usable after", *ACTIONS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for kind in KINDS:
            cost(COMMAND, "build", saved(kind, 10_000), "-o", path := folder / f"{kind}.html")
            page, start = browser.new_page(), time.perf_counter()
            page.goto(path.as_uri())
            page.evaluate(f"async () => {{ document.querySelector('#filters').scrollIntoView(); {PAINTED} }}")
            opened = time.perf_counter() - start
            script = "async () => {{ " + PREPARED + "; {}; {}; return performance.now() - start }}"
            row(
                kind,
                f"{opened:.1f} s",
                *(f"{page.evaluate(script.format(code, PAINTED)):.0f} ms" for code in ACTIONS.values()),
            )
            page.close()


with tempfile.TemporaryDirectory() as name:
    folder = Path(name)
    print(f"Seed {SEED}")
    for part in (start_up, against_the_baseline, a_class, many_scales, the_largest, in_the_browser):
        if part.__name__ in ARGUMENTS.parts or not ARGUMENTS.parts:
            part()
