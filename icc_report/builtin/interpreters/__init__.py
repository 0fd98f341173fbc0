"""The built-in interpreters. They read traits, curves and evidence only, so their words hold for any model."""

from icc_report.builtin.interpreters import difficulty, discrimination, evidence, guessing
from icc_report.hooks import Interpreter, hookimpl


@hookimpl
def icc_interpreters() -> list[Interpreter]:
    return [discrimination.INTERPRETER, difficulty.INTERPRETER, guessing.INTERPRETER, evidence.INTERPRETER]
