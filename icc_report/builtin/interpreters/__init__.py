"""The built-in interpreters turn an item's numbers into verdicts and flags.

They read only an item's curves, its statistics from responses, and its discrimination, difficulty and guessing. They
never read a model's own parameters, so their sentences are true for any model.
"""

from icc_report import Interpreter, hookimpl
from icc_report.builtin.interpreters import dependence, dif, difficulty, discrimination, evidence, guessing


@hookimpl
def icc_interpreters() -> list[Interpreter]:
    """Return the built-in interpreters, in the order of their verdicts on a card."""
    return [each.INTERPRETER for each in (discrimination, difficulty, guessing, evidence, dif, dependence)]
