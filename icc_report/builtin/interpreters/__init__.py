"""The built-in interpreters. They read traits, curves and evidence only, so their words hold for any model."""

from icc_report import Interpreter, hookimpl
from icc_report.builtin.interpreters import dependence, dif, difficulty, discrimination, guessing, responses


@hookimpl
def icc_interpreters() -> list[Interpreter]:
    return [each.INTERPRETER for each in (discrimination, difficulty, guessing, responses, dif, dependence)]
