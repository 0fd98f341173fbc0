"""Work that is meant for other processes is done there."""

import os

import pytest
import ziamath
from helpers import BUILT_IN
from reading import read

from icc_report import analyze, make_bank, write_report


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
        assert set(map(str, numbers)) <= {image.get("alt") for image in read("report.html").all("img")}
        return len(typeset_here)

    assert build(range(7000, 7010)) >= 10  # too few to be worth a process
    assert build(range(8000, 8400)) < 10
