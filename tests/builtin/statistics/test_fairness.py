"""Tests of DIF. benchmarks/fairness.py measures its error rates, and validation/ compares it with R."""

import json
import re
from pathlib import Path

import numpy as np
import pytest
from helpers import AWKWARD, BUILT_IN, FORMATS, ROOT, codes, done, everything_in, pdf_text, run, shown_text
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook
from scipy.optimize import minimize
from scipy.special import expit
from scipy.stats import chi2, false_discovery_control
from simulate import scores, true_items

from icc_report import Lines, Responses, analyze, calibrate, make_bank, read_responses, write_report
from icc_report.builtin.interpreters.dif import percentage_points
from icc_report.builtin.sections import fairness
from icc_report.builtin.statistics.fairness import mantel
from icc_report.core.scales import Population
from icc_report.documents.cards.panels import panel_of
from icc_report.toolkit import short_labels

YEAR = ROOT / "examples/year-1.csv"


def sitting(each=600, count=12, model="2pl", seed=0, gap=0.5, **changed):
    """The groups R and F by turns. `changed` holds the parameters of the first item for F."""
    rng = np.random.default_rng(seed)
    items = true_items(model, count, rng)
    items[0] |= {"a": 1.3, "b": 0} if model == "2pl" else {"a": 1.5, "thresholds": [-1, 0, 1]}
    is_focal = np.arange(2 * each) % 2 == 1
    theta = rng.normal(size=2 * each) - gap * is_focal
    table = np.where(is_focal[:, None], scores([items[0] | changed, *items[1:]], theta, rng), scores(items, theta, rng))
    return items, table, np.where(is_focal, "F", "R")


def analysed(items, table, groups, top=None, options=None, **reading):
    columns = {item["id"]: column for item, column in zip(items, table.T, strict=True)} | {"side": groups}
    bank = make_bank({"items": items, **(top or {})}, plugins=BUILT_IN)
    responses = Responses(columns, group="side", **{"reference": "R", **reading})
    return analyze(bank, responses=responses, **(options or {}))


def text_of(analysis):
    write_report(analysis, "report.txt", force=True)
    return Path("report.txt").read_text("utf-8")


def strata(y, total, groups):
    for score in np.unique(total):
        reference, focal = y[(total == score) & (groups == "R")], y[(total == score) & (groups == "F")]
        if len(reference) and len(focal):
            yield reference, focal


def by_mantel_haenszel(y, total, groups):
    """Holland and Thayer (1988), a stratum at a time."""
    excess = variance = for_reference = for_focal = 0
    for reference, focal in strata(y, total, groups):
        a, b, c, d = (int(n) for n in (reference.sum(), (1 - reference).sum(), focal.sum(), (1 - focal).sum()))
        n = a + b + c + d
        excess += a - (a + b) * (a + c) / n
        variance += (a + b) * (c + d) * (a + c) * (b + d) / (n**2 * (n - 1))
        for_reference += a * d / n
        for_focal += b * c / n
    return (abs(excess) - 0.5) ** 2 / variance, -2.35 * np.log(for_reference / for_focal)


def test_mantel_haenszel_after_one_purification():
    items, table, groups = sitting(b=1)
    analysis = analysed(items, table, groups)
    assert analysis.scales[0].evidence.comparisons[0].left_out == ("1",)
    for at, result in enumerate(analysis.items):
        (dif,) = result.evidence.dif
        total = table[:, 1:].sum(axis=1) + table[:, 0] * (at == 0)
        assert (dif.chi_square, dif.delta) == pytest.approx(by_mantel_haenszel(table[:, at], total, groups))
        assert (dif.class_, "dif" in codes(result)) == (("C", True) if at == 0 else ("A", False))


def test_the_sentence_says_whom_it_favours_and_by_how_much():
    items, table, groups = sitting(b=1)
    pairs = list(strata(table[:, 0], table.sum(axis=1), groups))
    gap = np.average([r.mean() - f.mean() for r, f in pairs], weights=[len(f) for _, f in pairs])
    text = text_of(analysed(items, table, groups))
    assert f"it favours “R”: among people of equal ability, they get it right {100 * gap:.0f} percentage points" in text
    assert f"add {gap:.2f} to the total score of someone in “R”" in text and "not proof of bias" in text
    assert "tentative" not in text.partition("\nMethod\n")[0]


def test_more_scores_get_mantels_test_in_the_files_marks():
    items, table, groups = sitting(model="grm", thresholds=[-1.7, -0.7, 0.3])
    items = [item | {"marks": [0, 2, 4, 6]} for item in items]
    (dif,) = analysed(items, 2 * table, groups).items[0].evidence.dif
    marks, pairs = 2 * table[:, 0], list(strata(2.0 * table[:, 0], table.sum(axis=1), groups))
    difference = np.average([f.mean() - r.mean() for r, f in pairs], weights=[len(f) for _, f in pairs])
    excess = sum(f.sum() - len(f) * np.append(r, f).mean() for r, f in pairs)
    variance = sum(len(r) * len(f) / (len(r) + len(f)) * np.append(r, f).var(ddof=1) for r, f in pairs)
    assert (dif.class_, dif.favours, dif.delta) == ("CC", "focal", None)
    assert (dif.difference, dif.effect_size) == pytest.approx((difference, difference / marks.std(ddof=1)))
    assert dif.chi_square == pytest.approx(excess**2 / variance)
    assert dif.effect_size / dif.effect_se == pytest.approx(dif.chi_square**0.5, rel=0.15)


def test_crossing_curves_are_a_note():
    items, table, groups = sitting(1500, 20, gap=0, a=0.4)
    result = analysed(items, table, groups).items[0]
    total, focal, y = table.sum(axis=1) - 10, groups == "F", table[:, 0]

    def deviance(*columns):
        design = np.column_stack([np.ones(len(y)), *columns])
        return 2 * minimize(lambda w: (np.logaddexp(0, design @ w) - y * (design @ w)).sum(), [0] * len(design.T)).fun

    (dif,) = result.evidence.dif
    assert chi2.isf(dif.nonuniform_p, 1) == pytest.approx(
        deviance(total, focal) - deviance(total, focal, total * focal)
    )
    (flag,) = (flag for flag in result.flags if flag.code == "dif")
    assert (dif.class_, flag.level, flag.title) == ("A", "note", "Groups’ curves cross")


def test_booklets_are_matched_on_theta():
    items, table, groups = sitting(1500, 24, gap=1, b=1)
    table = table.astype(float)
    table[np.arange(24) % 3 == np.arange(3000)[:, None] // 2 % 3] = np.nan
    analysis = analysed(items, table, groups, blank="missing")
    assert [result.evidence.dif_class for result in analysis.items] == ["C"] + ["A"] * 23
    assert analysis.items[0].evidence.dif[0].n_focal == 1000 and "matched on θ" in text_of(analysis)


def test_with_too_few_items_left_the_first_pass_stands():
    items, table, groups = sitting(2000, 4, b=1.5)
    analysis = analysed(items, table[:, [0, 0, 2, 3]], groups)
    expected = by_mantel_haenszel(table[:, 2], table[:, [0, 0, 2, 3]].sum(axis=1), groups)[1]
    assert analysis.items[2].evidence.dif[0].delta == pytest.approx(expected)
    assert "too few are left to match people on" in text_of(analysis)


def test_an_item_that_one_group_never_gets_right_is_in_class_c():
    items, table, groups = sitting(b=30)
    (dif,) = analysed(items, table, groups).items[0].evidence.dif
    assert dif.class_ == "C" and -30 < dif.delta < -5


@pytest.mark.slow
def test_a_small_group_is_tentative_and_a_tiny_one_is_nowhere():
    items, table, groups = sitting(150, b=1.5)
    groups = groups.astype("U12")
    groups[:19], groups[19:24] = "Tinyfolk", ""
    analysis = analysed(items, table, groups)
    write_report(analysis, *FORMATS)
    assert [name for name in FORMATS if "Tinyfolk" in everything_in(name)] == []
    text = text_of(analysis)
    assert "With only 138 people in one group, this is tentative." in text and analysis.items[0].evidence.n == 300
    assert "5 people have no group" in text and "1 group has fewer than 20 people" in text
    assert "tentative" not in analysed(items, table, groups, {"cutoffs": {"dif": {"tentative": 50}}})["1"].flags[0].text
    assert "too small to judge" in text_of(analysed(items, table, groups, {"cutoffs": {"dif": {"smallest": 140}}}))


def test_the_other_groups_means_do_not_give_a_tiny_ones_away():
    items, table, groups = sitting(36, count=20)
    groups[:4] = "X"
    shown = analysed(items, table, groups).scales[0].evidence.groups[0].shown
    assert [group.mean for group in shown] == [round(table[groups == name].sum(axis=1).mean()) for name in "RF"]


def test_several_columns_and_groups():
    items, table, groups = sitting(900, b=1)
    columns = {item["id"]: column for item, column in zip(items, table.T, strict=True)}
    columns |= {"side": groups, "town": np.resize(["x", "x", "x", "x", "y", "y", "z", "z"], 1800)}
    data = read_responses(Responses(columns, group=["side", "town"], reference="R"))
    write_report(analyze(calibrate(data), responses=data), "report.json")
    found = json.loads(Path("report.json").read_bytes())["items"][0]["dif"]
    assert [(each["column"], each["reference"], each["focal"], each["class"]) for each in found] == [
        ("side", "R", "F", "C"),
        ("town", "x", "y", "A"),
        ("town", "x", "z", "A"),
    ]


@pytest.mark.slow
def test_a_groups_name_stays_text(visit):
    items, table, groups = sitting(b=1)
    for reference, focal in (AWKWARD[:2], [AWKWARD[2], "$5 and $10 | *"]):
        named = np.where(groups == "R", reference, focal)
        write_report(analysed(items, table, named, reference=reference), *FORMATS, force=True)
        assert all(name in shown_text(visit("report.html")) for name in (reference, focal))
        assert focal in pdf_text("report.pdf") and "<f>" not in everything_in("report.xlsx")
        assert "<script>" not in Path("report.md").read_text("utf-8").replace("\\<", "")


def test_a_redacted_copy_keeps_the_finding_and_hides_the_ids():
    items, table, groups = sitting(b=1)
    items = [item | {"id": f"secret wording {chr(97 + at)}"} for at, item in enumerate(items)]
    write_report(analysed(items, table, groups, options={"redact": True}), "report.json", "report.txt")
    text = everything_in("report.txt")
    assert "it favours “R”" in text and "leaves out [1]" in text and "secret" not in text + everything_in("report.json")


def test_the_gate():
    assert run("check", YEAR, "--group", "language", "--fail-on", "dif").exit_code == 1
    assert run("check", YEAR, "--group", "language", "--ignore", "Q07", "--fail-on", "review").exit_code == 0
    without = run("check", YEAR, "--fail-on", "dif")
    assert without.exit_code == 2 and "--group" in without.stderr


@pytest.mark.slow
def test_the_page_draws_the_groups_and_filters_by_class(visit):
    done("build", YEAR, "--group", "language", "-o", "report.html", "-o", "report.xlsx")
    page = visit("report.html")
    lines = page.locator("#item-Q07").get_by_role("img", name="Each group’s results").locator("g.option")
    assert lines.locator("text").all_text_contents() == ["first", "second"]
    first, second = (
        np.array(re.findall(r"\d+", path.get_attribute("d").split("M")[1]), int).reshape(-1, 2)
        for path in lines.locator("path").all()
    )
    assert (first[:, 0] == second[:, 0]).all() and (first[:, 1] < second[:, 1]).all()  # y grows downwards
    assert (
        page.get_by_role("img", name="Each group’s results").count() == page.locator(".flag:has-text('bias')").count()
    )
    page.locator("label:text-matches('^DIF') select").select_option(label="C")
    assert page.locator(".index tbody th a").all_text_contents() == ["Q07"]
    assert "n_focal" in everything_in("report.xlsx")


def test_the_list_of_notes_names_the_column_of_groups():
    notes = text_of(analysed(*sitting(each=3000, b=0.42))).partition("\nNotes\n")[2]
    assert re.search(r"Difference between groups\W+A difference by “side” is not proof of bias", notes)


def one_stratum(size, reference_right, focal_right):
    return np.array([[[size - reference_right, reference_right], [size - focal_right, focal_right]]], float)


@pytest.mark.parametrize(
    ("size", "reference_right", "focal_right", "class_"),
    [
        (10_000, 5000, 3980, "A"),  # delta is 0.97, though it is beyond chance
        (10_000, 5000, 3920, "B"),  # 1.03
        (10_000, 5000, 3480, "B"),  # 1.48
        (10_000, 5000, 3430, "C"),  # 1.53
        (40, 20, 12, "A"),  # 1.99, but it may be chance
        (100, 50, 30, "B"),  # 1.99 and beyond chance, but only 1.42 standard errors above 1
        (150, 75, 45, "C"),  # 1.99, and 1.74 standard errors above 1
    ],
)
def test_the_edges_of_the_ets_classes(size, reference_right, focal_right, class_):
    for table in (one_stratum(size, reference_right, focal_right), one_stratum(size, focal_right, reference_right)):
        assert mantel.compare(table, np.array([0.0, 1.0])).class_ == class_


def test_one_wrong_answer_is_no_evidence_of_dif():
    """The count is 0.02 from its expected value, so the continuity correction overshoots by three of its SDs."""
    table = np.array([[[1, 39], [0, 1]], [[0, 100], [0, 100]]], float)
    assert mantel.compare(table, np.array([0.0, 1.0])).p == 1


@pytest.mark.parametrize(
    ("size", "moved", "class_"),
    [
        (3000, 190, "AA"),  # an effect of 0.16, though it is beyond chance
        (3000, 220, "BB"),  # 0.18
        (3000, 290, "BB"),  # 0.24
        (3000, 320, "CC"),  # 0.26
        (30, 4, "AA"),  # 0.33, but it may be chance
    ],
)
def test_the_edges_of_the_naep_classes(size, moved, class_):
    even = [size / 3] * 3
    shifted = [size / 3 - moved, size / 3, size / 3 + moved]
    for table in ([[even, shifted]], [[shifted, even]]):
        assert mantel.compare(np.array(table), np.array([0.0, 1.0, 2.0])).class_ == class_


def with_schools(seed, **changed):
    """The groups R and F, and ten schools that are drawn at random."""
    items, table, groups = sitting(400, 24, seed=seed, **changed)
    columns = {item["id"]: column for item, column in zip(items, table.T, strict=True)} | {"side": groups}
    columns["school"] = np.random.default_rng(seed).choice(list("abcdefghij"), len(groups))
    responses = Responses(columns, group=["school", "side"], reference="R")
    return analyze(make_bank(items, plugins=BUILT_IN), responses=responses)


@pytest.mark.parametrize("seed", range(3))
def test_random_schools_get_rows_and_only_the_real_difference_a_section(seed):
    analysis = with_schools(seed, b=1)
    by_school = [dif for result in analysis.items for dif in result.evidence.dif if dif.column == "school"]
    assert any(dif.class_ != "A" for dif in by_school)  # by chance, and kept as it is
    expected = np.minimum(2 * false_discovery_control([dif.p for dif in by_school]), 1)
    assert [dif.adjusted_p for dif in by_school] == pytest.approx(expected)
    assert [result.item.id for result in analysis.items if "dif" in codes(result)] == ["1"]
    assert [result.evidence.dif_class for result in analysis.items] == ["C"] + ["A"] * 23
    blocks = fairness.chapter(analysis).blocks
    assert [block.text for block in blocks if block.kind == "Heading"] == ["side · F against R"]
    assert [len(block.rows) for block in blocks if block.kind == "Table"] == [12, 1]
    assert [each.net_effect for each in analysis.scales[0].evidence.comparisons[:9]] == [0] * 9
    assert fairness.opening(analysis).startswith("By “side”, 1 item works very differently")
    assert len({chart.name for chart in fairness.charts(analysis)}) == 10


def test_a_firm_finding_comes_before_a_larger_tentative_one():
    items, table, groups = sitting(b=1)
    towns = np.where(np.arange(1200) < 80, "small", "large")
    table[:80, 1] = np.arange(80) % 20 == 0
    columns = {item["id"]: column for item, column in zip(items, table.T, strict=True)}
    responses = Responses(columns | {"town": towns, "side": groups}, group=["town", "side"])
    analysis = analyze(make_bank(items, plugins=BUILT_IN), responses=responses)
    firm, tentative = analysis["1"].evidence.dif[1], analysis["2"].evidence.dif[0]
    assert firm.is_large and tentative.is_large and abs(tentative.delta) > abs(firm.delta)
    first, second = (next(flag for flag in analysis[name].flags if flag.code == "dif") for name in "12")
    assert first.severity > second.severity and fairness.opening(analysis).startswith("By “side”")


def test_without_a_finding_there_is_one_table_and_no_chart():
    analysis = analysed(*sitting())
    assert [block.kind for block in fairness.chapter(analysis).blocks] == ["Paragraph", "Table"]
    assert [chart.name for chart in fairness.charts(analysis)] == ["scale-1-dif-1"]


@pytest.mark.parametrize(("slope", "low", "high"), [(0.4, "F", "R"), (4, "R", "F")])
def test_crossing_curves_say_who_is_favoured_where(slope, low, high):
    analysis = analysed(*sitting(3000, 40, gap=0, a=slope))
    (dif,) = analysis["1"].evidence.dif
    theta = np.random.default_rng(0).normal(size=100_000)
    true_gap = abs(expit(slope * theta) - expit(1.3 * theta)).mean()
    assert (abs(dif.gap_low), abs(dif.gap_high)) == pytest.approx((true_gap, true_gap), abs=0.04)
    text = text_of(analysis)
    assert f"1 favours “{low}” at low ability, and “{high}” at high." in text and "no item favours" not in text
    assert f"it favours “{low}” by {100 * abs(dif.gap_low):.0f} percentage points at low ability" in text


def test_one_percentage_point_is_singular():
    assert [percentage_points(gap) for gap in (-0.012, 0.02)] == ["1 percentage point", "2 percentage points"]


def test_long_names_of_groups_get_labels_that_differ():
    names = [f"English as a {word} language" for word in ("first", "second")]
    lines = Lines("", [-1, 1], {name: [0.2, 0.8] for name in names})
    assert [line.drawn.label for line in panel_of(lines, "", Population()).lines] == ["…first…", "…second…"]


@settings(phases=[Phase.generate], derandomize=True, max_examples=200)
@given(st.lists(st.text("ab 1语", max_size=6), min_size=1, max_size=8, unique=True), st.sampled_from(["", "x" * 9]))
def test_short_labels_fit_and_differ(middles, ends):
    labels = short_labels([f"{ends}{middle}{ends}" for middle in middles], 12)
    assert len(set(labels)) == len(middles) and max(map(len, labels)) <= 12


def test_the_workbook_keeps_the_groups_and_comparisons():
    analysis = analysed(*sitting(b=1))
    write_report(analysis, "report.xlsx")
    book, evidence = CalamineWorkbook.from_path("report.xlsx"), analysis.scales[0].evidence
    rows = book.get_sheet_by_name("groups", load_merged_cells=False).to_python()
    assert [tuple(row[1:6]) for row in rows[1:]] == list(evidence.groups[0].shown)
    comparison = dict(zip(*book.get_sheet_by_name("comparisons", load_merged_cells=False).to_python(), strict=True))
    assert comparison["net_effect"] == pytest.approx(evidence.comparisons[0].net_effect)
