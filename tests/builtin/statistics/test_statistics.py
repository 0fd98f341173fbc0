"""The statistics that responses give for items and scales, and how a report shows them."""

import json
import re
import shlex
import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    BUILT_IN,
    FORMATS,
    ROOT,
    analysis_of,
    blocks,
    codes,
    done,
    everything_in,
    read_json,
    run,
    save,
    shown_text,
)
from simulate import options, scores, true_items

from icc_report import IccReportError, Responses, analyze, make_bank

EVIDENCE_FLAGS = {"possible-miskey", "weak-item-rest", "misfit", "rival-option", "opposed-items"}
KEYED = "- {id: Q1, b: 0, options: [red, green, blue], key: B}\n- {id: '7', b: 0, key: A}"
SCORED = "- {id: Q1, b: 0}\n- {id: '7', steps: [0, 1]}"


def evidence_of(items, table, **options):
    return analyze(make_bank(items, plugins=BUILT_IN), responses=Responses(table, **options))


def means(bank, table, **options):
    analysis = analysis_of(bank, responses=Responses(save("answers.csv", table), **options))
    return [(result.evidence.n, result.evidence.mean) for result in analysis.items]


@pytest.mark.slow
@pytest.mark.parametrize("model", ["3pl", "grm"])
@pytest.mark.parametrize(
    ("people", "mean", "booklets"), [(500, 0, 0), (500, 1, 0), (500, 1, 1), (50_000, 0, 0), (50_000, 1, 1)]
)
def test_sound_items_are_seldom_flagged_even_in_an_able_class(model, people, mean, booklets):
    rng = np.random.default_rng(people + mean)
    items = true_items(model, 60, rng)
    table = scores(items, rng.normal(mean, 1, people), rng)
    if model == "3pl":
        items, table = [item | {"key": "A"} for item in items], options(table, rng)
    table = table.astype("U1")
    table[: booklets * people // 2, :20] = ""
    analysis = evidence_of(items, table, blank="missing")
    flagged = [r for r in analysis.items if any(f.code in EVIDENCE_FLAGS and f.level == "review" for f in r.flags)]
    assert len(flagged) <= 3
    assert (analysis.scales[0].evidence.theta_mean, analysis.scales[0].evidence.theta_sd) == pytest.approx(
        (mean, 1), abs=0.12
    )


@pytest.mark.slow
@pytest.mark.parametrize("booklets", [0, 1])
def test_misfit_needs_size_as_well_as_significance(booklets):
    rng = np.random.default_rng(0)
    items = true_items("2pl", 20, rng)
    items[0] = items[1] = {"model": "2pl", "a": 1, "b": 0}
    table = scores(items, rng.normal(size=30_000), rng).astype(float)
    table[: booklets * 10_000, 15:] = np.nan
    items[0], items[1] = {"a": 1, "b": 0.6}, {"a": 1, "b": -0.12}
    far, near = evidence_of(items, table).items[:2]
    assert "misfit" in codes(far) and far.evidence.rmsd == pytest.approx(0.12, abs=0.02)
    assert near.evidence.misfit_p < 0.05 and "misfit" not in codes(near)


@pytest.mark.slow
def test_a_peaked_curve_is_not_judged_by_its_correlation():
    plugin = save(
        "peaked.py",
        "import numpy as np\nfrom icc_report import Model, Parameter, hookimpl\n"
        "MODEL = Model('peaked', [Parameter('b')], lambda theta, b: 0.9 * np.exp(-((theta - b) ** 2) / 2))\n"
        "@hookimpl\ndef icc_models():\n    return [MODEL]",
    )
    rng = np.random.default_rng(0)
    items, theta = true_items("2pl", 15, rng), rng.normal(size=2000)
    table = np.column_stack([scores(items, theta, rng), rng.random(2000) < 0.9 * np.exp(-(theta**2) / 2)])
    bank = make_bank([*items, {"model": "peaked", "b": 0}], plugins=[str(plugin)])
    result = analyze(bank, responses=Responses(table)).items[-1]
    assert result.traits.discrimination is None
    assert "weak-item-rest" not in [flag.code for flag in result.flags] and not result.needs_review


@pytest.mark.slow
def test_a_flattering_label_is_contradicted_and_an_idle_option_noted():
    rng = np.random.default_rng(0)
    items = [item | {"key": "A", "options": list("vwxyz")} for item in true_items("2pl", 15, rng)]
    table = scores(items, rng.normal(size=800), rng)
    table[:, 0], items[0]["a"] = rng.permutation(table[:, 0]), 2
    result = evidence_of(items, options(table, rng)).items[0]
    assert (
        result.verdicts["discrimination"].label == "very high"
        and "do not support this" in result.verdicts["discrimination"].text
    )
    assert "weak-item-rest" in codes(result) and "chose option E" in result.flags[-1].text


@pytest.mark.parametrize(
    ("bank", "table", "given"),
    [
        (KEYED, "Q1,7\nB,A\nA,A\nC,", {"blank": "missing"}),
        (KEYED, "Marks, week 1\n\nname;q1 ;7.0\nAnn; b;a\nBo;a;a\nCy;?;9\nKEY;B;A", {"missing": ["9"]}),
        (KEYED, "Q1,7\nGreen,A\nred,A\nblue,NA", {"blank": "missing"}),
        (KEYED, "Q1,7\n1,1\n0,1\n0,", {}),
        (KEYED, "student,item,response\nx,Q1,B\nx,7,A\ny,Q1,A\ny,7,A\nz,Q1,C", {}),
        (SCORED, "Q1,7\n1.0,2\n0,0\n0,n/a", {}),
        (SCORED, "Q1,7\n1,2\n0,0\n0,None", {}),
        (KEYED, "Q1,7\n1,1\n0,1\n0,None", {}),
    ],
)
def test_tables_as_people_keep_them(bank, table, given):
    assert means(bank, table, **given) == [(3, pytest.approx(1 / 3)), (2, 1)]


def test_scores_from_one_keep_their_codes():
    assert means(SCORED, "Q1,7\n2,3\n1,1\n1,") == [(3, pytest.approx(4 / 3)), (2, 2)]


def test_answers_that_look_like_something_else():
    bank = "[{id: Q1, b: 0, key: '1,000'}, {id: Q2, b: 0, key: Na}, {id: Q3, b: 0, key: x}]"
    assert means(bank, 'Q1,Q2,Q3\n"1,000",Na,x\n1,Ca,None', blank="missing") == [(2, 0.5)] * 3


def test_a_blank_may_be_wrong_but_an_empty_row_is_nobody():
    assert means(KEYED, "id,Q1,7\nx,B,A\ny,B,\nabsent,,\nA footnote", blank="wrong") == [(2, 1), (2, 0.5)]


@pytest.mark.parametrize(
    ("bank", "table", "words"),
    [
        (KEYED, "Q1,7\nB,A\nB,", "answers.csv:3: item 7 has a blank. The person may have skipped the item"),
        (KEYED, "Q1,7\n2,1\n3,4", "Nobody chose most of the keys"),
        ("[{id: Q1, b: 0, key: '1'}, {id: Q2, b: 0, key: '2'}]", "Q1,Q2\n1,2\n2,1", "--cells"),
        (SCORED, "Q1,7\n1,2\n4,5\n3,1", "pass --key"),
        (SCORED, "Q1,7\n0,2\n1,9", "answers.csv:3: item 7 has '9', which may mean no answer"),
        (SCORED, "Q1,7\n0,0.5", "not a score"),
        ("[{id: Q1, steps: [0, 1, 2]}]", "Q1\n1\n3", "--lowest-score"),
        (SCORED, "title\nQ1,7", "no responses under the header"),
        (SCORED, "x,y\n0,1", "No column is headed by an item's id"),
        (SCORED, "Q1,q1\n0,1", "2 columns are headed 'Q1'"),
        (SCORED, "id,item,score\n1,Q1,0\n1,Q1,1", "another answer"),
    ],
)
def test_what_a_table_cannot_settle_is_asked(bank, table, words):
    with pytest.raises(IccReportError) as caught:
        means(bank, table)
    assert words in str(caught.value)


@pytest.mark.parametrize(("model", "words"), [(["--model", "2pl"], "pass --key"), ([], "--cells")])
def test_option_codes_are_not_calibrated_as_scores(model, words):
    result = run("calibrate", save("t.csv", "a,b,c\n1,5,3\n2,4,3\n5,1,2"), *model)
    assert result.exit_code == 2 and words in result.stderr


@pytest.fixture
def example():
    shutil.copytree(ROOT / "examples", "examples")
    commands = next(text for _, _, text in blocks("exports.md") if "--save-bank" in text)
    assert [run(*shlex.split(line)[1:]).exit_code for line in commands.splitlines()] == [0, 0]
    return shlex.split(commands.splitlines()[1])[1:-2]


def test_the_manuals_example(example, visit):
    page = visit("report.html")
    assert re.match(
        r"Q9\s+Possible miskey\s+Stronger examinees prefer option B", page.inner_text(".attention tbody tr")
    )
    assert page.locator("#item-Q9 .seen").count() == 1 and page.locator("#item-Q9 .option").count() == 4
    assert "What is 80 raised by 25%?" in page.text_content("#item-Q9") and "Score distribution" in page.inner_text(
        "main"
    )


@pytest.mark.slow
def test_no_person_and_when_redacted_no_option_is_in_any_output(example):
    sheets = Path("examples/answers.csv")
    sheets.write_text(sheets.read_text().replace("P001,C,", "P001,ask P001,"))
    run(*example, *(f"-o{name}" for name in FORMATS))
    assert [
        name for name in FORMATS if "P001" in everything_in(name) or "prefer option B" not in everything_in(name)
    ] == []
    before = json.loads(Path("report.json").read_bytes())["items"]
    run(*example, "--redact", *(f"-o{name}" for name in FORMATS))
    assert [
        name for name in FORMATS if re.search("option B|Correlation with rest|share_B|✓", everything_in(name))
    ] == []
    for was, now in zip(before, json.loads(Path("report.json").read_bytes())["items"], strict=True):
        assert now["evidence"] == was["evidence"] | {"options": []}
        assert [flag["code"] for flag in now["flags"]] == [flag["code"] for flag in was["flags"]]


def test_a_small_sample_is_said_to_be_so_in_chinese_too(example, visit):
    sheets = Path("examples/answers.csv")
    sheets.write_text("".join(sheets.read_text().splitlines(True)[:31]))
    run(*example, "--redact", "--language", "zh-CN", "-o", "zh.html")
    text = str(shown_text(visit("zh.html")))
    assert "样本较小" in text and not re.search(r"\b(the|of|score|Responses)\b", text)


def test_a_scale_on_which_everyone_has_full_marks_leaves_the_others_their_report():
    rng = np.random.default_rng(0)
    table = np.column_stack([scores(true_items("2pl", 6, rng), rng.normal(size=200), rng), np.ones((200, 2), int)])
    answers = save("a.csv", "\n".join(",".join(map(str, row)) for row in [[f"Q{n}" for n in range(8)], *table]))
    key = save("key.csv", "id,scale\n" + "\n".join(f"Q{n},{'Main' if n < 6 else 'Warm-up'}" for n in range(8)))
    done("build", answers, "--key", key, "--kind", "test", "-o", "report.json", "-o", "report.html")
    report = read_json("report.json")
    assert [item["evidence"]["mean"] for item in report["items"]] == pytest.approx(table.mean(axis=0)[:6])
    assert {item["id"]: item["evidence"]["mean"] for item in report["unestimated"]} == {"Q6": 1, "Q7": 1}
