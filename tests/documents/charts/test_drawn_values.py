"""Read back what a report draws, by the labels on its axes, and compare it with formulas.py."""

import json
from functools import partial

import numpy as np
import pytest
from cases import NAMES, WITH_RESPONSES
from formulas import top
from pytest import approx
from reading import Chart, figures, gap

from icc_report import Responses, analyze, load_bank, plot

CLOSE = 0.005  # of a chart's height: coordinates are whole numbers, and a curve is made of straight pieces
ENDS = [-3.5, 3.5]
BINS = np.linspace(*ENDS, 29)
every_case = pytest.mark.parametrize("case", NAMES, indirect=True)
with_responses = pytest.mark.parametrize("case", WITH_RESPONSES, indirect=True)


def card_chart(case, suffix, item):
    card = case.page(suffix).under(item["id"])
    return Chart(card.svg("Curves of item"), [tick.value for tick in figures(*card.table("θ")["θ"])])


def shows_means(case, item):
    return case.answers and top(item) > 2


def standardized(scale, strokes):
    """Return each stroke's points with θ in SDs, so that one tolerance suits both axes."""
    return [(stroke.points - [scale.mean, 0]) / [scale.sd, 1] for stroke in strokes]


def near(points):
    return approx(np.array(points, float), abs=0.006)


@every_case
def test_the_cards_curves(case, suffix):
    for scale, item in case.items:
        chart = card_chart(case, suffix, item)
        curves = chart.curves
        if shows_means(case, item):
            assert gap(curves.pop(0).points, partial(scale.share, item)) < CLOSE
        assert len(curves) == (1 if top(item) == 1 else top(item) + 1)
        for curve in curves:
            score = int(curve.label) if top(item) > 1 else 1
            assert gap(curve.points, lambda at: scale.p(item, at)[score]) < CLOSE, item  # noqa: B023
            assert curve.points[[0, -1], 0] == approx(scale.theta(ENDS), abs=0.01 * scale.sd)
            if curve.label:  # it stands by the curve's highest part
                ((x, y),) = [(x, y) for text, x, y in chart.texts if text == curve.label and curve.points[0, 0] < x][:1]
                assert [scale.p(item, x)[score], y] == approx([curve.points[:, 1].max()] * 2, abs=0.2)
        assert len({curve.label for curve in curves}) == len(curves)


@every_case
def test_the_information_strips_share_a_height(case, suffix):
    for scale in case.scales.values():
        peaks = [scale.information(item, scale.theta(np.linspace(*ENDS, 701))).max() for item in scale.items]
        usual, heights = np.quantile(peaks, 0.9, method="lower"), []
        for item, peak in zip(scale.items, peaks, strict=True):
            strip = card_chart(case, suffix, item).of("closed")[0].points
            outline = strip[:-2] - [0, strip[-1, 1]]
            height = 0.25 / max(peak, usual)  # a full strip is a quarter as tall as the probabilities
            assert gap(outline, lambda at: height * scale.information(item, at)) < CLOSE, item  # noqa: B023
            heights.append(outline[:, 1].max())
        assert max(heights) == approx(0.25, abs=CLOSE)


@pytest.mark.parametrize("case", ["sample", "wide", "three"], indirect=True)
def test_the_guides_and_the_marker_at_the_difficulty(case, suffix):
    for scale, item in case.items:
        chart, z = card_chart(case, suffix, item), scale.difficulty(item)
        z = np.nan if z is None else z  # neither on the chart nor beyond it
        height = scale.shown(item, [scale.location(item)]).max()
        guides = [[(-3.5, item[name]), (3.5, item[name])] for name in "cu" if name in item]
        guides += [[(z, height), (z, 0)]] if abs(z) < 3.5 else []
        drawn = standardized(scale, chart.of("dashed"))
        assert np.array(sorted(map(np.ndarray.tolist, drawn))) == approx(np.array(sorted(guides)), abs=0.015), item
        dots = [[(z, height)]] if abs(z) < 3.5 and top(item) == 1 else []
        assert np.array(standardized(scale, chart.of("circle"))) == near(dots)
        tips = [arrow[0, 0] for arrow in standardized(scale, chart.of("closed")[1:])]
        assert tips == near([np.sign(z) * 3.5] if abs(z) > 3.5 else [])


@with_responses
def test_the_observed_points_and_their_intervals(case, suffix):
    for scale, item, evidence in case.evidence:
        marks = card_chart(case, suffix, item).strokes
        # A point is a ring followed by its two whiskers. The marker at the difficulty has none.
        rings = [n for n, mark in enumerate(marks[:-2]) if mark.kind == "circle"]
        points = [marks[n : n + 3] for n in rings if marks[n + 1].points[0, 0] == approx(marks[n].points[0, 0])]
        if shows_means(case, item):
            expected = [(point.theta, *point.mean) for point in evidence.points]
        else:
            scores = [1] if top(item) == 1 else range(top(item) + 1)
            expected = [(point.theta, *point.shares[score]) for score in scores for point in evidence.points]
        for point, (theta, share, low, high) in zip(points, expected, strict=True):
            ring, upper, lower = standardized(scale, point)
            assert ring == near([((theta - scale.mean) / scale.sd, share)])
            radius = upper[1, 1] - ring[0, 1]  # a shorter whisker is hidden by the ring
            assert [lower[1, 1], upper[0, 1]] == near([min(low, share - radius), max(high, share + radius)])


@with_responses
def test_the_options_lines_and_the_keys_tick(case, suffix):
    for scale, item, evidence in case.evidence:
        if "key" in item:
            chart = Chart(case.page(suffix).under(item["id"]).svg("chose each option"))
            lines = chart.labelled_lines
            drawn = dict(zip(lines, standardized(scale, lines.values()), strict=True))
            assert drawn == {
                label + " ✓" * (label == item["key"]): near(
                    [((point.theta - scale.mean) / scale.sd, chose[point.who].mean()) for point in evidence.points]
                )
                for label, chose in case.choices(evidence).items()
                if label != "(omitted)"
            }
            by_height = [text for text, _, _ in sorted(chart.texts, key=lambda text: text[2]) if text in drawn]
            ends = [drawn[label][-1, 1] for label in by_height]
            assert ends == sorted(ends)


@every_case
def test_the_small_curves_in_the_index(case):
    pictures = case.page().under("Index of items").all("table")[0].all("svg")
    for picture, (scale, item) in zip(pictures, case.items, strict=True):
        (curve,) = Chart(picture, span=scale.theta(ENDS)).curves
        assert gap(curve.points, partial(scale.share, item)) < CLOSE, item


@pytest.mark.parametrize("case", ["sample", "three"], indirect=True)
def test_the_values_kept_for_the_pointer(case):
    (data,) = [json.loads(node.children[0]) for node in case.page().all("script") if node.get("id") == "data"]
    for scale, item in case.items:
        theta = scale.theta(np.linspace(*ENDS, 29))
        assert figures(*data["scales"][item.get("scale", "")]["thetas"]) == list(theta)
        if top(item) > 1:  # for the overlay
            assert data["shares"][f"item-{item['id']}"] == approx(100 * scale.share(item, theta), abs=0.51)
        values = json.loads(case.page().under(item["id"]).all("figure")[0].get("data-values"))
        assert values == approx(100 * np.vstack([scale.shown(item, theta), scale.information(item, theta)]), abs=0.51)


@pytest.mark.parametrize("case", ["wide"], indirect=True)
def test_the_pointer_shows_the_values_where_it_is(case, visit):
    page, scale = visit(case.file("html")), case.scales[""]
    for item, column in ((scale.items[2], 2), (scale.items[5], 5), (scale.items[5], 7)):
        card = page.locator(f"#item-{item['id']}")
        card.locator("svg").hover()  # this waits until the cards that scrolled into view have their true heights
        heading, chart = (card.locator(part).bounding_box() for part in (f"th >> nth={column}", "svg"))
        page.mouse.move(heading["x"] + heading["width"] / 2, chart["y"] + chart["height"] / 2)
        theta = scale.theta(round(4 * (scale.ticks[column - 1] - scale.mean) / scale.sd) / 4)  # the nearest kept
        expected = [theta, *scale.shown(item, theta), 10**4 * scale.information(item, theta)]
        assert figures(*(line.partition("=")[2] for line in page.inner_text("#pointer").splitlines())) == expected


@every_case
def test_each_scales_charts_in_the_report(case, suffix):
    for name, scale in case.scales.items():
        section = case.section(name, suffix)
        if not case.answers:
            (score,) = Chart(section.svg("Expected score")).curves
            assert gap(score.points, scale.total_score) < CLOSE * scale.maximum
        (information,) = Chart(section.svg("Information")).curves[:1]
        unit = 100 ** round(np.log10(scale.sd))
        tallest = information.points[:, 1].max()
        assert gap(information.points, lambda at: unit * scale.total_information(at)) < 2 * CLOSE * tallest  # noqa: B023


def analysis(case, name):
    responses = Responses(case.answers, blank=case.blank) if case.answers else None
    return analyze(load_bank(case.bank), responses=responses, where={"scale": [name]} if name else None)


@pytest.fixture(scope="session")
def panels():
    """Return the axes of a scale's figure by title. Their tick labels are checked, so their data can be trusted."""
    made = {}

    def of(case, name=""):
        if (case, name) not in made:
            made[case, name] = {axes.get_title("left"): axes for axes in plot(analysis(case, name)).axes}
            for axes in made[case, name].values():
                assert figures(*(label.get_text() for label in axes.get_xticklabels())) == list(axes.get_xticks())
                assert not axes.xaxis_inverted() and not axes.yaxis_inverted()
        return made[case, name]

    return of


def long_lines(axes):
    return [line.get_xydata() for line in axes.lines if len(line.get_xdata()) > 100]


def bars(axes):
    """Return each bar's middle and height."""
    corners = axes.patches[0].get_xy()
    corners = corners[: len(corners) // 4 * 4].reshape(-1, 4, 2)
    return corners[:, :, 0].mean(axis=1), corners[:, 1, 1]


@pytest.mark.parametrize("case", ["sample", "wide"], indirect=True)
def test_the_standard_error_the_shading_and_the_cut_scores(case, panels):
    scale, axes = case.scales[""], panels(case)["Information and standard error"]
    theta, heights = long_lines(axes)[1].T
    right = [(text.get_position()[1], *figures(text.get_text())) for text in axes.texts if figures(text.get_text())]
    errors = np.polyval(
        np.polyfit(*zip(*((y, n.value) for y, n in right), strict=True), 1), heights / axes.get_ylim()[1]
    )
    assert errors == approx(scale.error(theta), rel=1e-4)
    shaded = [x for patch in axes.patches for x in (patch.get_x(), patch.get_x() + patch.get_width())]
    assert shaded == approx(scale.edges, abs=0.002 * scale.sd)
    for title in ("Information and standard error", "Expected score", "Item map"):
        axes = panels(case)[title]
        upright = [line.get_xdata()[0] for line in axes.lines if np.ptp(line.get_xdata()) == 0]
        assert upright == sorted(scale.cuts.values())
        assert {t.get_text(): t.get_position()[0] for t in axes.texts if t.get_text() in scale.cuts} == scale.cuts


@pytest.mark.parametrize("case", ["sample", "wide"], indirect=True)
def test_the_item_map(case, panels):
    scale, axes = case.scales[""], panels(case)["Item map"]
    middles, heights = bars(axes)
    assert middles == approx(scale.theta((BINS[1:] + BINS[:-1]) / 2))
    placed = [item for item in scale.items if scale.difficulty(item) is not None]
    positions = np.clip([z for item in placed for z in scale.thresholds(item)], *ENDS).round(6)
    assert list(-heights) == list(np.histogram(positions, BINS)[0])
    assert figures(*(label.get_text() for label in axes.get_yticklabels())) == list(-axes.get_yticks())
    theta, density = (outline := axes.collections[0].get_paths()[0].vertices)[outline[:, 1] > 0].T
    assert density / density.max() == approx(np.exp(-(((theta - scale.mean) / scale.sd) ** 2) / 2))


@pytest.mark.parametrize(
    ("case", "flagged"),
    [("sample", ["NUM-04", "GEO-03", "DAT-03"]), ("wide", ["FALL", "ABOVE", "BELOW", "STEP"])],
    indirect=["case"],
)
def test_discrimination_against_difficulty(case, panels, flagged):
    scale, axes = case.scales[""], panels(case)["Discrimination against difficulty"]
    texts = {text.get_text(): text.get_position() for text in axes.texts}
    texts = {text: ((x - scale.mean) / scale.sd, y) for text, (x, y) in texts.items()}
    assert list(axes.get_xticks()) == list(scale.ticks) and texts["undefined"][0] < ENDS[0]

    def along(item):
        return texts["undefined"][0] if scale.difficulty(item) is None else np.clip(scale.position(item), *ENDS)

    places = {item["id"]: (along(item), scale.discrimination(item)) for item in scale.items if "a" in item}
    marks = {line.get_marker(): (line.get_xydata() - [scale.mean, 0]) / [scale.sd, 1] for line in axes.lines}
    assert marks["^"] == near([places[name] for name in flagged])
    assert marks["o"] == near([place for name, place in places.items() if name not in flagged])
    named = texts.keys() & places.keys()
    assert named and named <= set(flagged) and all(texts[name] == approx(places[name], abs=0.15) for name in named)
    assert 0.65 < texts["moderate"][1] < 1.35 < texts["high"][1] < 1.7 < texts["very high"][1]
    assert -2 < texts["easy"][0] < -0.5 < texts["medium"][0] < 0.5 < texts["hard"][0] < 2


@with_responses
def test_the_charts_of_the_people(case, panels):
    for name, sample in case.samples.items():
        middles, heights = bars(panels(case, name)["Score distribution"])
        assert middles == approx(np.arange(sample.scale.maximum + 1))
        assert list(heights) == list(np.bincount(sample.complete.sum(axis=1), minlength=len(middles)))
        steps = panels(case, name)["Item map"].patches[1].get_data()
        assert steps.edges == approx(sample.scale.theta(BINS))
        assert steps.values / steps.values.sum() == near(
            np.histogram(sample.abilities, steps.edges)[0] / len(sample.scores)
        )


@pytest.mark.parametrize("case", ["wide"], indirect=True)
def test_exported_figures_of_items(case):
    scale, analysed = case.scales[""], analysis(case, "")
    chosen = [scale.items[2], scale.items[5]]
    overlay = plot(analysed, [item["id"] for item in chosen])
    assert [text.get_text() for text in overlay.legends[0].texts] == [item["id"] for item in chosen]
    for item, line in zip(chosen, long_lines(overlay.axes[0]), strict=True):
        assert gap(line, partial(scale.share, item)) < CLOSE
        (axes,) = plot(analysed, [item["id"]]).axes
        theta, heights = np.transpose(long_lines(axes), (2, 0, 1))
        assert heights == approx(scale.shown(item, theta[0]))
        assert axes.lines[-1].get_xdata() == approx([scale.location(item)] * 2)
        dotted = [line.get_ydata()[0] for line in axes.lines if line.get_linestyle() == ":"]
        assert dotted == approx([item["c"]] if "c" in item else [])


@pytest.mark.parametrize("case", ["wide"], indirect=True)
def test_an_exported_figure_marks_no_difficulty_on_a_falling_curve(case):
    (axes,) = plot(analysis(case, ""), ["FALL"]).axes
    assert [line for line in axes.lines if np.ptp(line.get_xdata()) == 0] == []


@pytest.mark.parametrize("case", ["exam"], indirect=True)
def test_the_fifth_chart_of_an_exported_figure_fills_its_row(case, panels):
    *_, fourth, fifth = (axes.get_position() for axes in panels(case, "Reading").values())
    assert fifth.x0 < fourth.x0 and fifth.x1 == approx(fourth.x1)
