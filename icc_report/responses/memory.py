"""A calibrated bank remembers how its responses were read, so that no question is asked twice."""

from collections.abc import Collection
from dataclasses import replace

from icc_report.core.items import Bank, ReadingRules
from icc_report.core.response_options import Responses


def to_remember(options: Responses, secret: Collection[str]) -> ReadingRules:
    """Return the options that the bank keeps. Its items hold the rest: the columns, marks, order and reversal."""
    rules: ReadingRules = {}
    if options.cells:
        rules["cells"] = options.cells
    if options.blank:
        rules["blank"] = options.blank
    if missing := tuple(code for code in options.missing if code not in secret):
        rules["missing"] = missing
    if valid := tuple(code for code in options.valid if code not in secret):
        rules["valid"] = valid
    return rules


def recalled(options: Responses, bank: Bank | None) -> Responses:
    """What is given now comes first."""
    if bank is None:
        return options
    memory = bank.responses
    missing = [code for code in memory.get("missing", ()) if code not in options.valid]
    valid = [code for code in memory.get("valid", ()) if code not in options.missing]
    return replace(
        options,
        cells=options.cells or memory.get("cells"),
        blank=options.blank or memory.get("blank"),
        missing=tuple(dict.fromkeys([*missing, *options.missing])),
        valid=tuple(dict.fromkeys([*valid, *options.valid])),
    )
