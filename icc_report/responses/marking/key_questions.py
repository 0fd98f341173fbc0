"""Ask the user about keys that may not say what their author meant."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from icc_report.core.keys import is_case_sensitive, normalize_answer, normalize_multiple_response, split_key
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.marking.mark_choices import FEWEST_TO_JUDGE, answer_normalizer, count_answers, right_answers
from icc_report.responses.values import list_answers
from icc_report.responses.vocabulary import FALSE, TRUE
from icc_report.support.errors import quoted
from icc_report.support.questions import Reading

MANY_TICKED, FEWEST_TICKED = 0.1, 3  # the share and the number of people who must have ticked several options
LONGEST_SYMBOL = 3  # letters, as in Co and pH


def ask_about_keys(context: MarkingContext, keyed: Sequence[ChosenItem]) -> None:
    """Ask the user about each item's key that may be mistyped or ambiguous.

    There are three cases: no person gave the right answer; a key such as "A, C" may mean either option or both; and
    some answers differ from the key only in letter case.
    """
    for chosen in keyed:
        assert chosen.column.answers is not None
        counts = count_answers(context, chosen.column.answers, answer_normalizer(context, chosen))
        if chosen.item.id in context.stated_keys and counts.total() >= FEWEST_TO_JUDGE:
            _ask_if_nobody_gave_it(context, chosen, counts)
        if chosen.column.marks is None and normalize_answer(chosen.item.key) not in context.valid:
            _ask_if_both_are_needed(context, chosen, counts)
            _ask_if_case_counts(context, chosen)


def _ask_if_nobody_gave_it(context: MarkingContext, chosen: ChosenItem, counts: Mapping[str, int]) -> None:
    """Ask the user about a right answer that no person gave, since the key may be mistyped.

    If that answer is an option's label, such as D, a report can still be made, because the report flags the item. The
    user must then answer only before people are scored.
    """
    item, normalize = chosen.item, answer_normalizer(context, chosen)
    for answer in split_key(item.key, item.options):
        if right_answers(replace(item, key=answer), counts, normalize) & counts.keys():
            continue
        if normalize_answer(answer) not in context.valid:
            text = f"Nobody gave item {item.id}'s key, {quoted(answer)}."
            readings = [
                Reading(
                    f"Write it as one of: {list_answers(counts)}. If several answers are right, give each its own row "
                    "in the key."
                ),
                Reading("The key is right, although nobody gave that answer", ("--valid", answer)),
            ]
            if answer in item.options or (len(answer) == 1 and any(len(each) == 1 for each in counts)):
                context.source.ask_before_marking(text, readings)
            else:
                context.source.ask(text, readings=readings)


def _ask_if_both_are_needed(context: MarkingContext, chosen: ChosenItem, counts: Mapping[str, int]) -> None:
    """Ask whether a key such as "A, C" means either option or both, if many people ticked several options."""
    item = chosen.item
    labels = split_key(item.key, item.options)
    several = sum(count for answer, count in counts.items() if normalize_multiple_response(answer))
    has_all = len(labels) > 1 and normalize_multiple_response("".join(labels)) in set(
        map(normalize_multiple_response, counts)
    ) - {""}
    if has_all and "," in item.key and several >= max(FEWEST_TICKED, MANY_TICKED * sum(counts.values())):
        readings = [
            Reading("Any one of the key's options is a right answer", ("--valid", item.key)),
            Reading(f"If a right answer needs all of them, write the key as {'+'.join(labels).upper()}."),
        ]
        text = f"item {item.id} has the key {quoted(item.key)}, and {several:,} people ticked several options."
        context.source.ask(text, readings=readings)


def _ask_if_case_counts(context: MarkingContext, chosen: ChosenItem) -> None:
    """Ask whether letter case matters for a key such as Co, if people also answered CO."""
    key, answers = chosen.item.key, chosen.column.cells.counts
    is_a_symbol = len(key) <= LONGEST_SYMBOL and key.isalpha() and key not in (key.lower(), key.upper())
    if not is_a_symbol or chosen.item.options or is_case_sensitive(key, ()) or key.lower() in TRUE | FALSE:
        return
    if others := [text for text in answers if text.lower() == key.lower() and text not in (key, key.lower())]:
        readings = [
            Reading("Letter case does not matter, so both are right", ("--valid", key)),
            Reading("If letter case matters, give --key a YAML file that lists this item's options."),
        ]
        text = (
            f"item {chosen.item.id} has the key {quoted(key)}, and the answer {quoted(others[0])} differs from it only "
            "in letter case."
        )
        context.source.ask(text, readings=readings)
