"""What an item says, in the form in which two items are compared."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from itertools import pairwise

from icc_report.core.items import Item
from icc_report.core.keys import case_counts, keyed_labels, split_key

# A number, a Chinese or Japanese character, a word, or a sign. Punctuation and markup are none of these.
TOKEN = re.compile(
    r"\d*\.\d+|\d+|[\u3040-\u9fff]|[^\W\d_\u3040-\u9fff]+(?:-[^\W\d_\u3040-\u9fff]{2,})*|[^\w\s.,;:!?'\"‘’“”、。，；：！？$`]"
)
LABELS = re.compile(r"[A-Za-z](\W+[A-Za-z])*")  # a key such as B or A+C
CHINESE = re.compile(r"[\u3040-\u9fff]")  # in which one character is a word
COMMON_ANSWERS = {"true", "false", "yes", "no", "正确", "错误"}  # which unrelated questions share
WORDS_PER_CHANGE = 5  # in a small edit. A replaced word is two changes
SHORTEST_MISTYPED = 5  # letters. Shorter words that differ by a letter are often both real


class Wording:
    """An item's stem, options and key. The order and the labels of the options make no difference."""

    def __init__(self, item: Item) -> None:
        self.item = item
        self.stem = _evenly(item.stem)
        self.options = frozenset(_evenly(text) for text in item.options.values()) - {""}

    @cached_property
    def key(self) -> frozenset[str]:
        """Return the right answers: the texts of the options that the key names, or else the key itself."""
        options = self.item.options
        answers = split_key(self.item.key, options) if self.item.key else []
        named = ([options[label] or label for label in keyed_labels(each, options)] or [each] for each in answers)
        return frozenset("; ".join(sorted(map(_evenly, texts))) for texts in named)

    @cached_property
    def words(self) -> list[str]:
        return TOKEN.findall(unicodedata.normalize("NFC", self.stem).casefold().replace("**", ""))

    @cached_property
    def figures(self) -> tuple[str, ...]:
        """Return the numbers and signs of the stem. A question with other ones is another question."""
        return tuple(word for word in self.words if not word[0].isalpha())

    def phrases(self) -> Iterator[object]:
        """Yield the parts by which a like question can be looked up."""
        yield from ("".join(self.words), *self.words, *pairwise(self.words), *sorted(self.options | self.key))

    def differences(self, other: "Wording") -> tuple[str, ...]:
        """Return those of stem, options and key that both items state, and that differ."""
        differs = {
            "stem": self.stem and other.stem and self.stem != other.stem,
            "options": self.options and other.options and self.options != other.options,
            "key": self.has_another_key(other),
        }
        return tuple(name for name in differs if differs[name])

    def has_another_key(self, other: "Wording") -> bool:
        """Return whether both have keys, and these name different answers."""
        if not (self.key and other.key) or self.key == other.key:
            return False
        if self.options and other.options and self.key <= other.options:
            return True
        if self.item.key_answers == other.item.key_answers and not (self.options and other.key <= self.options):
            return False  # the label is the same, and its option is reworded or not stated
        return case_counts(self.item.key, ()) or _folded(self.key) != _folded(other.key)

    def has_other_options(self, other: "Wording") -> bool:
        """Return whether the options are those of another question: most differ, or they lack the other's key."""
        if self.options and other.options:
            shared = _folded(self.options) & _folded(other.options)
            return bool(self.key or other.key) and 2 * len(shared) < min(len(self.options), len(other.options))
        listed, keyed = (self, other) if self.options else (other, self)
        answers = _folded(part for answer in keyed.key for part in (answer, *answer.split("; ")))
        if not (listed.options and answers) or LABELS.fullmatch(keyed.item.key):
            return False
        return answers.isdisjoint(_folded([*listed.options, *listed.item.options]))

    def is_a_small_edit_of(self, other: "Wording") -> bool:
        """Return whether the stems differ only by slips of typing or, with the same telling key, by a few words."""
        if self.figures != other.figures or self.has_other_options(other) or self.has_another_key(other):
            return False
        has_telling_key = bool(other.key) and any(map(_is_telling, self.key))
        allowed = max(len(self.words), len(other.words)) // WORDS_PER_CHANGE if has_telling_key else 0
        changes = 0
        for _, start, end, other_start, other_end in SequenceMatcher(None, self.words, other.words).get_opcodes():
            own, others = self.words[start:end], other.words[other_start:other_end]
            if not _is_a_slip("".join(own).replace("-", ""), "".join(others).replace("-", ""), has_telling_key):
                changes += len(own) + len(others)
        return changes <= allowed


def _evenly(text: str) -> str:
    return " ".join(text.split())


def _folded(texts: Iterable[str]) -> set[str]:
    return {text.casefold().replace(" ", "").strip("$.") for text in texts}


def _is_telling(answer: str) -> bool:
    """Return whether an answer is words, which unrelated questions seldom share, as they do a label or a number."""
    return sum(map(str.isalpha, answer)) > 1 and answer.casefold() not in COMMON_ANSWERS


def _is_a_slip(word: str, other: str, has_telling_key: bool) -> bool:
    """Return whether a word is another with a letter added, lost or moved.

    A changed letter, or a new first one, often makes a real word (alkane, alkene; typical, atypical). So it is a slip
    only if the key shows that the question is the same.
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
    if has_telling_key:
        return longest > 2
    return longest >= SHORTEST_MISTYPED and word[0] == other[0] and lost + added <= 1
