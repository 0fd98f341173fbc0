"""Test reports with fewer cards than items, and the table of parameters."""

import re
from pathlib import Path

import pikepdf
import pytest
from helpers import BUILT_IN, ROOT, SAMPLE, analysis_of, done, everything_in, pdf_text, read_json, save

from icc_report import IccReportError, Table, analyze, load_bank, plot, write_report
from icc_report.formats.output import report_document

QUIZ = [ROOT / "examples/answers.csv", "--key", ROOT / "examples/quiz.yaml", "--blank", "wrong"]
EXAM = [ROOT / "examples/year-1.csv", "--group", "language"]


def cards_in(path):
    return re.findall(r'<article id="item-([^"]+)"', Path(path).read_text("utf-8"))


def test_a_packet_has_cards_for_the_flagged_and_the_disputed():
    done("build", SAMPLE, "--cards", "review", "-o", "flagged.html")
    assert cards_in("flagged.html") == ["NUM-04", "GEO-03", "DAT-03"]
    ann, bo = save("a.csv", "id,decision\nNUM-01,accept\nGEO-03,accept"), save("b.csv", "id,decision\nNUM-01,reject")
    done("build", SAMPLE, "--cards", "review", "--decisions", ann, "--decisions", bo, "-o", "left.html")
    assert cards_in("left.html") == ["NUM-01", "NUM-04", "DAT-03"]


@pytest.mark.slow
@pytest.mark.parametrize("cards", ["review", "none"])
@pytest.mark.parametrize("subject", [[SAMPLE], QUIZ, EXAM], ids=["sample", "quiz", "exam"])
def test_no_link_leads_nowhere(subject, cards):
    first = "NUM-01" if subject == [SAMPLE] else "Q10"
    ann = save("ann.csv", f"id,decision\n{first},reject")
    done("build", *subject, "--cards", cards, "--decisions", ann, "-o", "report.html", "-o", "report.md")
    page = Path("report.html").read_text("utf-8").partition("<script")[0]
    assert set(re.findall(r'<a [^>]*href="#([^"]+)"', page)) <= set(re.findall(r' id="([^"]+)"', page))
    markdown = Path("report.md").read_text("utf-8")
    assert len(set(re.findall(r'href="#(item-[^"]+)"', markdown))) == len(cards_in("report.html"))


@pytest.mark.slow
def test_a_summary_is_short_and_its_figures_cover_every_item():
    done("build", SAMPLE, "-o", "all.pdf", "-o", "all.json")
    done("build", SAMPLE, "--cards", "none", "-o", "none.pdf", "-o", "none.json")
    text = pdf_text("none.pdf")
    assert "Item by item" not in text and "DAT-04" in text and "reliability of 0.83" in text
    assert len(pikepdf.open("none.pdf").pages) <= len(pikepdf.open("all.pdf").pages) - 5
    assert read_json("none.json") == read_json("all.json")


def test_many_items_in_markdown_keep_their_whole_index():
    analysis = analysis_of("- {a: -1, b: 0}\n" * 110 + "- {id: sound, b: 0}\n" + "- {b: 1}\n" * 60)
    write_report(analysis, "report.md", cards="review")
    assert "sound" in everything_in("report.md")


def test_python_names_the_choices():
    with pytest.raises(IccReportError, match="all, full, review or none"):
        write_report(analysis_of("- {b: 0}"), "report.html", cards="some")


def parameter_tables(analysis):
    with analysis.use_language():
        chapters = report_document(analysis, None).chapters
    tables = [block for each in chapters if each.anchor == "parameters" for block in each.blocks]
    printed = [[table.head, *table.printed()] for table in tables if isinstance(table, Table)]
    return [[[str(cell).replace("\xa0", " ") for cell in row] for row in rows] for rows in printed]


def test_the_table_of_parameters_has_a_column_for_each_with_its_error():
    analysis = analysis_of("- {id: A, a: 1.2, b: -0.5, se: {a: 0.11}}\n- {id: B, a: 0.9, thresholds: [-1, 1]}")
    assert parameter_tables(analysis) == [
        [
            ["Item", "Model", "a", "b", "Threshold 1", "Threshold 2"],
            ["A", "2PL", "1.200 (0.110)", "−0.500", "–", "–"],
            ["B", "GRM", "0.900", "–", "−1.000", "1.000"],
        ]
    ]


def test_the_table_gives_the_fit_that_the_json_has():
    done("calibrate", ROOT / "examples/year-1.csv", "-o", "bank.yaml")
    analysis = analyze(load_bank("bank.yaml", plugins=BUILT_IN), responses=ROOT / "examples/year-1.csv")
    write_report(analysis, "report.json")
    ((head, first, *_),), fit = parameter_tables(analysis), read_json("report.json")["items"][0]["evidence"]["s_x2"]
    assert head == ["Item", "a", "b", "S\u2011X²", "df", "p", "RMSD"]
    assert first[3:6] == [f"{fit['value']:.1f}", str(fit["df"]), f"{fit['p']:.3f}"]


def test_many_steps_share_a_cell_and_a_pool_has_no_table():
    steps = list(range(-3, 4))
    pool = "- {b: 0, scale: Pool}\n" * 151
    ((head, row),) = parameter_tables(analysis_of(f"- {{id: Long, steps: {steps}, scale: Essay}}\n{pool}"))
    assert head == ["Item", "steps"] and row[1].count(",") == 6


def test_what_goes_into_a_paper_says_which_items_are_reversed_and_how_they_were_estimated():
    survey = [ROOT / "examples/survey.csv", "--codebook", ROOT / "examples/survey-codebook.csv"]
    done("build", *survey, "--priors", "--save-bank", "bank.yaml", "-o", "report.txt")
    analysis, text = analyze(load_bank("bank.yaml", plugins=BUILT_IN)), everything_in("report.txt")
    name = next(result.item.id for result in analysis.items if result.item.reverse)
    assert f"{name} (R)" in text and "maximum likelihood, with priors. (R) indicates a reversed item." in text
    assert "Scoring: reversed, so the answer 1 counts as 5 in every chart" in text
    assert plot(analysis, name, show="categories").axes[0].get_title("left").startswith(f"{name} (R)")
