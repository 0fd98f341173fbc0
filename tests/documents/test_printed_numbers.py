"""Every figure that a report prints equals one worked out in formulas.py."""

import re
from functools import partial
from statistics import mean, median

import numpy as np
import pytest
from cases import FAR_OFF, NAMES, WITH_RESPONSES
from formulas import Z_95, Sample, Scale, Z, interval, label_of, movement, nominal, normal, pearson, top, wilson
from helpers import ROOT, csv_rows, done, pdf_text, save
from pytest import approx
from reading import Chart, figures, gap, parse, read
from scipy.optimize import brentq
from scipy.stats import norm

SEVEN = np.arange(-3, 4)
# By the rules in docs/evidence.md and docs/response-rules.md.
TO_REVIEW = {
    "sample": {"NUM-04", "GEO-03", "DAT-03"},
    "wide": {"FALL", "ABOVE", "BELOW", "STEP"},
    "three": {"A3", "C2"},
    "quiz": {"Q9"},
    "exam": {"R3"},
}
WORST = {"sample": "NUM-04", "wide": "FALL", "three": "C2", "quiz": "Q9", "exam": "R3"}
every_case = pytest.mark.parametrize("case", NAMES, indirect=True)
with_responses = pytest.mark.parametrize("case", WITH_RESPONSES, indirect=True)


def to_review(case, items):
    return sum(item["id"] in TO_REVIEW[case.name] for item in items)


def information_unit(scale):
    """Return the power of ten by which information is multiplied when it is printed on a wide scale."""
    return {10: 10**2, 120: 10**4}.get(scale.sd, 1)


def information_row(table, scale):
    (label,) = [label for label in table if label.startswith("I")]
    assert label.partition("×")[2] == {1: "", 10**2: "10²", 10**4: "10⁴"}[information_unit(scale)]
    return figures(*table[label])


def labelled(scale, item):
    """Return the values on which an item's labels are based."""
    values = {
        "Discrimination": scale.discrimination(item),
        "Difficulty": scale.difficulty(item),
        "Guessing": item.get("c"),
    }
    return {trait: value for trait, value in values.items() if value is not None}


def use_of(words):
    """Return what a verdict says that the scores are good enough for."""
    said = re.search(r"That is (?:good enough for (\w+ \w+)|too low to rely on)", words.text)
    return said[1] or "nothing yet"


def called_weak(words):
    (sentence,) = re.findall(r"The items measure [^.]*|No level of ability is measured much worse", words.text)
    return re.findall("weakest|average|strongest", sentence.rpartition(" best,")[2])


def bank_of(scale, name="bank.yaml"):
    return save(name, str({"D": scale.D, "population": {"mean": scale.mean, "sd": scale.sd}, "items": scale.items}))


def report_on(scale, *arguments):
    done("build", bank_of(scale), *arguments, "-o", "report.md")
    return read("report.md")


def items_at(*difficulties, a):
    return [{"id": f"Q{number}", "a": a, "b": b} for number, b in enumerate(difficulties)]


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
    assert page.says("needs? review") == [to_review(case, items)]
    assert re.search(r"review(?::|\. Start with) (\S+) \(", page.line("needs? review"))[1] == WORST[case.name]
    expected = {"People": len(csv_rows(case.answers))} if case.answers else {}
    expected["Items"] = len(items)
    if len(case.scales) > 1:
        expected["Scales"] = len(case.scales)
    elif case.answers:
        totals = case.samples[""].totals
        expected[f"Mean, of {case.scales[''].maximum}"] = totals.pop("Mean")
        expected |= {**totals, "Reliability (alpha)": case.samples[""].alpha}
    else:
        expected["Reliability"] = case.scales[""].reliability
    expected["To review"] = to_review(case, items)
    printed = page.key_figures()
    assert list(printed) == list(expected)
    assert figures(*printed.values()) == list(expected.values())


@every_case
def test_the_verdict_on_each_scale(case, suffix):
    for name, scale in case.scales.items():
        words, reliability = case.verdict(name, suffix), case.reliability(name)
        people = case.samples[name] if case.answers else scale
        if not case.answers:
            assert words.says("would have a reliability") == [len(scale.items), reliability]
        elif people.is_one_test:
            assert words.says("The total scores have a reliability") == [reliability]
            assert words.says("Allow a margin") == [Z_95 * people.totals["SEM"]]
        else:
            assert words.says("each person was given, scores have a reliability") == [reliability]
        assert ("Allow a margin" in words.text) == bool(case.answers and people.is_one_test)
        assert use_of(words) == label_of("Reliability", reliability)
        weak = scale.weak_levels(people.mean, people.sd)
        assert called_weak(words) in (weak[:1], sorted(weak, reverse=True))


@pytest.mark.parametrize("reliability", [0.493, 0.497, 0.693, 0.697, 0.793, 0.797, 0.893, 0.897])
def test_a_reliability_is_judged_as_it_is_printed(reliability):
    def scale_with(slope):
        return Scale(items_at(*np.linspace(-2, 2, 16).tolist(), a=slope))

    page = report_on(scale_with(brentq(lambda slope: scale_with(slope).reliability - reliability, 0.3, 4)))
    assert page.says("would have a reliability") == [16, reliability]
    assert use_of(page) == label_of("Reliability", reliability)


@pytest.mark.parametrize(
    ("items", "weak"),
    [
        (items_at(0, a=0.95), []),  # the ends have 62% of the most information
        (items_at(0, a=1.03), ["weakest", "strongest"]),  # 58%
        (items_at(0.5, a=1), ["weakest"]),
        (items_at(-0.5, a=1), ["strongest"]),
        (items_at(-0.3, a=2), ["strongest"]),  # both ends are weak, but one far more
        (items_at(-1.5, 1.5, a=2), ["average"]),
        (items_at(*[0] * 19, a=1.5), ["weakest", "strongest"]),  # the local reliability at the ends is 0.79
        (items_at(*[0] * 22, a=1.5), []),  # 0.81
    ],
)
def test_which_levels_of_ability_are_called_weak(items, weak):
    scale = Scale([item | {"a": item["a"] / 10, "b": 50 + 10 * item["b"]} for item in items], mean=50, sd=10)
    by_the_formula = scale.weak_levels(50, 10)
    assert weak in (by_the_formula[:1], sorted(by_the_formula, reverse=True))
    assert called_weak(report_on(scale)) == weak


@pytest.mark.parametrize(("absent", "title"), [(20, "Reliability (alpha)"), (21, "Reliability")])
def test_alpha_is_the_reliability_if_nine_in_ten_were_given_every_item(absent, title):
    scale, rng = Scale(items_at(-1, -0.5, 0, 0.3, 0.8, 1.2, a=1.6)), np.random.default_rng(3)
    theta = rng.normal(size=200)
    scores = np.column_stack([rng.random(200) < scale.score(item, theta) for item in scale.items]).astype(int)
    scores[:absent, :3] = -1
    rows = [[item["id"] for item in scale.items], *np.where(scores < 0, "", scores.astype(str))]
    page = report_on(scale, "--responses", save("answers.csv", "\n".join(map(",".join, rows))), "--blank", "missing")
    sample, printed = Sample(scale, scores, groups=6), page.key_figures()
    assert page.says("scores have a reliability") + figures(printed[title]) == [sample.reliability] * 2
    assert figures(printed.get("Alpha", "")) == ([] if sample.is_one_test else [sample.alpha])
    assert figures(printed["People"], printed["SEM"]) == [200, sample.totals["SEM"]]
    assert page.says("Figures for the total score") == [200 - absent, 200]


@every_case
def test_the_words_on_precision(case, suffix):
    for name, scale in case.scales.items():
        words = case.section(name, suffix)
        assert words.says("Measurement is precise", "smallest near") == scale.edges
        best, error = words.says("smallest near")
        assert best.value == approx(scale.peak(*scale.items), abs=0.031 * scale.sd)  # its grid has steps of 0.05 SD
        assert error == scale.error(np.array([best.value]))[0]


@pytest.mark.parametrize("case", ["three", "exam"], indirect=True)
def test_several_scales_are_summed_up(case, suffix):
    page = case.page(suffix)
    for name, scale in case.scales.items():
        use, *cells = page.table("Good enough for")[name]
        assert use == label_of("Reliability", case.reliability(name))
        assert figures(*cells) == [case.reliability(name), len(scale.items), to_review(case, scale.items)]
        if case.answers:
            sample = case.samples[name]
            totals = [len(sample.complete), scale.maximum, *sample.totals.values(), sample.alpha]
            assert figures(*page.table("Median")[name]) == totals
    ends = [pick(case.scales, key=case.reliability) for pick in (min, max)]
    assert page.says("The items form") == [len(case.scales)]
    assert page.says("Reliability runs") == list(map(case.reliability, ends))
    assert re.findall(r", for (\w+)", page.line("Reliability runs")) == ends


@pytest.mark.parametrize("case", ["sample", "wide"], indirect=True)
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
        traits = (scale.discrimination, scale.printed_difficulty)
        defined = ([value for value in map(trait, items) if value is not None] for trait in traits)
        medians = [median(values) if values else None for values in defined]
        assert figures(*cells) == [len(items), *medians, mean(map(scale.expected, items)), to_review(case, items)]


@every_case
def test_the_index(case, suffix):
    index = case.page(suffix).under("Index of items")
    columns = {
        "Discrimination": [scale.discrimination(item) for scale, item in case.items],
        "Difficulty": [scale.printed_difficulty(item) for scale, item in case.items],
        "Guessing": [item.get("c") for _, item in case.items],
    }
    if case.name != "quiz":  # whose parameters are from its own responses
        columns["Expected"] = [scale.expected(item) for scale, item in case.items]
    if case.answers:
        columns["Mean"] = [evidence.scores.mean() for _, _, evidence in case.evidence]
        columns["% correct"] = [100 * evidence.scores.mean() / top(item) for _, item, evidence in case.evidence]
        columns["Item-rest"] = [evidence.item_rest for _, _, evidence in case.evidence]
    for heading, values in columns.items():
        if any(values):
            assert figures(*index.column(heading).values()) == values, heading
    assert ("Expected" in index.table("Flag")["Item"]) == ("Expected" in columns)
    for scale, item in case.items:
        for trait, value in labelled(scale, item).items():
            assert index.column(trait)[item["id"]].partition(" ")[2] == label_of(trait, value), item
    assert list(index.column("Flag")) == [item["id"] for _, item in case.items]
    assert {name for name, flag in index.column("Flag").items() if flag == "review"} == TO_REVIEW[case.name]


@pytest.mark.parametrize("case", ["sample", "quiz"], indirect=True)
def test_the_index_sorts_by_the_figures_that_it_shows(case, visit):
    page = visit(case.file("html"))
    for heading in [
        "Difficulty",
        "Discrimination",
        *(["% correct", "Item-rest"] if case.answers else ["Expected", "Guessing"]),
    ]:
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
        card, values, location = case.page(suffix).under(item["id"]), labelled(scale, item), scale.location(item)
        headings = re.findall(r"^(Discrimination|Difficulty|Guessing) (\S+) · (.*)", "\n".join(card.lines), re.M)
        assert [trait for trait, _, _ in headings] == list(values)
        for trait, number, words in headings:
            assert figures(number) == [location if trait == "Difficulty" else values[trait]], item
            assert words.startswith(label_of(trait, values[trait]) + " "), item
        if not case.answers:
            assert card.says("Expected (correct|score)") == [scale.expected(item)]
        # The peak goes unsaid where it is the difficulty.
        assert card.says("Most informative" if "Most informative" in card.text else "^Difficulty") == [scale.peak(item)]
        if "Discrimination" in values:
            assert card.says("[Ww]eaker examinees", "^Discrimination") == list(scale.score(item, scale.theta([-1, 1])))
        if "Difficulty" not in values:
            assert figures(card.line("^Difficulty · undefined")) == []
        elif top(item) == 1 and values.get("Discrimination", 1) < 0.35:
            assert figures(card.line("^Difficulty .* so flat")) == [location]
        else:
            maximum = [top(item)] if top(item) > 1 else []
            scores = scale.score(item, [scale.mean, location])
            assert card.says("average examinee", "^Difficulty") == [*maximum, *scores, location]
        if "c" in item:
            assert card.says("weakest|never falls", "^Guessing") == [item["c"]]
        if "c" in item and "options" in item:
            assert card.says("blind guess") == [len(item["options"]), 1 / len(item["options"])]


@pytest.mark.parametrize("case", ["sample", "wide", "quiz"], indirect=True)
def test_the_cards_intervals(case, suffix):
    checked = set()
    for scale, item in case.items:
        card, errors = case.page(suffix).under(item["id"]), item.get("se", {})
        for trait, value in labelled(scale, item).items():
            name, unit = {"Discrimination": ("a", scale.D * scale.sd), "Difficulty": ("b", 1 / scale.sd)}.get(
                trait, ("c", 1)
            )
            line = card.line(f"^{trait} \\S+ · ")
            if name not in errors or "so flat" in line:
                assert "interval" not in line
                continue
            ends, said = interval(value, errors[name] * unit), line.partition("95% interval")[2]
            assert figures(said) == (list(scale.theta(ends)) if trait == "Difficulty" else ends), item
            low, high = (label_of(trait, end) for end in ends)
            assert re.findall(r"\((.*?)\)", said) == ([] if low == high else [low, high]), item
            checked.add(name)
    assert checked >= {"a", "b"}


@pytest.mark.parametrize(
    ("case", "item", "words", "expected"),
    [
        ("sample", "NUM-04", "its discrimination is", [-0.75]),
        ("sample", "DAT-03", "its discrimination is", [0.28]),
        ("sample", "DAT-03", "could be zero", interval(0.28, 0.16)),
        ("sample", "GEO-03", "never falls", [0.44]),
        ("wide", "FALL", "its discrimination is", [1.7 * -0.004 * 120]),
        ("wide", "W4", "unusually high", [1.7 * 0.019 * 120]),
        ("wide", "W5", "out of order", [1]),
        ("wide", "ABOVE", "is above nearly everyone", [990]),
        ("wide", "BELOW", "is below nearly everyone", [20]),
        ("wide", "STEP", "boundary between", [0, 1, -400]),
    ],
    indirect=["case"],
)
def test_the_figures_in_flags(case, suffix, item, words, expected):
    page = case.page(suffix)
    assert page.under(item).says(words) == expected
    if item in TO_REVIEW[case.name] and words != "could be zero":  # the list names a symptom without its figures
        assert figures(page.under("Items that need attention").column("Why")[item]) == expected


@pytest.mark.parametrize("case", ["wide"], indirect=True)
def test_a_caption_counts_what_the_item_map_cannot_place(case, suffix):
    assert case.page(suffix).says("beyond the axis") == [4]  # ABOVE, BELOW and both of STEP
    assert case.page(suffix).says("not on the map") == [1]


@with_responses
def test_the_words_on_the_sample(case, suffix):
    for name, sample in case.samples.items():
        words, scale = case.section(name, suffix), sample.scale
        placed = [] if sample.calibrated else [sample.mean, sample.sd, scale.mean, scale.sd]
        assert words.says("These people’s θ", "smallest near") == placed
        assert words.says("Figures for the total", "smallest near") == ([450, 600] if name == "Listening" else [])
    data = case.page(suffix).under("Data")
    assert data.says("People:") + data.says("Items:") == [len(csv_rows(case.answers)), len(case.items)]


@with_responses
def test_an_item_far_from_its_curve_is_named(case, suffix):
    assert [item["id"] for _, item, evidence in case.evidence if evidence.rmsd > 0.08] == FAR_OFF[case.name]
    named = re.findall(r"be used in judging the other items: (\w+)", case.page(suffix).under("Data").text)
    assert named == FAR_OFF[case.name]


@with_responses
def test_each_items_evidence_and_options(case, suffix):
    for _, item, evidence in case.evidence:
        card = case.page(suffix).under(item["id"])
        counts_differ = len({other.n for other in evidence.sample.items.values()}) > 1
        expected = [evidence.n] if counts_differ else []
        expected += [evidence.scores.mean(), evidence.item_rest, evidence.alpha_without]
        if top(item) > 1:
            shares = np.bincount(evidence.scores, minlength=top(item) + 1) / evidence.n
            expected += [*(figure for pair in enumerate(shares) for figure in pair), shares[0], shares[-1]]
        df, value, p = evidence.fit
        expected += [df, value, max(p, 0.001), *([evidence.rmsd] if round(evidence.rmsd, 3) else [])]
        line = card.line("^Responses")
        assert ("p < " in line, "by group" in line) == (p < 0.001, not evidence.is_complete)
        phrases = [phrase for phrase in line.split(" · ") if not re.search("(?i)infit|outfit", phrase)]
        assert figures(*phrases) == expected, item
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
    shares = [case.choices(evidence)[option].mean() for option in "BA"]
    for place in (page.under("Q9"), page.under("Items that need attention")):
        assert place.says("chose it and", "prefer option B") == shares
    assert page.under("Q9").says("score lower on the other items") == [evidence.item_rest]
    assert page.under("Q9").says("its discrimination is") == [evidence.item["a"]]


@pytest.mark.parametrize("case", ["exam"], indirect=True)
def test_the_flag_on_an_item_that_does_not_fit(case, suffix):
    evidence, page = case.samples["Reading"].items["R3"], case.page(suffix)
    for place in (page.under("R3"), page.under("Items that need attention")):
        assert place.says("percentage points") == [100 * evidence.rmsd]


def test_the_shares_in_flags_on_an_easy_item_and_on_options():
    sound, rng = items_at(-1, -0.5, 0, 0.3, 0.8, 1.2, a=1.6), np.random.default_rng(3)
    rivalled = {"id": "RIVAL", "a": 0.4, "b": 2, "options": ["w", "x", "y", "z"], "key": "A"}
    scale, theta = Scale([*sound, {"id": "EASY", "a": 1, "b": -3.4}, rivalled]), rng.normal(size=150)
    columns = {item["id"]: (rng.random(150) < scale.score(item, theta)).astype(int) for item in scale.items}
    # The weakest choose C. Among the others, B is chosen more than the key, whatever their ability.
    chosen = np.full(150, "C")
    chosen[sum(columns[item["id"]] for item in sound).argsort(kind="stable")[30:]] = list("BAB" * 40)
    columns["RIVAL"] = chosen
    rows = [columns, *zip(*columns.values(), strict=True)]
    page = report_on(scale, "--responses", save("answers.csv", "\n".join(",".join(map(str, row)) for row in rows)))
    assert page.under("EASY").says("tells few examinees apart") == [columns["EASY"].mean()]
    assert page.under("RIVAL").says("chose option B") == [80 / 150]
    assert page.under("RIVAL").says("chose option D") == [0.01]


@every_case
def test_the_method_gives_the_settings_and_counts(case, suffix):
    method = case.page(suffix).under("Method")
    for name, scale in case.scales.items():
        printed = method.table("SD")[name] if name else [method.line("scaling constant")]
        assert figures(*printed) == [scale.D, scale.mean, scale.sd]
    assert method.says("called precise")[-1] == 0.8
    assert method.says("By convention") == [0.5, 0.7, 0.8, 0.9]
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
        "Negative discrimination": [0.5, 0.35, 100, 1],
        "Extreme discrimination": [2.8, 2],
        "Extremely hard / Extremely easy": [3, 0.02, 2],
        "High guessing": [1],
        "Extreme step": [6, 1],
        "Reversed steps": [1],
    }


@pytest.mark.parametrize(
    ("case", "flag", "expected"),
    [
        ("sample", "Low discrimination", [0.5, 0.35, 100, 1]),
        ("sample", "Uncertain discrimination", [0.5, 0.35, 100, 1]),
        ("three", "Extreme discrimination", [2.8, 6]),
        ("quiz", "Possible miskey", [1]),
        ("quiz", "Weak link to the other items", [0.1, 1]),
        ("exam", "Does not fit its curve", [0.01, 0.05, 1]),
    ],
    indirect=["case"],
)
def test_the_method_gives_a_flags_limits_and_count(case, suffix, flag, expected):
    assert figures(*case.page(suffix).under("Method").table("Raised when")[flag]) == expected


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
            assert list(found["cut_scores"][name].values())[:5] == approx(expected, rel=1e-5)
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
        assert found["trusted"] == (item["id"] not in FAR_OFF[case.name])
        for point, due in zip(found["points"], evidence.points, strict=True):
            # The product reads the curves off straight pieces between its nodes.
            assert (point["theta"], point["n"]) == (approx(due.theta, abs=0.004 * scale.sd), due.who.sum())
            shares = np.transpose([point[name] for name in ("observed", "low", "high")])
            assert shares == approx(np.array(due.shares), abs=1e-6 if top(item) == 1 else 0.002), item
            assert [point[name] for name in ("mean", "mean_low", "mean_high")] == approx(due.mean, abs=1e-4)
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
    """The figures come in the same order, but the PDF's index has no labels beside them."""
    page, text = case.page(), " ".join(pdf_text(case.file("pdf"), "-raw").split())
    chapters = [page.under(title) for title in ("The scale", "Item by item")]
    rows = [row.text for chapter in chapters for row in chapter.all("tr") if row.all("td")]
    assert len(rows) > 40 and [row for row in rows if row.replace(" |", "") not in text] == []
    for row in page.under("Index of items").all("tr")[1:]:
        numbers = " ".join(map(str, figures(row.text)))
        assert re.search(rf"{row.all('th')[0].text} [^\d]*(\dPL )?{re.escape(numbers)}", text), row.text
    assert [value for value in page.key_figures().values() if value not in text.partition("Contents")[0]] == []


def compared(old, new, suffix):
    done("compare", bank_of(old, "old.yaml"), bank_of(new, "new.yaml"), "-o", f"changes.{suffix}")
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
