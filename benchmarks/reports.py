"""Reports against the plain stack, on banks with a new seed: reports.py [SEED [PART]...]."""

import random
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pikepdf
from banks import KINDS, bank
from measure import COMMAND, cost, heading, row
from playwright.sync_api import sync_playwright

SEED = sys.argv[1] if len(sys.argv) > 1 else random.randrange(10**6)
BASELINE = Path(__file__).with_name("plain_stack.py")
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
    """The baseline reads only plain banks, so all three kinds are held against that."""
    heading("Report", "Bank", "Ours", "Baseline", "Speed", "Memory", "Bytes")
    for suffix, count, runs in (("html", 30, 5), ("html", 1000, 5), ("pdf", 500, 1)):
        theirs, ours = folder / f"theirs.{suffix}", folder / f"ours.{suffix}"
        base = cost(sys.executable, BASELINE, saved("plain", count), theirs, runs=3 if count < 100 else 1)
        for kind in KINDS:
            own = cost(COMMAND, "build", saved(kind, count), "-o", ours, runs=runs)
            shares = own.megabytes / base.megabytes, ours.stat().st_size / theirs.stat().st_size
            speed = f"{base.seconds / own.seconds:.1f}×"
            row(f"{suffix.upper()}, {count:,}", kind, own, base, speed, *(f"{share:.0%}" for share in shares))


def start_up() -> None:
    heading("Command", "Ours", "Importing numpy, yaml and jinja2", "Ratio")
    imports = cost(sys.executable, "-c", "import numpy, yaml, jinja2", runs=15).seconds
    for name, command in {"check, 30": ["check", saved("plain", 30)], "--help": ["--help"]}.items():
        own = cost(COMMAND, *command, runs=15).seconds
        row(name, f"{own:.3f} s", f"{imports:.3f} s", f"{own / imports:.2f}")


def command_for(work: str, count: int) -> list[object]:
    source, out = saved("mixed", count), folder / f"{count}"
    return {
        "check": ["check", source],
        "compare": ["compare", source, saved("mixed", count, "other"), "-o", out / "changes.html"],
        "plot": ["plot", source, "--where", "scale=A", "-o", out / "scale.png"],
        "import": ["import", out / "report.csv", "--force"],
    }.get(work, ["build", source, "-o", out / f"report.{work}"])


def growth() -> None:
    heading("Mixed bank", "1,000 items (PDF: 500)", "Ten times as many", "Time", "Memory")
    for work in ("html", "pdf", "md", "json", "csv", "xlsx", "check", "compare", "plot", "import"):
        count = 500 if work == "pdf" else 1000
        small, large = (cost(COMMAND, *command_for(work, size)) for size in (count, 10 * count))
        row(work, small, large, f"{large.seconds / small.seconds:.1f}×", f"{large.megabytes / small.megabytes:.1f}×")
    check_navigation(folder / "5000" / "report.pdf", 5000)
    heading("HTML, 20,000 items", "Ours")
    for kind in KINDS:
        row(kind, cost(COMMAND, "build", saved(kind, 20_000), "-o", folder / "large.html"))


def check_navigation(path: Path, count: int) -> None:
    """Each item's bookmark and index link must lead to the page with its card, and each page have its number."""
    texts = subprocess.run(
        ["pdftotext", "-layout", path, "-"], capture_output=True, text=True, check=True
    ).stdout.split("\f")[:-1]
    with pikepdf.open(path) as pdf, pdf.open_outline() as outline:
        numbers = {page.objgen: number for number, page in enumerate(pdf.pages)}
        marks = [mark for chapter in outline.root for mark in chapter.children if mark.title.startswith("Q0")]
        links = {(link.Dest[0].objgen, int(link.Dest[3])) for page in pdf.pages for link in page.Annots}
        places = [(mark.title, mark.destination[0].objgen, int(mark.destination[3])) for mark in marks]
    # A link leads to the rule above the heading that the bookmark leads to.
    right = sum(
        name in texts[numbers[page]] and any((page, y + above) in links for above in range(12))
        for name, page, y in places
    )
    numbered = sum(f"Page {number} of {len(texts)}" in text for number, text in enumerate(texts, 1))
    print(
        f"\nPDF: {right:,} of {count:,} items have the right bookmark and link; {numbered:,} of "
        f"{len(texts):,} pages numbered."
    )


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
    for part in (start_up, against_the_baseline, growth, in_the_browser):
        if part.__name__ in sys.argv[2:] or not sys.argv[2:]:
            part()
