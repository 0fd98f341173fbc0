"""Test where charts and their labels are on the page, and that a reader can tell their lines apart."""

import re
import subprocess
from itertools import pairwise

import numpy as np
import pytest
from formulas import Scale
from helpers import ROOT, analysis_of, done, pdf_text, save
from pytest import approx
from reading import Chart, figures, parse, read

from icc_report import write_report

MM = 72 / 25.4  # in points
POPULATIONS = pytest.mark.parametrize(("mean", "sd"), [(0, 1), (0.3, 1.6), (500, 80), (500, 120)])
ANSWERS = [
    "Photosynthesis in the leaves",
    "Photosynthesis in the roots",
    "Respiration <b>&amp; growth",
    "Transpiration",
    "Osmosis",
    "Diffusion",
    "Germination",
]


def bank_on(mean, sd, shift=0):
    item = {"id": "Q", "a": 1 / sd, "steps": [mean - sd, mean + shift * sd], "marks": [0, 0.75, 1]}
    return str({"population": {"mean": mean, "sd": sd}, "items": [item]})


def along(mean, sd):
    """Return the positions of the ticks, as shares of a chart's width."""
    return ((Scale([], mean=mean, sd=sd).ticks - mean) / sd + 3.5) / 7


def middles(locator):
    """Return the middle of each element's text, rather than of its box."""
    return locator.evaluate_all("""(elements) => elements.map((element) => {
        const range = document.createRange();
        range.selectNodeContents(element);
        const box = range.getBoundingClientRect();
        return box.x + box.width / 2;
    })""")


def printed_rows(path):
    """Return each line's words, with their left and right edges in mm."""
    rows = {}
    html = subprocess.run(["pdftotext", "-bbox", path, "-"], capture_output=True, check=True, encoding="utf-8").stdout
    for number, page in enumerate(parse(html).all("page")):
        for word in page.all("word"):
            edges = [float(word.get(name)) / MM for name in ("xmin", "xmax")]
            rows.setdefault((number, word.get("ymin")), []).append((word.text, *edges))
    return [sorted(words, key=lambda word: word[1]) for words in rows.values()]


@POPULATIONS
@pytest.mark.parametrize("width", [375, 1200])
def test_on_screen_each_column_stands_under_its_tick(visit, mean, sd, width):
    write_report(analysis_of(bank_on(mean, sd)), "report.html")
    card = visit("report.html", viewport={"width": width, "height": 800}).locator("#item-Q")
    card.scroll_into_view_if_needed()
    left, right = card.locator(".info").evaluate("(s) => ['left', 'right'].map((k) => s.getBoundingClientRect()[k])")
    for row in (0, 2):
        cells = card.locator("figure tr").nth(row).locator("th, td")
        assert middles(cells)[1:] == approx(left + (right - left) * along(mean, sd), abs=1.5)


@pytest.mark.slow
@POPULATIONS
def test_in_the_pdf_each_column_stands_under_its_tick_and_clear_of_its_label(mean, sd):
    write_report(analysis_of(bank_on(mean, sd)), "report.pdf")
    rows = [row for row in printed_rows("report.pdf") if row[0][0].startswith("P(") and row[0][1] < 17]
    assert [row[0][0] for row in rows] == ["P(0)", "P(0.75)", "P(1)"]
    chart_left, chart_width = 16 + 7.6, 70
    for label, *values in rows:
        centres = np.array([(left + right) / 2 for _, left, right in values])
        assert centres == approx(chart_left + chart_width * along(mean, sd), abs=0.6)
        assert values[0][1] - label[2] > 1


@POPULATIONS
def test_a_comparisons_labels_stand_at_their_values(visit, mean, sd):
    done("compare", save("old.yaml", bank_on(mean, sd)), save("new.yaml", bank_on(mean, sd, 1)), "-o", "changes.html")
    page = visit("changes.html")
    chart = page.locator("article svg").bounding_box()
    assert middles(page.locator("article span")) == approx(chart["x"] + chart["width"] * along(mean, sd), abs=1.5)


def report_of_answers(answers, suffix, ability=0):
    """Return a report on twelve items. The first item has these answers, and the first answer is its key."""
    rng = np.random.default_rng(1)
    theta = rng.normal(ability, 1, 600)
    columns = [(theta + rng.logistic(size=600) > ability).astype(int) for _ in range(12)]
    often = np.linspace(3, 1, len(answers) - 1)
    columns[0] = np.where(columns[0], answers[0], rng.choice(list(answers[1:]), 600, p=often / often.sum()))
    rows = [[f"Q{number}" for number in range(12)], *zip(*columns, strict=True)]
    save("answers.csv", "\n".join(",".join(map(str, row)) for row in rows))
    items = [{"id": name, "b": ability} for name in rows[0]]
    items[0]["key"] = answers[0]
    done(
        "build",
        save("bank.yaml", str(items)),
        "--responses",
        "answers.csv",
        "--cards",
        "full",
        "-o",
        f"report.{suffix}",
    )
    return f"report.{suffix}"


@pytest.mark.parametrize("answers", [ANSWERS, "ABCDEFGH"], ids=["text", "letters"])
@pytest.mark.parametrize("ability", [0, 2.5], ids=["usual", "able"])
def test_each_options_line_has_its_own_look_and_a_label_from_the_table(answers, ability, suffix):
    card = read(report_of_answers(answers, suffix, ability)).under("Q0")
    svg, shares = card.svg("chose each option"), card.column("Share")
    chart = Chart(svg)
    lines = chart.labelled_lines
    assert len({line.dashes for line in lines.values()}) == len(answers)
    paths = [path for path in svg.all("path") if len(path.get("d").split()) > 8][-len(answers) :]
    assert len({path.get("stroke") or path.parent.get("class") for path in paths}) == len(answers)
    for label, line in lines.items():
        (row,) = [row for row in shares if row.split()[0] == label.split()[0]]
        assert row.removesuffix(" ✓").endswith(tuple(answers))
        assert line.points[:, 1].mean() == approx(figures(shares[row])[0].value, abs=0.03)
        (sample,) = [stroke.points for stroke in chart.strokes if stroke.label == label and len(stroke.points) == 2]
        assert sample[:, 0].min() > line.points[-1, 0] or sample[:, 0].max() < line.points[0, 0]
        leaders = [stroke.points for stroke in chart.of("line") if not stroke.label and len(stroke.points) == 2]
        ends = line.points[[0, -1]].tolist()
        assert any(start.tolist() in ends and end[1] == sample[0, 1] for start, end in leaders)
    places = sorted((y, x) for text, x, y in chart.texts if text in lines)
    assert all(0 <= y <= 1 and -3.5 <= x < 3.3 for y, x in places)
    assert all(upper[0] - lower[0] > 0.09 for lower, upper in pairwise(places))


def test_of_very_many_options_the_commonest_have_lines():
    card = read(report_of_answers("LABCDEFGHIJK", "html")).under("Q0")
    counts = {label: int(n) for label, n in card.column("n").items()}
    drawn = Chart(card.svg("chose each option")).labelled_lines
    assert (len(counts), len(drawn)) == (12, 8) and "commonest options" in card.text
    assert min(counts[label] for label in drawn) >= max(counts[label] for label in counts.keys() - drawn)


@pytest.mark.slow
def test_the_pdfs_table_has_each_answer_whole_with_its_lines_letter():
    text = pdf_text(report_of_answers(ANSWERS, "pdf"))
    letters = [re.search(rf"(\([a-g]\))\s{re.escape(answer)}", text)[1] for answer in ANSWERS]
    assert [text.count(letter) for letter in letters] == [2] * len(ANSWERS)  # in the table and on the chart


def test_many_categories_in_no_order_have_rings_without_bars():
    rng = np.random.default_rng(2)
    items = [{"id": f"N{n}", "model": "nominal", "slopes": [0, 1, 2, 0, 1, 2], "intercepts": [0] * 6} for n in range(4)]
    save("answers.csv", "N0,N1,N2,N3\n" + "\n".join(",".join(map(str, row)) for row in rng.integers(0, 6, (200, 4))))
    plugin = ROOT / "plugins/nominal/icc_report_nominal.py"
    done("build", save("bank.yaml", str(items)), "--plugin", plugin, "--responses", "answers.csv", "-o", "report.md")
    chart = Chart(read("report.md").under("N0").svg("Curves of item"))
    upright = [line for line in chart.of("line") if np.ptp(line.points[:, 0]) == 0 and line.points[:, 1].max() > 0]
    assert len(chart.of("circle")) >= 12 and upright == []


@pytest.mark.slow
@pytest.mark.parametrize("case", ["exam"], indirect=True)
def test_a_scales_heading_stays_with_its_two_charts(case):
    pages = [page for page in pdf_text(case.file("pdf")).split("\f") if "Score distribution" in page]
    found = [re.findall(r"(?ms)^ *(Reading|Listening)$.*?Score distribution", page) for page in pages]
    assert [name for names in found for name in names] == list(case.scales)


def legend_of(page):
    """Return the names in the legend, which comes before the first card."""
    chapter = page.under("Item by item")
    nodes = chapter.all()
    title, *names = (node.text for node in nodes[: nodes.index(chapter.all("h3")[0])] if node.tag in ("b", "strong"))
    assert title == "How to read the charts"
    return names


@pytest.mark.parametrize(
    ("item", "marks"),
    [
        ("{b: 0}", ["Curve", "Dot", "Vertical dashes", "Shaded strip"]),
        ("{a: 1, b: 5, c: 0.2}", ["Curve", "Horizontal dashes", "Arrowhead", "Shaded strip"]),
        ("{a: -1, b: 0}", ["Curve", "Shaded strip"]),
        ("{steps: [0, 1]}", ["Numbered curves", "Vertical dashes", "Shaded strip"]),
    ],
)
def test_the_legend_lists_only_the_symbols_that_are_drawn(item, marks, suffix):
    write_report(analysis_of(f"- {item}"), f"report.{suffix}")
    assert legend_of(read(f"report.{suffix}")) == marks


@pytest.mark.parametrize("case", ["quiz"], indirect=True)
def test_the_legend_explains_the_symbols_of_responses_and_draws_each(case, suffix):
    names = legend_of(case.page(suffix))
    assert names[-3:] == ["Rings with bars", "Line with rings", "Line with a ✓"]
    if suffix == "html":
        pictures = [svg for svg in case.page().under("Item by item").all("svg") if not svg.alternative]
        assert len({tuple(path.get("d") for path in svg.all("path")) for svg in pictures} - {()}) == len(names)
