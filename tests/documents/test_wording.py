"""Test that a report with responses has no word of the wrong kind or language, and that the manual quotes it truly."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, done, page, pdf_text, save, shown_text
from playwright.sync_api import expect
from simulate import options, scores, true_items

from icc_report import Responses, analyze, calibrate, make_bank, read_responses, write_report

OF_A_TEST = {
    "en": r"(?i)\b(easy|easier|hard|harder|correct\w*|ability|examinees?|difficult\w*|guess\w*|keys?|miskey\w*"
    r"|distractors?|wrong|taught|teaching|marks|grade|grading|classroom|got it)\b",
    "zh-CN": "难|容易|答对|答错|答案|能力|考生|猜|干扰项|测验|教学|成绩",
}
SYMBOLS = {
    "Baker",
    "icc",
    "report",
    "GRM",
    "GPCM",
    "RMSD",
    "Rasch",
    "AIC",
    "BIC",
    "DIF",
    "EAP",
    "ETS",
    "NAEP",
    "SRMSR",
    "Mantel",
    "Haenszel",
}


def survey(language):
    """Return two analyses of a survey with ratings and yes-or-no items, which has each kind of fault."""
    rng = np.random.default_rng(0)
    items = true_items("grm", 8, rng) + true_items("2pl", 3, rng)
    items[2]["a"], items[8]["b"], items[9]["b"] = 0.05, -4, 4
    table = scores(items, rng.normal(size=600), rng).astype(float)
    table[:, :2] = 3 - table[:, :2]
    table[:, 7] = np.where(rng.random(600) < 0.7, table[:, 6], table[:, 7])
    table[::2, 4], table[::2, 10] = np.minimum(table[::2, 4] + 1, 3), np.maximum(table[::2, 10], rng.random(300) < 0.5)
    table[:30, 5] = np.nan
    columns = {str(at): column for at, column in enumerate([*table.T, np.ones(600)], 1)}
    columns["组"] = np.resize(["甲", "乙"], 600)
    data = read_responses(Responses(columns, kind="survey", items=["*"], blank="missing", group="组"))
    stated = [item | {"id": str(at)} for at, item in enumerate([*items, {"b": 0}, {"b": 1}], 1)]
    bank = make_bank({"kind": "survey", "items": stated})
    held = Responses(columns, blank="missing")
    return analyze(calibrate(data), responses=data, language=language), analyze(bank, responses=held, language=language)


def quiz(language):
    rng = np.random.default_rng(0)
    items = true_items("3pl", 12, rng)
    items[1]["b"] = -5
    chosen = options(scores(items, rng.normal(size=90), rng), rng)
    chosen[:, 2] = "A"
    keys = "- {id: '1', key: B}\n" + "".join(
        f"- {{id: '{n}', key: A, options: ['1', '2', '3', '4', '5']}}\n" for n in range(2, 14)
    )
    data = read_responses(Responses({str(at): each for at, each in enumerate(chosen.T, 1)}, key=save("key.yaml", keys)))
    return analyze(calibrate(data), responses=data, language=language)


def printed(analysis, visit):
    """Return the words of the page and those of the PDF."""
    write_report(analysis, "report.html", "report.pdf", "report.txt")
    return shown_text(visit("report.html")), pdf_text("report.pdf")


def assert_all_chinese(texts):
    for text in texts:
        assert set(re.findall(r"[A-Za-z]{3,}", text)) <= SYMBOLS and "需要审查" in text


@pytest.mark.slow
@pytest.mark.parametrize("language", OF_A_TEST)
def test_a_survey_with_responses_has_no_word_of_a_test_or_of_another_language(language, visit):
    analyses = survey(language)
    raised = {flag.code for analysis in analyses for result in analysis.everything for flag in result.flags}
    assert raised >= {"opposed-items", "low-discrimination", "extreme-difficulty", "misfit", "no-responses"}
    assert raised >= {"dif", "local-dependence"}
    for analysis in analyses:
        texts = printed(analysis, visit)
        assert re.findall(OF_A_TEST[language], " ".join([*texts, Path("report.txt").read_text("utf-8")])) == []
        if language == "zh-CN":
            assert_all_chinese(texts)


@pytest.mark.slow
def test_a_chinese_quiz_with_responses_has_no_english(visit):
    assert_all_chinese(printed(quiz("zh-CN"), visit))


@pytest.mark.parametrize(("name", "language"), [("reading.md", "en"), ("reading.zh-CN.md", "zh-CN")])
def test_the_guide_quotes_the_examples_report(name, language):
    answers, key = ROOT / "examples/answers.csv", ROOT / "examples/quiz.yaml"
    done("build", answers, "--key", key, "--blank", "wrong", "--language", language, "-o", "report.txt")
    report = " ".join(Path("report.txt").read_text("utf-8").split())
    quotes = [" ".join(block.replace("> ", "").split()) for block in page(name).split("\n\n") if block.startswith("> ")]
    assert len(quotes) >= 5 and [quote for quote in quotes if quote not in report] == []


def test_the_methods_terms_link_to_their_meanings(visit):
    write_report(quiz("en"), "report.html")
    report = visit("report.html")
    report.locator(".method p").get_by_role("link", name="rest score").click()
    meaning = report.locator(report.evaluate("location.hash"))
    expect(meaning).to_be_in_viewport()
    expect(meaning).to_contain_text("A person’s total on the other items")
    assert report.evaluate("[...document.querySelectorAll('.method a')].every((a) => document.querySelector(a.hash))")
