"""Ask the user where people's totals or levels would rest on something that neither the file nor a key settles."""

from collections.abc import Mapping, Sequence

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.responses.data import ItemResponses
from icc_report.core.responses.source import ResponseSource
from icc_report.core.scales import CutsByScale
from icc_report.responses.marking.context import ChosenItem
from icc_report.responses.totals.maximum import GIVE_FULL_MARKS, is_right_or_wrong
from icc_report.support.errors import quoted, some
from icc_report.support.questions import Reading


def ask_for_full_marks(
    source: ResponseSource,
    chosen: Sequence[ChosenItem],
    responses: Mapping[str, ItemResponses],
    content: Bank,
    cuts: CutsByScale,
) -> None:
    """Ask the user for the full marks that a percentage needs, if only the highest marks earned suggest them."""
    for scale in content.scales.values():
        stated = {**scale.stated_cuts, **cuts.get(scale.name, {})}
        percents = {name: cut.percent for name, cut in stated.items() if cut.percent is not None}
        if not percents or scale.kind == "survey":
            continue
        counted = [each for each in chosen if each.item.scale == scale.name and each.item.counts]
        maximums = [responses[each.item.id].maximum for each in counted]
        unknown = [each.item.id for each in counted if not _shows_its_full_mark(each, responses[each.item.id])]
        if not unknown or set(maximums) == {1}:
            continue
        readings = [Reading(f"To keep the percentage, {GIVE_FULL_MARKS}")]
        if len(content.scales) == 1 and not content.forms:
            most = sum(maximums)
            totals = " ".join(f"--cut {name}={most * percent / 100:.10g}" for name, percent in percents.items())
            meaning = (
                f"If someone earned each full mark, the test is out of {most:g}, so you can give {totals} instead."
            )
            readings.append(Reading(meaning))
        source.ask(
            f"The cut score {some(map(quoted, percents))} is a percentage, but the file does not show the full marks "
            f"of {some(unknown, 12)}.",
            readings=readings,
        )
    source.raise_questions()


def _shows_its_full_mark(chosen: ChosenItem, responses: ItemResponses) -> bool:
    """Return whether an item's full mark is stated, or follows from its key or from right-or-wrong marks."""
    column, item, highest_score = chosen
    if column.maximum or item.out_of or item.mark_span or highest_score:
        return True
    is_marked_here = column.marks is None and bool(item.key or item.options)
    return is_marked_here or is_right_or_wrong(column, responses.levels)
