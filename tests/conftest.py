import gc
import logging
import shutil
from functools import cache
from pathlib import Path

import pytest
from cases import Case
from helpers import BUILT_IN, SAMPLE
from hypothesis import settings
from tabs import HEIGHT, ChromiumTab, FirefoxTab, WebKitTab, webkit_session

from icc_report import analyze, load_bank, write_report

settings.register_profile("quick", max_examples=60, derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


def pytest_addoption(parser):
    parser.addoption("--rewrite-golden", action="store_true", help="Rewrite tests/golden from today's reports.")
    parser.addoption("--webkit", action="store_true", help="Run the tests of a tab in WebKitGTK instead.")


def pytest_generate_tests(metafunc):
    if "tab" in metafunc.fixturenames:
        browsers = ["webkit"] if metafunc.config.getoption("webkit") else ["chromium", "firefox"]
        metafunc.parametrize("tab", browsers, indirect=True)


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if {"browser", "sample", "tab"} & set(item.fixturenames):  # the sample includes a PDF
            item.add_marker(pytest.mark.slow)
        if "case" in item.fixturenames:  # so that only one process builds each
            item.add_marker(pytest.mark.xdist_group(item.callspec.params["case"]))
        if "tab" in item.fixturenames:  # so that only one process starts Firefox
            item.add_marker(pytest.mark.xdist_group(item.callspec.params["tab"]))


def pytest_collection_finish():
    """Spare the garbage collector the modules and the tests, which live to the end, and run it less often."""
    gc.freeze()
    gc.set_threshold(50_000)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    logging.getLogger("icc_report").handlers.clear()


@pytest.fixture(scope="session")
def sample(tmp_path_factory):
    """A folder with the sample's report in each format."""
    folder = tmp_path_factory.mktemp("sample")
    paths = [folder / f"report.{suffix}" for suffix in ("html", "pdf", "json", "csv", "xlsx")]
    write_report(analyze(load_bank(SAMPLE, plugins=BUILT_IN)), *paths)
    return folder


@pytest.fixture(scope="session")
def cases(tmp_path_factory):
    return cache(lambda name: Case(name, tmp_path_factory.mktemp(name)))


@pytest.fixture
def case(request, cases):
    """One of cases.NAMES, chosen by indirect parametrization."""
    return cases(request.param)


@pytest.fixture(params=["html", "md"])
def suffix(request):
    return request.param


@pytest.fixture(scope="session")
def browser():
    from playwright.sync_api import sync_playwright

    # The headless shell is Chromium without its windows. It opens a page in a third of the time.
    names = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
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


@pytest.fixture(scope="session")
def firefox(tmp_path_factory):
    from marionette_driver.marionette import Marionette

    path = shutil.which("firefox-esr") or shutil.which("firefox")
    assert path, "Install Firefox to run the browser tests."
    folder = tmp_path_factory.mktemp("firefox")
    marionette = Marionette(bin=path, headless=True, port=0, workspace=str(folder), gecko_log=str(folder / "log"))
    try:
        marionette.start_session()
        marionette.set_window_rect(width=1366, height=HEIGHT + 200)
        yield marionette
    finally:
        marionette.cleanup()
        marionette.instance = None  # a profile that is still held when Python exits prints a traceback


@pytest.fixture(scope="session")
def webkit():
    with webkit_session() as send:
        yield send


@pytest.fixture(params=[1280, 375], ids=["desktop", "phone"])
def width(request):
    return request.param


@pytest.fixture
def tab(request, width):
    """An empty tab, in each browser and at each width. In Chromium, an error in the script fails the test."""
    if driven := {"firefox": FirefoxTab, "webkit": WebKitTab}.get(request.param):
        yield driven(request.getfixturevalue(request.param), width)
        return
    page = request.getfixturevalue("browser").new_page(viewport={"width": width, "height": HEIGHT}, has_touch=True)
    errors = []
    page.on("pageerror", errors.append)
    yield ChromiumTab(page, width)
    page.close()
    assert errors == []
