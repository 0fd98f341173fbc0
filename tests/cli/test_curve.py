"""Several curves in one figure, and the page with sliders."""

import math
import random
from pathlib import Path

import pytest
from axe_playwright_python.sync_playwright import Axe
from helpers import done, run, save

from icc_report import Model, Parameter
from icc_report.analysis.explorer.sliders import sliders, usual_value
from icc_report.formats.html import explorer
from icc_report.support.errors import IccReportError

TEXTBOOK = ["0.0323", "0.1545", "0.5000", "0.8455", "0.9677", "0.9939", "0.9989"]

# `skew` has no shift in b and a bound that it does not declare. `three` has three scores.
PLUGIN = """
import numpy as np
from icc_report import Model, Parameter, hookimpl

def skew(theta, b, power):
    return (1 + np.exp(-theta * (1 + b * b / 9) + b)) ** -power

def three(theta, b, gap):
    low, high = (1 / (1 + np.exp(b + side * gap - theta)) for side in (-1, 1))
    return [1 - low, low - high, high]

def check(b, power):
    return "<b>b</b> is too high." if b > 2.5 else None

@hookimpl
def icc_models():
    b = Parameter("b", location=True)
    return [
        Model("skew", [b, Parameter("power", example=1, description="</script> Skew")], skew, check=check),
        Model("three", [b, Parameter("gap", above=0, at_most=2)], three, categories=3),
    ]
"""
MOVE = """(labels) => {
    for (const [name, label] of Object.entries(labels)) {
        const slider = document.querySelector(`[name=${name}]`);
        slider.value = slider.dataset.labels.split(" ").indexOf(label);
        slider.dispatchEvent(new Event("input", {bubbles: true}));
    }
}"""


@pytest.fixture(scope="module")
def pages(tmp_path_factory):
    """Return a function that builds each page once, and gives the page and the options that name its model."""
    folder = tmp_path_factory.mktemp("explorer")
    plugin = folder / "models.py"
    plugin.write_text(PLUGIN)

    def page(name):
        options = {"en": [], "zh-CN": ["--language", "zh-CN"]}.get(name, ["--plugin", str(plugin), "--model", name])
        path = folder / f"{name}.html"
        if not path.exists():
            done("curve", *options, *(["-a", "1.7", "-b", "-1"] if name == "en" else []), "-o", str(path))
        return path, options

    return page


def plain(text):
    return "".join(text.replace("−", "-").split())


def test_repeated_values_give_a_table_and_a_line_each():
    printed = run("curve", "-a", "0.5", "-a", "1", "-p", "a=2", "-b", "0", "-o", "slopes.svg").stdout
    at_one = [float(line.split()[-1]) for line in printed.splitlines() if line.startswith(" 1 ")]
    assert at_one == pytest.approx([1 / (1 + math.exp(-a)) for a in (0.5, 1, 2)])
    assert all(f"a = {a}" in Path("slopes.svg").read_text() for a in (0.5, 1, 2))


def test_several_repeated_parameters_are_paired():
    printed = run("curve", "-a", "1", "-a", "2", "-b", "-1", "-b", "1", "-c", "0.2").stdout
    headings = [line for line in printed.splitlines() if line.startswith("3pl")]
    assert headings == ["3pl: a = 1, b = -1, c = 0.2, D = 1", "3pl: a = 2, b = 1, c = 0.2, D = 1"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("-a 1 -a 2 -b 0 -b 1 -b 2", "a has 2 values and b has 3 values"),
        ("-b 1 -b 2 -b 3 -b 4 -b 5 -b 6 -b 7", "At most 6 curves"),
        ("-b 0 -b 1 -o x.html", "one value of each parameter"),
        ("--thresholds -1,1 -o x.html", "takes a list for thresholds"),
        ("--model gpcm -o x.html", "takes a list for steps"),
        ("-c 20 -o x.html", "write 0.20"),
    ],
)
def test_refusals(words, message):
    result = run("curve", *words.split())
    assert result.exit_code and message in result.stderr
    assert not Path("x.html").exists()


def test_a_page_replaces_only_its_own_kind():
    words = ["curve", "--model", "rasch", "-o", "x.html"]
    done(*words)
    done(*words, "-p", "difficulty=1")
    save("x.html", "Mine")
    assert "is in the way" in run(*words).stderr
    assert Path("x.html").read_text() == "Mine"
    done(*words, "--force")


def test_a_page_that_is_too_large_gets_coarser_sliders(monkeypatch):
    monkeypatch.setattr(explorer, "LARGEST_PAGE", 80_000)
    done("curve", "--model", "2pl", "-b", "0.123", "-o", "x.html")
    assert Path("x.html").stat().st_size < 80_000
    assert " 0.123 " in Path("x.html").read_text()


def test_sliders_keep_to_their_bounds_and_hold_the_start():
    generator = random.Random(1)
    for _ in range(200):
        low = generator.uniform(-2, 2) * 10 ** generator.randint(-3, 3)
        high = low + generator.uniform(1, 10) * 10 ** generator.randint(-3, 3)
        bounds = [{"above": low}, {"below": high}, {"at_least": low, "at_most": high}, {"above": low, "below": high}]
        parameters = [Parameter(name, **generator.choice(bounds)) for name in "pqrs"]
        start = {parameter.name: usual_value(parameter) for parameter in parameters}
        values = sliders(Model("m", parameters, print), start, 20_000)
        assert math.prod(map(len, values.values())) <= 20_000
        for parameter in parameters:
            own = values[parameter.name]
            assert len(own) >= 3 and start[parameter.name] in own and all(map(parameter.allows, own))


def test_too_many_parameters_are_refused():
    names = "abcdefghijkl"
    with pytest.raises(IccReportError, match="too many parameters"):
        sliders(Model("m", list(map(Parameter, names)), print), dict.fromkeys(names, 0), 20_000)


@pytest.mark.parametrize(("name", "count"), [("en", 50), ("zh-CN", 10), ("4pl", 10), ("skew", 20), ("three", 10)])
def test_the_page_equals_the_command(pages, visit, name, count):
    path, options = pages(name)
    assert path.stat().st_size < 1_000_000
    page, generator = visit(path), random.Random(3)
    page.wait_for_selector("#explorer")
    labels = dict(page.locator("input").evaluate_all("all => all.map(it => [it.name, it.dataset.labels.split(' ')])"))
    for _ in range(count):
        setting = {name: generator.choice(own) for name, own in labels.items()}
        page.evaluate(MOVE, setting)
        result = run("curve", *options, *(f"-p{name}={plain(label)}" for name, label in setting.items()))
        assert page.locator("#refusal").is_visible() == bool(result.exit_code), setting
        if result.exit_code:
            continue
        _heading, table, *paragraphs = result.stdout.split("\n\n")
        rows = page.locator("#current-values tr").all_inner_texts()
        columns = list(zip(*(line.split()[-len(rows) :] for line in table.splitlines()[1:]), strict=True))
        for row, column in zip(rows, columns, strict=True):
            assert list(map(float, row.split()[1:])) == pytest.approx(list(map(float, column)), abs=0.00005001)
        verdicts = page.locator(".verdict").evaluate_all("all => all.map(it => [...it.children].map(p => p.innerText))")
        flags = page.locator("#flags p").evaluate_all("all => all.map(it => it.lastChild.data)")
        shown = [f"{title}: {word} {text}" for title, word, text in verdicts] + flags
        assert list(map(plain, shown)) == [plain(each.split("]\n")[-1]) for each in paragraphs], setting


def test_a_plugins_check_and_text_are_shown_as_text(pages, visit):
    page = visit(pages("skew")[0])
    page.get_by_label("power </script> Skew").wait_for()
    page.get_by_role("slider").first.press("End")
    assert page.inner_text("#refusal") == "The model does not allow these values. <b>b</b> is too high."
    assert page.locator("#current-values td").all_inner_texts() == ["–"] * 7
    assert page.get_attribute("#current-curves polyline", "points") == ""
    assert page.is_disabled("#pin")


def explore(tab, page):
    tab.open(page)
    while tab.ask("#explorer", "it.hidden"):
        assert tab.run("() => performance.now()") < 30_000


@pytest.mark.parametrize("width", [1280], ids=["desktop"])
def test_by_keyboard_from_the_bare_command(pages, tab):
    explore(tab, pages("zh-CN")[0])
    assert tab.ask_all(".slider")[2].split() == ["c", "猜测参数", "0"]
    tab.press("Tab", *["ArrowRight"] * 7, "Tab", *["ArrowLeft"] * 10, "Tab", "Tab", "Enter")
    tab.settle()
    assert tab.ask("[name=b]", "it.getAttribute('aria-valuetext')") == "−1"
    assert tab.ask_all("#pinned-values td") == TEXTBOOK
    tab.press("Tab", "Enter")
    tab.settle()
    assert not tab.ask("#pinned-values", "it.checkVisibility()") and tab.ask(":focus", "it.id") == "pin"


def test_pin_a_curve_and_tap_a_slider(pages, tab):
    explore(tab, pages("en")[0])
    assert tab.ask_all("#current-values td") == TEXTBOOK
    assert tab.ask_all(".verdict .word") == ["very high", "easy", "none"]
    assert tab.box("#marker").point()[0] == pytest.approx(tab.box("thead th:nth-child(4)").point()[0], abs=1)
    line = tab.ask("#current-curves polyline", "it.getAttribute('points')")

    tab.click("#pin")
    assert tab.sees("[name=b]") and tab.window.holds(tab.box("#explorer svg"))
    tab.tap_at(*tab.box("[name=b]").point())
    tab.settle()
    assert tab.ask_all("#current-values td")[3] == "0.5000"
    assert tab.ask_all(".verdict .word")[1] == "medium"
    assert tab.box("#marker").point()[0] == pytest.approx(tab.box("thead th:nth-child(5)").point()[0], abs=1)
    assert tab.ask_all("#pinned-values td") == TEXTBOOK
    assert plain(tab.ask("#pinned", "it.textContent")) == "Pinneda=1.7,b=-1,c=0"
    pinned, current = tab.ask_all("polyline", "it.getAttribute('points')")
    assert pinned == line != current
    assert tab.ask("html", "it.scrollWidth <= it.clientWidth")


@pytest.mark.parametrize(("name", "scheme", "width"), [("en", "light", 1280), ("zh-CN", "dark", 375)])
def test_accessible(pages, visit, name, scheme, width):
    page = visit(pages(name)[0], color_scheme=scheme, viewport={"width": width, "height": 800})
    page.click("#pin")
    page.locator("[name=a]").press("Home")
    violations = Axe().run(page, options={"preload": False}).response["violations"]
    assert [(v["id"], v["nodes"][0]["html"]) for v in violations] == []
