"""Test the short card of a sound item, and the other things that keep a report short."""

import re

import numpy as np
import pytest
from helpers import BUILT_IN, CLOGLOG, analysis_of, done, everything_in, pdf_text, save

from icc_report import Responses, analyze, calibrate, write_report

ITEMS = 10


@pytest.fixture(scope="module")
def quiz(tmp_path_factory):
    """Return a quiz of ten questions with four options. The key of the third is wrong."""
    rng = np.random.default_rng(5)
    right = rng.logistic(size=(400, ITEMS)) < 1.5 * (rng.normal(size=(400, 1)) - np.linspace(-1.2, 0.6, ITEMS))
    answers = np.where(right, "A", rng.choice(list("BCD"), right.shape))
    folder = tmp_path_factory.mktemp("quiz")
    rows = [[f"Q{n + 1}" for n in range(ITEMS)], *answers]
    table = save(folder / "answers.csv", "\n".join(map(",".join, rows)))
    keys = "".join(f"Q{n},{'AB'[n == 3]},Question number {n}?\n" for n in range(1, ITEMS + 1))
    responses = Responses(table, key=save(folder / "key.csv", f"id,key,stem\n{keys}"))
    return analyze(calibrate(responses, plugins=BUILT_IN), responses=responses), answers


def cards_text(name):
    text = pdf_text(name, "-raw") if name.endswith(".pdf") else re.sub(r"<[^>]*>", "", everything_in(name))
    return " ".join(text.split())


@pytest.mark.parametrize("name", ["report.pdf", "report.docx"])
def test_only_the_item_with_a_finding_is_printed_in_full(quiz, name):
    analysis, answers = quiz
    assert [result.item.id for result in analysis.items if result.needs_review] == ["Q3"]
    write_report(analysis, name)
    text = cards_text(name)
    assert text.count("alpha without it") == 1
    first = analysis["Q1"]
    shares = [f"{label}{' ✓' * (label == 'A')}: {np.mean(answers[:, 0] == label):.0%}" for label in "ABCD"]
    kept = ["Question number 1?", *shares, *(first.verdicts[each].word for each in ("discrimination", "difficulty"))]
    assert [each for each in kept if each not in text] == []
    assert text.count("of weaker examinees get it right") == ITEMS

    write_report(analysis, name, cards="full")
    assert cards_text(name).count("alpha without it") == ITEMS


def test_a_report_from_parameters_alone_has_full_cards():
    write_report(analysis_of("- {a: 1, b: 0, se: {a: 0.1, b: 0.1}}\n- {a: 1.2, b: 1}"), "report.pdf")
    assert pdf_text("report.pdf").count("Expected correct") == 2


def test_plain_text_has_every_figure(quiz):
    write_report(quiz[0], "report.md")
    assert everything_in("report.md").count("alpha without it") == ITEMS


def test_on_screen_the_details_fold_out(quiz, visit):
    write_report(quiz[0], "report.html")
    page = visit("report.html")
    card = page.locator("#item-Q1")
    card.scroll_into_view_if_needed()
    assert "95% interval" not in card.inner_text() and page.locator("#item-Q3 details").count() == 0
    card.locator("summary").press("Enter")
    assert "95% interval" in card.inner_text() and card.locator("table.chosen").is_visible()


def test_the_summary_starts_with_what_to_do(quiz):
    write_report(quiz[0], "report.pdf")
    assert pdf_text("report.pdf").split("\n", 1)[1].strip().startswith("1 item needs review: Q3")


def test_the_method_covers_only_what_is_shown(quiz):
    write_report(quiz[0], "all.md")
    write_report(quiz[0], "none.md", cards="none")
    for words in ("on a card is one of up to eight groups", "Source of cut-offs"):
        assert words in everything_in("all.md") and words not in everything_in("none.md")
    assert "over a tenth" not in everything_in("all.md") and "predicted from the curves" not in everything_in("all.md")


def test_a_long_list_of_notes_ends_in_a_count():
    items = [f"- {{id: N{n}, a: {1 if n % 2 else 5}, b: 0}}" for n in range(60)]
    analysis = analysis_of("\n".join(items))
    assert len(analysis.flagged) == 30 and not analysis.to_review
    write_report(analysis, "report.pdf", cards="none")
    assert "20 others" in pdf_text("report.pdf", "-l", 1)


def test_the_cards_say_why_discrimination_is_not_a():
    write_report(analysis_of("D: 1.7\nitems: [{a: 1.172, b: 0}, {a: 1, b: 1}]"), "report.pdf")
    text = cards_text("report.pdf")
    assert text.index("it is a × 1.7, as D is 1.7") < text.index("Discrimination 1.99")
    write_report(analysis_of("- {a: 1.172, b: 0}"), "report.pdf")
    assert "is not the parameter a" not in cards_text("report.pdf")


def test_a_plugins_model_goes_by_its_title():
    plugin = CLOGLOG.replace('"cloglog",', '"cll3", title="Complementary log-log",', 1)
    save("bank.yaml", "- {model: cll3, a: 1, b: 0}\n- {b: 0}")
    done("build", "bank.yaml", "--plugin", save("model.py", plugin), "-o", "report.md")
    assert "Complementary log-log (cll3)" in everything_in("report.md") and "Cll3" not in everything_in("report.md")


def test_a_small_class_gets_the_table_of_parameters_only_in_full(quiz):
    rows = [[f"Q{n + 1}" for n in range(ITEMS)], *np.where(quiz[1][:60] == "A", "1", "0")]
    table = save("class.csv", "\n".join(map(",".join, rows)))
    done("build", table, "-o", "short.md")
    done("build", table, "--cards", "full", "-o", "full.md")
    assert ["Table of parameters" in everything_in(name) for name in ("short.md", "full.md")] == [False, True]


def test_a_negative_alpha_among_several_scales_is_no_reliability():
    rng = np.random.default_rng(2)
    slopes = np.array([2, 2, 2, 2, 2, 2, -2, -2])
    scores = (rng.logistic(size=(300, 8)) < slopes * rng.normal(size=(300, 1))).astype(int)
    save("answers.csv", "\n".join(",".join(map(str, row)) for row in [[f"N{at}" for at in range(8)], *scores]))
    items = "\n".join(f"- {{id: N{at}, scale: {'XY'[at // 4]}, a: {a}, b: 0}}" for at, a in enumerate(slopes))
    write_report(analysis_of(items, responses="answers.csv"), "report.md")
    assert "The totals of Y cannot be relied on" in everything_in("report.md")


def test_a_redacted_card_says_once_that_details_are_withheld(quiz):
    bank = "".join(f"- {{id: Q{n}, b: 0, key: {'AB'[n == 3]}}}\n" for n in range(1, ITEMS + 1))
    bank = bank.replace("key: B", "key: B, accept: {possible-miskey: We checked it.}")
    save("answers.csv", "\n".join(map(",".join, [[f"Q{n + 1}" for n in range(ITEMS)], *quiz[1]])))
    write_report(analysis_of(bank, responses="answers.csv", redact=True), "report.md")
    (line,) = (line for line in everything_in("report.md").splitlines() if "miskey · accepted" in line)
    assert line.count("The details are withheld") == 1
