"""Plain tables of answers are read correctly, with the extra rows, columns and codes that people add to them."""

from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, FORMATS, everything_in, read_json, run, save
from hypothesis import given, settings
from hypothesis import strategies as st
from plain_tables import AGREEMENT, BACKGROUND, answered, item_means, means, named, report, simulated, truth, write

from icc_report import (
    QuestionError,
    Responses,
    analyze,
    calibrate,
    load_bank,
    write_bank,
    write_report,
)

DERIVED = {
    "Punkte": lambda table: table.sum(axis=1),
    "Part1": lambda table: table[:, :3].sum(axis=1),
    "Part2": lambda table: table[:, 3:].sum(axis=1),
    "odd": lambda table: table[:, ::2].sum(axis=1),
    "F1": lambda table: table[:, :3].mean(axis=1).round(2),
    "Q1r": lambda table: table.max() + table.min() - table[:, 0],
    "pass": lambda table: (table.mean(axis=1) > table.mean()).astype(int),
}


@settings(max_examples=150, deadline=None, derandomize=True)
@given(
    top=st.sampled_from([1, 2, 4, 6]),
    start=st.sampled_from([0, 1]),
    people=st.sampled_from([30, 80, 300]),
    items=st.integers(5, 12),
    extras=st.lists(st.tuples(st.sampled_from([*BACKGROUND, *DERIVED]), st.booleans()), max_size=5),
    codes=st.lists(st.sampled_from([8, 9, 99, -1, -99, 999, 0]), max_size=2),
    seed=st.integers(0, 99),
)
def test_additions_to_a_clean_table_never_change_a_number_unasked(top, start, people, items, extras, codes, seed):
    rng = np.random.default_rng(seed)
    table = simulated(top, people, items, seed) + start
    written, known = table.copy(), table.astype(float)
    for code in codes:
        if code or (start and top > 2):  # elsewhere a 0 is a score like any other
            cells = rng.random(table.shape) < 0.015
            written[cells], known[cells] = code, np.nan
    columns = named(written)
    for name, is_first in extras:
        extra = {name: list(BACKGROUND[name](rng, people) if name in BACKGROUND else DERIVED[name](table))}
        columns = extra | columns if is_first else columns | extra
    try:
        found = means({name: np.array(column) for name, column in columns.items()}, cells="scores")
    except QuestionError as error:
        assert extras or codes or start == 0, error
    else:
        assert found == truth(named(known))


def test_all_questions_come_in_one_message_and_the_bank_remembers_the_answers():
    table = simulated(4) + 1
    columns = named(np.where(np.arange(table.size).reshape(table.shape) % 23, table, 99)) | {"ELL": [0, 1] * 30}
    choices = ["--ignore ELL", "--missing 99", "--cells scores"]
    _, first = answered(write(columns), "--save-bank", "bank.yaml", choices=choices)
    assert item_means(first) == truth(
        {k: [np.nan if v == 99 else v for v in c] for k, c in columns.items() if k != "ELL"}
    )
    again = report("bank.yaml", "--responses", "t.csv")
    assert (again["items"], again["scales"]) == (first["items"], first["scales"])


def test_a_real_nine_or_zero_needs_no_question_and_a_code_in_their_place_does():
    nine_points = simulated(8, 300) + 1
    assert means(write(named(nine_points)), cells="scores") == truth(named(nine_points))
    seven_points = simulated(6, 300) + 1
    seven_points[::17, 2], seven_points[::19, 4] = 8, 9
    with pytest.raises(QuestionError) as caught:
        means(write(named(seven_points)), cells="scores")
    assert [[reading.options for reading in question.readings] for question in caught.value.questions] == [
        [("--missing", "8"), ("--valid", "8")],
        [("--missing", "9"), ("--valid", "9")],
    ]
    assert means("t.csv", cells="scores", valid=[8, 9]) == truth(named(seven_points))


MARKS = np.column_stack(
    [simulated(1)[:, 0] * 4, simulated(2)[:, 1] / 2, simulated(1)[:, 2] * 1.25 - 0.25, simulated(30)[:, 3] + 5]
)


def test_marks_stay_as_they_are():
    data = report(write({"Name": [f"P{at}" for at in range(60)]} | named(MARKS), ["Out of", 4, 1, 1, 40]))
    total, scale = MARKS.sum(axis=1), data["scales"][0]
    assert item_means(data) == truth(named(MARKS))
    assert [item["evidence"]["maximum"] for item in data["items"]] == [4, 1, 1, 40]
    assert data["items"][2]["evidence"]["percent_correct"] == pytest.approx(100 * (MARKS[:, 2] == 1).mean())
    alpha = 4 / 3 * (1 - MARKS.var(axis=0).sum() / total.var())
    expected = {
        "mean": total.mean(),
        "median": np.median(total),
        "sd": total.std(ddof=1),
        "alpha": alpha,
        "maximum": 46,
    }
    expected["sem"] = total.std(ddof=1) * np.sqrt(1 - alpha)
    assert {name: scale["evidence"][name] for name in expected} == pytest.approx(expected)
    rest = MARKS[:, 1:].sum(axis=1)
    first, *_, essay = data["items"]
    assert first["evidence"]["item_rest"] == pytest.approx(np.corrcoef(MARKS[:, 0], rest)[0, 1])
    assert first["evidence"]["alpha_without"] == pytest.approx(1.5 * (1 - MARKS[:, 1:].var(axis=0).sum() / rest.var()))
    assert len(essay["marks"]) <= 5 and essay["expected_percent"] == pytest.approx(MARKS[:, 3].mean() / 0.4, abs=2)
    assert scale["maximum_score"] == 46 and scale["expected_score"][3] == pytest.approx(total.mean(), rel=0.15)
    assert sum(scale["evidence"]["score_counts"]) == 60
    run("build", "t.csv", "-o", "report.txt")
    text = Path("report.txt").read_text("utf-8")
    assert "Grouped for the model, starting at: 5" in text and "P(5–<" in text and "P(0.5)" in text


def test_the_workbook_of_such_marks_imports_as_the_same_bank():
    columns = named(MARKS) | {"Q5": [1] * 60}
    bank = calibrate(Responses(write(columns), missing=["99", "abs"], reverse=["Q2"]), plugins=BUILT_IN)
    write_report(analyze(bank), "bank.xlsx")
    write_bank(bank, "bank.yaml")
    assert load_bank("bank.xlsx", plugins=BUILT_IN) == bank == load_bank("bank.yaml", plugins=BUILT_IN)


def test_a_survey_with_a_codebook():
    codes = np.hstack([simulated(4, 90, 4, 1), simulated(4, 90, 4, 2)]) + 1
    given_codes = codes.copy()
    given_codes[:, 1] = 6 - codes[:, 1]
    rows = "".join(f"q{n};{'AB'[n > 4]};Statement {n};{'x' * (n == 2)}\n" for n in range(1, 9))
    book = save("book.csv", "Variable;Scale;Text;Reverse\n" + rows)
    data = report(write(named(np.array(AGREEMENT)[given_codes - 1])), "--codebook", book)
    assert item_means(data) == truth(named(codes, "q"))
    assert [(scale["name"], scale["kind"]) for scale in data["scales"]] == [("A", "survey"), ("B", "survey")]
    second = data["items"][1]
    assert (second["model"], second["stem"], second["reverse"]) == ("grm", "Statement 2", True)
    assert [each["n"] for each in second["evidence"]["frequencies"]] == np.bincount(codes[:, 1])[1:].tolist()
    assert (second["evidence"]["floor"], second["evidence"]["ceiling"]) == (
        (codes[:, 1] == 1).mean(),
        (codes[:, 1] == 5).mean(),
    )


def test_reversal_uses_the_scales_ends_though_nobody_chose_one():
    codes = simulated(4) + 1
    codes[:, 0] = codes[:, 0].clip(2)
    assert means(write(named(codes)), reverse="Q1")["Q1"] == 6 - codes[:, 0].mean()


@pytest.mark.parametrize(
    ("words", "options"),
    [
        (["nie", "manchmal", "immer"], {"order": ["Nie", "manchmal", "immer"]}),
        (["1 - Never", "2 - Now and then", "3 - Daily"], {}),
        (["非常不同意", "不同意", "一般", "同意", "非常同意"], {}),
    ],
)
def test_answers_in_words(words, options):
    codes = simulated(len(words) - 1)
    assert means(write(named(np.array(words)[codes])), **options) == truth(named(codes + 1))


def test_true_and_false_are_scores_unless_they_look_like_a_quizs_answers():
    scores = simulated(1, 200)
    assert means(write(named(np.array(["FALSE", "TRUE"])[scores]))) == truth(named(scores))
    scores[:, ::2] = 1 - scores[:, ::2]
    with pytest.raises(QuestionError, match="--key"):
        means(write(named(np.array(["FALSE", "TRUE"])[scores])))


LETTERS = np.where(simulated(1) == 1, "B", np.random.default_rng(1).choice(list("ACD"), (60, 6)))
KEY = "id,key\n" + "".join(f"{number},B\n" for number in range(1, 7))


def lines(template, separator=""):
    return "".join(template.format(at=at, row=separator.join(row)) + "\n" for at, row in enumerate(LETTERS))


@pytest.mark.parametrize(
    ("name", "text", "key"),
    [
        ("a.csv", "Quiz 3\n\nName;1;2;3;4;5;6\n" + lines("P{at};{row}", ";") + "Answer key;B;B;B;B;B;B", None),
        ("a.csv", "KEY,B,B,B,B,B,B\nName,1,2,3,4,5,6\n" + lines("P{at},{row}", ","), None),
        ("a.csv", lines("{row}", ","), KEY),
        ("a.csv", lines("Person {at},{row}", ","), KEY),
        ("a.dat", lines("{at:05}   {row}"), KEY),
        ("a.txt", "KEY     BBBBBB\n" + lines("{at:05}   {row}"), None),
        ("a.csv", "student,answers\n" + lines("P{at},{row}"), KEY),
    ],
)
def test_options_in_each_plain_form(name, text, key):
    data = report(save(name, text), *(["--key", save("key.csv", key)] if key else []))
    assert item_means(data) == truth(named(simulated(1), "")) and data["data"]["people"] == 60


def test_one_double_mark_does_not_change_how_a_key_is_read():
    letters = LETTERS.astype("U2")
    letters[0, 0] = "AB"
    key = save("key.csv", KEY.replace("1,B", '1,"A, B"'))
    assert means(write(named(letters, "")), key=key)["1"] == np.isin(letters[:, 0], ["A", "B"]).mean()


def test_an_item_that_cannot_be_estimated_stays_and_an_unchosen_key_comes_first():
    columns = named(LETTERS, "") | {"7": ["B"] * 60, "8": [""] * 60}
    key = save("key.csv", KEY.replace("2,B", "2,E") + "7,B\n8,B")
    data = report(write(columns), "--key", key, "--blank", "missing")
    found = {each["id"]: (each["flags"][0]["code"], each["flags"][0]["level"]) for each in data["unestimated"]}
    assert found == {
        "2": ("possible-miskey", "review"),
        "7": ("no-parameters", "note"),
        "8": ("no-parameters", "review"),
    }
    assert data["scales"][0]["evidence"]["mean"] == pytest.approx((np.delete(LETTERS, 1, 1) == "B").sum(1).mean() + 1)
    run("build", "t.csv", "--key", key, "--blank", "missing", *(f"-o{name}" for name in FORMATS))
    assert [name for name in FORMATS if "Nobody chose the key" not in " ".join(everything_in(name).split())] == []
    checked = run("check", "t.csv", "--key", key, "--blank", "missing", "--fail-on", "possible-miskey")
    assert checked.exit_code == 1 and "possible-miskey item 2: Nobody chose the key" in checked.stdout
    run("build", "t.csv", "--key", key, "--blank", "missing", "--redact", *(f"-o{name}" for name in FORMATS))
    assert [name for name in FORMATS if "most chosen" in everything_in(name) or "t.csv" in everything_in(name)] == []


def test_unrelated_answers_still_give_a_report_that_says_so():
    table = np.array([[at >> bit & 1 for bit in range(4)] for at in range(16)] * 2)
    assert run("build", write(named(table)), "-o", "report.txt").exit_code == 0
    assert "too low to rely on" in " ".join(Path("report.txt").read_text("utf-8").split())


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--ignore", "Z*"], "matches no column"),
        (["--items", "Q9"], "matches no column"),
        (["--reverse", "Q9"], "matches no column"),
        (["--cells", "options"], "Options need a key"),
        (["--order", "low", "--order", "high"], "--order cannot apply"),
        (["--key", "key.csv"], "cannot apply"),
        (["--sheet", "one"], "only a spreadsheet"),
        (["--save-bank", "bank.txt"], ".yaml"),
    ],
)
def test_an_option_that_cannot_apply_is_an_error(arguments, words):
    save("key.csv", KEY)
    result = run("build", write(named(simulated(1), "")), *arguments)
    assert result.exit_code == 2 and words in result.stderr and not Path("t.html").exists()


MARK_SHEET = simulated(5)
NAMES = {"Nom": [f"P{at}" for at in range(60)]}
TOTAL = {"Somme": MARK_SHEET.sum(axis=1).tolist()}


@pytest.mark.parametrize(
    "rows",
    [
        [["Moyenne", *MARK_SHEET.mean(axis=0).round(1), 15.1]],
        [["Écart", *MARK_SHEET.std(axis=0).round(2), ""], ["Meilleur", *[5] * 6, ""], ["Nuls", 3, 4, 9, 2, 7, 8, ""]],
        [["", *[5] * 6, 30]],
    ],
)
def test_arithmetic_shows_the_rows_that_are_not_people(rows):
    assert means(write(NAMES | named(MARK_SHEET) | TOTAL, *rows)) == truth(named(MARK_SHEET))


def test_a_perfect_pupil_is_a_person_and_a_row_of_sums_is_not():
    with_one_more = named(np.vstack([MARK_SHEET, [5] * 6]))
    assert means(write(NAMES | named(MARK_SHEET), ["P60", *[5] * 6])) == truth(with_one_more)
    assert means(write(NAMES | named(MARK_SHEET), ["Somme", *MARK_SHEET.sum(axis=0)])) == truth(named(MARK_SHEET))


def test_a_row_of_top_marks_without_a_total_is_asked_about():
    rows = [["Meilleur", *[5] * 6, ""], ["Écart", *MARK_SHEET.std(axis=0).round(2), ""], ["Nuls", 3, 4, 9, 2, 7, 8, ""]]
    _, data = answered(write(NAMES | named(MARK_SHEET) | TOTAL, *rows), choices=["--row maximum=62"])
    assert item_means(data) == truth(named(MARK_SHEET))


def test_a_row_under_a_summary_is_asked_about():
    path = write(NAMES | named(MARK_SHEET), ["Moyenne", *MARK_SHEET.mean(axis=0).round(2)], ["Plus bas", *[0] * 6])
    _, data = answered(path, choices=["--row skip=63"])
    assert item_means(data) == truth(named(MARK_SHEET))
    assert answered(path, choices=["--row person=63"])[1]["data"]["people"] == 61


def test_a_total_shows_which_columns_are_items_and_a_grade_needs_no_question():
    topics = dict(zip(["Algebra", "Ratio", "Area", "Angles", "Graphs", "Data"], MARK_SHEET.T.tolist(), strict=True))
    grade = {"Passed": (MARK_SHEET.sum(axis=1) > 14).astype(int).tolist()}
    assert means(write(topics | {"Effort": simulated(5, seed=9)[:, 0].tolist()} | TOTAL | grade)) == truth(topics)


def test_a_blank_on_a_mark_sheet_is_asked_about():
    with_blanks = named(np.where(MARK_SHEET == 0, "", MARK_SHEET))
    _, data = answered(write(with_blanks | TOTAL), "--cells", "scores", choices=["--blank wrong"])
    assert item_means(data) == truth(named(MARK_SHEET))
    ticks = named(np.where(simulated(1) == 0, "", "1"))
    _, data = answered(write(ticks), choices=["--blank wrong"])
    assert item_means(data) == truth(named(simulated(1)[simulated(1).any(axis=1)]))


def test_a_second_header_row_and_cells_with_their_maximum():
    columns = {
        name: [f"Solve part {name}.", *(f"{mark}/5" for mark in marks)] for name, marks in named(MARK_SHEET).items()
    }
    data = report(write(columns))
    assert item_means(data) == truth(named(MARK_SHEET))
    assert (data["items"][0]["stem"], data["items"][0]["evidence"]["maximum"]) == ("Solve part Q1.", 5)


def test_a_long_tables_total_is_not_an_item():
    scores = named(MARK_SHEET) | TOTAL
    rows = "".join(f"{at},{name},{marks[at]}\n" for at in range(60) for name, marks in scores.items())
    assert means(save("long.csv", "student,question,score\n" + rows)) == truth(named(MARK_SHEET))


def test_a_message_never_quotes_what_one_person_wrote():
    columns = named(simulated(1))
    columns["Q2"][3] = "ill, see p3@example.org"
    result = run("build", write(columns))
    assert "t.csv:5: item Q2 has some text" in result.stderr and "example.org" not in result.stderr
    run("build", "t.csv", "--missing", columns["Q2"][3], "--save-bank", "bank.yaml", "-o", "report.json")
    assert "example.org" not in Path("bank.yaml").read_text() + Path("report.json").read_text("utf-8")


def test_questions_as_headers_become_stems_and_are_found_again_in_another_order():
    stems = {f"How much is {at} times {at + 3}?": column for at, column in enumerate(named(simulated(1)).values())}
    first = report(write(stems), "--save-bank", "bank.yaml")
    assert [(item["id"], item["stem"]) for item in first["items"]] == [(f"Q{n}", s) for n, s in enumerate(stems, 1)]
    again = report("bank.yaml", "--responses", write(dict(reversed(stems.items())), name="other.csv"))
    assert item_means(again) == item_means(first)


@pytest.mark.parametrize(
    "text",
    [
        "id,a,b\n" + "".join(f"Q{n},1,{n - 3}\n" for n in range(8)),
        "a,b,c\n" + "".join(f"1.5,{n / 2},0.25\n" for n in range(8)),
        "code,a_est,b_est,form,grade,key,status,type\n"
        + "".join(f"Q{n},1.1,0.{n}3,1,8,A,{n % 2},2\n" for n in range(8)),
        "item,b1,b2\n" + "".join(f"Q{n},{n},{n + 1}\n" for n in range(8)),
    ],
)
def test_round_parameters_are_not_taken_for_answers(text):
    result = (
        run("build", save("p.csv", text), "--model", "pcm", "-o", "p.json")
        if "b1" in text
        else run("build", save("p.csv", text), "-o", "p.json")
    )
    assert result.exit_code == 0 and len(read_json("p.json")["items"]) == 8 and read_json("p.json")["data"] is None


def test_a_header_is_found_above_cells_of_many_lines():
    remark = '"Which is it?\n: one\n; two\n; three\n; four"'
    rows = "".join(f"{remark},{remark},{remark},{','.join(map(str, row))}\n" for row in simulated(1, 200))
    assert means(save("t.csv", "x,y,z,Q1,Q2,Q3,Q4,Q5,Q6\n" + rows), items="Q*") == truth(named(simulated(1, 200)))


@pytest.mark.parametrize(("table", "code"), [(simulated(1).astype(str), "7"), (LETTERS, "9"), (LETTERS, "absent")])
def test_a_code_among_scores_or_options_is_asked_about_whatever_else_is_given(table, code):
    table = table.astype("U9")
    table[::10, 2] = code
    options = ["--key", save("key.csv", KEY), "--blank", "wrong"] if code != "7" else ["--cells", "scores"]
    _, data = answered(write(named(table, "")), *options, choices=[f"--missing {code}"])
    assert data["items"][2]["evidence"]["n"] == 54


def test_a_bank_remembers_what_its_cells_are():
    key = save("key.csv", "id,key\n" + "".join(f"{number},{number % 2 + 1}\n" for number in range(1, 7)))
    chosen = np.where(simulated(1) == 1, [2, 1] * 3, [1, 2] * 3)
    _, first = answered(write(named(chosen, "")), "--key", key, "--save-bank", "bank.yaml", choices=["--cells options"])
    assert (
        item_means(report("bank.yaml", "--responses", "t.csv")) == item_means(first) == truth(named(simulated(1), ""))
    )


def test_a_key_scores_a_long_table_again_and_its_id_may_number_the_rows():
    cells = [(person, item, answer) for person, row in enumerate(LETTERS) for item, answer in enumerate(row, 1)]
    rows = [f"{at},P{person},{item},{answer},{int(answer == 'B')}" for at, (person, item, answer) in enumerate(cells)]
    path = save("long.csv", "\n".join(["id,student_id,item,response,score", *rows]))
    assert means(path) == truth(named(simulated(1), "")) and report(path)["data"]["people"] == 60
    assert means(path, key=save("key.csv", KEY.replace("1,B", "1,C")))["1"] == (LETTERS[:, 0] == "C").mean()


def test_a_redacted_report_counts_the_columns_that_were_set_aside_without_naming_them():
    path = write(named(simulated(1)) | {"Why is the answer seven?": [f"Because {at}" for at in range(60)]})
    assert report(path)["data"]["notes"][0]["names"] == ["Why is the answer seven?"]
    assert report(path, "--redact")["data"]["notes"][0] == {
        "what": "Columns that are not items, set aside",
        "count": 1,
        "names": [],
    }
