from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, analysis_of, pdf_text, run, save

from icc_report import analyze, compare, make_bank

OLD = """
    - {id: same, a: 1, b: 0}
    - {id: near, a: 1, b: 0}
    - {id: far, a: 1, b: 0}
    - {id: reworded, b: 0, stem: SECRET}
    - {id: gone, b: 0}
"""
NEW = """
    - {id: same, a: 1, b: 0}
    - {id: near, a: 1, b: 0.1}
    - {id: far, a: -1, b: 0}
    - {id: reworded, b: 0, stem: SECRET too}
    - {id: <new>, b: 0}
"""


def test_changes_are_ranked_by_movement():
    comparison = compare(analysis_of(OLD), analysis_of(NEW))
    assert [change.new.item.id for change in comparison.changed] == ["far", "near", "reworded"]
    assert [[r.item.id for r in listed] for listed in (comparison.added, comparison.removed)] == [["<new>"], ["gone"]]
    theta, weights = np.polynomial.hermite_e.hermegauss(80)
    gap = np.tanh(theta / 2)  # L(θ) - L(-θ)
    assert comparison.changed[0].movement == pytest.approx(np.sqrt(np.average(gap**2, weights=weights)), abs=1e-6)


@pytest.mark.parametrize(
    "restated",
    ["D: 1.7\nitems: [{a: 0.588, b: 1}]", "[{b: 1}]", "[{steps: [1]}]", "population: {mean: 2}\nitems: [{a: 1, b: 1}]"],
)
def test_the_same_curve_in_other_terms_has_not_moved(restated):
    (change,) = compare(analysis_of("[{a: 1, b: 1}]"), analysis_of(restated)).changed
    assert change.movement == 0


@pytest.mark.parametrize(
    ("shift", "stretch", "outliers", "warned"), [(0.4, 1, 2, True), (0, 1.7, 0, True), (0, 1, 6, False)]
)
def test_a_common_shift_is_told_from_noise_and_drift(shift, stretch, outliers, warned):
    rng = np.random.default_rng(2)
    b = rng.normal(size=30)
    moved = b + shift + rng.normal(0, 0.15, 30) - 2 * (np.arange(30) < outliers)
    old, new = (
        analyze(make_bank([{"a": a, "b": each} for each in places], plugins=BUILT_IN))
        for a, places in ((1, b), (stretch, moved))
    )
    assert bool(compare(old, new).shifts) == warned


def test_every_form_says_the_same_and_quotes_no_content(visit):
    banks = save("old.yaml", OLD), save("new.yaml", NEW)
    assert run("compare", *banks, "-o", "c.md", "-o", "c.html", "-o", "c.pdf").exit_code == 0
    markdown, page = Path("c.md").read_text("utf-8"), visit("c.html")
    assert markdown == run("compare", *banks, "--format", "markdown").stdout
    for text in (run("compare", *banks).stdout, markdown, page.inner_text("main"), pdf_text("c.pdf")):
        assert all(words in text for words in ("0.417", "New flag: Negative discrimination", "Edited: stem", "gone"))
        assert "SECRET" not in text
    assert page.locator(".change .before").count() == 2 and "<new>" in page.inner_text("table")
    assert run("compare", "old.yaml", "old.yaml").stdout == "No item has changed.\n"
