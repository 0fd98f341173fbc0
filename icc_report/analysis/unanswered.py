"""Items of a bank that the responses say nothing about."""

import re
from collections.abc import Sequence
from difflib import get_close_matches

from icc_report.core.items import Item
from icc_report.core.plugins.hooks import NO_RESPONSES, Flag, Level
from icc_report.support.language import _, sentences

LIKE_ENOUGH = 0.75


def no_responses(item: Item, spare_columns: Sequence[str], is_a_pool: bool) -> Flag:
    """In a pool most items were not given, and that is no fault."""
    column = _likely_column(item.id, spare_columns)
    said = [_("The file has no answers to it, so it was not checked.")]
    if column:
        said.append(_("Its column may be “{column}”.", column=column))
    advice = _("If it was given, make its id and its column’s header the same.")
    level: Level = "note" if is_a_pool and not column else "review"
    return Flag(NO_RESPONSES, level, sentences(said), advice, title=_("No responses"), severity=80)


def _likely_column(item_id: str, columns: Sequence[str]) -> str | None:
    """One with the same numbers, as Question 3 for Q3; or, without numbers, one that is spelt much alike."""
    numbers = _numbers(item_id)
    alike = [column for column in columns if _numbers(column) == numbers]
    found = get_close_matches(item_id, alike, n=1, cutoff=0 if numbers else LIKE_ENOUGH)
    return found[0] if found else None


def _numbers(name: str) -> list[str]:
    return [number.lstrip("0") for number in re.findall(r"\d+", name)]
