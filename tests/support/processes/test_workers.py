"""Work that is meant for other processes is done there."""

import os
import subprocess
import sys
from pathlib import Path

import pytest
import ziamath
from helpers import BUILT_IN, COMMAND, ROOT, SAMPLE, done, save
from reading import read

from icc_report import analyze, make_bank, write_report
from icc_report.support.processes import jobs


@pytest.mark.slow
def test_many_formulas_are_typeset_by_workers(monkeypatch):
    def counting(*arguments, **options):
        typeset_here.append(arguments)
        return typeset(*arguments, **options)

    typeset, typeset_here = ziamath.Math, []
    monkeypatch.setattr(ziamath, "Math", counting)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1}, raising=False)

    def build(numbers):
        bank = make_bank([{"b": 0, "stem": " and ".join(f"${number}$" for number in numbers)}], plugins=BUILT_IN)
        typeset_here.clear()
        write_report(analyze(bank), "report.html")
        assert set(map(str, numbers)) <= {image.get("aria-label") for image in read("report.html").all("svg")}
        return len(typeset_here)

    assert build(range(7000, 7010)) >= 10  # too few to be worth a process
    assert build(range(8000, 8400)) < 10


def test_a_formula_is_typeset_once_for_all_outputs_and_then_forgotten(monkeypatch):
    def counting(mathml, **options):
        drawn.append("".join(mathml.itertext()))
        return typeset(mathml, **options)

    typeset, drawn = ziamath.Math, []
    monkeypatch.setattr(ziamath, "Math", counting)
    analysis = analyze(make_bank([{"b": 0, "stem": "$77$ or $77$"}], plugins=BUILT_IN))
    write_report(analysis, "report.html", "report.md")
    assert drawn.count("77") == 1
    write_report(analysis, "report.html")
    assert drawn.count("77") == 2


@pytest.mark.slow
@pytest.mark.skipif(jobs.cores() < 2, reason="one core has no workers")
@pytest.mark.parametrize(
    "subject",
    [
        [SAMPLE],
        [ROOT / "examples/year-1.csv", "--group", "language"],
        [ROOT / "examples/survey.csv", "--codebook", ROOT / "examples/survey-codebook.csv"],
        ["forms.yaml"],
    ],
    ids=["bank", "exam", "survey", "forms"],
)
def test_the_command_draws_in_a_worker_what_it_would_draw_itself(subject, monkeypatch):
    save("forms.yaml", "forms: {A: [Q1], B: [Q2]}\nitems: [{id: Q1, a: 1, b: 0}, {id: Q2, a: -1, b: 1}]")
    subject = [*subject, "--language", "zh-CN"]  # a worker knows only English, so it must translate nothing
    command = [sys.executable, "-X", "importtime", COMMAND, "build", *subject, "-o", "there.html"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    # A short report's formulas are typeset here, while a worker draws its charts.
    assert " ziamath" in imports and " matplotlib" not in imports
    monkeypatch.setattr(jobs, "cores", lambda: 1)
    done("build", *subject, "-o", "here.html")
    assert Path("there.html").read_bytes() == Path("here.html").read_bytes()


PORTABLE_CHARTS = """
    from functools import partial
    from icc_report import Chart, Section, hookimpl
    from icc_report.toolkit import theta_axis

    def top_level(population, axes):
        theta_axis(axes, population)
        axes.set_title("top level")

    def blocks(analysis):
        word = "closure"
        yield Chart("One", lambda axes: axes.set_title(word), portable=True)
        yield Chart("Two", partial(top_level, analysis.scales[0].scale.population), portable=True)

    @hookimpl
    def icc_sections():
        return [Section("own", "Own", blocks=blocks)]
"""


@pytest.mark.slow
@pytest.mark.parametrize("plugin", ["own.py", "own"], ids=["file", "module"])
def test_a_plugins_portable_charts_are_drawn_in_the_reports_language(plugin):
    save("own.py", PORTABLE_CHARTS)
    save("bank.yaml", "language: zh-CN\nitems: [{id: Q1, a: 1, b: 0}]")
    command = [COMMAND, "build", "bank.yaml", "--plugin", plugin, "-o", "report.md"]
    subprocess.run(command, check=True, env=os.environ | {"PYTHONPATH": str(Path.cwd())})
    charts = [path.read_text("utf-8") for path in Path("report-files").glob("*.svg")]
    assert sum(">closure<" in chart for chart in charts) == 1
    (chart,) = [chart for chart in charts if ">top level<" in chart]
    assert ">能力" in chart


def test_a_worker_draws_a_banks_charts_without_loading_the_whole_package():
    modules = ["formats.figures.charts", "formats.figures.matplotlib_setup"]
    modules += ["documents.charts.scale_drawings", "documents.charts.item_scatter"]
    imports = ", ".join(f"icc_report.{module}" for module in modules)
    code = f"import sys, {imports}; sys.exit('icc_report.api' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)
