"""Take the manual's pictures again. It needs Chromium, Poppler and the development extras."""

import shutil
import subprocess
import tempfile
from pathlib import Path

from PIL import Image
from playwright.sync_api import sync_playwright

from icc_report import Responses, analyze, calibrate, load_bank, read_responses, write_report

ROOT = Path(__file__).parent.parent
PICTURES = {"en": "card.png", "zh-CN": "card.zh-CN.png"}
PAGES, GAP = (1, 2, 5), 12

answers = read_responses(Responses(ROOT / "examples/answers.csv", key=ROOT / "examples/quiz.yaml", blank="wrong"))
bank = calibrate(answers)
sample = analyze(load_bank(ROOT / "sample_items.yaml"))
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 960, "height": 900}, device_scale_factor=1.5)
    for language, name in PICTURES.items():
        report = Path(folder, f"{language}.html")
        write_report(analyze(bank, responses=answers, language=language), report, cards="full")
        page.goto(report.as_uri())
        page.add_style_tag(content=".card { content-visibility: visible !important; padding-inline: 1em }")
        page.locator("#item-Q7").screenshot(path=ROOT / "docs" / name)

    write_report(sample, Path(folder, "sample.html"))
    page.set_viewport_size({"width": 1100, "height": 675})
    page.goto(Path(folder, "sample.html").as_uri())
    page.get_by_role("button", name="Review items").click()
    card = page.locator("#item-NUM-04")
    card.get_by_role("button", name="Revise").click()
    card.get_by_role("textbox").fill("The key should be C.")
    card.evaluate("card => card.scrollIntoView({behavior: 'instant'})")
    page.mouse.move(0, 0)
    page.screenshot(path=ROOT / "docs/review.png", animations="disabled")

with tempfile.TemporaryDirectory() as folder:
    write_report(sample, Path(folder, "sample.pdf"))
    subprocess.run(["pdftoppm", "-png", "-r", "72", "sample.pdf", "page"], cwd=folder, check=True)
    every = sorted(Path(folder).glob("page-*.png"))
    pages = [Image.open(every[number - 1]) for number in PAGES]
    width, height = pages[0].size
    sheet = Image.new("RGB", (len(pages) * (width + GAP) + GAP, height + 2 * GAP), "#dfe3e8")
    for at, picture in enumerate(pages):
        sheet.paste(picture, (GAP + at * (width + GAP), GAP))
    sheet.save(ROOT / "docs/report.png", optimize=True)
