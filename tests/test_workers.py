"""Work that is meant for other processes is done there."""

import os
import pickle
import subprocess
import sys
from pathlib import Path

import pytest
import ziamath
from helpers import BUILT_IN, COMMAND, ROOT, SAMPLE, done
from reading import read

from icc_report import analyze, make_bank, write_report
from icc_report.support import jobs
from icc_report.support.recording import Recording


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
    "subject", [[SAMPLE], [ROOT / "examples/year-1.csv", "--group", "language"]], ids=["bank", "exam"]
)
def test_the_command_draws_in_a_worker_what_it_would_draw_itself(subject, monkeypatch):
    command = [sys.executable, "-X", "importtime", COMMAND, "build", *subject, "-o", "there.html"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    # A short report's formulas are typeset here, while a worker draws its charts.
    assert " ziamath" in imports and " matplotlib" not in imports
    monkeypatch.setattr(jobs, "cores", lambda: 1)
    done("build", *subject, "-o", "here.html")
    assert Path("there.html").read_bytes() == Path("here.html").read_bytes()


def test_a_recording_is_played_on_the_real_object_and_cannot_read_it():
    def fill(target):
        target["names"].append(target["word"].upper())
        target.update(count=target["names"].count("A"))

    target = {"names": ["A"], "word": "a"}
    pickle.loads(pickle.dumps(Recording(fill)))(target)
    assert target == {"names": ["A", "A"], "word": "a", "count": 2}
    for reading in (bool, list, float, len):
        with pytest.raises(TypeError):
            Recording(reading)
