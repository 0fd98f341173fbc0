"""Whether a scale measures one thing; infit and outfit; AIC and BIC."""

import json
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, ROOT, codes, done
from python_calamine import CalamineWorkbook
from scipy.optimize import brentq
from simulate import at_least, scores, true_items

from icc_report import Responses, analyze, calibrate, load_bank, make_bank, read_responses, write_report
from icc_report.builtin.sections import dimensions

NODES = np.linspace(-6, 6, 241)
PRIOR = np.exp(-(NODES**2) / 2) / np.exp(-(NODES**2) / 2).sum()


def by_default(table):
    data = read_responses(Responses(table, blank="missing"), plugins=BUILT_IN)
    return analyze(calibrate(data), responses=data)


def against(items, table):
    return analyze(make_bank(items, plugins=BUILT_IN), responses=Responses(table, blank="missing"))


def text_of(analysis):
    write_report(analysis, "report.txt", force=True)
    return Path("report.txt").read_text("utf-8")


def sitting(people, count, model="2pl"):
    rng = np.random.default_rng(0)
    items = true_items(model, count, rng)
    return items, scores(items, rng.normal(size=people), rng).astype(float), rng


def pairwise(values):
    def correlation(x, y):
        both = ~np.isnan(x + y)
        return np.corrcoef(x[both], y[both])[0, 1]

    return np.array([[correlation(x, y) for y in values.T] for x in values.T])


@pytest.mark.parametrize(("count", "given"), [(8, 1), (8, 0.8), (45, 0.09)], ids=["whole", "gaps", "sparse"])
def test_the_figures_by_their_definitions(count, given):
    items, table, rng = sitting(9000, count)
    table[:, 1] = np.where(rng.random(9000) < 0.7, table[:, 0], table[:, 1])
    items[1] |= {"a": items[0]["a"], "b": items[0]["b"]}
    table[rng.random(table.shape) > given] = np.nan
    table = table[~np.isnan(table).all(axis=1)]
    evidence = against(items, table).scales[0].evidence

    p = np.hstack([at_least(item, NODES) for item in items]).T
    posterior = np.exp((table == 1) @ np.log(p) + (table == 0) @ np.log1p(-p)) * PRIOR
    eaps = posterior @ NODES / posterior.sum(axis=1)
    q3, pairs = pairwise(table - np.hstack([at_least(item, eaps) for item in items])), np.triu_indices(count, 1)
    mean = p @ PRIOR
    implied = (p * PRIOR @ p.T - np.outer(mean, mean)) / np.sqrt(np.outer(mean - mean**2, mean - mean**2))
    assert evidence.eigenvalues == pytest.approx(np.linalg.eigvalsh(pairwise(table))[::-1], abs=1e-8)
    assert evidence.srmsr == pytest.approx(np.sqrt(np.mean((pairwise(table) - implied)[pairs] ** 2)), abs=1e-6)
    (pair,) = evidence.dependent_pairs
    assert pair.items == ("1", "2")
    assert (pair.q3, pair.adjusted) == pytest.approx((q3[0, 1], q3[0, 1] - q3[pairs].mean()), abs=1e-4)


def test_a_dependent_pair_is_one_finding_on_both_cards():
    _, table, rng = sitting(500, 15)
    table[:, 4] = np.where(rng.random(500) < 0.6, table[:, 9], table[:, 4])
    analysis = by_default(table)
    assert [result.item.id for result in analysis.items if "local-dependence" in codes(result)] == ["5", "10"]
    text = text_of(analysis)
    assert text.count("5 and 10 go together more than ability explains") == 3 and "\n5, 10  Items that overlap" in text


def test_one_able_person_who_misses_two_easy_items_makes_no_pair():
    items, table, _ = sitting(100, 12)
    items[0]["b"] = items[1]["b"] = -4
    table[:, :2] = 1
    table[np.argsort(table.sum(axis=1))[70], :2] = 0
    assert against(items, table).scales[0].evidence.dependent_pairs == ()


@pytest.mark.parametrize("booklets", [False, True])
def test_a_second_dimension_is_found_and_its_sides_named(booklets):
    rng = np.random.default_rng(0)
    items = [item | {"a": 1.5} for item in true_items("2pl", 18, rng)]
    first, second = rng.multivariate_normal([0, 0], [[1, 0.5], [0.5, 1]], 1500).T
    table = np.hstack([scores(items[:7], first, rng), scores(items[7:], second, rng)]).astype(float)
    if booklets:
        table[np.arange(18) % 3 == np.arange(1500)[:, None] % 3] = np.nan
    analysis = by_default(table)
    one, other = (set(map(int, side)) for side in analysis.scales[0].evidence.dimensions.sides)
    assert one == set(range(1, 8)) and other <= set(range(8, 19)) and len(other) > 8
    opening, _, rest = text_of(analysis).partition("\n---")
    assert "seem to measure more than one thing" in opening and "One set of items is 1, 2, 3, 4, 5, 6 and 7;" in rest


@pytest.mark.parametrize(("people", "words"), [(60, "cannot show whether"), (20_000, "seem to measure one thing")])
def test_one_dimension_with_guessing_that_the_model_lacks(people, words):
    assert words in text_of(by_default(sitting(people, 30, "3pl")[1])).partition("\n---")[0]


def test_slopes_that_are_all_too_steep_make_no_second_dimension():
    items, table, _ = sitting(2000, 20)
    assert against([item | {"a": 1.5 * item["a"]} for item in items], table).scales[0].evidence.dimensions.sides == ()


@pytest.mark.parametrize(("people", "model"), [(200, "rasch"), (200, "pcm"), (6000, "rasch")])
def test_infit_and_outfit_are_at_the_maximum_likelihood_without_extremes(people, model):
    items, table, _ = sitting(people, 6, model)

    def moments(theta):
        reaches = np.array([at_least(item, np.array([theta]))[0] for item in items])
        means = reaches.sum(axis=1)
        return means, reaches @ (2 * np.arange(reaches.shape[1]) + 1) - means**2

    top = int(moments(50)[0].sum().round())
    at_total = {total: moments(brentq(lambda x, t=total: moments(x)[0].sum() - t, -9, 9)) for total in range(1, top)}
    kept = table[(table.sum(axis=1) > 0) & (table.sum(axis=1) < top)]
    means, variances = np.array([at_total[total] for total in kept.sum(axis=1)]).transpose(1, 0, 2)
    squares, analysis = (kept - means) ** 2, against(items, table)
    infits, outfits = squares.sum(axis=0) / variances.sum(axis=0), (squares / variances).mean(axis=0)
    assert [result.evidence.infit for result in analysis.items] == pytest.approx(infits, abs=1e-4)
    assert [result.evidence.outfit for result in analysis.items] == pytest.approx(outfits, abs=1e-4)
    assert f"infit {infits[0]:.2f} · outfit {outfits[0]:.2f}" in text_of(analysis)
    assert by_default(table).items[0].evidence.infit is None


def test_aic_and_bic_are_compared_only_on_the_same_data():
    for name, year, model in (("rasch", 1, "rasch"), ("2pl", 1, "2pl"), ("other", 2, "2pl")):
        done("calibrate", ROOT / f"examples/year-{year}.csv", "--model", model, "-o", f"{name}.yaml")
    for name, count in (("rasch", 25), ("2pl", 48)):
        record = load_bank(f"{name}.yaml").calibration
        deviance = -2 * record["log_likelihood"]
        assert (record["aic"], record["bic"]) == pytest.approx((deviance + 2 * count, deviance + np.log(800) * count))
    done("compare", "rasch.yaml", "2pl.yaml", "-o", "same.json", "-o", "same.txt")
    assert json.loads(Path("same.json").read_bytes())["fit"]["new"]["aic"] == record["aic"]
    assert "AIC and BIC" in Path("same.txt").read_text("utf-8") and f"{record['bic']:.1f}" in Path(
        "same.txt"
    ).read_text("utf-8")
    assert "AIC" not in done("compare", "other.yaml", "2pl.yaml").stdout


def test_twins_that_lead_the_scale_are_named_and_the_sound_items_are_not():
    _items, table, rng = sitting(600, 6, "grm")
    table[:, 1] = np.where(rng.random(600) < 0.8, table[:, 0], table[:, 1])
    overlapping = [result for result in by_default(table).items if "local-dependence" in codes(result)]
    data = read_responses(Responses({f"secret {name}": table[:, at] for at, name in enumerate("uvwxyz")}, items="*"))
    hidden = analyze(calibrate(data), responses=data, redact=True)
    write_report(hidden, "hidden.json")
    assert "Items that overlap" in text_of(hidden) and "secret" not in text_of(hidden) + Path("hidden.json").read_text(
        "utf-8"
    )
    assert [result.item.id for result in overlapping] == ["1", "2"]
    assert overlapping[0].evidence.twins.correlation == pytest.approx(np.corrcoef(table[:, :2].T)[0, 1])


def test_a_few_blanks_leave_the_item_rest_correlation_that_of_totals():
    items, table, _rng = sitting(600, 6, "grm")
    whole = np.corrcoef(table[:, 0], table[:, 1:].sum(axis=1))[0, 1]
    table[:3, 4] = np.nan
    assert against(items, table).items[0].evidence.item_rest == pytest.approx(whole, abs=0.002)


def test_items_that_were_not_reversed_do_not_seem_to_overlap():
    _items, table, _rng = sitting(3000, 5, "grm")
    table[:, :2] = table[:, :2].max() - table[:, :2]
    assert not by_default(table).scales[0].evidence.dependent_pairs


def test_guessing_that_parts_easy_items_from_hard_is_no_second_dimension():
    rng = np.random.default_rng(0)
    items = [{"model": "3pl", "a": 2.0, "b": b, "c": 0.2} for b in np.linspace(-2, 2, 24)]
    found = by_default(scores(items, rng.normal(size=3000), rng)).scales[0].evidence.dimensions
    assert found.observed[1] - found.expected[1] > 0.05 * found.observed[0] and not found.sides


@pytest.mark.parametrize("people", [60, 600])
def test_without_a_finding_there_is_one_sentence_and_the_data_keep_the_figures(people):
    analysis = against(*sitting(people, 10)[:2])
    text, evidence = text_of(analysis), analysis.scales[0].evidence
    assert text.count("measure one thing") == 1 and "igenvalue" not in text and "SRMSR" not in text
    assert [chart.name for chart in dimensions.charts(analysis)] == ["scale-1-scree"]
    write_report(analysis, "report.xlsx")
    rows = (
        CalamineWorkbook.from_path("report.xlsx").get_sheet_by_name("eigenvalues", load_merged_cells=False).to_python()
    )
    columns = {name: cells for name, *cells in zip(*rows, strict=True)}
    assert columns["eigenvalue"] == pytest.approx(evidence.eigenvalues)
    assert columns["expected"][:8] == pytest.approx(evidence.dimensions.expected)
