"""Evidence and scores on tests of thousands of items, against plain arithmetic on a fine grid."""

from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pytest
from helpers import BUILT_IN, save
from simulate import logistic

from icc_report import Responses, analyze, make_bank, read_responses, score, write_report
from icc_report.analysis.observe import sample_of
from icc_report.core.evidence import is_very_long
from icc_report.core.responses.sample import ItemSample

PEOPLE, ITEMS = 40, 2100
THETA = np.linspace(-5, 5, 2001)


class Benchmark(NamedTuple):
    a: np.ndarray
    b: np.ndarray
    table: np.ndarray

    def bank(self, **settings):
        items = [{"id": str(at), "a": a, "b": b} for at, (a, b) in enumerate(zip(self.a, self.b, strict=True), 1)]
        return make_bank({"items": items, **settings}, plugins=BUILT_IN)

    def curves(self):
        return logistic(self.a[:, None] * (THETA - self.b[:, None]))

    def log_likelihoods(self):
        p = self.curves().clip(1e-12, 1 - 1e-12)
        return (self.table == 1) @ np.log(p) + (self.table == 0) @ np.log(1 - p)


@cache
def benchmark(people=PEOPLE, items=ITEMS):
    """The slopes are steep, so that a standard error is about 0.02."""
    rng = np.random.default_rng(3)
    a, b = rng.uniform(2, 3.5, items).round(2), rng.normal(0, 0.8, items).round(2)
    chances = logistic(a * (rng.normal(0.2, 0.8, (people, 1)) - b))
    return Benchmark(a, b, (rng.random(chances.shape) < chances).astype(int))


def moments(log_likelihoods, mean=0, sd=1):
    logs = log_likelihoods - ((THETA - mean) / sd) ** 2 / 2
    posterior = np.exp(logs - logs.max(axis=1, keepdims=True))
    posterior /= posterior.sum(axis=1, keepdims=True)
    means = posterior @ THETA
    return means, np.sqrt(posterior @ THETA**2 - means**2)


def scored(bank, table, method):
    found = score(bank, table, method).columns
    return np.array(found["theta"]), np.array(found["se"])


@pytest.fixture(scope="module")
def analysis():
    test = benchmark()
    columns = {str(at): column for at, column in enumerate(test.table.T, 1)}
    responses = Responses({"kind": ["open", "closed"] * (PEOPLE // 2), **columns}, group=["kind"])
    return analyze(test.bank(cut_scores={"pass": "60%"}), responses=responses)


@pytest.mark.parametrize(
    ("items", "people", "expected"), [(300, 12, False), (301, 300, True), (2000, 2000, False), (2001, 9000, True)]
)
def test_which_scales_are_very_long(items, people, expected):
    assert is_very_long(items, people) == expected


def test_each_persons_eap_and_its_error_are_exact_also_with_few_answers():
    table = benchmark().table.astype(float)
    table[0, 10:] = np.nan
    test = benchmark()._replace(table=table)
    theta, se = scored(test.bank(), table, "eap")
    means, sds = moments(test.log_likelihoods())
    assert np.median(sds) < 0.025
    assert theta == pytest.approx(means, abs=0.001)
    assert se == pytest.approx(sds, rel=0.015)


def test_warms_estimate_solves_its_equation():
    test = benchmark()
    theta, se = scored(test.bank(), test.table, "wle")
    p = logistic(test.a * (theta[:, None] - test.b))
    information, bias = p * (1 - p) @ test.a**2, p * (1 - p) * (1 - 2 * p) @ test.a**3
    assert abs(((test.table - p) @ test.a + bias / information / 2) / information).max() < 0.001
    assert se == pytest.approx(information**-0.5, rel=0.005)


def test_the_theta_of_a_total_is_that_of_lord_and_wingerskys_recursion():
    test = benchmark(items=1100)
    chances = np.zeros((1101, len(THETA[::2])))
    chances[0] = 1
    for count, p in enumerate(test.curves()[:, ::2], 1):
        chances[: count + 1] = chances[: count + 1] * (1 - p) + np.roll(chances[: count + 1], 1, axis=0) * p
        chances[chances < 1e-200] = 0
    likelihoods = np.zeros((PEOPLE, len(THETA)))
    likelihoods[:, ::2] = chances[test.table.sum(axis=1)]
    means, sds = moments(np.log(likelihoods.clip(1e-300)))
    theta, se = scored(test.bank(), test.table, "total")
    assert theta == pytest.approx(means, abs=0.1 * sds.max())
    assert np.median(abs(theta - means)) < 0.001
    assert np.median(abs(se / sds - 1)) < 0.01


def test_the_sample_places_people_exactly_with_and_without_an_item():
    test = benchmark()
    bank = test.bank()
    sample = sample_of(bank.items, bank, read_responses(test.table, bank), calibrated=False)
    means, sds = moments(test.log_likelihoods(), sample.mean, sample.sd)
    assert sample.abilities == pytest.approx(means, abs=0.001)
    assert (sample.mean, sample.sd**2) == pytest.approx((means.mean(), means.var() + (sds**2).mean()), abs=0.001)
    others = Benchmark(test.a[1:], test.b[1:], test.table[:, 1:])
    without, _ = moments(others.log_likelihoods(), sample.mean, sample.sd)
    item = ItemSample(sample, 0)
    assert item.ability - sample.abilities == pytest.approx(without - means, abs=0.0005)
    assert item.predicted[:, 1] == pytest.approx(logistic(test.a[0] * (without - test.b[0])), abs=0.003)


def test_a_surprise_on_a_very_steep_item_hardly_moves_anyone():
    test = benchmark(items=1100)
    table = test.table.copy()
    table[::3, 0] = 1 - table[::3, 0]
    bank = test._replace(a=np.append(25, test.a[1:])).bank()
    sample = sample_of(bank.items, bank, read_responses(table, bank), calibrated=False)
    item = ItemSample(sample, 0)
    assert item.ability == pytest.approx(sample.abilities, abs=0.1)
    assert 0 < item.predicted.min() < item.predicted.max() <= 1


def test_the_reliability_is_that_of_the_exact_posteriors(analysis):
    means, sds = moments(benchmark().log_likelihoods())
    error = (sds**2).mean()
    assert 1 - analysis.scales[0].observed.reliability == pytest.approx(error / (means.var(ddof=1) + error), rel=0.01)


def test_sound_items_have_a_test_of_fit_and_no_chance_findings(analysis):
    observed = [result.observed for result in analysis.items]
    assert all(each.trusted and each.dif_class in ("A", None) for each in observed)
    assert not any(each.s_x2 or each.dependent_on or each.twins or each.opposed for each in observed)
    p_values = np.array([each.group_x2.p for each in observed if each.group_x2])
    assert len(p_values) > 0.8 * ITEMS
    assert 0.03 < (p_values < 0.05).mean() < 0.07
    assert 0.005 < np.mean([each.dif[0].p < 0.05 for each in observed if each.dif]) < 0.06


def test_the_report_says_what_a_very_long_scale_lacks(analysis):
    write_report(analysis, "report.md")
    said = " ".join(Path("report.md").read_text("utf-8").split())
    assert "A scale of 2,100 items is too long for S" in said
    assert "too many items to check whether they measure one thing" in said
    assert "people are matched on θ, as few share a total" in said
    assert "There are too many possible totals" in said


def test_a_few_people_on_hundreds_of_items_make_none_of_them_distrusted():
    test = benchmark(people=12, items=400)
    bank = test.bank()
    assert all(sample_of(bank.items, bank, read_responses(test.table, bank), calibrated=False).trusted)


def test_a_wide_table_has_its_header_under_a_title_and_a_key():
    ids = [f"q{number}" for number in range(600)]
    letters = np.random.default_rng(0).choice(list("ABC"), (13, 600))
    rows = [["Benchmark"], ["KEY", *letters[0]], ["model", *ids], *([f"m{at}", *letters[at]] for at in range(1, 13))]
    data = read_responses(save("answers.csv", "\n".join(map(",".join, rows))), plugins=BUILT_IN)
    assert list(data.items) == ids
    assert np.array_equal([each.marks() for each in data.items.values()], (letters[1:] == letters[0]).T)
