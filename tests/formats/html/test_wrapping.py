"""Long unbroken text, such as a URL, wraps wherever a user can put it, and never widens a table."""

import re
from zipfile import ZipFile

import pytest
from helpers import done, pdf_text, save

URL = "https://example.org/" + "a1b2c3d4e5" * 20
WORD = "Unbroken" * 15
BANK = f"""
title: {WORD}
cut_scores: {{{WORD}: 0}}
forms: {{{WORD}: [Q1, Q2], B: [Q2, Q3]}}
items:
  - {{id: Q1, a: 1, b: 0, stem: "{URL}", options: ["{URL}", b], key: A, topic: {WORD}}}
  - {{id: Q2, a: 0.2, b: 1, topic: Short, accept: {{low-discrimination: "{URL}"}}}}
  - {{id: Q3, a: 1, b: 1, topic: Short}}
  - {{id: {WORD}, a: -1, b: 1, topic: Short}}
"""
MARGIN = 14 * 72 / 25.4  # points


def built(name):
    first = save("ann.csv", f"id,decision,note,reviewer\nQ1,revise,See {URL},{WORD}\nQ3,reject,Too hard,Bo")
    done("build", save("bank.yaml", BANK), "--decisions", first, "-o", name)
    return name


def test_a_pdf_keeps_it_within_the_margins():
    boxes = pdf_text(built("report.pdf"), "-bbox")
    width = float(re.search(r'<page width="([\d.]+)"', boxes)[1])
    words = re.findall(r'xMax="([\d.]+)" yMax="[\d.]+">([^<]*)', boxes)
    assert [word for right, word in words if float(right) > width - MARGIN] == []
    assert "".join(word for _, word in words).count(URL) >= 3
    assert {"Outcome", "Revise", "Reject"} <= {word for _, word in words}


@pytest.mark.parametrize("width", [1280, 375])
def test_a_page_keeps_it_within_the_window(visit, width):
    page = visit(built("report.html"), viewport={"width": width, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    too_wide = """[...document.querySelectorAll(".scroll")]
        .filter((box) => box.scrollWidth > Math.max(box.clientWidth, 900)).map((box) => box.ariaLabel)"""
    assert page.evaluate(too_wide) == []


def test_word_has_fixed_tables_no_wider_than_its_text():
    body = ZipFile(built("report.docx")).read("word/document.xml").decode()
    page = int(re.search(r'<w:pgSz[^>]* w:w="(\d+)"', body)[1])
    margin = int(re.search(r'<w:pgMar[^>]* w:left="(\d+)"', body)[1])
    widths = [int(width) for width in re.findall(r'<w:tblW w:w="(\d+)"', body)]
    assert len(widths) == body.count('<w:tblLayout w:type="fixed"') > 0
    assert max(widths) <= page - 2 * margin + 5  # each column is rounded
