"""A table's titles, footnotes and missing-value codes are taken into account when its parameters are read."""

import logging
from pathlib import Path

import pytest
from helpers import SAMPLE, imported, run, save

from icc_report import BankError, QuestionError

THRESHOLDS = "Item,Slope,Threshold 1,Threshold 2\nS1,1.1,-0.5,0.8"
STEPS = "Item,Slope,Step 1,Step 2\nS2,1.1,-0.5,0.8"


def models(text, **options):
    return [item.model for item in imported("t.csv", text, **options).items]


def question(text, **options):
    with pytest.raises(QuestionError) as caught:
        imported("t.csv", text, **options)
    (only,) = caught.value.questions
    return only


def offered(text, **options):
    return [" ".join(reading.options) for reading in question(text, **options).readings if reading.options]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Item,Type,a,Step 1,Step 2\nS1,Graded response,1.1,-0.5,0.8", ["grm"]),
        ("Type,a,b1,b2\nGRM,1.1,-0.5,0.8\nGPCM,0.9,-0.7,0.4\n2PL,1.4,0.2,", ["grm", "gpcm", "2pl"]),
        ("Modell,a,b1,b2\nGeneralised Partial-Credit Model (GPCM),1.1,-0.5,0.8", ["gpcm"]),
        ("link,a,b\nprobit,0.7,-0.5\nlogit,1.2,0", ["normal-ogive", "2pl"]),
    ],
)
def test_a_column_of_model_names_decides_unless_it_is_mapped(text, expected):
    assert models(text) == expected
    assert models("link,a,b\nprobit,0.7,-0.5", columns={"meta": "link"}) == ["2pl"]


@pytest.mark.parametrize(
    ("text", "model"),
    [
        (f"Generalized partial credit model,,,\n{THRESHOLDS}", "gpcm"),
        (f"{STEPS}\nNote. Fitted with Samejima's graded response model.", "grm"),
        ("GPCM\na,b1,b2\n1.1,-0.5,0.8", "gpcm"),
        ("Type,a,b,Step 1,Step 2\nGRM,1.1,,-0.5,0.8\nMC,1.2,0,,", "grm"),
        ("Type,a,b1,b2\nGRM,1.1,-0.5,0.8\nGPCM,1.2,0,1\nMC,1.2,0,", "grm"),
        ("3PL estimates\na,b\n1.1,0\n0.8,1", "2pl"),
    ],
)
def test_words_that_name_another_model_are_asked_about(text, model):
    assert offered(text) == (["--model 2pl"] if model == "2pl" else ["--model grm", "--model gpcm"])
    assert models(text, model=model)[0] == model


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("model,link,a,b\n2PL,probit,0.7,-0.5", {}),
        ("a,b,Metric\n0.7,-0.5,normal", {}),
        (f"Probit link\n{THRESHOLDS}", {"model": "grm"}),
    ],
)
def test_the_normal_metric_is_asked_about_while_any_item_is_logistic(text, options):
    assert offered(text, **options)[:2] == ["--D 1", "--D 1.7"]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"Table 1. GRM\n{THRESHOLDS}\nTable 2. GPCM\n{STEPS}", ["grm", "gpcm"]),
        ("3PL estimates\na,b,c\n1.1,0,0\n0.8,1,0.2", ["2pl", "3pl"]),
        ("1PL with a common slope\na,b\n1.3,0\n1.3,1", ["2pl", "2pl"]),
        ("Mode,Status,Unit,Level,a,b\nPC,graded,logit,normal,1.1,0", ["2pl"]),
        ("Format,a,Step 1,Step 2\nPartial credit,1.1,-0.5,0.8", ["gpcm"]),
        ("p-value,Discrimination,b\n0.7,1.35,-1\n0.4,0.6,0", ["2pl", "2pl"]),
        ("p-value,a,b\n0.7,0.35,-1", ["2pl"]),
        ("length_level,a,b,c\n2,1.1,0.5,0.2\n-1,0.9,0,0.2\n5,1.3,1,0.2", ["3pl"] * 3),
        ("b\n99\n45\n60\n52\n31", ["rasch"] * 5),
    ],
)
def test_an_ordinary_table_needs_no_question(text, expected):
    assert models(text) == expected


def test_a_discrimination_beside_a_classical_statistic_is_asked_about():
    text = "Item,p-value,Discrimination,b\nQ1,0.72,0.35,-1.1"
    assert "classical" in question(text).text
    assert models(text, columns={"a": "Discrimination"}) == ["2pl"]
    assert models(text, columns={"meta": "Discrimination"}) == ["rasch"]


@pytest.mark.parametrize(
    "text",
    [
        "a,step1,step2,step3\n1.1,-0.8,0.4,999",
        "a,step1,step2,step3\n1.1,-0.8,0.4,-99.00",
        "a,b,c\n1.2,-0.5,0.2\n-999,-999,0",
        "b\n0.5\n99.99",
        "a,b\n1.2,0.3\n1.0,-9\n0.9,0.5\n1.1,1",
        "a,b\n1.2,0.3\n888,0.5",
    ],
)
def test_a_code_for_a_missing_value_is_refused(text):
    with pytest.raises(BankError, match="code for a missing value"):
        imported("t.csv", text)


def test_a_real_value_that_looks_like_a_code_has_a_way_in():
    with pytest.raises(BankError, match=r"t.csv:3: item y: b is -9, .* as in -9.001"):
        imported("t.csv", "id,b\nx,0.3\ny,-9")
    assert imported("t.csv", "id,b\nx,0.3\ny,-9.001").items[1].parameters == {"b": -9.001}


@pytest.mark.parametrize(
    "text",
    [
        "Measure,Infit MNSQ,Estim Discrim\n-0.5,0.98,1.04",
        "Item,Difficulty Index,Discrimination Index\nQ1,72%,0.35",
        "log(a),b\n0.18,-0.5",
        "lnA,b\n0.18,-0.5",
        "a,b,logit g\n1.2,-0.5,-1.4",
        "a,b,c,Flüchtigkeit\n1.2,-0.5,0.2,0.05",
    ],
)
def test_a_column_may_be_a_parameter_in_another_form(text):
    with pytest.raises(QuestionError, match="a parameter in another form"):
        imported("t.csv", text)


def test_a_slip_is_not_taken_for_guessing():
    with pytest.raises(BankError, match="1 minus the chance of a slip"):
        imported("t.csv", "a,b,slip\n1.2,-0.5,0.05")


def test_confidence_limits_are_meta():
    (item,) = imported("t.csv", "a,b,Lower 95% CI,Upper 95% CI,ci_low\n1.2,-0.5,-0.7,-0.3,0.9").items
    assert list(item.meta) == ["Lower 95% CI", "Upper 95% CI", "ci_low"]
    assert "--map c=ci" in offered("a,b,ci\n1.2,-0.5,0.2")


@pytest.mark.parametrize("header", ["Item,a (SE),b (SE)", "Item,a,b"])
def test_an_error_in_brackets_is_read(header):
    (item,) = imported("t.csv", f"{header}\nQ1,1.70 (0.10),-0.50 (0.08)").items
    assert (item.parameters, item.se) == ({"a": 1.7, "b": -0.5}, {"a": 0.1, "b": 0.08})


def test_a_cell_that_is_refused_is_quoted_whole():
    with pytest.raises(BankError, match=r"'0.1 \(fixed\)'"):
        imported("t.csv", "b,SE\n1,0.1 (fixed)")


@pytest.mark.parametrize("command", [["build", SAMPLE], ["compare", SAMPLE, SAMPLE]], ids=["report", "comparison"])
@pytest.mark.parametrize("is_padded", [False, True])
def test_a_row_added_to_our_csv_is_not_lost(command, is_padded):
    run(*command, "-o", "r.csv")
    ours = Path("r.csv").read_bytes()
    padding = b"," * (ours.splitlines()[0].count(b",") - 1) if is_padded else b""
    edited = ours + b"Q9,my own row" + padding + b"\r\n"
    Path("r.csv").write_bytes(edited)
    assert (run(*command, "-o", "r.csv").exit_code, Path("r.csv").read_bytes()) == (2, edited)
    assert run(*command, "-o", "r.csv", "--force").exit_code == 0


def test_long_text_and_line_breaks_in_our_csv_are_no_edit():
    notes = ["x" * 9000] * 16  # in one cell, more than the csv module reads by default
    bank = save("bank.yaml", f'- {{b: 0, stem: "one\\ntwo\\u2028three", meta: {{notes: {notes}}}}}')
    assert [run("build", bank, "-o", "r.csv").exit_code for _ in range(2)] == [0, 0]


def test_messages_do_not_reach_the_root_logger(monkeypatch):
    records = []
    handler = logging.Handler()
    handler.emit = records.append
    monkeypatch.setattr(logging.getLogger(), "handlers", [handler])
    assert "cannot hold" in run("build", SAMPLE, "-o", "r.csv").stderr
    assert not [record for record in records if record.name.startswith("icc_report")]
