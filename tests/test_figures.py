"""Every figure that a report prints equals one worked out in formulas.py."""

import re
from functools import partial
from statistics import mean, median

import numpy as np
import pytest
from cases import NAMES, WITH_RESPONSES
from formulas import Scale, Z, interval, movement, nominal, normal, pearson, top, wilson
from helpers import ROOT, csv_rows, done, pdf_text, save
from pytest import approx
from reading import Chart, figures, gap, parse, read
from scipy.stats import norm

SEVEN = np.arange(-3, 4)
# By the rules in docs/method.md and docs/responses.md.
TO_REVIEW = {
    "sample": {"NUM-04", "GEO-03", "DAT-03"},
    "wide": {"FALL", "ABOVE", "BELOW", "STEP"},
    "three": {"A3", "C2"},
    "quiz": {"Q9"},
    "exam": {"R3"},
}
every_case = pytest.mark.parametrize("case", NAMES, indirect=True)
with_responses = pytest.mark.parametrize("case", WITH_RESPONSES, indirect=True)


def to_review(case, items):
    return sum(item["id"] in TO_REVIEW[case.name] for item in items)


def information_unit(scale):
    """On a wide scale, information is printed times a power of ten."""
    return {10: 10**2, 120: 10**4}.get(scale.sd, 1)


def information_row(table, scale):
    (label,) = [label for label in table if label.startswith("I")]
    assert label.partition("×")[2] == {1: "", 10**2: "10²", 10**4: "10⁴"}[information_unit(scale)]
    return figures(*table[label])


def test_the_formulas_give_published_values():
    # Item 1 of TCALS (Raîche, 2002), by R's mirt 1.46.1.
    scale = Scale([item := {"a": 2.225, "b": -1.885, "c": 0.21}])
    assert scale.score(item, [-3, 0]) == approx([0.270995771, 0.9882607651])
    assert scale.information(item, np.array([-3, 0])) == approx([0.07939128514, 0.05707216668])
    assert scale.expected(item) == approx(0.9441802068, abs=1e-5)
    # Newcombe (1998), Statistics in Medicine 17, 857-872: the score method's interval for 81 of 263.
    assert wilson(81 / 263, 263) == approx([0.2553, 0.3662], abs=5e-5)


@every_case
def test_the_opening_and_key_figures(case, suffix):
    page, items = case.page(suffix), [item for _, item in case.items]
    scale, *others = case.scales.values()
    assert page.says("The bank has") == [len(items)]
    assert page.says("needs? review") == [to_review(case, items)]
    middle = {"Scales": 1 + len(others)}
    if not others:
        middle = {"Reliability": scale.reliability, "precisely": scale.precise_share}
    expected = {"Items": len(items), **middle, "review": to_review(case, items)}
    if not others and case.name in WITH_RESPONSES:
        expected = {"People": 120, "Items": len(items), **case.samples[""].totals, "review": expected["review"]}
    printed = page.key_figures()
    assert figures(*printed.values()) == list(expected.values())
    assert all(word in label for word, label in zip(expected, printed, strict=True))


@every_case
def test_the_words_on_precision(case, suffix):
    for name, scale in case.scales.items():
        words = case.section(name, suffix) if name else case.page(suffix)
        assert words.says("reliability would be") == [len(scale.items), scale.reliability]
        assert words.says("Measurement is") == ([scale.precise_share, *scale.edges] if scale.edges else [])
        best, error = words.says("best near")
        assert best.value == approx(scale.peak(*scale.items), abs=0.031 * scale.sd)  # its grid has steps of 0.05 SD
        assert error == scale.error(np.array([best.value]))[0]


@pytest.mark.parametrize("case", ["three", "exam"], indirect=True)
def test_several_scales_are_summed_up(case, suffix):
    page = case.page(suffix)
    for name, scale in case.scales.items():
        expected = [len(scale.items), scale.reliability, scale.precise_share, to_review(case, scale.items)]
        assert figures(*page.table("Reliability, if all are taken", last=True)[name]) == expected
        if case.name in WITH_RESPONSES:
            sample = case.samples[name]
            totals = [len(sample.scores), sum(map(top, scale.items)), *sample.totals.values()]
            assert figures(*page.table("Median")[name]) == totals
    reliabilities = [scale.reliability for scale in case.scales.values()]
    if case.name == "three":
        assert page.says("would range") == [min(reliabilities), max(reliabilities)]
        assert page.says("are flagged") == [6, 7]
    else:
        assert [page.says("reliability", f"^{name}:")[1] for name in case.scales] == reliabilities


@every_case
def test_the_table_along_the_scale(case, suffix):
    for name, scale in case.scales.items():
        table, theta = case.section(name, suffix).table("Standard error"), scale.ticks
        assert figures(*table["θ"]) == list(theta)
        assert information_row(table, scale) == list(scale.total_information(theta) * information_unit(scale))
        assert figures(*table["Standard error"]) == list(scale.error(theta))
        assert figures(*table[f"Expected score, of {scale.maximum}"]) == list(scale.total_score(theta))


@pytest.mark.parametrize("case", ["sample", "wide"], indirect=True)
def test_the_cut_scores(case, suffix):
    scale, table = case.scales[""], case.page(suffix).table("Cut score")
    assert list(table)[1:] == list(scale.cuts)
    for name, cut in scale.cuts.items():
        assert figures(*table[name]) == [cut, scale.error(cut), scale.total_score(cut), scale.share_above(cut)]


@pytest.mark.parametrize("case", ["sample", "wide", "quiz"], indirect=True)
def test_the_topics(case, suffix):
    scale, (_, *rows) = case.scales[""], case.page(suffix).table("Median difficulty").items()
    assert {topic for topic, _ in rows} == {item["topic"] for item in scale.items}
    for topic, cells in rows:
        items = [item for item in scale.items if item["topic"] == topic]
        traits = ([x for x in map(trait, items) if x is not None] for trait in (scale.discrimination, scale.difficulty))
        medians = [median(values) if values else None for values in traits]
        assert figures(*cells) == [len(items), *medians, mean(map(scale.expected, items)), to_review(case, items)]


@every_case
def test_the_index(case, suffix):
    index = case.page(suffix).under("Index of items")
    columns = {
        "Discrimination": [scale.discrimination(item) for scale, item in case.items],
        "Difficulty": [scale.difficulty(item) for scale, item in case.items],
        "Guessing": [item.get("c") for _, item in case.items],
        "Expected": [scale.expected(item) for scale, item in case.items],
        "Item-rest": [evidence.item_rest for _, _, evidence in case.evidence] if case.answers else [],
    }
    for heading, values in columns.items():
        if any(values):
            assert figures(*index.column(heading).values()) == values, heading
    assert list(index.column("Flag")) == [item["id"] for _, item in case.items]
    assert {name for name, flag in index.column("Flag").items() if flag == "review"} == TO_REVIEW[case.name]


@pytest.mark.parametrize("case", ["sample", "quiz"], indirect=True)
def test_the_index_sorts_by_the_figures_that_it_shows(case, visit):
    page = visit(case.file("html"))
    for heading in ["Difficulty", "Expected", *(["Item-rest"] if case.answers else ["Discrimination", "Guessing"])]:
        page.get_by_role("button", name=heading).click()
        cells = parse(page.content()).under("Index of items").column(heading).values()
        values = [figure.value for figure in figures(*cells) if figure.value is not None]
        assert len(values) > 4 and values == sorted(values), heading


@every_case
def test_the_cards_tables_and_parameters(case, suffix):
    for scale, item in case.items:
        card, theta = case.page(suffix).under(item["id"]), scale.ticks
        table = card.table("θ")
        assert figures(*table["θ"]) == list(theta)
        labels = ["P"] if top(item) == 1 else [f"P({score})" for score in range(top(item) + 1)]
        assert [figures(*table[label]) for label in labels] == scale.shown(item, theta).tolist()
        assert information_row(table, scale) == list(scale.information(item, theta) * information_unit(scale))
        for name in {"a", "b", "c", "u", "steps", "thresholds"} & item.keys():
            errors = [item["se"][name]] if name in item.get("se", ()) else []
            printed = re.search(rf"\b{name} = ([^a-z·]+)", card.text)[1]
            assert figures(printed) == list(np.transpose([item[name], *errors]).ravel())
        ticked = re.findall(r"\b([A-E]) [^A-Z]*?(?:[A-Z][a-z]+ )?✓ key", card.text)
        assert ticked == ([item["key"]] if "options" in item else [])


@every_case
def test_the_cards_words(case, suffix):
    for scale, item in case.items:
        card, errors = case.page(suffix).under(item["id"]), item.get("se", {})
        slope, position, location = scale.discrimination(item), scale.difficulty(item), scale.location(item)
        assert card.says("Expected (correct|score)") == [scale.expected(item)]
        assert card.says("Most informative") == [scale.peak(item)]
        for trait, value in {"Discrimination": slope, "Difficulty": position, "Guessing": item.get("c")}.items():
            if trait != "Guessing" or top(item) == 1:
                assert card.says(f"^{trait}") == ([] if value is None else [value]), item
        if slope:
            assert card.says("One SD below") == list(scale.share(item, scale.theta([-1, 1])))
        if position is not None:
            maximum = [top(item)] if top(item) > 1 else []
            assert card.says("At θ") == [location, scale.score(item, [location])[0], *maximum]
        if "c" in item:
            assert card.says("weakest|never falls", "^Guessing") == [item["c"]]
        if "c" in item and "options" in item:
            assert card.says("blind guess") == [len(item["options"]), 1 / len(item["options"])]
        if "a" in errors:
            assert card.says("interval", "^Discrimination") == interval(slope, errors["a"] * scale.D * scale.sd)
        if "b" in errors:
            assert card.says("interval", "^Difficulty") == interval(position, errors["b"] / scale.sd)
        if "c" in errors:
            assert card.says("interval", "^Guessing") == interval(item["c"], errors["c"])


@pytest.mark.parametrize(
    ("case", "item", "words", "expected"),
    [
        ("sample", "NUM-04", "Discrimination is", [-0.75]),
        ("sample", "DAT-03", "Discrimination is", [0.28]),
        ("sample", "DAT-03", "includes zero", interval(0.28, 0.16)),
        ("sample", "GEO-03", "never falls", [0.44]),
        ("wide", "W4", "Discrimination is", [1.7 * 0.019 * 120]),
        ("wide", "W5", "out of order", [1]),
        ("wide", "ABOVE", "is .* SD above", [490 / 120]),
        ("wide", "BELOW", "is .* SD below", [480 / 120]),
        ("wide", "STEP", "boundary between", [0, 1, 900 / 120]),
    ],
    indirect=["case"],
)
def test_the_figures_in_flags(case, suffix, item, words, expected):
    page = case.page(suffix)
    assert page.under(item).says(words) == expected
    if item in TO_REVIEW[case.name]:
        assert expected in [figures(line.partition("|")[2]) for line in page.under("Items that need attention").lines]


@pytest.mark.parametrize("case", ["wide"], indirect=True)
def test_a_caption_counts_what_the_item_map_cannot_place(case, suffix):
    assert case.page(suffix).says("beyond the axis") == [4]  # ABOVE, BELOW and both of STEP
    assert case.page(suffix).says("no place on the map") == [1]


@with_responses
def test_the_words_on_the_sample(case, suffix):
    for name, sample in case.samples.items():
        words = case.section(name, suffix) if name else case.page(suffix)
        assert words.says("Responses come from") == [len(sample.scores)]
        assert words.says("estimated mean") == [sample.mean, sample.sd]
        *spread, error, _ = sample.totals.values()
        assert words.says("Their total score") == [sum(map(top, sample.scale.items)), *spread]
        assert words.says("standard error of a person") == [error]
        assert words.says("Alpha") == [sample.alpha, len(sample.items)]
        assert words.says("These rest on", "Alpha") == ([450] if name == "Listening" else [])


@with_responses
def test_each_items_evidence_and_options(case, suffix):
    for _, item, evidence in case.evidence:
        card = case.page(suffix).under(item["id"])
        expected = [evidence.n, evidence.scores.mean(), evidence.item_rest, evidence.alpha_without]
        if top(item) > 1:
            shares = np.bincount(evidence.scores, minlength=top(item) + 1) / evidence.n
            expected += [*(figure for pair in enumerate(shares) for figure in pair), shares[0], shares[-1]]
        expected.append(evidence.rmsd)
        if evidence.is_complete:
            df, value, p = evidence.s_x2
            expected += [df, value, max(p, 0.001)]
            assert ("p < " in card.line("^Responses")) == (p < 0.001)
        assert figures(card.line("^Responses")) == expected, item
        if "key" in item:
            _, *rows = card.table("Option").items()
            assert {label: figures(*cells) for label, cells in rows} == {
                label + " ✓" * (label == item["key"]): [
                    chose.sum(),
                    chose.mean(),
                    pearson(chose, evidence.rest) if chose.sum() > 1 else None,
                ]
                for label, chose in case.choices(evidence).items()
            }


@pytest.mark.parametrize("case", ["quiz"], indirect=True)
def test_the_flags_on_a_miskeyed_item(case, suffix):
    evidence, page = case.samples[""].items["Q9"], case.page(suffix)
    rival = pearson(case.choices(evidence)["B"], evidence.rest)
    for place in (page.under("Q9"), page.under("Items that need attention")):
        assert place.says("prefer option B") == [rival, evidence.item_rest]
        assert place.says("Its correlation with") == [evidence.item_rest]
        assert place.says("depart from the curve") == [evidence.rmsd]


@every_case
def test_the_method_gives_the_settings_and_counts(case, suffix):
    method = case.page(suffix).under("Method")
    for name, scale in case.scales.items():
        printed = method.table("SD")[name] if name else [method.line("scaling constant")]
        assert figures(*printed) == [scale.D, scale.mean, scale.sd]
    assert method.says("called precise")[-1] == 0.8
    models = {"sample": [1, 6, 4, 1, 1, 1, 1, 1], "wide": [4, 1, 1, 1, 1, 2], "three": [7], "quiz": [11, 1]}
    if case.name in models:
        assert figures(*re.findall(r"\): (\d+) item", method.under("Models").text)) == models[case.name]


@pytest.mark.parametrize("case", ["wide"], indirect=True)
def test_the_method_gives_the_cut_offs_and_counts_flags(case, suffix):
    method = case.page(suffix).under("Method")
    # Baker (2001), and ours as docs/method.md has them.
    assert {trait: figures(bands) for trait, bands in method.column("Labels").items()} == {
        "Discrimination": [0, 0, 0.01, 0.34, 0.35, 0.64, 0.65, 1.34, 1.35, 1.69, 1.7],
        "Difficulty": [-2, -2, -0.51, -0.5, 0.5, 0.51, 2, 2.01],
        "Guessing": [0.01, 0.01, 0.14, 0.15, 0.25, 0.26, 0.35, 0.36],
    }
    assert {flag: figures(*cells) for flag, cells in method.table("Raised when").items() if flag != "Flag"} == {
        "Negative discrimination": [1],
        "Low discrimination": [0],
        "Uncertain discrimination": [0],
        "Extreme discrimination": [2.8, 2],
        "Extreme difficulty": [3, 2],
        "High guessing": [1],
        "Extreme step": [6, 1],
        "Reversed steps": [1],
    }


@every_case
def test_the_json(case):
    for found, scale in zip(case.json["scales"], case.scales.values(), strict=True):
        theta = scale.theta(SEVEN)
        assert found["theta"] == approx(theta)
        assert found["information"] == approx(scale.total_information(theta), rel=1e-5)
        assert found["standard_error"] == approx(scale.error(theta), rel=1e-5)
        assert found["expected_score"] == approx(scale.total_score(theta))
        assert found["reliability"] == approx(scale.reliability, abs=1e-6)
        assert np.ravel(found["precise"]) == approx(scale.edges, abs=0.002 * scale.sd)
        for name, cut in scale.cuts.items():
            expected = [cut, scale.total_information(cut), scale.error(cut), scale.total_score(cut)]
            expected.append(1 - norm.cdf(cut, scale.mean, scale.sd))
            assert list(found["cut_scores"][name].values()) == approx(expected, rel=1e-5)
    for found, (scale, item) in zip(case.json["items"], case.items, strict=True):
        theta, location, peak = scale.theta(SEVEN), scale.location(item), scale.peak(item)
        assert found["probabilities"] == approx(scale.p(item, theta))
        assert found["information"] == approx(scale.information(item, theta), rel=1e-4, abs=1e-9)
        assert found["expected_score"] == approx(scale.score(item, theta))
        assert found["expected_percent"] == approx(100 * scale.expected(item), abs=1e-4)
        assert found["information_peak"]["theta"] == approx(peak, abs=0.002 * scale.sd)
        assert found["information_peak"]["information"] == approx(scale.information(item, peak), rel=1e-4)
        below, at, above = scale.score(item, [location - 1e-4, location, location + 1e-4])
        assert found["at_difficulty"] == approx({"expected_score": at, "slope": (above - below) / 2e-4}, rel=1e-5)
        assert [found["difficulty"][name] for name in ("value", "standardized")] == approx(
            [location, scale.position(item)], abs=1e-6
        )
        assert found["discrimination"]["standardized"] == approx(scale.discrimination({"a": 1} | item))


@with_responses
def test_the_evidence_in_the_json(case):
    for found, (scale, item, evidence) in zip(case.json["items"], case.evidence, strict=True):
        found = found["evidence"]
        for name in ("item_rest", "expected_item_rest", "rmsd", "misfit_p"):
            assert found[name] == approx(getattr(evidence, name), rel=0.01, abs=1e-9), (name, item)
        for point, (theta, share, n) in zip(found["points"], evidence.by_group(evidence.scores == 1), strict=True):
            assert (point["theta"], point["n"]) == (approx(theta, abs=0.001 * scale.sd), n)
            assert [point[name][1] for name in ("observed", "low", "high")] == approx([share, *wilson(share, n)])
        for option in found["options"]:
            if option["label"] in "ABCD" and not option["is_key"] and option["n"] > 1:
                assert option["lead"] == approx(evidence.lead(case.choices(evidence)[option["label"]]), abs=0.01)


@pytest.mark.parametrize("case", ["wide"], indirect=True)
def test_the_table_of_items(case):
    for row, (scale, item) in zip(csv_rows(case.file("csv")), case.items, strict=True):
        expected = {
            "scaling_constant": scale.D,
            "population_mean": scale.mean,
            "population_sd": scale.sd,
            "expected_percent": 100 * scale.expected(item),
            "peak_theta": scale.peak(item),
            "peak_information": scale.information(item, scale.peak(item)),
            "discrimination_standardized": scale.discrimination(item),
            "difficulty_standardized": scale.difficulty(item),
        }
        expected = {name: value for name, value in expected.items() if value is not None}
        assert {name: float(row[name]) for name in expected} == approx(expected, rel=0.002)


@pytest.mark.slow
@pytest.mark.parametrize("case", ["sample", "quiz"], indirect=True)
def test_the_pdf_prints_the_figures_of_the_page(case):
    """In the same order; the index has no words beside them."""
    page, text = case.page(), " ".join(pdf_text(case.file("pdf"), "-raw").split())
    chapters = [page.under(title) for title in ("The scale", "Item by item")]
    rows = [row.text for chapter in chapters for row in chapter.all("tr") if row.all("td")]
    assert len(rows) > 40 and [row for row in rows if row.replace(" |", "") not in text] == []
    for row in page.under("Index of items").all("tr")[1:]:
        numbers = " ".join(map(str, figures(row.text)))
        assert re.search(rf"{row.all('th')[0].text} [^\d]*(\dPL )?{re.escape(numbers)}", text), row.text
    assert [value for value in page.key_figures().values() if value not in text.partition("Contents")[0]] == []


def compared(old, new, suffix):
    banks = [
        save(f"{name}.yaml", str({"D": s.D, "population": {"mean": s.mean, "sd": s.sd}, "items": s.items}))
        for name, s in (("old", old), ("new", new))
    ]
    done("compare", *banks, "-o", f"changes.{suffix}")
    return read(f"changes.{suffix}")


def test_a_comparison_gives_each_movement_and_draws_both_curves(suffix):
    was = [{"id": "M1", "a": 1, "b": 0, "c": 0.2}, {"id": "M2", "a": 0.8, "steps": [-1, 0.5, 3]}]
    now = [was[0] | {"b": 0.4}, was[1] | {"a": 1.3, "steps": [0, 1.5, 2.5]}]
    same = [{"id": f"S{n}", "a": 1, "b": 0.5} for n in range(5)]
    old = Scale([*was, *same, {"id": "GONE", "b": 0}], mean=0.2, sd=1.9)
    new = Scale([*now, *same, *({"id": f"NEW{n}", "b": 0} for n in range(3))], mean=0.5, sd=2)
    page = compared(old, new, suffix)
    assert figures(page.line("Added:")) == [3, 1, 2, 2, 5]
    assert page.says("Mean:") + page.says("SD:") == [0.2, 0.5, 1.9, 2]
    assert page.says("b:") == [0, 0.4]
    for before, after in zip(was, now, strict=True):
        assert figures(page.line(f"^(#+ )?{after['id']}"))[0] == movement(old, before, new, after)
        if suffix == "html":
            card = page.under(after["id"]).parent.parent
            assert figures(*(tick.text for tick in card.all("span"))) == list(new.ticks)
            chart = Chart(card.svg("Old and new"), span=new.theta([-3.5, 3.5]))
            (dashed,), (solid,) = chart.of("dashed"), chart.curves
            assert gap(dashed.points, partial(old.share, before)) < 0.005
            assert gap(solid.points, partial(new.share, after)) < 0.005


def test_a_comparison_gives_the_size_of_a_common_shift(suffix):
    old = Scale([{"id": f"M{n}", "a": 0.5 + n / 10, "b": n / 2} for n in range(5)], sd=2)
    new = Scale([item | {"a": item["a"] * 1.25, "b": item["b"] - 0.6} for item in old.items], sd=2)
    page = compared(old, new, suffix)
    assert page.says("difficulties shifted") + page.says("slopes changed") == [-0.6 / 2, 1.25]


def test_the_movement_of_unordered_categories():
    banks = {"old.yaml": ([0, 0.8, 1.6], [0, 0.9, 0.3]), "new.yaml": ([0, 1.5, 0.6], [0, 0.2, 0.4])}
    for name, (slopes, intercepts) in banks.items():
        save(name, f"- {{id: N1, model: nominal, slopes: {slopes}, intercepts: {intercepts}}}")
    done("compare", *banks, "--plugin", ROOT / "plugins/nominal/icc_report_nominal.py", "-o", "changes.md")
    old, new = (nominal(Z, *parameters) for parameters in banks.values())
    expected = np.sqrt((abs(new - old).sum(axis=0) / 2) ** 2 @ normal(Z))
    assert figures(read("changes.md").column("Movement")["N1"]) == [expected]
