"""The shapes that we write into a PDF's pages look the same as when WeasyPrint draws them."""

import subprocess
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, SAMPLE, done, save
from PIL import Image

from icc_report.formats.html.prose import prose
from icc_report.formats.maths.markup import as_shapes, render_formulas
from icc_report.formats.pdf import parts
from icc_report.formats.pdf.layout import lay_out
from icc_report.formats.pdf.shapes import take_out_shapes

CURVE = '<path stroke="#1b5a96" stroke-width="9" stroke-dasharray="14 11" d="M0 80l90-60 100 50"/>'
BLOB = '<path fill="#b45a09" stroke="#000000" d="M60 50q30 60 60 0c-10-40-50-40-60 0z"/>'
COVER = '<rect width="100" height="100" fill="silver"/>'


def picture(content, style=""):
    opening = '<svg data-shapes="" viewBox="-10 5 200 100" fill="none" stroke-linejoin="round"'
    return f'{opening} style="width: 60mm; height: 50mm; {style}"><title>A &amp; B</title>{content}</svg>'


def maths(text):
    with render_formulas(as_shapes):
        return prose(text)


def pixels(html):
    image = subprocess.run(["pdftoppm", "-r", "60", "-l", "1"], input=lay_out(html).pdf, capture_output=True).stdout
    return np.array(Image.open(BytesIO(image)), int)


def assert_drawn_alike(html):
    ours, theirs = pixels(html), pixels(html.replace(b"data-shapes", b"data-other"))
    assert (theirs < 200).any()
    assert abs(ours - theirs).max() < 64  # of 255, at the smoothed edges


@pytest.mark.slow
@pytest.mark.parametrize(
    "body",
    [
        picture(CURVE + BLOB),
        f'<div style="transform: rotate(10deg)">{picture(CURVE + BLOB, "padding: 5mm; border: 1mm solid")}</div>',
        picture(CURVE + COVER + BLOB),
        picture(CURVE + f'<g transform="scale(0.5)">{BLOB}</g>'),
        picture(BLOB.replace("#b45a09", "#b45a0980") + CURVE),
        picture(BLOB.replace("<path", '<path fill-opacity="0.5"')),
        picture(BLOB.replace("/>", "></path><desc>&nbsp;</desc>")),
        picture(CURVE, "visibility: hidden") + picture(BLOB),
        f'<div style="opacity: 0.7">{picture(BLOB)}</div>',
        f'<p style="color: #0004">pale</p><p>{picture(BLOB)}</p>',
        maths(r"$\frac{1}{2} + \sqrt{x}$ and $\color{red}{y} + \boxed{甲}$"),
        f'<p style="width: 10mm">{maths("$a + b + c + d + e$")}</p>',
    ],
    ids=range(12),
)
def test_a_picture_is_the_same(body):
    assert_drawn_alike(f'<meta charset="utf-8"><style>.maths {{ max-width: 100% }}</style>{body}'.encode())


@pytest.mark.slow
@pytest.mark.parametrize(
    "subject", [[SAMPLE], [ROOT / "examples/answers.csv", "--key", ROOT / "examples/quiz.yaml", "--blank", "wrong"]]
)
def test_no_path_of_a_card_is_left_to_weasyprint(subject, monkeypatch):
    pages = []
    monkeypatch.setattr(parts, "_without_separators", lambda html: pages.append(html.decode()) or b"<p>page")
    done("build", *subject, "-o", "report.pdf")
    before, after = (html.partition('id="card-list"')[2] for html in (pages[0], take_out_shapes(pages[0])[0]))
    assert "<path" in before and "<path" not in after


OWN_SECTION = """
    from icc_report import Section, hookimpl

    @hookimpl
    def icc_sections():
        return [Section("own", "Own", template="{{ '$x^{77}$' | prose }}")]
"""


def test_a_formula_in_a_plugins_template_reaches_every_output():
    plugin, bank = save("own.py", OWN_SECTION), save("bank.yaml", "- {b: 0}")
    done("build", bank, "--plugin", plugin, "-o", "report.html", "-o", "report.md", "-o", "report.docx")
    assert 'alt="x^{77}"' in Path("report.md").read_text("utf-8")
    assert b"x^{77}" in zipfile.ZipFile("report.docx").read("word/document.xml")
