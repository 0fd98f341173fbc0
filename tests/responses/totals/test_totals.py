"""A file's own total shows its items, their keys and their weights."""

import numpy as np
import pytest
from helpers import BUILT_IN, done, everything_in, run, save
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from plain_tables import BACKGROUND, answered, item_means, means, named, report, simulated, truth, write

from icc_report import QuestionError, Responses, read_responses

# Among them are words that elsewhere name people, times and background.
HEADERS = [
    "year",
    "time",
    "name",
    "age",
    "class",
    "weight",
    "date",
    "rank",
    "Algebra",
    "Ratio",
    "Größe",
    "阅读",
    "M032166",
    "M032760A",
    "3h",
    "3i",
    "Q1",
    "Q2",
    "Q7b",
    "x",
    "y2",
    "ELL_3",
    "part_a",
    "essay",
    "oral",
    "Lab",
    "T-9",
    "form",
    "mean",
    "ø",
]
QUICK = settings(max_examples=80, deadline=None, derandomize=True, phases=[Phase.generate])  # shrinking takes minutes


@st.composite
def mark_sheets(draw):
    """Return the columns of a mark sheet in any order and under any headers, with its items and its total's header."""
    people, count = draw(st.sampled_from([40, 90, 300])), draw(st.integers(5, 12))
    seed, headers = draw(st.integers(0, 999)), iter(draw(st.permutations(HEADERS)))
    table = simulated(draw(st.sampled_from([1, 2, 4, 6])), people, count, seed)
    items = {next(headers): column for column in table.T}
    total = draw(st.sampled_from(["Total", "Punkte", "总分", next(headers)]))
    columns = items | {total: table.sum(axis=1)}
    rng = np.random.default_rng(seed + 1000)
    for kind in draw(st.lists(st.sampled_from(list(BACKGROUND)), max_size=4, unique=True)):
        columns[next(headers)] = np.array(BACKGROUND[kind](rng, people))
    cut = draw(st.integers(2, count - 2))
    for part in [table[:, :cut], table[:, cut:]][: draw(st.integers(0, 2))]:
        columns[next(headers)] = part.sum(axis=1)
    return {name: columns[name] for name in draw(st.permutations(list(columns)))}, items, total


@QUICK
@given(mark_sheets())
def test_a_mark_sheet_gets_a_question_only_if_its_total_may_be_a_subtotal(sheet):
    columns, items, total = sheet
    ignored, found = [], None
    while found is None:
        try:
            found = means(columns, ignore=ignored)
        except QuestionError as error:
            # Only a sum with another header may be a subtotal, and then only the background is in doubt.
            in_doubt = error.questions[0].readings[0].options[1::2]
            assert total not in ("Total", "总分") and set(in_doubt) - set(ignored)
            ignored += in_doubt
    assert found == truth(items)


@QUICK
@given(mark_sheets(), st.sampled_from(["shuffled", "noisy", "constant", "empty"]))
def test_without_its_total_no_number_changes_unasked(sheet, change):
    columns, items, total = sheet
    rng, sums = np.random.default_rng(0), columns[total]
    others = {
        "shuffled": rng.permutation(sums),
        "noisy": sums + rng.integers(0, 4, len(sums)),
        "constant": np.full(len(sums), 50),
        "empty": np.full(len(sums), ""),
    }
    try:
        found = means(columns | {total: others[change]})
    except QuestionError as error:
        assert any(reading.options for reading in error.questions[0].readings)
    else:
        assert found == truth(items)


MARKS = simulated(4, 80)
SUMS = MARKS.sum(axis=1)
TOPICS = dict(zip(["year", "time", "Area", "M032166", "3h", "3i"], MARKS.T, strict=True))
EFFORT = {"Effort": simulated(4, 80, seed=5)[:, 0]}


def check_of(columns, **options):
    return read_responses(Responses(columns, **options), plugins=BUILT_IN).record.total


@pytest.mark.parametrize(
    ("total", "is_weighted"),
    [((SUMS / 24 * 100).round(), False), ((SUMS / 6).round(2), False), (MARKS @ [1, 1, 2, 2, 0.5, 3], True)],
)
def test_a_total_may_be_rescaled_rounded_or_weighted(total, is_weighted):
    columns = TOPICS | EFFORT | {"Total": total}
    assert means(columns) == truth(TOPICS)
    assert check_of(columns)[:4] == ("Total", 80, 0, True) and check_of(columns).is_weighted == is_weighted


def test_a_few_late_penalties_are_counted_in_the_report():
    path = write(TOPICS | EFFORT | {"Total": SUMS - 2 * (np.arange(80) < 3)})
    assert item_means(report(path)) == truth(TOPICS)
    done("build", path, "-o", "report.txt")
    assert "77 of 80" in " ".join(everything_in("report.txt").split())


def test_a_column_of_penalties_is_not_an_item():
    late = 2 * (np.arange(80) % 4 == 0)
    assert means(TOPICS | {"Late": late, "Total": SUMS - late}) == truth(TOPICS)


def test_the_report_says_if_there_was_no_total():
    done("build", write(named(MARKS)), "-o", "report.txt")
    assert "not checked against a total" in " ".join(everything_in("report.txt").split())


def test_a_total_that_the_items_do_not_give_is_a_question():
    path = write(named(MARKS[:, 1:]) | {"Total": SUMS})
    message, data = answered(path, choices=["--ignore Total"])
    assert f"for {(MARKS[:, 0] > 0).sum()} of 80 people" in message and "typically higher" in message
    assert item_means(data) == truth(named(MARKS[:, 1:]))


def test_the_user_may_say_which_column_is_the_total():
    columns = TOPICS | EFFORT | {"Total": SUMS + EFFORT["Effort"], "Exam": SUMS}
    assert means(columns) == truth(TOPICS | EFFORT)
    assert means(columns, columns={"total": "Exam"}) == truth(TOPICS)


def test_items_that_the_total_reverses_are_a_question():
    ratings = MARKS + 1
    path = write(named(np.where([1, 1, 0, 1, 0, 1], ratings, 6 - ratings)) | {"Total": ratings.sum(axis=1)})
    assert item_means(answered(path, choices=["--reverse Q3 --reverse Q5"])[1]) == truth(named(ratings))


def test_a_sum_of_times_does_not_make_them_the_items():
    times = np.random.default_rng(0).integers(20, 150, (2, 80))
    columns = named(MARKS) | {"TIME001": times[0], "TIME002": times[1], "TIME_SUM": times.sum(axis=0)}
    assert means(columns) == truth(named(MARKS))


def test_a_column_that_an_unnamed_sum_omits_is_a_question():
    right, essay = simulated(1, 20, 8), np.random.default_rng(0).integers(0, 7, 20)
    columns = named(right) | {"PartA": right.sum(axis=1), "essay": essay}
    data = answered(write(columns), choices=["--items 'Q*' --items essay"])[1]
    assert item_means(data) == truth(named(right) | {"essay": essay})


@pytest.mark.parametrize("grade", [SUMS // 5, 6 - SUMS // 5, (SUMS > 12) * 1])
def test_a_grade_made_from_an_unnamed_sum_is_no_question(grade):
    assert means(named(MARKS) | {"Punkte": SUMS, "stars": grade}) == truth(named(MARKS))


def test_a_sum_that_is_ignored_is_not_checked():
    assert check_of(named(MARKS) | {"Punkte": SUMS}, ignore="Punkte") is None


RIGHT = simulated(1, 150)
KEYS = np.array(list("BADCAB"))
CHOSEN = np.where(RIGHT == 1, KEYS, np.random.default_rng(3).choice(list("EFG"), RIGHT.shape))


def test_a_total_gives_the_key():
    data = read_responses(named(CHOSEN) | {"Score": RIGHT.sum(axis=1)}, plugins=BUILT_IN)
    assert [item.key for item in data.content.items] == list(KEYS)


def test_a_key_in_the_file_that_the_total_contradicts_is_a_question():
    path = write(
        {"Name": [f"P{at}" for at in range(150)]} | named(CHOSEN) | {"Score": RIGHT.sum(axis=1)}, ["KEY", *"BADCAE", 6]
    )
    assert "a different key from the one in the file, for Q6" in run("build", path).stderr


def test_a_key_that_is_given_outweighs_the_total():
    key = save("key.csv", "Q1,Q2,Q3,Q4,Q5,Q6\nB,A,D,C,A,E")
    assert means(write(named(CHOSEN) | {"Score": RIGHT.sum(axis=1)}), key=key)["Q6"] == (CHOSEN[:, 5] == "E").mean()
