"""The format of a YAML bank, declared once and used both to read banks and by the command `icc-report schema`."""

import math
from dataclasses import dataclass
from string import ascii_uppercase
from typing import TYPE_CHECKING, Any

from icc_report.bank.cut_scores import CutScoreField
from icc_report.bank.fields import (
    COMMA_CUT,
    Anything,
    Choice,
    Complain,
    Field,
    Json,
    Named,
    NumberField,
    NumberListField,
    Record,
    TextField,
    TextListField,
    is_null,
)
from icc_report.bank.tree import Node
from icc_report.core.bank import ItemSummary
from icc_report.core.item_fields import ItemField
from icc_report.core.items import ITEM_FIELDS, PARAMETER_SPELLINGS
from icc_report.core.keys import key_accepting
from icc_report.core.plugins.hooks import Model, Parameter
from icc_report.core.responses.options import COLUMN_ROLES
from icc_report.support import limits
from icc_report.support.text import to_number

if TYPE_CHECKING:
    from icc_report.core.plugins.registry import Registry

PROSE = TextField(limits.TEXT_CHARACTERS)
POSITIVE = NumberField(Parameter("", at_least=1 / limits.MAGNITUDE))
COUNT = NumberField(Parameter("", at_least=1), whole=True)
BOOLEAN = Choice({"true": True, "false": False, "yes": True, "no": False})
OPTION_LABELS = [*ascii_uppercase, *(first + second for first in "ABC" for second in ascii_uppercase)]  # A…Z, AA…


@dataclass(frozen=True)
class Options:
    """An item's options: a mapping by label, a list, or only their number."""

    count = NumberField(Parameter("", at_least=2, at_most=limits.OPTIONS), whole=True)

    def read(self, node: Node, name: str, complain: Complain) -> dict[str, Any] | float | None:
        if isinstance(node.value, str):
            if to_number(node.value) is not None:
                return self.count.read(node, name, complain)
            if node.value:
                complain(node, f"{name} must be a list such as [red, green], a mapping by label, or their number.")
        elif len(node.value) > limits.OPTIONS:
            complain(node, f"There are {len(node.value):,} options, past the limit of {limits.OPTIONS}.")
        elif isinstance(node.value, tuple):
            return Named(PROSE).read(node, name, complain)
        elif _splits_a_number(node.value):
            complain(node, f"A comma splits a number in {name}. Put each option in single quotes.")
        else:
            labelled = zip(OPTION_LABELS, node.value, strict=False)
            return {label: PROSE.read(option, f"option {label}", complain) for label, option in labelled}
        return None

    def json(self) -> Json:
        return {"anyOf": [Named(PROSE).json(), {"type": "array", "items": PROSE.json()}, self.count.json()]}


def _splits_a_number(options: list[Node]) -> bool:
    """Return whether YAML seems to have split an option at a comma inside a number.

    This is assumed if some commas are followed by a space and others by a digit, as in [1,000, 2,000].
    """
    endings = [option.after for option in options]
    return any(COMMA_CUT.match(ending) for ending in endings) and any(ending.startswith(", ") for ending in endings)


@dataclass(frozen=True)
class Deferred:
    """A value that is interpreted later, because its meaning depends on other values, as `se` depends on the model.

    `read` returns the YAML node unchanged.
    """

    def read(self, node: Node, name: str, complain: Complain) -> Node:
        return node

    def json(self) -> Json:
        return {}


class FileNames:
    """A list of file names or patterns, or a single one.

    `read` returns YAML nodes and not texts, so that a later message can give the line number of a name.
    """

    each = TextField(1000)

    def read(self, node: Node, name: str, complain: Complain) -> list[Node]:
        nodes = node.value if isinstance(node.value, list) else [node]
        return [entry for entry in nodes if self.each.read(entry, name, complain) and not is_null(entry)]

    def json(self) -> Json:
        return {"anyOf": [self.each.json(), {"type": "array", "items": self.each.json()}]}


FILE_NAMES = FileNames()


class KeyField:
    """An item's key: one answer, or a list of answers of which any is right."""

    def read(self, node: Node, name: str, complain: Complain) -> str | None:
        if isinstance(node.value, list):
            return key_accepting(PROSE.read(each, name, complain) or "" for each in node.value)
        return PROSE.read(node, name, complain)

    def json(self) -> Json:
        return {"anyOf": [PROSE.json(), {"type": "array", "items": PROSE.json()}]}


READERS_BY_KIND: dict[str, Field] = {
    "name": TextField(),
    "text": PROSE,
    "yes or no": BOOLEAN,
    "number": NumberField(Parameter("", above=0)),
    "numbers": NumberListField(NumberField()),
    "whole numbers": NumberListField(NumberField(Parameter("", at_least=0, below=limits.CATEGORIES), whole=True)),
}
SPECIAL_READERS: dict[str, Field] = {
    "se": Deferred(),
    "key": KeyField(),
    "image": TextField(1000),
    "options": Options(),
    "meta": Named(Anything()),
    "accept": Named(PROSE),
}


def _reader(name: str, declared: ItemField) -> Field:
    """Return the object that reads and checks the value of an item's field, such as `stem`."""
    if name in SPECIAL_READERS:
        return SPECIAL_READERS[name]
    if declared.kind == "choice":
        return Choice({choice: choice for choice in declared.choices})
    return READERS_BY_KIND[declared.kind]


ITEM = Record(
    {name: _reader(name, declared) for name, declared in ITEM_FIELDS.items()},
    help={name: declared.help for name, declared in ITEM_FIELDS.items()},
    spellings=PARAMETER_SPELLINGS,
)

SCALE = Record(
    {
        "kind": Choice({"test": "test", "survey": "survey"}),
        "D": POSITIVE,
        "population": Record({"mean": NumberField(), "sd": POSITIVE}),
        "reported": Record({"name": TextField(), "slope": POSITIVE, "intercept": NumberField()}),
        "cut_scores": Named(CutScoreField()),
        "origin": TextField(),
        "linked": Record(
            {
                "to": TextField(1000),
                "method": TextField(),
                "anchors": COUNT,
                "excluded": TextListField(),
                "drifted": TextListField(),
            }
        ),
    },
    help={
        "kind": "A test or a survey. A survey's report speaks of endorsing and trait level.",
        "D": "The scaling constant that multiplies every logistic slope. The default is 1.",
        "population": "The mean and SD of θ in the population that the report describes.",
        "reported": "The scale on which scores are published: slope × θ + intercept.",
        "cut_scores": "Cut scores by name: each a θ, 50%, {reported: 60}, or {total: 18} with an optional form.",
        "origin": "A name for the scale's zero and unit. Banks with the same origin are on one scale.",
        "linked": "How the parameters were put on an older bank's scale.",
    },
    spellings={"cut scores": "cut_scores", "cut-scores": "cut_scores"},
)


@dataclass(frozen=True)
class BookletList:
    """The booklets for which a calibration estimated a separate mean and SD."""

    each = Record({"scale": TextField(), "name": TextField(), "n": COUNT, "mean": NumberField(), "sd": POSITIVE})
    required = ("name", "n", "mean", "sd")

    def read(self, node: Node, name: str, complain: Complain) -> list[dict[str, Any]] | None:
        if isinstance(node.value, list):
            booklets = [self.each.read(entry, name, complain) for entry in node.value]
            if all(key in booklet for booklet in booklets for key in self.required):
                return booklets
        complain(node, f"{name} must be a list such as [{{name: easy, n: 600, mean: -0.7, sd: 0.7}}].")
        return None

    def json(self) -> Json:
        return {"type": "array", "items": self.each.json() | {"required": list(self.required)}}


@dataclass(frozen=True)
class SummaryField:
    """The number of people who answered an item, and their mean mark."""

    record = Record({"n": COUNT, "mean": NumberField()})

    def read(self, node: Node, name: str, complain: Complain) -> ItemSummary | None:
        given = self.record.read(node, name, complain)
        if len(given) == len(ItemSummary._fields):
            return ItemSummary(**given)
        complain(node, f"{name} needs n and mean, as in {{n: 200, mean: 0.6}}.")
        return None

    def json(self) -> Json:
        return self.record.json() | {"required": list(ItemSummary._fields)}


CALIBRATION = Record(
    {
        "log_likelihood": NumberField(largest=math.inf),
        "converged": BOOLEAN,
        "n": COUNT,
        "parameters": COUNT,
        "anchors": COUNT,
        "aic": NumberField(largest=math.inf),
        "bic": NumberField(largest=math.inf),
        "data": TextField(),
        "priors": BOOLEAN,
        "shrunk": BOOLEAN,
        "large": BOOLEAN,
        "booklets": BookletList(),
    }
)
RESPONSES = Record(
    {
        "cells": Choice({"scores": "scores", "options": "options"}),
        "blank": Choice({"wrong": "wrong", "missing": "missing"}),
        "missing": TextListField(),
        "valid": TextListField(),
        "map": Record(dict.fromkeys(COLUMN_ROLES, PROSE)),
        "transpose": BOOLEAN,
        "lowest": NumberField(Parameter("", at_least=0, at_most=1), whole=True),
        "reordered": BOOLEAN,
        "rescored": TextListField(),
    }
)


def bank_schema(registry: "Registry") -> Record:
    """Return a `Record` that reads and checks a bank's top-level settings, such as `title` and `scales`.

    The names that are allowed under `cutoffs` come from the registry's interpreters, which turn numbers into labels and
    flags.
    """
    cutoffs: dict[str, Field] = {"source": TextField()}
    for name, interpreter in registry.interpreters.items():
        defaults = {**interpreter.cutoffs.bands, **interpreter.cutoffs.limits}
        if defaults:
            cutoffs[name] = Record({key: NumberField() for key, value in defaults.items() if math.isfinite(value)})
    return Record(
        {
            "format": COUNT,
            "title": TextField(1000),
            "language": TextField(),
            "markdown": BOOLEAN,
            **SCALE.fields,
            "scales": Named(SCALE),
            "forms": Named(TextListField()),
            "cutoffs": Record(cutoffs),
            "calibration": CALIBRATION,
            "responses": RESPONSES,
            "items": Deferred(),
            "include": FILE_NAMES,
            "sittings": FILE_NAMES,
            "observed": Named(SummaryField()),
        },
        help={
            "format": "The version of the bank format.",
            "title": "The report's title.",
            "language": "The report's language.",
            "markdown": "Read stems and options as Markdown.",
            "scales": "Settings that differ by scale.",
            "include": "More items, from files in the bank's folder or below. A name may be a pattern.",
            "sittings": "Calibrated banks, oldest first. An item without parameters takes them from these.",
            "forms": "Sets of items that people really take, each a list of ids.",
            "cutoffs": "Your own cut-offs: the value from which each label applies.",
            "calibration": "How the parameters were estimated.",
            "responses": "How to read a table of responses. Each key works like the option of the same name.",
            "observed": "How many people answered each item in the calibration, and their mean mark.",
            **SCALE.help,
        },
        spellings=SCALE.spellings,
    )


def parameter_schema(model: Model) -> Record:
    """Return a `Record` that reads and checks an item's parameters under this model."""
    fields: dict[str, Field] = {
        p.name: NumberListField(NumberField(p)) if p.per else NumberField(p) for p in model.parameters
    }
    return Record(fields, {p.name: p.description for p in model.parameters}, _spellings(model))


def error_schema(model: Model) -> Record:
    """Return a `Record` that reads and checks the standard errors (`se`) of an item's parameters under this model."""
    error = NumberField(Parameter("", at_least=0))
    return Record(
        {p.name: NumberListField(error) if p.per else error for p in model.parameters}, spellings=_spellings(model)
    )


def _spellings(model: Model) -> dict[str, str]:
    """Return the short name for each long name of the model's parameters, as in {"difficulty": "b"}."""
    return {long: short for long, short in PARAMETER_SPELLINGS.items() if short in {p.name for p in model.parameters}}
