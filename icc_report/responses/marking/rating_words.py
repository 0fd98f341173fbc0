"""Convert answers in words to numbers, by the item's options, --order, or a well-known rating scale."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from icc_report.core.keys import normalize_answer
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.marking.rating_scales import number_in, rating_scale_of
from icc_report.responses.values import FEWEST_TO_QUOTE, answer_counts, quote_unless_private, score_of
from icc_report.support.errors import some
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.text import to_number

Codes = dict[str, float]  # the number for each normalised answer


def with_options(context: MarkingContext, unkeyed: Sequence[ChosenItem]) -> list[ChosenItem]:
    """Return the items, adding ordered options to each item that is answered in words and has no options yet.

    For example, an item may get the options {"1": "Never", "2": "Sometimes", "3": "Often", "4": "Always"}. If the order
    of an item's answers cannot be found, stop and ask the user.
    """
    words_by_id = {each.item.id: _words(context, each) for each in unkeyed if not each.item.options}
    worded = [each for each in unkeyed if words_by_id.get(each.item.id)]
    order = context.options.order
    if order and not worded:
        context.source.refuse(
            "--order cannot apply, because it is only for items that are answered in words and have no list of "
            "options. Leave it out."
        )
    pooled = sum((words_by_id[each.item.id] for each in worded), Counter[str]())
    spelt = {normalize_answer(text): text for each in worded for text in each.column.cells.counts}
    found = {}
    for each in worded:
        words = words_by_id[each.item.id]
        if order:
            options = {str(code): word for code, word in enumerate(order, 1)}
        elif all(number_in(word) is not None for word in words):
            if len(words) < len(answer_counts(each.column.cells, context.missing)):
                found[each.item.id] = each  # its other steps are bare numbers
                continue
            ascending = sorted(words, key=lambda word: number_in(word) or 0)
            options = {str(number_in(word)): spelt[word] for word in ascending}
        else:
            options = _from_a_known_scale(words, pooled, spelt)
        if options:
            found[each.item.id] = each._replace(item=replace(each.item, options=options, option_count=len(options)))
    if unordered := [each.item.id for each in worded if each.item.id not in found]:
        _ask_for_an_order(context, unordered[0], words_by_id[unordered[0]])
    return [found.get(each.item.id, each) for each in unkeyed]


def _words(context: MarkingContext, chosen: ChosenItem) -> Counter[str]:
    """Return how many people gave each answer that is a word or phrase, and not a number.

    The result is empty unless over half of the column's answers are such words.
    """
    counts = answer_counts(chosen.column.cells, context.missing)
    words: Counter[str] = Counter()
    for text, count in counts.items():
        if score_of(text) is None:
            words[normalize_answer(text)] += count
    is_worded = chosen.column.marks is None and words.total() > sum(counts.values()) / 2
    return words if is_worded else Counter()


def _from_a_known_scale(words: Counter[str], pooled: Counter[str], spelt: dict[str, str]) -> dict[str, str]:
    """Return an item's options, such as {"1": "Never", "2": "Rarely", ...}, from a well-known rating scale.

    The result is empty if no scale fits. The scale is chosen from `pooled`, the answers to all the items, because on a
    single item nobody may have chosen the neutral answer. If that scale does not fit this item's own answers, `words`,
    the scale is chosen from those.
    """
    scale = rating_scale_of(pooled)
    if not scale or sum(any(word in step for step in scale) for word in words) <= len(words) / 2:
        scale = rating_scale_of(words)
    options = {}
    for code, step in enumerate(scale or (), 1):
        used = max(step, key=lambda word: (words[word], pooled[word]))
        options[str(code)] = spelt.get(used, used.capitalize())
    return options


def _ask_for_an_order(context: MarkingContext, name: str, words: Counter[str]) -> None:
    """Stop and ask the user how to mark an item whose answers are words with no key and no known order."""
    answers = some(dict.fromkeys(quote_unless_private(word, count) for word, count in words.most_common(6)))
    readings = [
        Reading(
            "If the item has a right answer, pass --key FILE, a table with the columns id and key. If the right "
            "answers are in row N of this file, pass --row key=N."
        )
    ]
    if any(len(word) > 1 and count >= FEWEST_TO_QUOTE for word, count in words.items()):
        readings.append(
            Reading(
                "If the answers are ratings, list them from lowest to highest, as in --order never --order sometimes "
                "--order often."
            )
        )
    readings.append(Reading("The column is not an item", ("--ignore", name)))
    text = f"item {name} has answers that are not scores: {answers}. {context.export.without_key}"
    context.source.stop_to_ask(text.strip(), readings)


def option_codes(context: MarkingContext, chosen: ChosenItem) -> Codes:
    """Return a mapping from each option's normalised label and text to its number, such as "never" to 1.

    An option's number is its label if all the labels are numbers, and otherwise its position, counted from 1. The
    mapping is empty if no answer names an option by a word or a letter.
    """
    options = chosen.item.options
    numbers = [number for label in options if (number := to_number(label)) is not None]
    values = numbers if len(numbers) == len(options) else range(1, len(options) + 1)
    codes: Codes = {}
    for (label, text), value in zip(options.items(), values, strict=True):
        codes[normalize_answer(label)] = codes[normalize_answer(text)] = value
    used = [text for text in answer_counts(chosen.column.cells, context.missing) if to_number(text) is None]
    if not any(normalize_answer(text) in codes for text in used):
        return {}
    if not context.has_bank:
        context.source.note(N_("Items answered in words, scored in the order of their options"), names=[chosen.item.id])
    return codes
