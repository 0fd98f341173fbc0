"""--group finds each person's group in every layout, and changes nothing else."""

import re
from pathlib import Path

import exports
import numpy as np
import pytest
from exports import AGREEMENT, EXPORTS, PRIVATE, STATISTICAL_FILES, Question, as_csv, survey
from grouped_tables import ITEMS, MARKS, PEOPLE, cycled, groups, long, marks, read, refusal, wide
from helpers import done, run, save

from icc_report import QuestionError
from icc_report.toolkit import limits


def house_of(row, truth):
    """Return a different house for each person, so that a shift by one row makes the test fail."""
    if "微信" in row:
        return f"H{truth.first[row[0] - 1].person}"
    found = re.search(r"(?:Person |Given|R_)(\d+)", str(row))
    return f"H{found[1]}" if found else ""


@pytest.mark.parametrize("saver", ["csv", "title", "pandas"])
@pytest.mark.parametrize("name", EXPORTS)
def test_a_column_added_to_any_export_follows_its_people(name, saver):
    layout = EXPORTS[name]
    truth = layout.truth()
    rows = layout.rows(truth)
    before = read(exports.SAVERS[saver](layout.file, rows))
    added = [[*rows[0], "House"], *([*row, house_of(row, truth)] for row in rows[1:])]
    data = read(exports.SAVERS[saver](layout.file, added), group="HOUSE")
    totals = np.sum(list(marks(data).values()), axis=0)
    assert sorted(zip(groups(data), totals, strict=True)) == sorted((f"H{a.person}", a.total) for a in truth.first)
    assert marks(data) == marks(before)
    assert data.record == before.record


@pytest.mark.parametrize(
    "name", ["canvas", "blackboard", "blackboard-long", "google-quiz", "google-survey", "microsoft-survey", "wjx-text"]
)
def test_a_question_of_the_form_gives_the_groups(name):
    layout = EXPORTS[name]
    truth = layout.truth()
    asked = truth.with_question(Question("Which house are you in?", "", 0), lambda a: ("NS"[a.person % 4 == 0], 0))
    data = read(as_csv(layout.file, layout.rows(asked)), group="which house are you in?")
    assert data.groupings[0].names == ("N", "S")
    assert np.bincount(data.groupings[0].places).tolist() == [30, 10]
    assert data.record == read(as_csv(layout.file, layout.rows(truth))).record


def test_a_question_is_found_by_its_id_and_the_tools_code_for_a_skip_is_not_a_group():
    truth = survey().with_question(Question("您的性别", "", 0), lambda a: ("", [1, 2, 2, -3][a.person % 4]))
    data = read(exports.wjx(truth), group="q7")
    assert groups(data) == [["1", "2", "2", None][attempt.person % 4] for attempt in truth.first]


def test_a_column_that_the_importer_sets_aside_is_not_listed_so():
    data = read(exports.qualtrics(survey()), group="Q92_Click Count")
    assert data.groupings[0].names == ("1", "2", "3", "4", "5")
    assert [(note.count, note.names) for note in data.record.notes if note.names] == [(2, ("Q90", "Q91_4_TEXT"))]


def test_spellings_are_one_group_under_the_commonest():
    data = read(
        wide(sex=cycled("male ", "Male", "MALE", "Male", "f", "", "NA", "9", "n/a", "-")), group="Sex", missing=9
    )
    assert groups(data) == cycled(*["Male"] * 4, "f", *[None] * 5)
    assert data.groupings[0].column == "sex"
    assert (data.record.people, data.record.notes) == (PEOPLE, ())


def test_other_keyboards_make_no_other_groups():
    typed = cycled("Mâle", "Mâle", "Ma\u0302le", "Mâle.", "Mâle\u200b", "F", "F", "\uff26")
    assert groups(read(wide(sex=typed), group="sex")) == cycled(*["Mâle"] * 5, *"FFF")


@pytest.mark.parametrize(
    ("values", "names"),
    [
        (["10", "1.0", "2", "1", "1", "-1"], ("1", "-1", "2", "10")),
        (["Year 10", "year 9", "Zeta", "Zeta", "Year 11"], ("Zeta", "year 9", "Year 10", "Year 11")),
        (["b", "a"], ("a", "b")),
    ],
)
def test_the_largest_comes_first_and_the_rest_in_a_natural_order(values, names):
    assert read(wide(g=cycled(*values)), group="g").groupings[0].names == names


@pytest.mark.parametrize(("option", "names"), [("valid", ("EU", "NA")), ("reference", ("NA", "EU"))])
def test_na_is_a_group_if_the_user_says_so(option, names):
    table = wide(region=cycled("EU", "EU", "NA"))
    assert "only one group" in refusal(table, group="region")
    assert read(table, group="region", **{option: "na"}).groupings[0].names == names


def test_none_is_a_group_unless_the_user_says_otherwise():
    support = cycled("None", "None", "Extra time", "Reader")
    assert groups(read(wide(support=support), group="support")) == support
    assert groups(read(wide(support=support), group="support", missing="none"))[:3] == [None, None, "Extra time"]


def readings(table, **options):
    with pytest.raises(QuestionError) as caught:
        read(table, **options)
    (question,) = caught.value.questions
    return {each.options: each.result for each in question.readings if each.options}


def test_most_people_are_not_left_without_a_group_unasked():
    table = wide(support=cycled("N/A", "N/A", "Extra time", "Reader"))
    assert readings(table, group="support") == {
        ("--valid", "N/A"): "a group of 30 people",
        ("--missing", "N/A"): "30 people with no group",
    }
    assert groups(read(table, group="support", valid="N/A"))[0] == "N/A"
    assert groups(read(table, group="support", missing="N/A"))[0] is None


def test_many_numbers_are_a_question_and_each_reading_gives_what_it_says():
    table = wide(age=range(18, 78))
    assert readings(table, group="age") == {
        ("--group", "age:48"): "groups of 30 and 30 people",
        ("--group", "age:38,58"): "groups of 20, 20 and 20 people",
        ("--group", "age:each"): "60 groups",
    }
    for bands, sizes in {"48": [30] * 2, "38,58": [20] * 3, "each": [1] * 60}.items():
        (grouping,) = read(table, group=["age", f"age:{bands}"]).groupings  # as a terminal adds the answer
        assert np.bincount(grouping.places).tolist() == sizes


@pytest.mark.parametrize(
    ("cells", "bands", "names"),
    [
        ([29, 30, 44, 45, "NA", "other"], "45, 30", ["<30", "30\u201344", "30\u201344", "45+", None, "other"]),
        ([-0.5, 0, 1.4, 1.5], "0,1.5", ["<0", "0\u2013<1.5", "0\u2013<1.5", "1.5+"]),
    ],
)
def test_a_band_starts_at_its_number(cells, bands, names):
    data = read(wide(age=cycled(*cells)), group=f"age:{bands}", reference=cells[0])
    assert groups(data) == cycled(*names)
    assert (data.groupings[0].column, data.groupings[0].names[0], list(data.items)) == ("age", names[0], ITEMS)


def test_a_header_may_hold_a_colon():
    table = wide(**{"wave:1": cycled(1, 2, 3)})
    assert groups(read(table, group="wave:1")) == cycled("1", "2", "3")
    assert groups(read(table, group="wave:1:2")) == cycled("<2", "2+", "2+")


def test_a_long_table_has_bands():
    table = long(lambda at, n: "" if n % 2 == 0 else 18 + at)
    assert readings(table, group="sex")["--group", "sex:48"] == "groups of 30 and 30 people"
    assert groups(read(table, group="sex:48")) == ["<48"] * 30 + ["48+"] * 30


@pytest.mark.parametrize("typed", ["Boys", "Ann Le"])
def test_a_mistyped_reference_lists_no_small_group(typed):
    message = refusal(wide(g=["Ann Lee", *cycled("female", "male")[1:]]), group="g", reference=typed)
    assert "female" in message and "Ann Lee" not in message


def test_references_find_their_columns():
    table = wide(a=cycled(1, 1, 2), b=cycled(1, 2, 2, 2), c=cycled("x", "x", "y"))

    def references(group, reference):
        return [each.names[0] for each in read(table, items="Q*", group=group, reference=reference).groupings]

    assert references(["a", "b"], [2, 1]) == ["2", "1"]
    assert references(["a", "c"], ["Y", "2.0"]) == ["2", "y"]
    assert references(["a", "c", "A"], "y") == ["1", "y"]
    assert "names 2 groups of the column 'a'" in refusal(table, items="Q*", group="a", reference=[1, 2])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "gendre"}, "matches no column. Did you mean 'gender'?"),
        ({"group": "Q*"}, "matches 6 columns"),
        ({"group": "gender", "reference": "femal"}, "is not a value of any --group column. Did you mean 'female'?"),
        ({"reference": "male"}, "needs --group"),
        ({"group": "gender:30"}, "has no numbers"),
        ({"group": "empty"}, "has no groups"),
        ({"group": "Q1", "key": "key.csv"}, "is an item of the bank or the key"),
    ],
)
def test_mistakes(options, message):
    save("key.csv", "id,stem\nQ1,One\nQ2,Two\n")
    assert message in refusal(wide(gender=cycled("male", "female"), empty=cycled("")), **options)


def test_the_limit_of_groups():
    def table(count):
        return {"g": [f"Person {at % count}" for at in range(2 * PEOPLE)]} | dict(
            zip(ITEMS, np.array(MARKS * 2).T, strict=True)
        )

    assert len(read(table(limits.GROUPS), group="g").groupings[0].names) == limits.GROUPS
    message = refusal(table(limits.GROUPS + 1), group="g")
    assert "limit of 100 groups" in message and not PRIVATE.search(message)


@pytest.mark.parametrize("header", ["Q7", "task", "treated"])
def test_a_column_that_looks_like_something_else_is_only_a_group(header):
    data = read(wide(**{header: cycled(0, 1, 1)}, student=range(PEOPLE), score=cycled(50, 70)), group=header)
    assert list(data.items) == ITEMS
    assert groups(data) == cycled("0", "1", "1")


def test_a_group_is_not_taken_for_a_row_of_summaries():
    states = cycled("AL", "CA", "ND", "NY", "OH", "SD", "TX", "UT", "WA", "WY")
    assert groups(read(wide(state=states), group="state")) == states


def test_rows_that_are_set_aside_take_their_groups_with_them():
    table = wide(g=cycled("a", "b", "b"))
    table.insert(4, ["c", *[""] * 6])
    table.append(["Mean", *[0.51] * 6])
    data = read(table, group="g")
    assert (groups(data), data.groupings[0].names) == (cycled("a", "b", "b"), ("b", "a"))


def test_a_long_table_may_give_the_group_in_some_rows_and_in_any_spelling():
    table = long(lambda at, n: ["", "f", "F", "NA", "f", "f"][n] if at % 3 else "m" if at else "")
    assert groups(read(table, group="sex")) == [None, *cycled("m", "f", "f")[1:]]


def test_a_person_whose_rows_disagree_is_refused():
    message = refusal(long(lambda at, n: "mf"[at % 2 or (at, n) == (4, 1)]), group="sex")
    assert "answers.csv:66: This person has another 'sex' on line 6." in message


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1), (1, 0, 2)])
def test_answer_strings(order):
    rows = [["pupil", "year", "answers"], ["KEY", "", "AAAAAA"]]
    rows += [[f"P{at}", 2020 + at % 2, "".join("BA"[mark] for mark in row)] for at, row in enumerate(MARKS)]
    data = read([[row[at] for at in order] for row in rows], group="year")
    assert groups(data) == cycled("2020", "2021")
    assert list(marks(data).values()) == np.transpose(MARKS).tolist()


def test_a_dict_with_numbers_and_gaps():
    table = {"g": cycled(1.0, 2.0, np.nan, 2.0), "h": cycled("x", None, "y")} | dict(
        zip(ITEMS, np.array(MARKS).T, strict=True)
    )
    data = read(table, group=["g", "h"])
    assert (groups(data), groups(data, 1)) == (cycled("1", "2", None, "2"), cycled("x", None, "y"))


def test_a_bank_remembers_nothing_of_the_groups():
    path = as_csv("answers", wide(arm=cycled("Placebo", "None", "Drug", "Withdrawn")))
    options = ["--group", "arm", "--reference", "drug", "--valid", "None", "--missing", "Withdrawn"]
    done("calibrate", path, *options, "-o", "bank.yaml")
    text = Path("bank.yaml").read_text()
    assert not [word for word in ("arm", "Placebo", "None", "Drug", "Withdrawn") if word in text]
    assert "is an item of the bank" in run("check", "bank.yaml", "--responses", path, "--group", "q2").output


@pytest.mark.parametrize("reference", ["agree", "4"])
@pytest.mark.parametrize("name", ["survey.sav", "survey.dta"])
def test_labels_and_declared_missing_codes(name, reference):
    data = read(STATISTICAL_FILES / name, group="Q1", reference=reference)
    assert data.groupings[0].names == ("Agree", *AGREEMENT[:3], AGREEMENT[4])
    assert groups(data) == [None] * 3 + [attempt.answers[0] for attempt in survey(4).first[3:]]
    assert list(data.items) == ["q2", "q3", "q4"]
