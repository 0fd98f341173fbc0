from pathlib import Path

import icc_report_house_style as plugin
from icc_report import analyze, make_bank, write_report

ITEMS = [{"b": 0, "topic": "Algebra", "stem": "word " * 41}, {"b": 0, "topic": "Data", "stem": "Add 2 and 2."}]


def test_a_long_stem_is_flagged():
    long, short = analyze(make_bank(ITEMS, plugins=[plugin])).items
    assert [flag.code for flag in long.flags] == ["long-stem"]
    assert short.verdicts["reading"].label == "light"


def test_the_report_has_the_section_and_the_footer(tmp_path):
    analysis = analyze(make_bank(ITEMS, plugins=[plugin]))
    write_report(analysis, tmp_path / "report.html", templates=Path(__file__).with_name("templates"))
    html = (tmp_path / "report.html").read_text("utf-8")
    assert "These have fewer: Algebra, Data." in html
    assert "For the review committee only." in html
