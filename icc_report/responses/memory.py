"""A calibrated bank remembers how its responses were read, so that no question is asked twice."""

from collections.abc import Collection
from dataclasses import replace
from typing import Any

from icc_report.core.items import Bank
from icc_report.core.response_options import Responses

REMEMBERED = ("cells", "blank", "missing", "valid")  # its items hold the rest: the columns, marks, order and reversal


def to_remember(options: Responses, secret: Collection[str]) -> dict[str, Any]:
    missing, valid = ([code for code in codes if code not in secret] for codes in (options.missing, options.valid))
    options = replace(options, missing=missing, valid=valid)
    return {name: getattr(options, name) for name in REMEMBERED if getattr(options, name)}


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
