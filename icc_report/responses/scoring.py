"""From answers to scores: deciding what the cells are, and asking where they could be two things."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from icc_report.core.evidence import OMITTED, OTHER
from icc_report.core.items import Item, keyed_labels
from icc_report.core.response_data import NOT_GIVEN, Choices, ResponseData, Scores
from icc_report.responses.options import Responses
from icc_report.responses.table import ABSENT, Answers, read_answers
from icc_report.support import limits
from icc_report.support.errors import quoted, some
from icc_report.support.foreign import naming_the_kind
from icc_report.support.tables import MISSING
from icc_report.support.text import THOUSANDS, fold, to_number

WORDS = {"None", "none", "Na"}  # real answers, though they look like codes for a missing one
NO_SCORE = MISSING | {f"'{fold(word)}'" for word in WORDS}  # among scores, they can mean nothing else
FEWEST_TO_NAME = 5  # an answer in someone's own words is shown only if so many gave it
MOST_OPTIONS = 12
ANY_TOP = limits.CATEGORIES - 1  # of a model that takes any number of scores
USUAL_MISSING = (7, 8, 9, 77, 88, 98, 99)
ASK_CELLS = "The cells could be scores or chosen options. Pass --cells scores, or --cells options with a --key."


def _plain(text: str) -> str:
    """The form in which two answers are the same."""
    value = to_number(text)
    if text.strip() in WORDS:
        return f"'{fold(text)}'"
    return fold(text) if value is None or THOUSANDS.fullmatch(text.strip()) else f"{value:z.12g}"


def _without_empty_rows(answers: Answers) -> Answers:
    """An absent pupil or a footnote is not someone who omitted everything."""
    answered = np.array([_plain(text) not in MISSING for text in answers.texts])[answers.codes].any(axis=1)
    if answered.all():
        return answers
    notes = [*answers.notes, f"Lines set aside, with no answers: {some(answers.lines[~answered].tolist())}."]
    return answers._replace(codes=answers.codes[answered], lines=answers.lines[answered], notes=notes)


def score(source: Responses, items: Mapping[str, Item] | None, tops: Mapping[str, int] | int | None) -> ResponseData:
    """`tops` is each item's highest score, or every item's, where a bank or a model settles it."""
    with naming_the_kind(source.path):
        answers = _without_empty_rows(read_answers(source, items))
    if not answers.codes.size:
        source.refuse("There are no responses under the header.")
    scorer = _Scorer(source, answers)
    top_of = {name: tops.get(name) if isinstance(tops, Mapping) else tops for name in answers.ids}
    keyed = [
        items[name]
        for name in answers.ids
        if items and items[name].key and (isinstance(tops, int) or top_of[name] in (None, 1))
    ]
    as_options = scorer.hold_options(keyed)
    choices = {item.id: scorer.choices(item) for item in keyed if as_options}
    unkeyed = {name: top for name, top in top_of.items() if name not in choices}
    lowest = scorer.lowest_score(unkeyed) if unkeyed else 0
    columns = {
        name: np.array([*choices[name].right, NOT_GIVEN], np.int8)[choices[name].chosen]
        if name in choices
        else scorer.scores(name, lowest, top_of[name])
        for name in answers.ids
    }
    if not source.cells:
        scorer.refuse_a_row_of_totals([columns[name] for name in unkeyed])
    if not any((column != NOT_GIVEN).any() for column in columns.values()):
        source.refuse("Every response is empty or missing.")
    notes = [f"{len(answers.codes):,} people and {len(columns):,} items.", *answers.notes]
    blanks = {None: "", "wrong": " A blank is wrong.", "missing": " A blank is not administered."}[source.blank]
    notes += [f"Cells are options for {len(choices):,} of the items: any answer but the key is wrong.{blanks}"] * bool(
        choices
    )
    notes += [f"Cells are scores for {len(unkeyed):,} of the items, taken to start at {lowest}."] * bool(unkeyed)
    if absent := [name for name in items or () if name not in columns]:
        notes.append(f"Items with no column: {some(absent, 20)}.")
    return ResponseData(columns, choices, lowest, notes)


class _Scorer:
    def __init__(self, source: Responses, answers: Answers) -> None:
        self.source = source
        self.answers = answers
        self.codes = dict(zip(answers.ids, answers.codes.T.copy(), strict=True))
        self.plain = list(map(_plain, answers.texts))
        given = [source.missing] if isinstance(source.missing, str) else source.missing
        missing = {_plain(code) for codes in given for code in str(codes).split(",")}
        skipped = {ABSENT} | {code for code, text in enumerate(self.plain) if text in missing}
        self.counts: dict[str, dict[int, int]] = {}
        for name, codes in self.codes.items():
            counts = np.bincount(codes)
            self.counts[name] = {c: int(counts[c]) for c in np.flatnonzero(counts).tolist() if c not in skipped}

    def values(self, name: str) -> set[str]:
        return {self.plain[code] for code in self.counts[name]} - MISSING

    def score_values(self, name: str) -> set[str]:
        return self.values(name) - NO_SCORE

    def refuse_cell(self, name: str, value: str, why: str) -> None:
        code = next(code for code in self.counts[name] if self.plain[code] == value)
        line = self.answers.lines[np.argmax(self.codes[name] == code)]
        self.source.refuse(f"item {name} has {quoted(self.answers.texts[code].strip())}, {why}", int(line))

    def labels(self, item: Item) -> dict[str, str]:
        """The option that each answer names: by its label or, if all answers do, by its text."""
        by_label = {_plain(label): label for label in item.options}
        by_text = {_plain(text): label for label, text in item.options.items()}
        values = self.values(item.id)
        return by_text if values <= by_text.keys() and not values <= by_label.keys() else by_label

    def right_answers(self, item: Item) -> set[str]:
        """A key of several options means any of them, unless people ticked several; then it means all."""
        keys = keyed_labels(item.key, item.options) or [item.key]
        if not item.options and re.fullmatch(r"[A-Za-z](, ?[A-Za-z])+|\d(, \d)+", item.key):
            keys = [key.strip() for key in item.key.split(",")]
        letters = sorted(map(fold, keys))
        if len(keys) > 1 and (whole := {v for v in self.values(item.id) if sorted(re.findall(r"\w", v)) == letters}):
            return whole
        return {answer for answer, label in self.labels(item).items() if label in keys} or set(map(_plain, keys))

    def hold_options(self, keyed: Sequence[Item]) -> bool:
        if self.source.cells == "options" and not keyed:
            self.source.refuse("Options need a key. Give each item's key in the bank, or pass --key FILE.")
        if not keyed or self.source.cells == "scores":
            return False
        values = {value for item in keyed for value in self.values(item.id)}
        keys_met = [bool(self.right_answers(item) & self.values(item.id)) for item in keyed]
        could_be_scores = values - NO_SCORE <= {"0", "1"} or values - NO_SCORE <= {"1", "2"}
        could_be_options = sum(keys_met) > len(keyed) / 2
        if could_be_scores and not self.source.cells:
            if all(self.right_answers(item) <= values for item in keyed):
                self.source.refuse(ASK_CELLS)
            return False
        if not could_be_options:
            item = keyed[keys_met.index(False)]
            answers = some(sorted(self.values(item.id)), 6)
            found = f"item {item.id} has the key {quoted(item.key)}, and the answers {answers}"
            self.source.refuse(f"Nobody chose most of the keys: {found}. Write both alike, or pass --cells scores.")
        return True

    def choices(self, item: Item) -> Choices:
        counts, named, right = self.counts[item.id], self.labels(item), self.right_answers(item)
        totals: dict[str, int] = {}
        for code, count in counts.items():
            totals[self.plain[code]] = totals.get(self.plain[code], 0) + count
        common = sorted(totals.keys() - MISSING, key=lambda answer: (-totals[answer], answer))[:MOST_OPTIONS]
        shown = (
            {answer for answer in common if len(answer) == 1 or totals[answer] >= FEWEST_TO_NAME}
            if not named
            else set()
        )
        spelt = {self.plain[code]: self.answers.texts[code].strip() for code in reversed(counts)}
        for answer in sorted((shown | right) - named.keys(), key=lambda answer: (len(answer), answer)):
            named[answer] = (
                answer.upper() if len(answer) == 1 or to_number(answer) is not None else spelt.get(answer, item.key)
            )
        labels = [*named.values(), OTHER, OMITTED]
        lookup = np.full(len(self.plain), NOT_GIVEN, np.int8)
        for code in counts:
            answer = self.plain[code]
            if answer in named or answer not in MISSING:
                lookup[code] = labels.index(named.get(answer, OTHER))
            elif self.source.blank is None:
                self.refuse_cell(item.id, answer, "which may be an omission. Pass --blank wrong or --blank missing.")
            elif self.source.blank == "wrong":
                lookup[code] = labels.index(OMITTED)
        return Choices(labels, [*(answer in right for answer in named), False, False], lookup[self.codes[item.id]])

    def lowest_score(self, tops: Mapping[str, int | None]) -> int:
        for name in tops:
            for value in sorted(self.score_values(name)):
                if not (value.isdecimal() and int(value) < limits.CATEGORIES):
                    remedy = "Write scores as whole numbers; options need a --key for this item, and codes --missing."
                    self.refuse_cell(name, value, f"which is not a score. {remedy}")
        highest = {name: max(map(int, self.score_values(name)), default=0) for name in tops}
        seen = sorted({int(value) for name in tops for value in self.score_values(name)}) or [0]
        if not self.source.cells:
            if seen[0] > 0 and self.source.lowest is None and (set(tops.values()) == {None} or seen == [1, 2]):
                self.source.refuse(ASK_CELLS)
            name = max(highest, key=highest.__getitem__)
            if (
                seen[-1] in USUAL_MISSING
                and len(seen) > 1
                and seen[-1] > seen[-2] + 2
                and tops[name] in (None, ANY_TOP)
            ):
                self.refuse_cell(
                    name, str(seen[-1]), f"far above the rest. Pass --missing {seen[-1]}, or --cells scores."
                )
        if self.source.lowest is not None or seen[0] == 0:
            return self.source.lowest or 0
        settled = {name: top for name, top in tops.items() if top is not None and top != ANY_TOP}
        if settled and not any(highest[name] > top for name, top in settled.items()):
            self.source.refuse("Nobody has a score of 0, nor one above the maximum. Pass --lowest-score 0 or 1.")
        return 1

    def refuse_a_row_of_totals(self, columns: Sequence[Scores]) -> None:
        """A row that alone has the highest score of nearly every item is more likely their maximums or sums."""
        alone = [int(column.argmax()) for column in columns if (column == column.max()).sum() == 1]
        if (
            len(columns) > 3
            and len(columns[0]) > 9
            and alone.count(row := max(alone, key=alone.count, default=0)) > 0.75 * len(columns)
        ):
            message = "This row looks like the items' maximums or totals. Delete it, or pass --cells scores."
            self.source.refuse(message, int(self.answers.lines[row]))

    def scores(self, name: str, lowest: int, top: int | None) -> Scores:
        lookup = np.full(len(self.plain), NOT_GIVEN, np.int8)
        for code in self.counts[name]:
            if (value := self.plain[code]) not in NO_SCORE:
                if not 0 <= int(value) - lowest <= (limits.CATEGORIES if top is None else top):
                    remedy = "If these are chosen options, pass --key FILE; if it means no answer, pass --missing."
                    span = f"from {lowest}" if top is None else f"{lowest} to {lowest + top}"
                    self.refuse_cell(name, value, f"but its model has the scores {span}. {remedy}")
                lookup[code] = int(value) - lowest
        scores: Scores = lookup[self.codes[name]]
        return scores
