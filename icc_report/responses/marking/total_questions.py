"""Ask the user about unclear weights, zeros and full marks, which would change people's totals or pass/fail results."""

from collections.abc import Mapping, Sequence

import numpy as np

from icc_report.core.bank import Bank
from icc_report.core.responses.data import ItemResponses
from icc_report.core.responses.source import ResponseSource
from icc_report.core.scales import CutsByScale
from icc_report.responses.columns.selection import ItemColumnChoice
from icc_report.responses.layouts.tool_marks import are_free_text
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.totals.maximum import GIVE_FULL_MARKS, is_right_or_wrong
from icc_report.support.errors import quoted, some
from icc_report.support.questions import Reading

SHORT_QUESTION = 5  # on a question of up to this many marks, someone in a class usually earns them all


def ask_about_weights(
    source: ResponseSource,
    selection: ItemColumnChoice,
    chosen: Sequence[ChosenItem],
    responses: Mapping[str, ItemResponses],
    is_survey: bool,
) -> None:
    """Ask the user about a column of totals that is a weighted sum of the items' marks, with unequal weights.

    Items whose points are stated in a key file or a bank are not considered, because those points take priority.
    """
    check = selection.check
    if is_survey or not (check and check.is_weighted):
        return
    ids_by_weight: dict[float, list[str]] = {}
    factors = []  # the weight that the total gives to one mark of each item
    for (column, item, _), weight in zip(chosen, selection.weights, strict=True):
        if weight and item.counts and not item.points:
            is_marked_by_key = column.marks is None and responses[item.id].choices is not None
            factors.append(weight / responses[item.id].maximum if is_marked_by_key else weight)
            ids_by_weight.setdefault(round(weight, 2), []).append(item.id)
    if np.allclose(factors, factors[:1], rtol=0.01):
        return
    listed = "; ".join(f"{weight:g} for {some(ids, 12)}" for weight, ids in sorted(ids_by_weight.items()))
    readings = [
        Reading("The items count without these weights, so ignore this total", ("--ignore", check.column)),
        Reading(
            "If the weights are right, give what each item is worth in a --key file with the columns id and points."
        ),
    ]
    _ask_before_levels(source, f"The total {quoted(check.column)} weights the items: {listed}.", readings)


def ask_about_zeros(context: MarkingContext, chosen: Sequence[ChosenItem]) -> None:
    """Ask the user whether free-text answers with a mark of 0 earned 0, or have not been marked yet.

    Some testing tools write 0 in both cases. Nothing is asked if the user has passed --valid 0.
    """
    zeros = {
        item.id: column.answers.where(bool) & (column.marks.numbers() == 0)
        for column, item, _ in chosen
        if item.is_scored and column.answers and column.marks and are_free_text(column.answers)
    }
    zeros = {name: people for name, people in zeros.items() if people.any()}
    if not zeros or "0" in context.valid:
        return
    readings = [
        Reading("They have been marked, and earned 0", ("--valid", "0")),
        Reading("If some are not yet marked, mark them and export the file again, or empty the cells of their marks."),
    ]
    text = (
        "The tool also writes 0 for an answer that is not yet marked. Written answers that have a mark of 0: "
        f"{np.count_nonzero([*zeros.values()]):,}, in {some(zeros)}."
    )
    line = int(context.export.lines[np.any([*zeros.values()], axis=0).argmax()])
    _ask_before_levels(context.source, text, readings, line)


def _ask_before_levels(source: ResponseSource, text: str, readings: Sequence[Reading], line: int | None = None) -> None:
    """Record a question that the user must answer before people are scored or are classified by cut scores.

    Without --cut, a report can still be made. With --cut, the user must answer before a report is made too.
    """
    if source.options.cut_scores:
        source.ask(text, line=line, readings=readings)
    else:
        source.ask_before_marking(text, readings, line)


def ask_for_full_marks(
    source: ResponseSource,
    chosen: Sequence[ChosenItem],
    responses: Mapping[str, ItemResponses],
    content: Bank,
    cuts: CutsByScale,
    is_from_a_tool: bool,
) -> None:
    """Ask the user for the items' full marks, if a cut score is a percentage and the file does not show them.

    Nothing is asked for a survey, if there is a bank, or if every item's highest mark is 1. In the user's own table,
    nothing is asked about an item whose highest mark is at most `SHORT_QUESTION`.
    """
    for scale in content.scales.values():
        stated = {**scale.stated_cuts, **cuts.get(scale.name, {})}
        percents = {name: cut.percent for name, cut in stated.items() if cut.percent is not None}
        if source.has_bank or not percents or scale.kind == "survey":
            continue
        counted = [each for each in chosen if each.item.scale == scale.name and each.item.counts]
        maximums = [responses[each.item.id].maximum for each in counted]
        unknown = [each.item.id for each in counted if not _shows_its_full_mark(each, responses[each.item.id])]
        if not is_from_a_tool:
            unknown = [name for name in unknown if responses[name].maximum > SHORT_QUESTION]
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


def _shows_its_full_mark(chosen: ChosenItem, responses: ItemResponses) -> bool:
    """Return whether an item's full mark is stated, or follows from right-or-wrong marks."""
    column, item, highest_score = chosen
    is_stated = bool(column.maximum or item.out_of or item.mark_span or highest_score)
    return is_stated or is_right_or_wrong(column, responses.levels)
