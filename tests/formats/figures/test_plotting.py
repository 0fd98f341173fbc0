"""Figures for papers: their curves agree with formulas.py, and the saved files have the right size and are legible."""

import re
from itertools import combinations
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pikepdf
import pytest
from formulas import Scale, nominal
from helpers import BUILT_IN, ROOT, SAMPLE, blocks, done, run
from matplotlib.text import Text
from PIL import Image
from pytest import approx

from icc_report import IccReportError, Registry, analyze, load_bank, make_bank, plot, write_figure

MIXED = Scale(
    [
        {"id": "_right", "a": 1.2, "b": 0.4, "c": 0.2},
        {"id": "$graded$", "a": 2.1, "thresholds": [-1, 0.2, 1.1]},
        {"id": "部分得分", "a": 0.8, "steps": [0.9, -0.2]},
        *({"id": f"Q{n}", "a": 0.5 + n / 4, "b": n / 2 - 1} for n in range(4)),
    ],
    D=1.7,
    mean=0.5,
    sd=1.4,
)
WIDE = Scale([{"id": "W1", "a": 0.012, "b": 520}, {"id": "W2", "a": 0.01, "steps": [450, 560]}], mean=500, sd=100)
AWKWARD = Scale(
    [
        {"id": "a long id with spaces " * 4 + "end", "a": 1.5, "thresholds": [-2, -1.5, -1, -0.9, -0.8, 0, 1, 2]},
        {"id": "W" * 40, "a": 1, "steps": [1, 0, -1]},
        {"id": "阅读理解第一题" * 4, "a": 1, "b": 0},
    ]
)


def analysed(**scales):
    described = {name: {"D": s.D, "population": {"mean": s.mean, "sd": s.sd}} for name, s in scales.items()}
    items = [item | {"scale": name} for name, scale in scales.items() for item in scale.items]
    return analyze(make_bank({"scales": described, "items": items}, plugins=BUILT_IN))


def sample():
    return analyze(load_bank(SAMPLE, plugins=BUILT_IN))


def drawn(axes, scale):
    """Return θ, which must span the population, and the height of each curve."""
    lines = [line for line in axes.lines if len(line.get_xdata()) > 2]
    theta = lines[0].get_xdata()
    assert [theta[0], theta[-1]] == approx(scale.theta([-3.5, 3.5])) == axes.get_xlim()
    return theta, np.array([line.get_ydata() for line in lines])


def titles(figure):
    return [axes.get_title("left") for axes in figure.axes]


def legend(figure):
    return {
        text.get_text(): look(line)
        for text, line in zip(figure.legends[0].texts, figure.legends[0].legend_handles, strict=True)
    }


def look(line):
    """Return the features of a line that can still be seen in greyscale."""
    return str(line._unscaled_dash_pattern)


def millimetres(figure):
    return list(figure.get_size_inches() * 25.4)


def test_categories_of_a_mixed_bank():
    figure = plot(analysed(M=MIXED), show="categories")
    assert titles(figure) == [item["id"] for item in MIXED.items]
    key = legend(figure)
    assert list(key) == ["0", "1", "2", "3"] and len(set(key.values())) == 4
    for item, axes in zip(MIXED.items, figure.axes, strict=True):
        theta, heights = drawn(axes, MIXED)
        assert heights == approx(MIXED.p(item, theta))
        assert list(map(look, axes.lines)) == list(key.values())[: len(heights)]


def test_a_mark_has_one_look_in_every_panel():
    items = [{"id": "A", "b": 0, "marks": [0, 2]}, {"id": "B", "steps": [-1, 1]}]
    figure = plot(analyze(make_bank({"items": items}, plugins=BUILT_IN)), show="categories")
    key = legend(figure)
    assert list(key) == ["0", "1", "2"]
    assert list(map(look, figure.axes[0].lines)) == [key["0"], key["2"]]


def test_many_categories_are_named_at_their_peaks():
    item = AWKWARD.items[0]
    (axes,) = plot(analysed(A=AWKWARD), item["id"], show="categories").axes
    theta, _ = drawn(axes, AWKWARD)
    assert [text.get_text() for text in axes.texts] == list("012345678")
    peaks = theta[AWKWARD.p(item, theta).argmax(axis=1)]
    assert [text.get_position()[0] for text in axes.texts][1:-1] == approx(peaks[1:-1])


def test_unordered_categories_and_their_information():
    slopes, intercepts = np.array([0, 1.6, 0.7]), [0, 0.3, 0.9]
    item = {"id": "N", "model": "nominal", "slopes": slopes.tolist(), "intercepts": intercepts}
    registry = Registry([str(ROOT / "tests/released/plugins/icc_report_nominal.py")], installed=False)
    analysis = analyze(make_bank({"items": [item]}, plugins=registry))
    theta, heights = drawn(plot(analysis, show="categories").axes[0], Scale([]))
    p = nominal(theta, slopes, intercepts)
    assert heights == approx(p)
    assert drawn(plot(analysis, size="85mm", show="curves").axes[0], Scale([]))[1] == approx(p)
    _, (information,) = drawn(plot(analysis, show="information").axes[0], Scale([]))
    assert information == approx(slopes**2 @ p - (slopes @ p) ** 2, rel=1e-4)  # the variance of the slopes


@pytest.mark.parametrize(("show", "formula"), [("information", MIXED.information), ("curves", MIXED.share)])
def test_six_items_are_overlaid(show, formula):
    items = MIXED.items[5::-1]
    figure = plot(analysed(M=MIXED), [item["id"] for item in items], show=show, size="85mm")
    (axes,) = figure.axes
    theta, heights = drawn(axes, MIXED)
    assert heights == approx(np.array([formula(item, theta) for item in items]), rel=1e-4, abs=1e-6)
    assert legend(figure) == {item["id"]: look(line) for item, line in zip(items, axes.lines, strict=True)}
    assert len(set(map(look, axes.lines))) == 6


def test_panels_of_information_share_an_axis_where_their_units_allow():
    figure = plot(analysed(M=MIXED, W=WIDE), show="information")
    for name, scale, panels in (("M", MIXED, figure.axes[:7]), ("W", WIDE, figure.axes[7:])):
        highest = 0
        for item, axes in zip(scale.items, panels, strict=True):
            theta, (heights,) = drawn(axes, scale)
            assert heights == approx(scale.information(item, theta), rel=1e-4, abs=1e-6 / scale.sd**2)
            assert axes.get_title("left") == f"{item['id']}\n{name}"
            assert [float(label.get_text()) for label in axes.get_yticklabels()] == approx(axes.get_yticks())
            highest = max(highest, heights.max())
        ((_, top),) = {axes.get_ylim() for axes in panels}
        assert highest < top < 2 * highest


def test_panels_of_curves_keep_their_data_at_a_size():
    figure = plot(analysed(M=MIXED), show="curves", size="170mm")
    for item, axes in zip(MIXED.items, figure.axes, strict=True):
        theta, heights = drawn(axes, MIXED)
        assert heights == approx(MIXED.shown(item, theta))
    assert look(figure.axes[0].lines[0]) == legend(figure)["1"]


def test_show_without_ids_draws_what_where_keeps():
    done("plot", SAMPLE, "--show", "categories", "--where", "id=DAT-01", "--where", "id=ALG-04", "-o", "a.svg")
    assert re.findall(r"<!-- ([A-Z]{3}-\d\d) -->", Path("a.svg").read_text("utf-8")) == ["ALG-04", "DAT-01"]


@pytest.mark.parametrize(("size", "inches"), [("85x60mm", (85 / 25.4, 60 / 25.4)), ("4 in × 7.5 CM", (4, 7.5 / 2.54))])
def test_the_saved_file_has_the_size_asked_for(size, inches):
    for name in ("a.png", "a.svg", "a.pdf"):
        done("plot", SAMPLE, "DAT-01", "--show", "categories", "--size", size, "--dpi", 300, "-o", name)
    with Image.open("a.png") as picture:
        assert picture.size == tuple(round(300 * side) for side in inches)
        assert picture.info["dpi"] == approx((300, 300), abs=0.01)
    points = approx([72 * side for side in inches], abs=1e-4)
    svg = ElementTree.parse("a.svg").getroot()
    assert [float(svg.get(side).removesuffix("pt")) for side in ("width", "height")] == points
    with pikepdf.open("a.pdf") as pdf:
        assert list(map(float, pdf.pages[0].MediaBox))[2:] == points


def test_a_width_alone_keeps_the_proportions_unless_the_charts_need_more_rows():
    analysis = sample()
    for ids, width in ((["NUM-01"], 85), (["NUM-01", "DAT-01"], 85), ([], 170)):
        across, down = millimetres(plot(analysis, ids))
        assert millimetres(plot(analysis, ids, size=f"{width}mm")) == approx([width, width * down / across])
    stacked = plot(analysis, size="85mm")
    assert len({axes.get_position().x0.round(6) for axes in stacked.axes}) == 1 and millimetres(stacked)[1] > 200


@pytest.mark.parametrize("size", [None, "170mm"])
def test_the_charts_of_a_scale_with_nothing_to_review_fill_the_figure(size):
    analysis = analysed(W=WIDE)
    figure = plot(analysis, size=size)
    figure.draw_without_rendering()
    assert analysis.to_review == 0 and min(axes.get_position().width for axes in figure.axes) > 0.33


def test_dpi_alone_changes_only_the_pixels():
    write_figure(sample(), "a.png", "NUM-01", dpi=100)
    with Image.open("a.png") as picture:
        assert picture.size == (520, 340)


@pytest.mark.slow
@pytest.mark.parametrize("size", ["85mm", "170mm"])
@pytest.mark.parametrize(
    ("scales", "show"),
    [
        ({"M": MIXED, "W": WIDE}, "categories"),
        ({"A": AWKWARD}, "information"),
        ({"A": AWKWARD, "W": WIDE}, "information"),
        ({"A": AWKWARD, "W": WIDE}, "curves"),
        (None, None),
    ],
)
def test_text_is_legible_inside_the_figure_and_apart(scales, show, size, monkeypatch):
    figure = plot(analysed(**scales) if scales else sample(), show=show, size=size, dpi=300)
    written, draw = [], Text.draw

    def record(text, renderer):
        if text.get_visible() and text.get_text():
            written.append((text, text.get_window_extent(renderer)))
        draw(text, renderer)

    monkeypatch.setattr(Text, "draw", record)
    figure.draw_without_rendering()
    assert min(text.get_fontsize() for text, _ in written) >= 6.5
    assert [text for text, box in written if not all(figure.bbox.contains(*corner) for corner in box.corners())] == []
    assert [(a, b) for (a, one), (b, other) in combinations(written, 2) if one.overlaps(other)] == []
    assert min(axes.bbox.height for axes in figure.axes) > 11 * 300 / 25.4


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_bytes_repeat(name):
    def saved():
        write_figure(analysed(W=WIDE), name, show="categories", size="85mm")
        return Path(name).read_bytes()

    assert saved() == saved()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        *((["--size", size], "in mm, cm or in") for size in ("85", "85px", "-85mm", "nanmm", "85mmx60", "", "9" * 999)),
        *((["--size", size], "from 20 to 1,500 mm") for size in ("0mm", "85x0mm", "85in")),
        *((["--dpi", dpi], "from 50 to 2,400") for dpi in (0, -300, 10**400)),
        (["--size", "1000mm", "--dpi", 2400], "Lower the size or the dpi"),
        (["--size", "25mm"], "at least 35 mm wide"),
        (["--show", "options"], "curves, categories, information"),
    ],
)
def test_a_bad_option_is_refused(options, message):
    result = run("plot", SAMPLE, "NUM-01", *options, "-o", "a.png")
    assert result.exit_code == 2 and message in result.output
    assert not Path("a.png").exists()


def test_python_refuses_bad_values_too():
    analysis = analysed(W=WIDE)
    for options in ({"show": "category"}, {"size": (3, 2)}, {"dpi": "300"}, {"dpi": float("nan")}):
        with pytest.raises(IccReportError, match=next(iter(options))):
            plot(analysis, **options)
    with pytest.raises(IccReportError, match=r"at most 60 items, not 61.*--where"):
        plot(analysed(S=Scale([{"id": f"Q{n}", "b": 0} for n in range(61)])), show="information")


def test_too_low_a_figure_is_refused_with_a_height_that_works():
    analysis = analysed(M=MIXED)
    with pytest.raises(IccReportError, match="mm high") as caught:
        plot(analysis, show="categories", size="85x40mm")
    height = int(re.search(r"at least (\d+) mm", str(caught.value))[1])
    assert millimetres(plot(analysis, show="categories", size=f"85x{height}mm")) == approx([85, height])


@pytest.mark.slow
def test_the_examples_in_the_docs():
    done("init")
    commands, code = (text for _, _, text in blocks("outputs.md") if "plot" in text)
    for command in filter(None, commands.splitlines()):
        done(*(ROOT / word if word.startswith("examples/") else word for word in command.split()[1:]))
    exec(code, {})
    assert {path.name for path in Path().glob("*.*")} == {
        "sample_items.yaml",
        *re.findall(r"\w+\.(?:png|svg|pdf)", commands + code),
    }
