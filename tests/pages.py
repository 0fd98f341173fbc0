"""Helpers that build a report and act on its index in a browser's tab."""

import pytest
from helpers import BUILT_IN

from icc_report import analyze, make_bank, write_report

TOPICS = ["Algebra", "Data & chance", "Geometry"]


only_on_a_desktop = pytest.mark.parametrize("width", [1280], ids=["desktop"])


def numbered_items(count):
    """Their cards differ in height, and one in fifty has a slope that is flagged."""
    return [
        {
            "id": f"Q{n}",
            "a": -1 if n % 50 == 25 else 1.2,
            "b": n % 7 / 2 - 1.5,
            "topic": TOPICS[n % 3],
            "stem": f"Word{n}." + "\nA further line." * (n % 5 * 3),
        }
        for n in range(1, count + 1)
    ]


def report_of(items, folder):
    write_report(analyze(make_bank(items, plugins=BUILT_IN)), folder / "report.html")
    return folder / "report.html"


def listed(tab):
    rows = tab.ask_all(".index tbody th a")
    assert tab.ask_all("#card-list h3 a") == rows
    return rows


def row_link(item):
    return f".index a[href='#item-{item}']"


def tick_box(item):
    return f".index tr:has(a[href='#item-{item}']) input"


def shown_values(tab):
    tab.settle()
    assert tab.ask("#pointer", "it.checkVisibility()") and tab.window.holds(tab.box("#pointer"))
    pairs = (line.split(" = ") for line in tab.ask("#pointer", "it.textContent").splitlines())
    return {name: float(value.replace("−", "-")) for name, value in pairs}
