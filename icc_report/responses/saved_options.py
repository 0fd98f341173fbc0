"""Save the options for reading responses in a calibrated bank, so that the user need not give them again."""

from collections.abc import Collection
from dataclasses import replace

from icc_report.core.bank import Bank, ReadingRules
from icc_report.core.responses.options import Responses, matches
from icc_report.core.responses.source import ResponseSource
from icc_report.responses.marking.mark_items import RESCORED, MarkedItems
from icc_report.support.text import fold


def options_to_save(options: Responses, private_codes: Collection[str]) -> ReadingRules:
    """Return the user's options that a saved bank keeps, leaving out any code that is in `private_codes`.

    The choice of columns, the marks, the order of options and any reversal are not among them, because the bank's items
    already record those.
    """
    rules: ReadingRules = {}
    if options.cells:
        rules["cells"] = options.cells
    if options.blank:
        rules["blank"] = options.blank
    if missing := tuple(code for code in options.missing if code not in private_codes):
        rules["missing"] = missing
    if valid := tuple(code for code in options.valid if code not in private_codes):
        rules["valid"] = valid
    if options.columns:
        rules["map"] = options.columns
    if options.transpose:
        rules["transpose"] = True
    return rules


def inferred_rules(source: ResponseSource, marked: MarkedItems, has_marks: bool) -> ReadingRules:
    """Return what was inferred about how to read this file, as settings to save in the calibrated bank.

    The settings are "cells" if digits stand for chosen options, "lowest" if scores start at 0, and "rescored" for the
    items that were marked again with a key. The bank keeps them because a later file, perhaps of a single person, may
    have too few answers for the same inference.
    """
    rules: ReadingRules = {}
    keys = [answer for item, each in marked if each.choices for answer in item.key_answers]
    if keys and all(map(str.isdecimal, keys)) and not has_marks:
        rules["cells"] = "options"
    if not has_marks and any(each.minimum == 0 and each.maximum > 1 and not item.points for item, each in marked):
        rules["lowest"] = 0
    if rescored := [name for note in source.notes if note.what == RESCORED for name in note.names]:
        rules["rescored"] = tuple(rescored)
    return rules


def with_saved_options(source: ResponseSource, bank: Bank | None) -> Responses:
    """Return the user's options merged with those saved in the bank. The user's options take priority."""
    options = source.options
    if bank is None:
        return options
    saved = bank.responses
    missing = [code for code in saved.get("missing", ()) if code not in options.valid]
    valid = [code for code in saved.get("valid", ()) if code not in options.missing]
    # This file may have a different layout, so a saved role applies only if its column is still there.
    headers: set[str] = set()
    if "map" in saved or "transpose" in saved:
        headers = {fold(cell) for row in source.head for cell in row.cells}
    columns = {
        role: name for role, name in saved.get("map", {}).items() if any(matches(each, name) for each in headers)
    }
    ids = {fold(item.id) for item in bank.everything}
    is_transposed = saved.get("transpose", False) and not any(
        len(ids.intersection(map(fold, row.cells))) > len(ids) / 2 for row in source.head
    )
    return replace(
        options,
        columns=columns | dict(options.columns),
        transpose=options.transpose or is_transposed,
        cells=options.cells or saved.get("cells"),
        blank=options.blank or saved.get("blank"),
        missing=tuple(dict.fromkeys([*missing, *options.missing])),
        valid=tuple(dict.fromkeys([*valid, *options.valid])),
    )
