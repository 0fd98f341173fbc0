"""Linking two calibrations. benchmarks/drift.py measures how often drift is named."""

import re
from pathlib import Path

import numpy as np
import pytest
from helpers import BUILT_IN, CLOGLOG, FORMATS, ROOT, done, everything_in, read_json, run, save, shown_text
from scipy.optimize import minimize
from scipy.stats import norm
from simulate import at_least, true_items

from icc_report import IccReportError, analyze, link, load_bank, make_bank, write_bank, write_linking

METHODS = ["mean-mean", "mean-sigma", "haebara", "stocking-lord"]
THETA = np.linspace(-4, 4, 161)


def mixed():
    rng = np.random.default_rng(0)
    models = ["2pl", "3pl", "3pl", "grm", "gpcm", "2pl", "3pl", "2pl"]
    return [true_items(model, 1, rng)[0] | {"id": f"Q{at}"} for at, model in enumerate(models)]


def on_another_scale(items, A, B, D=1.0):
    """Such that θ = A·θ′ + B."""
    moved = [dict(item) for item in items]
    for item in moved:
        for name in item.keys() & {"b", "steps", "thresholds"}:
            item[name] = ((np.array(item[name]) - B) / A).tolist()
        if "a" in item:
            item["a"] *= A / D
    return moved


def bank_of(items, plugins=BUILT_IN, **top):
    return make_bank({"items": items, **top}, plugins=plugins)


def curves(bank):
    return np.vstack([result.curves.probabilities for result in analyze(bank).items])


def text_of(linking, **options):
    write_linking(linking, "link.txt", force=True, **options)
    return Path("link.txt").read_text("utf-8")


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize(("A", "B", "D"), [(1.3, -0.4, 1), (0.8, 0.6, 1.7), (0.01, -5, 1)])
def test_every_method_finds_an_exact_link(method, A, B, D):
    population = {"mean": -B / A, "sd": 1 / A}
    new = bank_of(on_another_scale(mixed(), A, B, D), D=D, population=population)
    linking = link(new, bank_of(mixed()), method)
    assert linking.scales[0].constants == pytest.approx((A, B), rel=1e-6)
    assert curves(linking.bank) == pytest.approx(curves(bank_of(mixed())), abs=1e-6)
    assert [row.old_total for row in linking.scales[0].equating] == pytest.approx(range(13), abs=1e-5)


def test_each_method_by_its_definition():
    rng = np.random.default_rng(1)
    old = true_items("3pl", 8, rng)
    new = [item | {"a": item["a"] * rng.uniform(0.9, 1.4), "b": item["b"] + rng.normal(0.4, 0.2)} for item in old]
    found = link(bank_of(new), bank_of(old)).scales[0].methods
    (a, b), (new_a, new_b) = (np.array([[item["a"], item["b"]] for item in items]).T for items in (old, new))
    for method, A in (("mean-mean", new_a.mean() / a.mean()), ("mean-sigma", b.std() / new_b.std())):
        assert found[method] == pytest.approx((A, b.mean() - A * new_b.mean()))

    def gaps(x):
        return np.hstack(
            [at_least(n, (THETA - x[1]) / x[0]) - at_least(o, THETA) for o, n in zip(old, new, strict=True)]
        )

    losses = {"haebara": lambda x: (gaps(x) ** 2).sum(axis=1), "stocking-lord": lambda x: gaps(x).sum(axis=1) ** 2}
    for method, loss in losses.items():
        best = minimize(lambda x, loss=loss: norm.pdf(THETA) @ loss(x), [1, 0], tol=1e-12).x
        assert found[method] == pytest.approx(best, abs=1e-5)


def test_there_and_back_returns_the_bank_with_its_errors_population_and_cut_scores():
    items = [item | {"se": {"a": 0.1}} for item in on_another_scale(mixed(), 1.3, -0.4, 1.7)]
    items[0]["se"] = {"a": 0.1, "b": 0.2}
    items += [{"id": "own", "model": "normal-ogive", "a": 0.7, "b": 1}, {"id": "idle", "unestimated": "same-score"}]
    cuts = {"pass": 0.5, "top": {"total": 11}, "T60": {"reported": 60}}
    new = bank_of(items, D=1.7, cut_scores=cuts, reported={"slope": 10, "intercept": 50})
    write_linking(link(new, bank_of(mixed())), "linked.yaml")
    linked = load_bank("linked.yaml", plugins=BUILT_IN)
    scale, was = linked.scales[""], new.scales[""]
    assert (scale.D, scale.population.mean, scale.population.sd) == pytest.approx((1, -0.4, 1.3))
    assert scale.cut_scores == pytest.approx({name: 1.3 * theta - 0.4 for name, theta in was.cut_scores.items()})
    assert linked.items[0].se == pytest.approx({"a": 0.17 / 1.3, "b": 0.26}) and linked.unestimated == new.unestimated
    back = link(linked, new).bank
    for item, again in zip(new.items, back.items, strict=True):
        assert np.hstack([*again.parameters.values(), *again.se.values()]) == pytest.approx(
            np.hstack([*item.parameters.values(), *item.se.values()]), abs=1e-6
        )
    assert back.scales[""].cut_scores == pytest.approx(was.cut_scores, abs=1e-6) and back.scales[""].D == 1.7


def test_rasch_banks_are_only_shifted_unless_the_other_has_slopes():
    old = [{"id": str(n), "b": n / 3} for n in range(6)]
    new = bank_of([item | {"b": 1.1 * item["b"] - 0.5} for item in old])
    linking = link(new, bank_of(old), "mean-sigma")
    assert linking.scales[0].constants == pytest.approx((1, 0.5 - 0.25 / 3)) and linking.bank.items[0].model == "rasch"
    sloped = link(bank_of(old), bank_of(on_another_scale([item | {"a": 1} for item in old], 2, 0))).bank.items[3]
    assert sloped.model == "2pl" and sloped.parameters == pytest.approx({"a": 2, "b": 0.5})


def test_the_old_banks_cut_scores_and_reported_scale_carry_over():
    old = bank_of(mixed(), cut_scores={"pass": {"total": 7}}, reported={"name": "T", "slope": 10, "intercept": 50})
    linking = link(bank_of(on_another_scale(mixed()[:6], 1.2, 0.3)), old)
    scale, cut = linking.bank.scales[""], old.scales[""].cut_scores["pass"]
    assert (scale.cut_scores["pass"], scale.reported) == (pytest.approx(cut, abs=1e-5), old.scales[""].reported)
    worth = sum(at_least(item, np.array([cut])).sum() for item in mixed()[:6])
    stated = scale.stated_cuts["pass"]
    assert (stated.total, stated.equated) == (round(worth), pytest.approx(worth, abs=1e-4))
    assert re.search(rf"pass +7 +{round(worth)} ", text_of(linking))


def test_a_cut_score_that_moves_the_standard_is_named():
    old, new = (bank_of(items, cut_scores={"pass": {"total": 7}}) for items in (mixed(), mixed()[:6]))
    assert "own cut score “pass” differs from the old one" in " ".join(text_of(link(new, old)).split())
    assert "differs from the old one" not in " ".join(text_of(link(old, old)).split())


def test_drift_and_edits_are_named_and_only_exclude_drops_an_anchor():
    old = [item | {"id": item["id"].lower(), "stem": "Old secret", "key": "A"} for item in mixed()]
    new = on_another_scale(old, 1, 0.5)
    new[0] |= {"b": new[0]["b"] - 1}
    new[1] |= {"stem": "New secret"}
    new[2] |= {"key": "B"}
    linking = link(bank_of(new), bank_of(old))
    (scale,), text = linking.scales, text_of(linking)
    assert [anchor.id for anchor in scale.anchors if anchor.drifted] == ["q0"] and len(scale.anchors) == 8
    assert scale.without_drifted == pytest.approx((1, 0.5)) and scale.constants.B > 0.55
    assert f"move the new population’s mean from {scale.constants.B:.2f} to 0.50" in text
    assert "(wording): q1" in text and "(key): q2" in text and "secret" not in text
    assert link(bank_of(new), bank_of(old), exclude="q0").scales[0].constants == pytest.approx((1, 0.5))


def test_too_few_or_unlike_anchors_are_said():
    new = [*mixed()[:3], {"id": "Q3", "a": 1, "b": 0}]
    text = text_of(link(bank_of(new), bank_of(mixed())))
    assert "too few anchors for a safe link: 3 of 4 items" in text
    assert "number of possible scores differs between the banks: Q3" in text
    with pytest.raises(IccReportError, match="shares no id"):
        link(bank_of([{"id": "other", "b": 0}]), bank_of(mixed()))
    with pytest.raises(IccReportError, match="Did you mean 'Q1'"):
        link(bank_of(mixed()), bank_of(mixed()), exclude=["q1"])


def test_each_scale_is_linked_apart():
    def two(first, second):
        others = [item | {"id": item["id"] + "y", "scale": "y"} for item in on_another_scale(mixed(), *second)]
        return bank_of([item | {"scale": "x"} for item in on_another_scale(mixed(), *first)] + others)

    found = [each.constants for each in link(two((1.2, 0.3), (0.7, -1)), two((1, 0), (1, 0))).scales]
    assert np.array(found) == pytest.approx(np.array([[1.2, 0.3], [0.7, -1]]))


@pytest.mark.parametrize(
    ("declared", "words"),
    [('Parameter("b")', "The model cloglog cannot be moved"), ('Parameter("b", location=True)', None)],
)
def test_a_plugins_model_takes_part_if_it_declares_its_locations(declared, words):
    plugins = [str(save("plugin.py", CLOGLOG.replace('Parameter("b")', declared)))]
    items = [{"id": str(n), "model": "cloglog", "a": 1 + n / 9, "b": n / 3} for n in range(6)]
    write_bank(bank_of(on_another_scale(items, 1.2, 0.3), plugins), "new.yaml")
    write_bank(bank_of(items, plugins), "old.yaml")
    result = run("link", "new.yaml", "--to", "old.yaml", "--plugin", *plugins)
    assert words in result.stderr if words else "1.200 × θ + 0.300" in result.stdout


@pytest.mark.slow
def test_the_command_writes_every_format_and_replaces_only_its_own(visit):
    for year in (1, 2):
        done("calibrate", ROOT / f"examples/year-{year}.csv", "-o", f"{year}.yaml")
    command = ["link", "2.yaml", "--to", "1.yaml"]
    outputs = [word for name in [*FORMATS, "report.txt", "linked.yaml"] for word in ("-o", name)]
    assert "Q18 has drifted" in done(*command, *outputs).stderr
    (scale,) = read_json("report.json")["scales"]
    assert scale["drifted"] == ["Q18"] and scale["methods"][scale["method"]] == {"A": scale["A"], "B": scale["B"]}
    assert [name for name in FORMATS if "Q18" not in everything_in(name)] == []
    done(*command, *outputs, "--language", "zh-CN")
    assert set(re.findall(r"[A-Za-z]{3,}", shown_text(visit("report.html")))) == {"yaml", "Haebara", "Stocking", "Lord"}
    for theirs in ("1.yaml", "2.yaml", save("mine.yaml", "- {b: 0}")):
        assert run(*command, "-o", theirs, "-o", "other.html").exit_code == 2 and not Path("other.html").exists()
