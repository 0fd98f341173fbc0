"""Take the manual's pictures of a card again. It needs Chromium and the development extras."""

import shutil
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from icc_report import Responses, analyze, calibrate, read_responses, write_report

ROOT = Path(__file__).parent.parent
PICTURES = {"en": "card.png", "zh-CN": "card.zh-CN.png"}

answers = read_responses(Responses(ROOT / "examples/answers.csv", key=ROOT / "examples/quiz.yaml", blank="wrong"))
bank = calibrate(answers)
with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
    browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
    page = browser.new_page(viewport={"width": 960, "height": 900}, device_scale_factor=1.5)
    for language, name in PICTURES.items():
        report = Path(folder, f"{language}.html")
        write_report(analyze(bank, responses=answers, language=language), report)
        page.goto(report.as_uri())
        page.add_style_tag(content=".card { content-visibility: visible !important; padding-inline: 1em }")
        page.locator("#item-Q7").screenshot(path=ROOT / "docs" / name)
