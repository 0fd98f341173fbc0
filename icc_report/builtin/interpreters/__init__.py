"""The built-in interpreters. They read traits, curves and evidence only, so their words hold for any model."""

from icc_report import Interpreter, hookimpl
from icc_report.builtin.interpreters import difficulty, discrimination, guessing, responses


@hookimpl
def icc_interpreters() -> list[Interpreter]:
    return [discrimination.INTERPRETER, difficulty.INTERPRETER, guessing.INTERPRETER, responses.INTERPRETER]
