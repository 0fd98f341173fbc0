"""The kinds of value in a YAML bank. Each is a class that can read such a value and give its JSON Schema.

A `read` method does not raise an error for a mistake. It passes the mistake to the function `complain` and returns
None, or the valid part of the value, so that one pass over the bank finds every problem.
"""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from string import ascii_letters
from typing import Any, Protocol

from icc_report.bank.tree import QUOTE_IT, Node
from icc_report.core.plugins.hooks import Parameter
from icc_report.support import limits
from icc_report.support.errors import quoted, suggest
from icc_report.support.text import CONTROL, THOUSANDS, fold, to_number

Complain = Callable[[Node, str], None]
Json = dict[str, Any]

SINGLE_LETTERS = set(ascii_letters)
NULLS = {"null", "Null", "NULL", "~"}
DECIMAL_COMMA = "A decimal comma splits a number inside brackets. Write a point, as in 0.5."
# In double quotes, YAML reads the start of \times or \neq as a tab or a new line.
LATEX_ESCAPE = re.compile(r"\$[^$]*(\t[a-z]|\n(eq?|u|ot|otin|abla|leq|geq)\b)")
COMMENT_CUT = re.compile(r" #[^\s#]")
COMMA_CUT = re.compile(r",\d")
ONLY_AS_PART = re.compile(r"-0|0\d+")  # as in -0,8 and 1,05; -0 and 05 are unlikely as separate numbers
LARGEST_USUAL_STEP = 4  # a larger whole number is more likely the digits after a decimal comma


class Field(Protocol):
    """The interface that every kind of value in a bank implements.

    `read` returns the Python value of a YAML node. `name` is what to call the value in a message about a mistake.
    `json` returns the JSON Schema of the value.
    """

    def read(self, node: Node, name: str, complain: Complain) -> Any: ...
    def json(self) -> Json: ...


def describe(node: Node) -> str:
    """Return a node as a message shows it: its text in quotes, "empty", "a list" or "a mapping"."""
    if isinstance(node.value, str):
        return quoted(node.value) if node.value else "empty"
    return "a list" if isinstance(node.value, list) else "a mapping"


def is_null(node: Node) -> bool:
    """Return whether a node is one of YAML's spellings of null."""
    return isinstance(node.value, str) and node.value in NULLS


@dataclass(frozen=True)
class TextField:
    """A text of at most `longest` characters.

    A mistake is also reported if YAML seems to have changed the text, by reading a backslash as an escape or ' #' as
    the start of a comment.
    """

    longest: int = limits.NAME_CHARACTERS

    def read(self, node: Node, name: str, complain: Complain) -> str | None:
        text = node.value
        if not isinstance(text, str):
            complain(node, f"{name} is {describe(node)}, not text. {QUOTE_IT}")
        elif len(text) > self.longest:
            complain(node, f"{name} has {len(text):,} characters, past the limit of {self.longest:,}. Shorten it.")
        elif CONTROL.search(text) or (node.after == '"' and LATEX_ESCAPE.search(text)):
            remedy = "Delete it or, in YAML, put text with a backslash in single quotes."
            complain(node, f"{name} holds a control character. {remedy}")
        elif COMMENT_CUT.match(node.after):
            remedy = "Put the text in single quotes, or a space after the '#' of a comment."
            complain(node, f"{name} ends at {quoted(text)}, because ' #' starts a comment. {remedy}")
        else:
            return text
        return None

    def json(self) -> Json:
        return {"type": ["string", "number", "boolean", "null"], "maxLength": self.longest}


@dataclass(frozen=True)
class NumberField:
    """A finite number within the range that `bounds` allows. With `whole`, it must be a whole number."""

    bounds: Parameter = Parameter("")
    whole: bool = False
    largest: float = limits.MAGNITUDE

    def read(self, node: Node, name: str, complain: Complain) -> float | None:
        value = to_number(node.value) if isinstance(node.value, str) else None
        if value is None:
            complain(node, f"{name} is {describe(node)}, not a finite number. Write one such as 0.5.")
        elif THOUSANDS.fullmatch(str(node.value)):
            complain(node, f"{name} is {describe(node)}, with a decimal comma or a thousands comma. Drop the comma.")
        elif not self.bounds.allows(value):
            complain(node, f"{name} is {value:g}, but must be {self.range()}.{self.percent_hint(value)}")
        elif (abs(value) > self.largest and not self.whole) or math.isinf(value):
            complain(node, f"{name} is {value:g}, past the limit of ±{limits.MAGNITUDE:,.0f}. Check the value.")
        elif self.whole and not value.is_integer():
            complain(node, f"{name} is {value:g}, but must be a whole number.")
        else:
            return int(value) if self.whole else value
        return None

    def percent_hint(self, value: float) -> str:
        """Return advice for a proportion that seems to be written as a percentage, or else an empty text."""
        if value > 1 and self.bounds.span[1] == 1 and self.bounds.allows(value / 100):
            digits = 2 if value.is_integer() else 4
            return f" If that is a percentage, write {value / 100:.{digits}f}."
        return ""

    def limits(self) -> Iterator[tuple[str, str, float]]:
        """Yield each bound that is set: its name in words, its name in JSON Schema, and its value."""
        names = {"at_least": "minimum", "above": "exclusiveMinimum", "at_most": "maximum", "below": "exclusiveMaximum"}
        for attribute, keyword in names.items():
            bound = getattr(self.bounds, attribute)
            if math.isfinite(bound):
                yield attribute.replace("_", " "), keyword, bound

    def range(self) -> str:
        """Return the bounds in words, such as "at least 0 and below 1"."""
        return " and ".join(f"{words} {bound:g}" for words, _, bound in self.limits())

    def json(self) -> Json:
        return {"type": "integer" if self.whole else "number"} | {key: bound for _, key, bound in self.limits()}


@dataclass(frozen=True)
class NumberListField:
    """A list of one or more numbers, such as an item's steps."""

    each: NumberField

    def read(self, node: Node, name: str, complain: Complain) -> tuple[float, ...] | None:
        if not isinstance(node.value, list) or not node.value:
            found = "empty" if node.value == [] else describe(node)
            complain(node, f"{name} is {found}, not a list of numbers. Write one such as [-0.8, 0.4].")
        elif len(node.value) >= limits.CATEGORIES:
            complain(node, f"{name} has {len(node.value):,} values, past the limit of {limits.CATEGORIES - 1}.")
        elif _has_decimal_commas(node.value):
            complain(node, f"{name} is ambiguous. {DECIMAL_COMMA} Put a space after each comma between numbers.")
        else:
            values: list[Any] = [self.each.read(entry, f"a value of {name}", complain) for entry in node.value]
            return None if None in values else tuple(values)
        return None

    def json(self) -> Json:
        return {"type": "array", "items": self.each.json(), "minItems": 1}


@dataclass(frozen=True)
class TextListField:
    """A list of short texts, or a single text."""

    def read(self, node: Node, name: str, complain: Complain) -> tuple[str, ...]:
        texts = [
            TextField().read(entry, name, complain)
            for entry in (node.value if isinstance(node.value, list) else [node])
        ]
        return tuple(text for text in texts if text is not None)

    def json(self) -> Json:
        return {"anyOf": [TextField().json(), {"type": "array", "items": TextField().json()}]}


def _has_decimal_commas(entries: Sequence[Node]) -> bool:
    """Return whether YAML seems to have split a list's numbers at their decimal commas.

    That is so for [-0,8, 0,4] and [1,5,2,0], but not for [-1,0,1], which only has no spaces.
    """
    texts = [str(entry.value) for entry in entries]
    # For each comma: could it be the decimal comma of one number?
    could_be_decimal = [
        bool(COMMA_CUT.match(entry.after)) and left.lstrip("-+\u2212").isdecimal() and right.isdecimal()
        for entry, (left, right) in zip(entries, pairwise(texts), strict=False)
    ]
    if not any(could_be_decimal):
        return False
    other_commas_have_spaces = any(entry.after.startswith(", ") for entry in entries[:-1])
    if other_commas_have_spaces or any(ONLY_AS_PART.fullmatch(text) for text in texts):
        return True
    values = [to_number(text) or 0 for text in texts]
    come_in_pairs = len(texts) % 2 == 0 and all(could_be_decimal[::2])
    are_plausible_steps = values == sorted(set(values)) and max(values) <= LARGEST_USUAL_STEP
    return come_in_pairs and not are_plausible_steps


@dataclass(frozen=True)
class Choice:
    """One of a fixed set of words, in any letter case. `meanings` gives the value of each word."""

    meanings: Mapping[str, Any]

    def read(self, node: Node, name: str, complain: Complain) -> Any:
        if isinstance(node.value, str) and fold(node.value) in self.meanings:
            return self.meanings[fold(node.value)]
        complain(node, f"{name} is {describe(node)}. {suggest(str(node.value), self.meanings)}")
        return None

    def json(self) -> Json:
        return {"enum": list(dict.fromkeys(self.meanings.values()))}


@dataclass(frozen=True)
class Anything:
    """A text, or lists and mappings of texts, nested in any way."""

    def read(self, node: Node, name: str, complain: Complain) -> Any:
        if isinstance(node.value, list):
            return [self.read(entry, name, complain) for entry in node.value]
        reader: Field = TextField(limits.TEXT_CHARACTERS) if isinstance(node.value, str) else Named(self)
        return reader.read(node, name, complain)

    def json(self) -> Json:
        return {}


def entries(node: Node, name: str, complain: Complain, normalize: Callable[[str], str]) -> dict[str, tuple[str, Node]]:
    """Return the entries of a YAML mapping as `{normalize(key): (key as typed, value)}`.

    Two kinds of mistake are passed to `complain` and left out. One is a key that equals an earlier key after
    `normalize`. The other is a key that is really the end of the previous value, such as the 5 in {b: 0,5}.
    """
    found: dict[str, tuple[str, Node]] = {}
    if not isinstance(node.value, tuple):
        if node.value and not is_null(node):
            complain(node, f"{name} is {describe(node)}, but must be a mapping of 'key: value' lines.")
        return found
    last = Node("", None)
    for key, value in node.value:
        normalized = normalize(key)
        if _is_cut_off(key, value, last):
            is_number = key.isdecimal() and COMMA_CUT.match(last.after)
            remedy = DECIMAL_COMMA if is_number else "Put text with a comma in single quotes, and ': ' after a key."
            complain(value, f"A comma separates {quoted(key)} from {describe(last)}. {remedy}")
        elif normalized in found:
            first, earlier = found[normalized]
            spelling = "" if first == key else f" as {quoted(first)}"
            where = f" on line {earlier.line}" if earlier.line else ""
            complain(value, f"{quoted(key)} is given twice, first{spelling}{where}. Keep one.")
        else:
            found[normalized] = (key, value)
        last = value
    return found


def _is_cut_off(key: str, value: Node, last: Node) -> bool:
    """Return whether a key is really the end of the previous value, which YAML split at a comma.

    In {b: 0,5}, YAML reads 5 as a key without a value. A single letter is accepted, as it may label an empty option.
    """
    follows_a_comma = value.line == last.line and last.after.startswith(",")
    return follows_a_comma and value.value == "" and key not in SINGLE_LETTERS


@dataclass(frozen=True)
class Named:
    """A YAML mapping whose keys the user chooses, such as the names of scales. `each` reads the values."""

    each: Field

    def read(self, node: Node, name: str, complain: Complain) -> dict[str, Any]:
        values = {}
        for key, entry in entries(node, name, complain, str.strip).values():
            checked_key = TextField().read(Node(key, entry.line), f"a name in {name}", complain)
            value = self.each.read(entry, quoted(key), complain)
            if checked_key is not None and value is not None:
                values[checked_key] = value
        return values

    def json(self) -> Json:
        return {"type": "object", "additionalProperties": self.each.json()}


@dataclass(frozen=True)
class Record:
    """A YAML mapping with a fixed set of allowed keys, which may be typed in any letter case.

    `fields` has the reader for each key's value. `spellings` maps other accepted names to these keys.
    """

    fields: Mapping[str, Field]
    help: Mapping[str, str] = field(default_factory=dict)
    spellings: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        object.__setattr__(self, "spellings", {**self.spellings, **{fold(name): name for name in self.fields}})

    def name(self, key: str) -> str:
        """Return the standard name for a YAML key that the user typed, such as "b" for "Difficulty"."""
        folded = fold(key)
        return self.spellings.get(folded, folded)

    def read(self, node: Node, name: str, complain: Complain) -> dict[str, Any]:
        return self.read_entries(entries(node, name, complain, self.name), complain)

    def read_entries(self, given: Mapping[str, tuple[str, Node]], complain: Complain) -> dict[str, Any]:
        """Return the valid values among the entries, and report unknown keys and invalid values."""
        values = {}
        for name, (key, node) in given.items():
            reader = self.fields.get(name)
            if reader is None:
                complain(node, f"Unknown key {quoted(key)}. {suggest(key, [*self.spellings, *self.fields])}")
                continue
            if is_null(node) and not isinstance(reader, TextField):  # as text, "null" is a word like any other
                continue
            value = reader.read(node, key, complain)
            if value is not None:
                values[name] = value
        return values

    def json(self) -> Json:
        properties = {name: reader.json() for name, reader in self.fields.items()}
        for name in properties:
            if self.help.get(name):
                properties[name] |= {"description": self.help[name]}
        others = {other: properties[name] for other, name in self.spellings.items() if name in properties}
        return {"type": "object", "properties": others | properties, "additionalProperties": False}
