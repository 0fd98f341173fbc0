"""Parse YAML into a tree of texts with line numbers.

Every value stays text here, so that the bank's schema decides what is a number, and YAML does not.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NoReturn

import yaml

from icc_report.support import limits
from icc_report.support.errors import BankError, Problem
from icc_report.support.progress import track

FIRST_ITEM = re.compile(r"^( {0,8})- ", re.MULTILINE)
QUOTE_IT = "If it is text, put it in single quotes."
WIDE_SPACES = "\N{IDEOGRAPHIC SPACE}\N{NO-BREAK SPACE}"
PLAIN_SPACES = "Indent with ordinary spaces, not tabs or full-width or no-break spaces."
LOOK_AHEAD = 3  # characters kept in Node.after: enough for ' #x'
ITEMS_DEPTH = 2  # of the list of items, in a bank with settings
LONG_TEXT = 100_000  # characters, from which a file gets a separate progress bar


class Node:
    """A YAML value and its line: a text, a list of nodes, or a mapping.

    A mapping is a tuple of (key, node) pairs, so that a repeated key is kept and can be reported.
    """

    __slots__ = ("after", "line", "value")

    def __init__(self, value: "str | list[Node] | tuple[tuple[str, Node], ...]", line: int | None, after: str = ""):
        self.value = value
        self.line = line
        # What follows unquoted text, or the quote around it. This shows where YAML cut the text short.
        self.after = after

    @classmethod
    def of(cls, data: Any, line: int | None = None) -> "Node":
        """Return the tree for plain Python data, with every node on `line`. Keys whose value is None are left out."""
        if isinstance(data, Mapping):
            return cls(tuple((str(key), cls.of(value, line)) for key, value in data.items() if value is not None), line)
        if hasattr(data, "tolist"):
            return cls.of(data.tolist(), line)
        if isinstance(data, list | tuple):
            return cls([cls.of(value, line) for value in data], line)
        return cls(str(data), line)


@dataclass
class Usage:
    """Running counts of a bank's size, for comparison with the limits. All the bank's files are counted together."""

    size: int = 0
    values: int = 0
    aliased_values: int = 0
    aliased_characters: int = 0

    @property
    def is_too_large(self) -> bool:
        return self.size > limits.FILE_BYTES or self.values > limits.VALUES

    @property
    def has_too_many_aliases(self) -> bool:
        return self.aliased_values > limits.ALIAS_VALUES or self.aliased_characters > limits.ALIAS_CHARACTERS

    @property
    def is_past_a_limit(self) -> bool:
        return self.is_too_large or self.has_too_many_aliases


def parse(text: str, file: str, usage: Usage | None = None) -> Node:
    """Return the tree of a YAML text, or raise a `BankError` if it is invalid or past a limit.

    `file` names the text in messages. The text's size is added to `usage`.
    """
    usage = usage or Usage()
    usage.size += len(text)
    usage.values += limits.count_values(text)
    if usage.is_too_large:
        limit = f"{limits.FILE_BYTES // limits.MEGABYTE} MB or {limits.VALUES:,} lines, separators and brackets"
        raise BankError([Problem(file, None, None, f"With this file, the bank is past the limit of {limit}.")])
    # Count the items first, since parsing too many would take seconds.
    first = FIRST_ITEM.search(text)
    if first and text.count(f"\n{first[1]}- ") > limits.ITEMS:
        raise BankError([Problem(file, None, None, limits.TOO_MANY_ITEMS)])
    try:
        return _Parser(text, file, usage).document()
    except yaml.MarkedYAMLError as error:
        raise BankError([_syntax_problem(error, text, file)]) from None
    except yaml.reader.ReaderError as error:
        line = text.encode()[: error.position].count(b"\n") + 1
        raise BankError([Problem(file, line, None, "This line holds a control character. Delete it.")]) from None


def _syntax_problem(error: yaml.MarkedYAMLError, text: str, file: str) -> Problem:
    """Return a YAML syntax error as a problem, with the line to correct and the most likely remedy."""
    # Where a bracket, quote or key was left open, the line on which it began is the one to correct.
    unclosed = any(words in str(error.context) for words in ("flow", "quoted", "simple key"))
    position = error.context_mark if unclosed else error.problem_mark
    line = position.line + 1 if position else 1
    lines = text.split("\n")
    found = lines[line - 1] if line <= len(lines) else ""
    with_line_above = "".join(lines[max(line - 2, 0) : line])
    indent = found.removesuffix(found.lstrip())
    if set(indent) & set("\t" + WIDE_SPACES):
        remedy = PLAIN_SPACES
    elif "nesting" in str(error.problem):
        remedy = f"The limit is {limits.NESTING} levels."
    elif found.startswith("```"):
        remedy = "Remove the ``` lines that a chat or a web page puts around code."
    elif re.search(f":[{WIDE_SPACES}]", with_line_above):
        remedy = "A colon here or just above is followed by a no-break or full-width space. Use an ordinary one."
    elif "escape" in str(error.problem) or "hex" in str(error.problem):
        remedy = "Put text with a backslash in single quotes."
    elif "\N{FULLWIDTH COLON}" in found:
        remedy = "Write an ordinary colon and a space after each key, not a full-width colon."
    else:
        remedy = "Check the indentation, brackets and the space after each colon; put text with ': ' in single quotes."
    return Problem(file, line, None, f"This is not valid YAML ({error.problem}). {remedy}")


class _Parser:
    """A builder of a tree of `Node` objects from the events of PyYAML's C parser.

    This is five times as fast as loading the YAML, and keeps the line numbers.
    """

    def __init__(self, text: str, file: str, usage: Usage) -> None:
        self.text = text
        self.file = file
        self.next: Any = yaml.CBaseLoader(text).get_event
        self.anchors: dict[str, tuple[Node, int, int, int]] = {}
        self.usage = usage

    def refuse(self, line: int | None, message: str) -> NoReturn:
        raise BankError([Problem(self.file, line, None, message)])

    def document(self) -> Node:
        """Return the file's only document, and refuse a second one that is not empty."""
        found = None
        for event in iter(self.next, None):
            if not isinstance(event, yaml.NodeEvent):
                continue
            node = self.node(event, 0)
            if node.value == "":
                continue
            if found is not None:
                self.refuse(node.line, "A second YAML document starts here. Remove the '---' above it.")
            found = node
        return found or Node("", 1)

    def node(self, event: Any, depth: int) -> Node:
        """Return the node that starts with this event."""
        line = event.start_mark.line + 1
        kind = type(event)
        if kind is yaml.AliasEvent:
            return self.alias(event.anchor, line, depth)
        if event.tag and not event.tag.startswith("tag:yaml.org,2002:"):
            self.refuse(line, f"YAML reads '{event.tag}' as a tag. {QUOTE_IT}")
        if kind is yaml.ScalarEvent:
            end = event.end_mark.index
            after = event.style or self.text[end : end + LOOK_AHEAD]
            node = Node(event.value, line, "" if event.tag else after)
        elif depth == limits.NESTING:
            self.refuse(line, f"Nesting is past the limit of {limits.NESTING} levels. Nest less deeply.")
        elif kind is yaml.MappingStartEvent:
            node = Node(self.pairs(depth + 1), line)
        else:
            node = Node(self.entries(depth + 1, line), line)
        if event.anchor:
            self.anchors[event.anchor] = (node, *_size(node))
        return node

    def entries(self, depth: int, line: int) -> list[Node]:
        """Read the rest of a list, and return its entries."""
        entries: list[Node] = []
        events = iter(self.next, None)
        if depth <= ITEMS_DEPTH and len(self.text) > LONG_TEXT:
            events = iter(track(events, "Reading items"))
        for event in events:
            if type(event) is yaml.SequenceEndEvent:
                break
            if len(entries) == limits.ITEMS:
                self.refuse(line, f"This list is past the limit of {limits.ITEMS:,} items. Split the bank.")
            entries.append(self.node(event, depth))
        return entries

    def pairs(self, depth: int) -> tuple[tuple[str, Node], ...]:
        """Read the rest of a mapping, and return its (key, node) pairs."""
        pairs: list[tuple[str, Node]] = []
        merged: list[Node] = []
        for event in iter(self.next, None):
            if type(event) is yaml.MappingEndEvent:
                break
            line = event.start_mark.line + 1
            if type(event) is not yaml.ScalarEvent:
                self.refuse(line, f"YAML reads the brackets here as a key. {QUOTE_IT}")
            if event.value.startswith(tuple(WIDE_SPACES)) and not event.style:
                self.refuse(line, PLAIN_SPACES)
            value = self.node(self.next(), depth)
            value.line = line
            if event.value == "<<" and not event.style:
                merged += value.value if isinstance(value.value, list) else [value]
            else:
                pairs.append((event.value, value))
        if merged:
            self.merge(pairs, merged)
        return tuple(pairs)

    def merge(self, pairs: list[tuple[str, Node]], sources: list[Node]) -> None:
        """Add to `pairs` each entry of the mappings in `sources` whose key is new, as YAML's '<<' does."""
        for source in sources:
            if not isinstance(source.value, tuple):
                self.refuse(source.line, "'<<' needs the alias of a mapping, such as *defaults.")
            taken = {key for key, _ in pairs}
            pairs += [pair for pair in source.value if pair[0] not in taken]

    def alias(self, name: str, line: int, depth: int) -> Node:
        """Return the node that an alias refers to, and count its size against the limits."""
        if name not in self.anchors:
            self.refuse(line, f"YAML reads '*{name}' as an alias, but no '&{name}' is complete above. {QUOTE_IT}")
        node, values, characters, height = self.anchors[name]
        self.usage.aliased_values += values
        self.usage.aliased_characters += characters
        if self.usage.has_too_many_aliases:
            limit = f"{limits.ALIAS_VALUES:,} values or {limits.ALIAS_CHARACTERS:,} characters"
            self.refuse(line, f"Aliases expand past the limit of {limit}. Use fewer aliases.")
        if depth + height > limits.NESTING:
            self.refuse(line, f"Nesting is past the limit of {limits.NESTING} levels. Nest less deeply.")
        return Node(node.value, line, node.after)


def _size(node: Node) -> tuple[int, int, int]:
    """Return the numbers of values, characters and levels that an alias of this node expands to."""
    if isinstance(node.value, str):
        return 1, len(node.value), 0
    values, characters, height = 1, 0, 0
    if isinstance(node.value, tuple):
        characters = sum(len(key) for key, _ in node.value)
        children = [child for _, child in node.value]
    else:
        children = node.value
    for child in children:
        child_values, child_characters, child_height = _size(child)
        values += child_values
        characters += child_characters
        height = max(height, child_height)
    return values, characters, height + 1
