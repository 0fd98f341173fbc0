"""Mark chosen options against the key, and record which option each person chose."""

import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from icc_report.core.evidence import OMITTED, OTHER
from icc_report.core.items import Item
from icc_report.core.keys import accepts, is_case_sensitive, normalize_answer, normalize_multiple_response, split_key
from icc_report.core.responses.data import NOT_GIVEN, Choices, ItemResponses
from icc_report.responses.marking.blanks import ask_about_a_code, ask_what_blanks_mean, note_blanks
from icc_report.responses.marking.context import ChosenItem, MarkingContext
from icc_report.responses.values import FEWEST_TO_QUOTE, is_blank, list_answers
from icc_report.responses.vocabulary import FALSE, NOT_GIVEN_WORDS, TRUE, USUAL_CODES, is_one_of
from icc_report.support import limits
from icc_report.support.errors import quoted
from icc_report.support.language import N_
from icc_report.support.questions import Reading
from icc_report.support.tables.cells import ABSENT, Cells
from icc_report.support.tables.read import MISSING
from icc_report.support.text import fold, to_number

Normalizer = Callable[[str], str]  # a function that makes equivalent answers equal

MOST_OPTIONS = 12
# With at most this many different answers, an answer that two people gave is an option and not free text.
MOST_IN_A_CLOSED_QUESTION = 6
FEWEST_TO_JUDGE = 10  # with fewer people, it may be chance that nobody gave the right answer
RARE_CODE, STRAY = 0.02, 0.005  # shares of all the answers
LETTERED = re.compile(r"\(?([a-z])[.)] ")  # an answer that is written with its letter, as "(c) Helicase"
ASK_CELLS = "It is not clear whether the cells are scores or the options that people chose."
AS_SCORES = Reading("They are scores", ("--cells", "scores"))


def count_answers(context: MarkingContext, cells: Cells, normalize: Normalizer = normalize_answer) -> Counter[str]:
    """Return how many people gave each normalised answer, leaving out blanks and --missing codes."""
    counts: Counter[str] = Counter()
    for text, count in cells.counts.items():
        if text != ABSENT and normalize(text) not in MISSING and normalize_answer(text) not in context.missing:
            counts[normalize(text)] += count
    return counts


def answer_normalizer(context: MarkingContext, chosen: ChosenItem) -> Normalizer:
    """Return the function that normalises this column's answers, so that equivalent answers become equal.

    Letter case is kept if it affects the mark, as with the genotypes Aa and AA. In a tool's export, NA is a real
    answer, because the tool leaves an omission empty.
    """
    column, item, _ = chosen
    is_exact = bool(item.key) and is_case_sensitive(item.key, item.options.values())
    if column.marks is None or column.answers is None:
        return _keeping_case if is_exact else normalize_answer
    earned = np.bincount(column.answers.codes, np.nan_to_num(column.marks.numbers()) > 0, len(column.answers.texts))
    outcomes: dict[str, set[bool]] = {}
    for text, right in zip(column.answers.texts, earned.tolist(), strict=True):
        if column.answers.counts.get(text, 0) > 1:
            outcomes.setdefault(normalize_answer(text), set()).add(right > column.answers.counts[text] / 2)
    is_exact |= any(len(found) > 1 for found in outcomes.values())

    def normalize(text: str) -> str:
        is_literal = context.export.blank == "wrong" and normalize_answer(text) in MISSING
        return f"'{text}'" if text and (is_exact or is_literal) else normalize_answer(text)

    return normalize


def _keeping_case(text: str) -> str:
    """Normalise an answer while keeping its letter case and spacing. Only blanks are normalised as usual."""
    return normalize_answer(text) if normalize_answer(text) in MISSING else f"'{text}'"


def option_labels(item: Item, counts: Mapping[str, int], normalize: Normalizer = normalize_answer) -> dict[str, str]:
    """Return a mapping from each normalised answer that names one of the item's options to that option's label.

    For the options A: Paris and B: Rome, this is {"a": "A", "b": "B"}. It is {"paris": "A", "rome": "B"} instead if
    more of the answers in `counts` match the options' texts than their labels.
    """
    by_label = {normalize(label): label for label in item.options}
    by_text = {normalize(text): label for label, text in item.options.items()}
    as_labels, as_texts = (sum(counts.get(answer, 0) for answer in named) for named in (by_label, by_text))
    return by_text if as_texts > as_labels else by_label


def right_answers(item: Item, counts: Mapping[str, int], normalize: Normalizer = normalize_answer) -> set[str]:
    """Return the normalised answers that the item's key accepts.

    For a key such as A+C, these are the answers in `counts` that name exactly those options.
    """
    keys = split_key(item.key, item.options)
    named = {answer for answer, label in option_labels(item, counts, normalize).items() if label in keys}
    if named:
        return named
    named = {
        answer
        for answer in counts
        if "+" in item.key and normalize_multiple_response(answer) and accepts(item.key, answer, item.options)
    }
    as_typed = set(map(normalize, keys))
    letters = {key.strip("().'") for key in map(fold, keys)}
    named |= {answer for answer in counts if (found := LETTERED.match(answer.strip("'"))) and found[1] in letters}
    return named | (as_typed & counts.keys()) if named else as_typed


def cells_are_options(context: MarkingContext, keyed: Sequence[ChosenItem]) -> bool:
    """Return whether the cells of the items with a key are chosen options rather than scores.

    If they could be either, the user is asked. It is an error if at least half of the keys match no answer, unless
    there are too few people to tell.
    """
    source, cells = context.source, context.options.cells
    if not keyed or cells == "scores":
        return False
    tallies = [count_answers(context, each.column.cells) for each in keyed]
    rights = [right_answers(each.item, counts) for each, counts in zip(keyed, tallies, strict=True)]
    values = _usual_values(tallies)
    marks = {normalize_answer(f"{mark:g}") for each in keyed for mark in each.item.marks}
    if not cells and (values <= {"0", "1"} | marks or values <= {"1", "2"} or values <= TRUE | FALSE):
        if not all(right <= values for right in rights):
            return False
        if not values <= TRUE | FALSE:
            source.ask(
                ASK_CELLS,
                readings=[
                    AS_SCORES,
                    Reading("They are chosen options, to be marked by the key", ("--cells", "options")),
                ],
            )
            return "0" not in values
    unmet = [i for i, right in enumerate(rights) if not right & tallies[i].keys()]
    # In a very small file, it can happen that nobody got most of the items right.
    are_alike = cells == "options" or len(unmet) < len(keyed) or _are_labels(values.union(*rights))
    are_few = len(context.export.lines) < FEWEST_TO_JUDGE
    if len(unmet) >= len(keyed) / 2 and not (are_few and are_alike):
        item, answers = keyed[unmet[0]].item, list_answers(tallies[unmet[0]])
        found = f"item {item.id} has the key {quoted(item.key)}, but its answers are {answers}"
        source.refuse(
            f"Nobody chose most of the keys: {found}. Write the keys in the same way as the answers. If the cells are "
            "already scores, pass --cells scores."
        )
    return True


def _are_labels(answers: set[str]) -> bool:
    """Return whether the answers are all single letters, or all single digits."""
    return any(all(re.fullmatch(pattern, answer) for answer in answers) for pattern in ("[a-z]", r"\d"))


def _usual_values(tallies: Sequence[Counter[str]]) -> set[str]:
    """Return the distinct answers of all the items, without missing-value codes and very rare answers.

    Very rare answers are kept if together they make up most of the cells.
    """
    pooled: Counter[str] = Counter()
    for counts in tallies:
        pooled.update(counts)
    least = STRAY * pooled.total()
    if sum(count for count in pooled.values() if count <= least) > pooled.total() / 2:
        least = 0
    return {
        answer
        for answer, count in pooled.items()
        if count > least and to_number(answer) not in USUAL_CODES and not is_blank(answer.strip("'"))
    }


def ask_about_codes(context: MarkingContext, keyed: Sequence[ChosenItem]) -> set[str]:
    """Return the rare numbers that are to count as omitted answers, and ask the user about other possible codes.

    The answers that are examined are words such as "absent", and numbers such as 0 or 9 that are not an option of any
    item. Such a number counts as an omission, without a question, if the options are digits and it makes up under 2% of
    all answers.
    """
    pooled: Counter[str] = Counter()
    options = set()
    for each in keyed:
        counts = count_answers(context, each.column.answers or each.column.cells)
        pooled.update(counts)
        options |= option_labels(each.item, counts).keys() | right_answers(each.item, counts)
    numbers = [number for answer in options if (number := to_number(answer)) is not None]
    are_digits = len(numbers) == len(options)
    if any(len(answer) > 1 for answer in options if not answer.isalpha()):  # then any number may be an answer
        return set()
    omissions: set[str] = set()
    for answer in sorted(pooled.keys() - options - context.valid):
        number = to_number(answer)
        if is_one_of(NOT_GIVEN_WORDS, answer) and all(len(option) == 1 for option in options):
            ask_about_a_code(
                context,
                f"{pooled[answer]:,} answers are {quoted(answer)}, which may mean that the item was not given.",
                answer,
                "a wrong answer",
            )
        if number not in {0, *USUAL_CODES} or (numbers and not are_digits):
            continue
        if are_digits and number and normalize_answer(f"{number - 1:g}") in pooled.keys() - omissions and number < 8:
            continue
        if are_digits and pooled[answer] < RARE_CODE * pooled.total():
            context.source.note(
                N_("Answers with a rare code that is not an option, counted as omitted"), pooled[answer], [answer]
            )
            omissions.add(answer)
            continue
        ask_about_a_code(
            context,
            f"{pooled[answer]:,} answers are {answer}, which is not one of the options.",
            answer,
            "a wrong answer",
        )
    return omissions


def choices_of(
    context: MarkingContext, item: Item, cells: Cells, right: set[str], omissions: set[str], normalize: Normalizer
) -> Choices:
    """Return an item's option labels, which of them are right, and each person's choice.

    If the item lists no options, its common answers serve as options. Rare free text is counted under OTHER, so that
    the report never quotes it.
    """
    counts = count_answers(context, cells, normalize)
    named = option_labels(item, counts, normalize)
    common = [] if named else [answer for answer, _ in counts.most_common(MOST_OPTIONS) if answer not in omissions]
    is_closed = context.export.certain and context.export.blank and len(counts) <= MOST_IN_A_CLOSED_QUESTION
    fewest = 2 if is_closed else FEWEST_TO_QUOTE
    nameable = {answer for answer in common if len(answer) == 1 or counts[answer] >= fewest}
    keys = {normalize(key): key for key in split_key(item.key, item.options)}
    spelt = {normalize(text): " ".join(text.split()) for text in reversed(cells.counts)}
    for answer in sorted((nameable | right) - named.keys(), key=lambda answer: (len(answer), answer)):
        has_zeros = re.fullmatch(r"0\d+", spelt.get(answer, ""))  # as where 00100 stands for the third box
        is_code = len(answer) == 1 or (to_number(answer) is not None and not has_zeros)
        named[answer] = (
            answer.upper() if is_code else spelt.get(answer, keys.get(answer, item.key))[: limits.NAME_CHARACTERS]
        )
    index_of = {answer: i for i, answer in enumerate(named)}
    other, omitted = len(named), len(named) + 1

    def choice_index(text: str) -> int:
        answer = normalize(text)
        if text == ABSENT or normalize_answer(text) in context.missing:
            return NOT_GIVEN
        if answer in index_of:
            return index_of[answer]
        if answer in MISSING:
            return NOT_GIVEN if context.blank == "missing" else omitted
        return omitted if answer in omissions else other

    labels = [*named.values(), OTHER, OMITTED]
    return Choices(labels, [*(answer in right for answer in named), False, False], cells.each(choice_index, np.int8))


def _outside_the_options(item: Item, counts: Mapping[str, int], right: set[str], normalize: Normalizer) -> set[str]:
    """Return the answers that are not among the item's options.

    If the item lists no options but its key is one character, these are the longer answers that are not numbers.
    """
    if options := option_labels(item, counts, normalize):
        return counts.keys() - options.keys() - right
    if all(len(answer) == 1 for answer in right):
        return {answer for answer in counts if len(answer) > 1 and to_number(answer) is None}
    return set()


def mark_choices(context: MarkingContext, keyed: Sequence[ChosenItem]) -> dict[str, ItemResponses]:
    """Mark each item's chosen options, and return the responses by item id. Any answer but the key is wrong."""
    omissions = ask_about_codes(context, keyed)
    marked, blanks = {}, []
    for chosen in keyed:
        cells, item, normalize = chosen.column.answers, chosen.item, answer_normalizer(context, chosen)
        assert cells is not None
        counts = count_answers(context, cells, normalize)
        right = right_answers(item, counts, normalize)
        outside = sum(counts[answer] for answer in _outside_the_options(item, counts, right, normalize) - omissions)
        context.source.note(N_("Answers that are not among the options, counted as wrong"), outside)
        choices = choices_of(context, item, cells, right, omissions, normalize)
        level_indices = np.array([*choices.right, NOT_GIVEN], np.int8)[choices.chosen]
        low, high = item.mark_span or (0, chosen.column.maximum or 1)
        marked[item.id] = ItemResponses(np.array([low, high], float), level_indices, low, high, choices)
        unnamed = MISSING - context.missing - option_labels(item, {}).keys() - {normalize_answer(item.key)}
        blanks += [(item.id, cells, text) for text in cells.counts if normalize(text) in unnamed]
    note_blanks(context, sum(cells.counts[text] for _, cells, text in blanks))
    if blanks:
        name, cells, text = blanks[0]
        cell = quoted(text) if text else "a blank"
        found = f"item {name} has {cell}. The person may have skipped the item, or may not have been given it."
        ask_what_blanks_mean(context, found, context.line_of(cells, text))
    return marked
