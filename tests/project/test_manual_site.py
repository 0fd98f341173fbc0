"""The manual's site: its links from disk, and its search from the server that `make docs` starts."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import ROOT

# The search is drawn in a shadow root.
SEARCH = """async (words) => {
    const find = (selector) => [...document.body.children]
        .flatMap((each) => [...each.shadowRoot?.querySelectorAll(selector) ?? []]);
    for (const end = performance.now() + 30_000; performance.now() < end; ) {
        for (const box of find("input")) {
            box.value = words;
            box.dispatchEvent(new Event("input", {bubbles: true}));
        }
        await new Promise((resume) => setTimeout(resume, 200));
        if (find("a[href]").length > 0) break;
    }
    return find("a[href]").map((link) => link.pathname);
}"""


@pytest.fixture
def width():
    return 1280


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The site's folder and its address. The gallery's reports are left out, as they take long to make."""
    folder = tmp_path_factory.mktemp("manual")
    shutil.copytree(ROOT / "docs", folder / "docs", ignore=shutil.ignore_patterns("gallery"))
    shutil.copy(ROOT / "mkdocs.yml", folder)
    subprocess.run([sys.executable, "-m", "zensical", "build"], cwd=folder, capture_output=True, check=True)
    options = re.search(r"(?m)^SERVE = \S+ (.*)", (ROOT / "Makefile").read_text("utf-8"))[1].split()
    with subprocess.Popen([sys.executable, "-u", *options, "0"], cwd=folder, stdout=subprocess.PIPE) as server:
        try:
            yield folder / "site", re.search(r"http://[\d.:]+/", server.stdout.readline().decode())[0]
        finally:
            server.terminate()


def test_links_work_from_disk_and_search_works_when_served(tab, site):
    folder, address = site
    tab.open(folder / "index.html")
    paths = set(tab.ask_all("a[href]", "it.protocol === 'file:' ? decodeURI(it.pathname) : ''")) - {""}
    assert len(paths) > 20 and [path for path in paths if not Path(path).is_file()] == []
    tab.navigate(tab.ask(".md-nav a[href$='review.html']", "it.href"))
    assert tab.ask("h1", "it.textContent").startswith("Collect decisions")
    tab.navigate(address)
    assert "/review.html" in tab.run(SEARCH, "fingerprint")
