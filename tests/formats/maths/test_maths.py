"""Characters that the maths font lacks, and what check says of formulas."""

import json
import re
import subprocess
import sys
from xml.etree.ElementTree import fromstring

import pytest
from helpers import COMMAND, analysis_of, done, everything_in, pdf_text, run, save

from icc_report import write_report
from icc_report.formats.maths import layout
from icc_report.formats.maths.formula import DrawnFormula
from icc_report.formats.maths.typeset import typeset

BROKEN = r"""
    - {id: fine, b: 0, stem: '$v_{甲}$ costs $5 and $10'}
    - {id: one, b: 0, stem: '$\oops$ and $\oops$'}
    - {id: two, b: 0, options: ['$x$', '$\frac{1$']}
    - {id: three, unestimated: alone, stem: '$\oops$'}
"""


def drawn(latex):
    picture = typeset(latex)
    assert isinstance(picture, DrawnFormula)
    return picture


def letters(latex):
    """Return the characters that the picture holds as text, each with its x, y and size."""
    texts = fromstring(drawn(latex).svg).findall("{*}text")
    return {text.text: [float(text.get(name)) for name in ("x", "y", "font-size")] for text in texts}


@pytest.mark.parametrize(
    ("latex", "words"),
    [
        (r"v_{甲}", "甲"),
        (r"S_{\text{阴影}}", "阴影"),
        (r"\frac{\text{路程}}{\text{时间}}", "路程时间"),
        (r"\frac{（a+b）}{2}", "（）"),
        (r"\begin{cases}1 & x>0 \\ 0 & \text{其他}\end{cases}", "其他"),
        (r"\sqrt{きょり}+x^{속도}+v_{ა}", "きょり속도ა"),
        (r"\left（\frac甲乙\right）", "甲乙"),
        ("x_{か\N{COMBINING KATAKANA-HIRAGANA VOICED SOUND MARK}}", "が"),
        (r"x_{\text{甲<乙&丙, -5%}}", "甲乙丙"),
    ],
)
def test_what_the_maths_font_lacks_is_typeset(latex, words):
    assert "".join(letters(latex)) == words


def test_words_take_their_place_and_size_in_the_formula():
    at = letters(r"\dfrac{路程}{时}+面_{甲}")
    assert at["路"][1] == at["程"][1] < 0 < at["时"][1]
    assert at["程"][0] - at["路"][0] == pytest.approx(at["路"][2], abs=0.2)
    assert at["时"][0] == pytest.approx((at["路"][0] + at["程"][0]) / 2, abs=0.2)
    assert at["甲"][1] > at["面"][1] == 0 and at["甲"][2] < at["面"][2]


def test_an_escape_among_words_has_no_backslash():
    assert drawn(r"\text{占50\%}").svg == drawn(r"\text{占50%}").svg


@pytest.mark.parametrize("latex", [r"\text{مساحة}", r"\text{พื้นที่}", r"\left【\frac12\right】"])
def test_what_would_be_drawn_wrongly_is_shown_as_typed(latex):
    assert typeset(latex) == f"${latex}$"


def test_a_failure_does_not_alter_the_next_formula():
    before = drawn("x^2").svg
    assert typeset(r"\text{}") == r"$\text{}$"
    assert drawn("x^2").svg == before


@pytest.mark.slow
def test_each_format_has_the_words_in_a_picture():
    done("build", save("bank.yaml", "- {b: 0, stem: '$v_{甲}$'}"), "-or.html", "-or.md", "-or.pdf")
    assert all(">甲</text>" in everything_in(name) for name in ("r.html", "r.md"))
    assert "甲" in pdf_text("r.pdf") and "v_" not in pdf_text("r.pdf")


def test_check_lists_each_formula_that_cannot_be_typeset():
    findings = json.loads(run("check", save("bank.yaml", BROKEN), "--format", "json").stdout)
    found = [finding for finding in findings if finding["code"] == "bad-formula"]
    places = [(finding["file"], finding["line"], finding["item"]) for finding in found]
    assert places == [("bank.yaml", 2, "one"), ("bank.yaml", 3, "two"), ("bank.yaml", 4, "three")]
    assert r"'\frac{1'" in found[1]["message"]


def test_a_formula_fails_only_the_gate_that_names_it():
    bank = save("bank.yaml", r"- {b: 0, stem: '$\oops$'}")
    gates = [[], ["--fail-on", "review"], ["--fail-on", "note"], ["--fail-on", "bad-formula"]]
    assert [run("check", bank, *gate).exit_code for gate in gates] == [0, 0, 0, 1]
    assert run("check", bank, "--format", "github").stdout.startswith("::warning ")


def test_check_leaves_markdown_code_alone():
    bank = save("bank.yaml", "markdown: true\n" + r"items: [{b: 0, stem: '`$\code$` $\oops$'}]")
    assert re.findall(r"formula '(.*?)'", run("check", bank).stdout) == [r"\oops"]


@pytest.mark.slow
@pytest.mark.parametrize(("stem", "loads"), [("$5 and $10", False), ("$x$", True)])
def test_check_loads_the_typesetter_only_for_a_formula(stem, loads):
    bank = save("bank.yaml", f"- {{b: 0, stem: '{stem}'}}")
    command = [sys.executable, "-X", "importtime", COMMAND, "check", bank]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert bool(re.search(r" (ziamath|icc_report\.formats\.(maths|prose))", imports)) == loads


@pytest.mark.parametrize(
    "latex",
    [
        r"\frac{3}{4}x - 2 = \sqrt{x^2 + 1}",
        r"\left(\frac{a}{b}\right)^2 \ne |x| \cdot \{1, 2\}",
        r"\sum_{k=0}^{n} \binom{n}{k} \le \int_0^1 \sin x \, dx",
        r"f(x) = \begin{cases}\frac1x & x > 0 \\ 0 & x \le 0\end{cases}",
    ],
)
def test_laying_out_a_row_once_moves_nothing(latex, monkeypatch):
    once = drawn(latex)
    monkeypatch.setattr(layout, "_keeps_its_height", lambda element: False)
    assert drawn(latex) == once


def test_a_page_holds_each_glyph_once_and_draws_it(visit):
    write_report(analysis_of("".join(f"- {{b: 0, stem: '$x + {n}$'}}\n" for n in range(1, 9))), "report.html")
    page = visit("report.html")
    outlines = page.eval_on_selector_all("defs path[id^=g]", "paths => paths.map((path) => path.getAttribute('d'))")
    assert len(outlines) == len(set(outlines)) > 8
    page.locator("#item-1").scroll_into_view_if_needed()
    glyphs = "uses => uses.map((use) => use.getBoundingClientRect().width > 2)"
    assert page.eval_on_selector_all("#item-1 [aria-label='x + 1'] use", glyphs) == [True] * 3
