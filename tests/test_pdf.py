import re

import pikepdf
import pytest
from helpers import BUILT_IN, analysis_of, pdf_text

from icc_report import IccReportError, analyze, make_bank, write_report
from icc_report.formats.pdf import parts


def pages_of(path):
    return pdf_text(path).split("\f")[:-1]


def bookmarks(pdf, entries):
    for entry in entries:
        yield entry.title, pdf.pages.index(pikepdf.Page(entry.destination[0])) + 1
        yield from bookmarks(pdf, entry.children)


def assert_navigable(path, ids):
    """Footers, bookmarks, links and the index's page numbers all agree with where the cards are."""
    pages = pages_of(path)
    for number, page in enumerate(pages, 1):
        assert f"Page {number} of {len(pages)}" in page
    with pikepdf.open(path) as pdf, pdf.open_outline() as outline:
        marks = dict(bookmarks(pdf, outline.root))
        index_pages = pdf.pages[marks["Index of items"] - 1 : marks["Item by item"]]
        linked = {pdf.pages.index(pikepdf.Page(link.Dest[0])) + 1 for page in index_pages for link in page.Annots}
    index = "".join(pages[marks["Index of items"] - 1 :])
    for name in ids:
        assert re.search(rf"{name}\s.*?Accept", pages[marks[name] - 1], re.DOTALL)
        assert re.search(rf"{name}\s.*\s(\d+)\n", index)[1] == str(marks[name])
    assert linked >= {marks[name] for name in ids}
    assert re.search(r"Method\s+(\d+)", pages[0])[1] == str(marks["Method"])


def test_the_sample_is_navigable_and_no_card_is_split(sample):
    assert_navigable(sample / "report.pdf", [f"{topic}-0{n}" for topic in ("NUM", "ALG", "GEO", "DAT") for n in "1234"])
    pages = pages_of(sample / "report.pdf")
    facts = [len(re.findall("Expected (correct|score):", page)) for page in pages]
    assert facts == [page.count("Reject") for page in pages] and sum(facts) == 16
    assert all("Grade 8 mathematics" in page for page in pages)
    assert b"/Image" not in (sample / "report.pdf").read_bytes()


@pytest.mark.slow
def test_a_pdf_in_many_parts_is_navigable(monkeypatch):
    monkeypatch.setattr(parts, "PART_WORK", 3)
    ids = [f"Q{number:03}" for number in range(30)]
    write_report(analyze(make_bank([{"id": name, "a": 1, "b": 0} for name in ids], plugins=BUILT_IN)), "report.pdf")
    assert_navigable("report.pdf", ids)


@pytest.mark.slow
def test_letter_paper_and_a_card_longer_than_a_page():
    stem = " ".join(f"word{number}" for number in range(2000))
    write_report(analysis_of(f"- {{b: 0, stem: {stem}}}"), "report.pdf", paper="letter")
    with pikepdf.open("report.pdf") as pdf:
        assert list(pdf.pages[0].mediabox) == [0, 0, 612, 792]
    assert re.findall(r"word\d+", pdf_text("report.pdf")) == stem.split()


@pytest.mark.slow
def test_long_ids_stay_readable():
    ids = [f"MATH_G8_ALG_LINEAR_EQ_2026_{number:03}" for number in range(200)]
    analysis = analyze(make_bank([{"id": name, "a": 1, "b": 0} for name in ids], plugins=BUILT_IN))
    write_report(analysis, "report.pdf")
    assert set(re.findall(r"MATH\w+", pdf_text("report.pdf"))) >= set(ids)


@pytest.mark.slow
def test_a_missing_glyph_stops_the_pdf(tmp_path):
    with pytest.raises(IccReportError, match=r"No installed font has .*U\+10FFF0.* Install"):
        write_report(analysis_of("- {b: 0, stem: \U0010fff0}"), "report.html", "report.pdf")
    assert [path.name for path in tmp_path.iterdir()] == ["bank.yaml"]
