"""Mark every item column, whether it holds chosen options, numbers, ratings in words, or a testing tool's marks."""

from collections.abc import Sequence

from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.responses.data import ItemResponses
from icc_report.core.responses.exports import Export
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.marking.file_marks import (
    marked_again,
    needs_marking_again,
    with_choices,
    with_key_as_option_text,
)
from icc_report.responses.marking.key_questions import ask_about_keys
from icc_report.responses.marking.mark_choices import cells_are_options, mark_choices
from icc_report.responses.marking.mark_numbers import mark_numbers
from icc_report.responses.marking.points import ask_for_points, ask_if_right_or_wrong, in_file_units, in_points
from icc_report.responses.marking.rating_words import with_options
from icc_report.support.files import YAML_SUFFIXES
from icc_report.support.language import N_

RESCORED = N_("Items scored again with the key that was given")

MarkedItems = list[tuple[Item, ItemResponses]]


def seems_a_survey(export: Export, items: Sequence[Item], bank: Bank | None, key: Bank | None) -> bool:
    """Return whether the responses seem to be from a survey and not a test, from what is known before marking.

    If there is a bank, the result is whether the bank has a scale of the kind "survey".
    """
    if bank:
        return _has_a_survey(bank)
    if (key and _has_a_survey(key)) or export.survey or any(item.reverse for item in items):
        return True
    is_a_table = bool(key and key.path and key.path.suffix.lower() not in YAML_SUFFIXES)
    is_codebook = is_a_table and not any(item.key for item in items)
    is_rated = sum(len(column.cells.counts) > 3 for column in export.columns) > len(items) / 2
    return is_codebook and is_rated and not export.certain


def _has_a_survey(bank: Bank) -> bool:
    return any(scale.kind == "survey" for scale in bank.scales.values())


def mark_items(context: MarkingContext, chosen: Sequence[ChosenItem], is_survey: bool) -> tuple[MarkedItems, bool]:
    """Mark every item. Return a list of (item, responses) pairs, and whether the file is a survey.

    Each item is completed with what can be inferred from its answers, such as its key or its options. QuestionError is
    raised if any question for the user has been recorded.
    """
    source, options = context.source, context.options
    chosen = [in_file_units(with_key_as_option_text(context, each)) for each in chosen]
    with_keys = [each for each in chosen if each.item.key and each.highest_score in (None, 1) and each.column.answers]
    unmarked = [each for each in with_keys if each.column.marks is None]
    keyed = unmarked if cells_are_options(context, unmarked) else []
    with_marks = [each for each in with_keys if each.column.marks is not None]
    ask_about_keys(context, [*keyed, *with_marks])
    remarked_ids = [each.item.id for each in with_marks if needs_marking_again(context, each)]
    source.note(RESCORED, names=remarked_ids)
    ask_for_points(context, chosen, remarked_ids)
    chosen = [marked_again(context, each) if each.item.id in remarked_ids else each for each in chosen]
    keyed_ids = {each.item.id for each in keyed}
    before = [each for each in chosen if each.item.id not in keyed_ids]
    _refuse_what_cannot_apply(context, keyed, before)
    unkeyed = with_options(context, before)
    ask_if_right_or_wrong(context, unkeyed)
    is_worded = any(now.item.options != then.item.options for now, then in zip(unkeyed, before, strict=True))
    is_survey = options.kind == "survey" or (options.kind is None and not keyed and (is_survey or is_worded))

    items = {each.item.id: each.item for each in [*chosen, *unkeyed]}
    responses = mark_choices(context, keyed) | mark_numbers(context, unkeyed, is_survey)
    for each in unkeyed:
        if each.column.marks is not None:
            name = each.item.id
            items[name], responses[name] = with_choices(context, each, responses[name])
    source.raise_questions()
    if not any(each.given.any() for each in responses.values()):
        source.refuse(
            "Every response is empty or a code for no answer. Check the file, and any codes given with --missing."
        )
    return [in_points(item, responses[name]) for name, item in items.items()], is_survey


def _refuse_what_cannot_apply(
    context: MarkingContext, keyed: Sequence[ChosenItem], unkeyed: Sequence[ChosenItem]
) -> None:
    """Raise an error if --cells options, --lowest-score or a reversal makes no sense for these items."""
    source, options = context.source, context.options
    has_marks = any(each.column.marks is not None for each in unkeyed)
    if options.cells == "options" and not keyed and not any(each.item.key for each in unkeyed):
        source.refuse(
            "Options need a key before they can be marked. Give each item's key in the bank, or pass --key FILE."
        )
    if options.lowest is not None and (not unkeyed or (has_marks and options.lowest)):
        source.refuse(
            "--lowest-score cannot apply, because the cells are chosen options, or marks that start at 0. Leave it out."
        )
    for each in keyed:
        if each.item.reverse:
            source.refuse(
                f"item {each.item.id} is marked by its key, so it cannot be reversed. Remove the reversal, and make "
                "the opposite answer its key instead."
            )
