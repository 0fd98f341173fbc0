import logging
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import pytest
from click.testing import CliRunner
from hypothesis import settings

from icc_report import BankError, Registry, analyze, load_bank, write_report
from icc_report.cli import commands

ROOT = Path(__file__).parent.parent
SAMPLE = ROOT / "sample_items.yaml"
COMMAND = Path(sys.executable).with_name("icc-report")
CLOGLOG = """
import numpy as np
from icc_report import Model, Parameter, hookimpl

def cloglog(theta, a, b):
    return 1 - np.exp(-np.exp(a * (theta - b)))

@hookimpl
def icc_models():
    return [Model(name="cloglog", parameters=[Parameter("a", slope=True), Parameter("b")], curve=cloglog)]
"""
BUILT_IN = Registry(installed=False)

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    logging.getLogger("icc_report").handlers.clear()


def save(name, text):
    path = Path(name)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(dedent(text).lstrip("\n"), "utf-8")
    return path


def analysis_of(text, plugins=BUILT_IN, **options):
    return analyze(load_bank(save("bank.yaml", text), plugins=plugins), **options)


def item_of(mapping, top="", plugins=BUILT_IN):
    (result,) = analysis_of(f"{top}\nitems:\n- {mapping}", plugins).items
    return result


def problems_of(text, plugins=BUILT_IN):
    with pytest.raises(BankError) as caught:
        load_bank(save("bank.yaml", text), plugins=plugins)
    return caught.value.problems


def codes(result):
    return [flag.code for flag in result.flags]


def run(*arguments):
    """The command, in this process. An exception that would be a traceback fails the test."""
    return CliRunner().invoke(commands, list(map(str, arguments)), catch_exceptions=False)


def pdf_text(path, *options):
    command = ["pdftotext", "-layout", *map(str, options), path, "-"]
    return subprocess.run(command, capture_output=True, check=True, encoding="utf-8").stdout


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A folder with the sample's report in each format."""
    folder = tmp_path_factory.mktemp("sample")
    paths = [folder / f"report.{suffix}" for suffix in ("html", "pdf", "json", "csv", "xlsx")]
    write_report(analyze(load_bank(SAMPLE, plugins=BUILT_IN)), *paths)
    return folder


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    path = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    assert path, "Install Chromium to run the browser tests."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def visit(browser):
    """Open a file. Any console error, dialog or request fails the test."""
    trouble, pages = [], []

    def open_file(path, fragment="", **options):
        page = browser.new_page(**options)
        pages.append(page)
        url = Path(path).resolve().as_uri()
        page.on("console", lambda message: message.type == "error" and trouble.append(message.text))
        page.on("pageerror", trouble.append)
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith((url, "data:")) or trouble.append(request.url))
        page.goto(url + fragment)
        return page

    yield open_file
    for page in pages:
        page.close()
    assert trouble == []
