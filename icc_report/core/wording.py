"""Comparing the wording of two items: their stems, options and keys."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from icc_report.core.items import Item
from icc_report.core.keys import is_case_sensitive, keyed_labels, split_key

# A number, a Chinese or Japanese character, a word, or a sign. Punctuation and markup are none of these.
TOKEN = re.compile(
    r"\d*\.\d+|\d+|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+(?:-[^\W\d_\u3040-\u9fff]{2,})*|[^\w\s.,;:!?'\"‘’“”、。，；：！？$`]"
)
LABELS = re.compile(r"[A-Za-z](\W+[A-Za-z])*")  # a key such as B or A+C
CHINESE = re.compile(r"[\u3040-\u9fff]")  # each of these characters counts as a word
COMMON_ANSWERS = {"true", "false", "yes", "no", "正确", "错误"}  # unrelated questions share these answers
WORDS_PER_CHANGE = 5  # a small edit has at most one change in this many words. Replacing a word is two changes
SHORTEST_MISTYPED = 5  # in letters. Two shorter words that differ by one letter are often both real words


class Wording:
    """An item's stem, options and key, in the form in which items are compared.

    Spacing, and the order and the labels of the options, make no difference.
    """

    def __init__(self, item: Item) -> None:
        self.item = item
        self.stem = _normalize_spaces(item.stem)
        self.options = frozenset(_normalize_spaces(text) for text in item.options.values()) - {""}

    @cached_property
    def key(self) -> frozenset[str]:
        """The right answers: the texts of the options that the key names, or else the key itself."""
        options = self.item.options
        answers = split_key(self.item.key, options) if self.item.key else []
        right = set()
        for answer in answers:
            texts = [options[label] or label for label in keyed_labels(answer, options)] or [answer]
            right.add("; ".join(sorted(map(_normalize_spaces, texts))))
        return frozenset(right)

    @cached_property
    def words(self) -> list[str]:
        """The words, numbers and signs of the stem, in lower case."""
        return TOKEN.findall(unicodedata.normalize("NFC", self.stem).casefold().replace("**", ""))

    @cached_property
    def numbers_and_signs(self) -> tuple[str, ...]:
        """The numbers and signs of the stem. Two stems that differ in these are different questions."""
        return tuple(word for word in self.words if not word[0].isalpha())

    def phrases(self) -> Iterator[object]:
        """Yield the pieces of text by which to look up similar items: stem, words, pairs of words, and answers."""
        yield from ("".join(self.words), *self.words, *pairwise(self.words), *sorted(self.options | self.key))

    def differences(self, other: "Wording") -> tuple[str, ...]:
        """Return which of "stem", "options" and "key" differ, among those that both items state."""
        differs = {
            "stem": self.stem and other.stem and self.stem != other.stem,
            "options": self.options and other.options and self.options != other.options,
            "key": self.has_another_key(other),
        }
        return tuple(name for name in differs if differs[name])

    def has_another_key(self, other: "Wording") -> bool:
        """Return whether both items have keys, and the keys name different answers."""
        if not (self.key and other.key) or self.key == other.key:
            return False
        if self.options and other.options and self.key <= other.options:
            return True
        if self.item.key_answers == other.item.key_answers and not (self.options and other.key <= self.options):
            return False  # the key's label is the same, and its option was reworded or has no text
        return is_case_sensitive(self.item.key, ()) or _loose_forms(self.key) != _loose_forms(other.key)

    def has_other_options(self, other: "Wording") -> bool:
        """Return whether the options show that the two items are different questions.

        If both items have options, this is so when either has a key and fewer than half of the options are shared. If
        only one has options, it is so when they do not include the other item's right answer.
        """
        if self.options and other.options:
            shared = _loose_forms(self.options) & _loose_forms(other.options)
            return bool(self.key or other.key) and 2 * len(shared) < min(len(self.options), len(other.options))
        listed, keyed = (self, other) if self.options else (other, self)
        answers = _loose_forms(part for answer in keyed.key for part in (answer, *answer.split("; ")))
        if not (listed.options and answers) or LABELS.fullmatch(keyed.item.key):
            return False
        return answers.isdisjoint(_loose_forms([*listed.options, *listed.item.options]))

    def is_small_edit_of(self, other: "Wording") -> bool:
        """Return whether the two items are one question before and after a small edit of the stem.

        The stems may differ by typing errors. If the items share a right answer that few questions have, such as
        "Paris", the stems may also differ by a few words.
        """
        if (
            self.numbers_and_signs != other.numbers_and_signs
            or self.has_other_options(other)
            or self.has_another_key(other)
        ):
            return False
        has_distinctive_key = bool(other.key) and any(map(_is_distinctive, self.key))
        allowed = max(len(self.words), len(other.words)) // WORDS_PER_CHANGE if has_distinctive_key else 0
        changes = 0
        for _, start, end, other_start, other_end in SequenceMatcher(None, self.words, other.words).get_opcodes():
            own, others = self.words[start:end], other.words[other_start:other_end]
            if not _is_typo("".join(own).replace("-", ""), "".join(others).replace("-", ""), has_distinctive_key):
                changes += len(own) + len(others)
        return changes <= allowed


def _normalize_spaces(text: str) -> str:
    return " ".join(text.split())


def _loose_forms(texts: Iterable[str]) -> set[str]:
    """Return the texts in lower case, without spaces, and without $ or a full stop at either end."""
    return {text.casefold().replace(" ", "").strip("$.") for text in texts}


def _is_distinctive(answer: str) -> bool:
    """Return whether unrelated questions seldom share this answer: true for "Paris", but not for "B", "12" or "yes"."""
    return sum(map(str.isalpha, answer)) > 1 and answer.casefold() not in COMMON_ANSWERS


def _is_typo(word: str, other: str, has_distinctive_key: bool) -> bool:
    """Return whether two words are the same, or differ only by a typing error of one letter.

    Changing a letter, or adding one at the start, often makes another real word: alkane and alkene, or typical and
    atypical. Such a difference counts as a typing error only with `has_distinctive_key`: both items have the same
    unusual right answer.
    """
    if word == other:
        return True
    if not (word and other) or CHINESE.search(word + other):
        return False
    lost, added = (Counter(word) - Counter(other)).total(), (Counter(other) - Counter(word)).total()
    kept = sum(block.size for block in SequenceMatcher(None, word, other).get_matching_blocks())
    longest = max(len(word), len(other))
    if kept < longest - 1:
        return False
    if has_distinctive_key:
        return longest > 2
    return longest >= SHORTEST_MISTYPED and word[0] == other[0] and lost + added <= 1
