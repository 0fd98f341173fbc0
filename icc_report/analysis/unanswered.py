"""This module makes the flag for an item of the bank that has no answers in the responses."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from icc_report.core.items import Item
from icc_report.core.plugins.hooks import NO_RESPONSES, Flag, Level
from icc_report.support.language import _, sentences

LEAST_SIMILARITY = 0.75


def no_responses(item: Item, spare_columns: Sequence[str], is_a_pool: bool) -> Flag:
    """Return the flag for an item without answers, naming an unused column that may be the item's.

    In an item pool, most items are not given. So with `is_a_pool` the flag is only a note, unless an unused column may
    be the item's.
    """
    column = _likely_column(item.id, spare_columns)
    parts = [_("The file has no answers to it, so it was not checked.")]
    if column:
        parts.append(_("Its column may be “{column}”.", column=column))
    advice = _("If it was given, make its id and its column’s header the same.")
    level: Level = "note" if is_a_pool and not column else "review"
    return Flag(NO_RESPONSES, level, sentences(parts), advice, title=_("No responses"), severity=80)


def _likely_column(item_id: str, columns: Sequence[str]) -> str | None:
    """Return the column that is most likely the item's, or None.

    The column's header must have the same numbers as the id, as "Question 3" has for Q3. If the id has no numbers, the
    spelling must be similar.
    """
    numbers = _numbers(item_id)
    candidates = [column for column in columns if _numbers(column) == numbers]
    found = get_close_matches(item_id, candidates, n=1, cutoff=0 if numbers else LEAST_SIMILARITY)
    return found[0] if found else None


def _numbers(name: str) -> list[str]:
    """Return the numbers in a name, without leading zeros."""
    return [number.lstrip("0") for number in re.findall(r"\d+", name)]
