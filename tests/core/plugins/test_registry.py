import base64
import json
import re
from dataclasses import replace
from pathlib import Path

import matplotlib as mpl
import numpy as np
import pytest
from helpers import BUILT_IN, CLOGLOG, SAMPLE, analysis_of, codes, item_of, offering, pdf_text, problems_of, run, save
from matplotlib.figure import Figure

from icc_report import Model, Parameter, Registry, analyze, check_model, load_bank, make_bank, plot

HEAD = "import numpy as np\nfrom icc_report import *\n"
BANK = "- {id: fine, model: own, b: 0}\n- {id: odd, model: own, b: 2}"


def model(curve, parameters="Parameter('b')", names="b", more=""):
    declared = f"Model('own', [{parameters}], lambda theta, {names}: {curve}, {more})"
    return f"{HEAD}@hookimpl\ndef icc_models(): return [{declared}]"


def plugin(source):
    return Registry([save("own.py", source)], installed=False)


LOGISTIC = "1 / (1 + np.exp(b - theta))"
FAILURES = {
    "import": ("import nowhere", "could not be loaded", "nowhere"),
    "syntax": ("def f(:", "could not be loaded", "SyntaxError"),
    "exit": ("raise SystemExit(0)", "could not be loaded", "SystemExit"),
    "misspelt hook": (offering("icc_model", ""), "no hook 'icc_model'", "Did you mean 'icc_models'"),
    "no decorator": (HEAD + "def icc_models(): return []", "icc_models", "@hookimpl"),
    "taken name": (model(LOGISTIC).replace("'own'", "'2PL'"), "'2pl' is claimed by both", "builtin"),
    "reserved name": (model("theta", "Parameter('key')", "key"), "'key'", "reserved"),
    "signature": (model("theta", names="c"), "must take", "(theta, b)"),
    "raises": (model(f"1 / 0 if (b > 1).any() else {LOGISTIC}"), "item odd", "ZeroDivisionError"),
    "scalar maths": (model("__import__('math').exp(theta)"), "item fine", "use np.exp"),
    "shape": (model("np.zeros(3)"), "item fine", "shape (3,)"),
    "nan": (model(f"np.where(b > 1, np.nan, {LOGISTIC})"), "item odd", "nan"),
    "above one": (model(f"b * {LOGISTIC}"), "item odd", "not a probability"),
    "sum": (model("[0.3 + 0 * (theta - b)] * 3", more="categories=3"), "item fine", "sum to 0.9"),
    "wrong axis": (model("1 / (1 + np.exp(b.max() - theta + 0 * b))"), "item fine", "computed alone"),
    "wrong derivative": (model(LOGISTIC, more="derivative=lambda theta, b: 0 * (theta - b)"), "item fine", "slope"),
}


@pytest.mark.parametrize("kind", FAILURES)
def test_a_failure_gives_one_message_and_no_report(kind):
    source, *words = FAILURES[kind]
    result = run("build", save("bank.yaml", BANK), "--plugin", save("own.py", source), "-o", "out.json")
    (message,) = result.stderr.splitlines()
    assert result.exit_code == 2
    assert all(word in message for word in ["own.py", *words]), message
    assert not Path("out.json").exists()


@pytest.mark.slow
@pytest.mark.parametrize(
    ("hook", "value", "words"),
    [
        ("icc_interpreters", "Interpreter('x', lambda result: 1 / 0)", "item Q1"),
        ("icc_interpreters", "Interpreter('x', lambda result: 'fine')", "one verdict"),
        ("icc_interpreters", "Interpreter('difficulty', print)", "replaces=True"),
        ("icc_sections", "Section('x', 'X', 'one\\n{{ nothing }}')", "template:2"),
        ("icc_sections", "Section('x', 'X', '', figure=lambda analysis, figure: 1 / 0)", "section 'x'"),
        ("icc_interpreters", "Interpreter('x', print, cutoffs={'a': 1})", "must be a Cutoffs"),
        ("icc_sections", "Section('x', 'X', 'block.html.j2')", "must be a Path"),
        ("icc_writers", "Writer('x', '.html', print)", "claimed by both"),
    ],
)
def test_other_hooks_fail_by_name(hook, value, words):
    result = run("build", save("bank.yaml", "- {id: Q1, b: 0}"), "--plugin", save("own.py", offering(hook, value)))
    assert result.exit_code == 2
    assert "own.py" in result.stderr and words in result.stderr
    assert not Path("bank.html").exists()


def test_debug_adds_the_traceback():
    result = run("check", save("bank.yaml", BANK), "--plugin", save("own.py", FAILURES["raises"][0]), "--debug")
    assert 'own.py", line 4' in result.stderr


def test_a_broken_installed_plugin_is_a_warning_until_it_is_needed(monkeypatch):
    save("site/broken-1.0.dist-info/METADATA", "Name: broken\nVersion: 1.0")
    save("site/broken-1.0.dist-info/entry_points.txt", "[icc_report]\nown = nowhere")
    monkeypatch.syspath_prepend("site")
    unneeded, needed = run("check", SAMPLE), run("check", save("bank.yaml", BANK))
    assert unneeded.exit_code == 0 and "Warning: Plugin broken could not be loaded" in unneeded.stderr
    assert needed.exit_code == 2 and "Known models: rasch, 2pl" in needed.stdout and "nowhere" in needed.stdout
    assert run("plugins", "check").exit_code == 1


def test_a_curve_alone_gives_what_the_built_in_3pl_gives():
    own = plugin(
        model(
            "c + (1 - c) / (1 + np.exp(-a * (theta - b)))",
            "Parameter('a', slope=True), Parameter('b'), Parameter('c')",
            "a, b, c",
        )
    )
    rng = np.random.default_rng(4)
    rows = np.column_stack([rng.normal(1, 1, 200), rng.normal(0, 1.6, 200), rng.uniform(0, 0.5, 200)]).round(3)
    ours, theirs = (
        analyze(
            make_bank({"D": 1.7, "items": [{"a": a, "b": b, "c": c, "model": name} for a, b, c in rows]}, plugins=own)
        )
        for name in ("3pl", "own")
    )
    for built_in, derived in zip(ours.items, theirs.items, strict=True):
        assert derived.curves.information == pytest.approx(built_in.curves.information, abs=1e-6)
        assert [t.value for t in derived.traits] == pytest.approx([t.value for t in built_in.traits], abs=1e-4)
        assert [v.label for v in derived.verdicts.values()] == [v.label for v in built_in.verdicts.values()]
        assert codes(derived) == codes(built_in)


@pytest.mark.parametrize(
    ("curve", "discrimination"),
    [
        ("1 / (1 + np.exp(theta - b))", "negative"),
        ("0.4 + 0 * theta * b", "none"),
        ("np.exp(-(theta - b) ** 2)", "undefined"),
    ],
)
def test_falling_flat_and_peaked_curves_get_no_difficulty(curve, discrimination):
    verdicts = item_of("{model: own, b: 1}", plugins=plugin(model(curve))).verdicts
    assert (verdicts["discrimination"].label, verdicts["difficulty"].label) == (discrimination, "undefined")


def test_bounds_and_defaults():
    own = plugin(model(f"({LOGISTIC}) ** k", "Parameter('b'), Parameter('k', above=0, default=1)", "b, k"))
    (problem,) = problems_of("- model: own\n  b: 0\n  k: -1", own)
    assert (problem.line, problem.message) == (3, "k is -1, but must be above 0.")
    assert item_of("{model: own, b: 0.5}", plugins=own).traits.difficulty.value == pytest.approx(0.5)


def test_a_label_that_spells_out_the_key_is_redacted():
    own = plugin(offering("icc_interpreters", "Interpreter('x', lambda r: Verdict(f'key {r.item.key}', 'Its key.'))"))
    assert analysis_of("- {b: 0, key: B}", own, redact=True)["1"].verdicts["x"].label == "withheld"


def test_an_interpreter_can_replace_a_built_in():
    value = "Interpreter('difficulty', lambda result: Verdict('ours', 'So we say.'), replaces=True)"
    assert item_of("{b: 9}", plugins=plugin(offering("icc_interpreters", value))).verdicts["difficulty"].label == "ours"


@pytest.mark.slow
def test_verdicts_flags_and_the_plugins_version_reach_the_outputs():
    value = "Interpreter('fit', lambda r: [Verdict('snug', 'Itfits.'), Flag('tight', 'note', 'Tootight.')])"
    source = save("own.py", offering("icc_interpreters", value) + "\n__version__ = '4.2'")
    outputs = [word for suffix in ("html", "pdf", "json", "csv") for word in ("-o", f"out.{suffix}")]
    assert run("build", save("bank.yaml", "- b: 0"), "--plugin", source, *outputs).exit_code == 0
    for text in [pdf_text("out.pdf"), *(Path(f"out.{s}").read_text("utf-8") for s in ("html", "json", "csv"))]:
        assert "snug" in text and "Itfits." in text and "Tootight." in text
    assert "own.py 4.2" in pdf_text("out.pdf")
    assert json.loads(Path("out.json").read_bytes())["items"][0]["verdicts"]["fit"]["label"] == "snug"


@pytest.mark.parametrize("name", BUILT_IN.models)
def test_built_in_models_pass_the_checks(name):
    assert check_model(BUILT_IN.models[name]) == []


SOUND = Model(
    "own", [Parameter("a", slope=True), Parameter("b")], lambda theta, a, b: 1 / (1 + np.exp(a * (b - theta)))
)


@pytest.mark.parametrize(
    ("change", "check"),
    [
        ({"curve": lambda theta, a, b: a * (theta - b)}, "shape, range and sums"),
        ({"curve": lambda theta, a, b: (odds := np.exp(a * (theta - b))) / (1 + odds)}, "extremes"),
        ({"curve": lambda theta, a, b: SOUND.curve(theta, a.mean(), b)}, "one by one"),
        ({"derivative": lambda theta, a, b: (p := SOUND.curve(theta, a, b)) * (1 - p)}, "derivative"),
        ({"traits": lambda a, b: {"hardness": b}}, "traits"),
        ({"curve": lambda theta: theta}, "declaration"),
    ],
)
def test_each_check_can_fail(change, check):
    assert check_model(SOUND) == []
    assert check_model(replace(SOUND, **change))[0].startswith(f"{check}: ")


def test_parameters_without_bounds_are_not_pushed_out_of_their_range():
    parameters = [*SOUND.parameters, Parameter("c"), Parameter("u", example=1)]
    assert check_model(Model("own", parameters, lambda theta, a, b, c, u: c + (u - c) * SOUND.curve(theta, a, b))) == []


def test_list_check_and_new():
    assert (
        "cloglog.py (cloglog.py)\n  models: cloglog"
        in run("plugins", "list", "--plugin", save("cloglog.py", CLOGLOG)).stdout
    )
    assert run("plugins", "check", "--plugin", "cloglog.py").exit_code == 0
    assert run("plugins", "check", "--plugin", save("own.py", model("theta + b"))).exit_code == 1
    assert [run("plugins", "new", name).exit_code for name in ("mine", "mine", "../up", "2PL")] == [0, 2, 2, 2]
    assert run("plugins", "check", "mine", "--plugin", "mine/icc_report_mine.py").exit_code == 0


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "text", "words"),
    [
        ("report.html.j2", '{% extends "base.html.j2" %}\n{% block title %}{{ titel }}{% endblock %}', "titel"),
        ("report.html.j2", "\n{% if %}", "expression"),
        ("report.html.j2", "\n{{ asset('../bank.yaml') }}", "inside the templates folder"),
        ("report.html.j2", "\n{% block logo %}x{% endblock %}", "extends"),
        ("report.html.j2", '{% extends "base.html.j2" %}\n{% block heads %}{% endblock %}', "Did you mean 'head'"),
        ("theme.css", "\n@media print{#summary{color:red}}", "space between"),
        ("theme.css", ":root {\n--accent: bleu }", "--accent is 'bleu'"),
    ],
)
def test_a_templates_mistake_has_its_file_and_line(file, text, words):
    Path("look").mkdir()
    Path("look", file).write_text(text)
    result = run("build", save("bank.yaml", "- b: 0"), "--templates", "look")
    assert result.exit_code == 2
    assert f"{file}:2: " in result.stderr and words in result.stderr


def test_the_theme_reaches_the_charts():
    save("look/theme.css", ":root { --brand: rgb(1, 2, 3); --accent: var(--brand) }")
    run("build", save("bank.yaml", "- b: 0"), "--templates", "look")
    chart = re.search(r'class="chart" src="[^,]*,([^"]*)', Path("bank.html").read_text("utf-8"))[1]
    assert b"#010203" in base64.b64decode(chart)


def test_an_analysis_and_an_item_display_themselves(visit):
    analysis = analyze(load_bank(SAMPLE, plugins=BUILT_IN), language="zh-CN")
    cells = analysis._repr_html_() + analysis["ALG-01"]._repr_html_()
    whole, item = visit(save("notebook.html", f'<meta charset="utf-8">{cells}')).frames[1:]
    whole.click("nav a[href='#method']")
    assert whole.locator(".card").count() == 16
    assert item.locator(".card").count() == 1 and "区分度" in item.inner_text(".card")


def test_a_figure_displays_itself_and_changes_no_global_state():
    before = dict.copy(mpl.rcParams)
    figure = plot(analysis_of("- b: 0"), "1")
    assert isinstance(figure, Figure) and figure._repr_png_()[0].startswith(b"\x89PNG")
    assert dict.copy(mpl.rcParams) == before


def test_several_scores_get_their_traits_from_the_curves():
    graded = "-np.diff(1 / (1 + np.exp(a * (t - theta))), axis=0, prepend=1, append=0)"
    own = plugin(model(graded, "Parameter('a', slope=True), Parameter('t', per='step')", "a, t"))
    rising, built_in, falling = analysis_of(
        "[{model: own, a: 1.2, t: [-2, 0, 3]}, {a: 1.2, thresholds: [-2, 0, 3]}, {model: own, a: -1, t: [1, -1]}]", own
    ).items
    assert [trait.value for trait in rising.traits[:2]] == pytest.approx([t.value for t in built_in.traits[:2]])
    assert codes(falling) == ["negative-discrimination"]


def install(monkeypatch, source):
    save("site/own-1.0.dist-info/METADATA", "Name: own\nVersion: 1.0")
    module = f"own_{abs(hash(source))}"
    save("site/own-1.0.dist-info/entry_points.txt", f"[icc_report]\nown = {module}")
    save(f"site/{module}.py", source)
    monkeypatch.syspath_prepend("site")


def test_a_clash_stops_only_the_run_that_needs_the_name(monkeypatch):
    install(monkeypatch, offering("icc_importers", "Importer('winsteps', lambda source: False, print)"))
    table = save("t.csv", "b\n0.5")
    assert run("check", table).exit_code == 0 and "claimed by both" in run("plugins", "list").stderr
    assert "claimed by both" in run("check", table, "--preset", "winsteps").stderr
    writer = save("w.py", offering("icc_writers", "Writer('x', '.pdf', print)"))
    assert run("build", table, "--plugin", writer, "-o", "out.json").exit_code == 0


def test_a_plugin_keeps_a_name_that_became_built_in_later():
    own = save("own.py", offering("icc_importers", "Importer('ltm', bool, lambda s: Imported({'items': [{'b': 7}]}))"))
    assert "difficulty, 7.00," in run("check", save("t.csv", "b\n0"), "--plugin", own, "--preset", "ltm").stdout


@pytest.mark.slow
@pytest.mark.parametrize("name", BUILT_IN.interpreters)
def test_each_built_in_interpreter_can_be_replaced(name):
    value = f"Interpreter('{name}', lambda result: Verdict('ours', 'So we say.'), replaces=True)"
    own, answers = save("own.py", offering("icc_interpreters", value)), save("a.csv", "1,2\n0,0\n1,1\n1,0")
    bank = save("bank.yaml", "- {a: 1, b: 0}\n" * 2)
    assert run("build", bank, "--plugin", own, "--responses", answers, "-oout.html", "-oout.csv").exit_code == 0
    assert "So we say." in Path("out.html").read_text("utf-8")
