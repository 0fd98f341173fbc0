"""Read and check one item of a bank: its model, its parameters and its content."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from icc_report.bank.fields import Complain, entries, is_null
from icc_report.bank.folder import BankFolder
from icc_report.bank.images import ImageFolder
from icc_report.bank.schema import ITEM, error_schema, parameter_schema
from icc_report.bank.tree import Node
from icc_report.core.items import DRAFT, UNUSED, Item, Values
from icc_report.core.keys import key_as_labels
from icc_report.core.plugins.hooks import ContractError, Model
from icc_report.core.plugins.registry import Registry
from icc_report.core.points import with_points
from icc_report.support.errors import IccReportError, quoted, some, suggest
from icc_report.support.text import fold

Given = Mapping[str, tuple[str, Node]]

CALIBRATED_FIELDS = ("scores", "marks", "mark_means", "unestimated")
WHAT_D_MEANS = (
    "'d' means different things in different programs. For an intercept, write b = -d/a; for an upper asymptote, u; "
    "for steps, their absolute positions as steps: [...]. The scaling constant D belongs at the top of the bank."
)


class ItemReader:
    """A reader for the items of one bank. With `content_only`, it ignores their parameters."""

    def __init__(self, registry: Registry, folder: BankFolder, content_only: bool) -> None:
        self.content_only = content_only
        self.has_parameters = False  # whether any item had parameters that were ignored
        self.has_sittings = False  # if so, an item may take its parameters from a sitting
        self.registry = registry
        self.images = ImageFolder(folder)
        models = registry.models.values()
        self.schemas = {model.name: (parameter_schema(model), error_schema(model)) for model in models}
        self.models_by_parameter: dict[str, list[str]] = {}
        for model in models:
            for name in model.free:
                self.models_by_parameter.setdefault(fold(name), []).append(model.name)
        self.inferences: dict[frozenset[str], Model] = {}

    def read(self, node: Node, part: Path | None, position: int, problems: list[tuple[Node, str]]) -> Item:
        """Return the item as far as it could be read. It is valid only if nothing was added to `problems`."""

        def complain(where: Node, message: str) -> None:
            problems.append((where, message))

        given = entries(node, "This item", complain, ITEM.name)
        values = ITEM.read_entries({name: entry for name, entry in given.items() if name in ITEM.fields}, complain)
        if not values.get("id", "").strip():
            values["id"] = str(position)
        named, errors = values.pop("model", ""), values.pop("se", None)
        numbers = {name: entry for name, entry in given.items() if name not in ITEM.fields and not is_null(entry[1])}
        model_node = given["model"][1] if "model" in given else node
        values |= {"model": "", "parameters": {}}
        if not given:
            if not problems:
                complain(node, "This item is empty. Give it at least a difficulty, as in {b: 0.5}.")
        elif self.content_only or values.get("status") == DRAFT:
            self.check_known(numbers, complain)
            values = {name: value for name, value in values.items() if name not in CALIBRATED_FIELDS}
            values["model"] = self.requested_model(named, numbers, model_node, complain)
        elif values.get("unestimated"):
            check_unestimated(values, bool(named or numbers), given, complain)
        elif self.has_sittings and not numbers:
            values["unestimated"] = UNUSED  # until a sitting gives it parameters
        elif model := self.find_model(named, numbers, model_node, complain):
            values["model"] = model.name
            values["parameters"] = self.read_parameters(model, bool(named), numbers, node, complain)
            values["se"] = self.standard_errors(model, values["parameters"], errors, complain)
            if not problems:
                check_marks(values, max(model.category_counts(values["parameters"])), given, complain)
        self.read_content(values, given, part, complain)
        item = Item(**values, line=node.line, part=part)
        return item if problems or self.content_only else self.scale_to_points(item)

    def scale_to_points(self, item: Item) -> Item:
        """Return the item with its marks rescaled so that the highest equals `item.points`, if that is set."""
        return with_points(item, item.points, self.registry.categories_of(item)) if item.points else item

    def check_known(self, numbers: Given, complain: Complain) -> None:
        """Report each name in `numbers` that is not a parameter of any model.

        `numbers` has the item's YAML entries other than the standard ones, such as `id` and `stem`. An item that is yet
        to be calibrated may have any model's parameters, but a misspelt name is still a mistake.
        """
        for name, (key, value) in numbers.items():
            if name not in self.models_by_parameter:
                complain(value, self.unknown_key_message(key))

    def requested_model(self, name: str, numbers: Given, node: Node, complain: Complain) -> str:
        """Return the name of the model to fit to an item that is yet to be calibrated, or "" if the item requests none.

        If the item has parameters too, its `model` only describes an earlier calibration, and the result is "".
        """
        self.has_parameters |= bool(numbers)
        model = self.find_model(name, numbers, node, complain) if name and not numbers else None
        return model.name if model else ""

    def find_model(self, name: str, numbers: Given, node: Node, complain: Complain) -> Model | None:
        """Return the model called `name` or, if `name` is empty, the model that fits the item's parameters.

        If the name is unknown, report that and return None.
        """
        try:
            return self.registry.model(name or self.infer_model(frozenset(numbers)).name)
        except IccReportError as error:
            complain(node, str(error))
            return None

    def infer_model(self, keys: frozenset[str]) -> Model:
        """Return the model that best fits the names of an item's parameters, such as the 2PL for a and b.

        A model for which no required parameter is missing is preferred, then one that uses more of the names, and then
        the one with the fewest parameters.
        """

        def fit(model: Model) -> tuple[bool, int, int]:
            names = {fold(name) for name in model.free}
            lacks_none = names <= keys | {*(model.inferred or ()), *model.implied}
            return lacks_none, len(names & keys), -len(names)

        if keys not in self.inferences:
            candidates = [model for model in self.registry.models.values() if model.inferred is not None]
            self.inferences[keys] = max(candidates, key=fit)
        return self.inferences[keys]

    def read_parameters(self, model: Model, named: bool, numbers: Given, node: Node, complain: Complain) -> Values:
        """Return the item's parameters, and report any that are missing, invalid or not in the model.

        `named` says whether the item names its model. If it does not, the model's defaults fill in missing parameters.
        """
        schema = self.schemas[model.name][0]
        of_model = {}
        for name, (key, value) in numbers.items():
            if name in schema.spellings:
                of_model[schema.spellings[name]] = (key, value)
            else:
                complain(value, self.stray_key_message(name, key, model))
        read = schema.read_entries(of_model, complain)
        for name in read:
            if name not in model.free and read[name] != model.implied[name]:
                fixed = f"{name} is {read[name]:g}, but the {model.name} model fixes it at {model.implied[name]:g}."
                complain(
                    of_model[name][1], f"{fixed} Remove it, or name a model that has it: {self.models_with(name)}."
                )
        known = read if named else {**(model.inferred or {}), **read}
        values = {name: known[name] for name in model.free if name in known}
        missing = [name for name in model.free if name not in known and name not in model.implied]
        absent = [name for name in missing if name not in of_model]
        has_strays = len(of_model) < len(numbers)  # one is probably the absent parameter, misspelt
        if absent and not has_strays:
            or_draft = "" if numbers else " If the item is still being written, give it status: draft."
            complain(node, f"The {model.name} model needs {some(model.free)}. Add {some(absent)}.{or_draft}")
        is_complete = not missing and len(read) == len(of_model)
        if is_complete and (message := self.why_impossible(model, values)):
            complain(node, message)
        return values

    def why_impossible(self, model: Model, values: Values) -> str | None:
        """Return why the parameters are impossible in combination, or None if they are valid."""
        counts = model.category_counts(values)
        if len(counts) > 1 or min(counts) < 2:
            lists = ", ".join(f"{p.name} has one value per {p.per}" for p in model.parameters if p.per)
            return f"The lists must describe the same two or more categories: {lists}."
        if model.check is None:
            return None
        with self.registry.blame(model):
            message = model.check(**{**model.implied, **values})
            if not isinstance(message, str | None):
                raise ContractError(f"check must return a message or None, not {message!r}")
        return message

    def stray_key_message(self, name: str, key: str, model: Model) -> str:
        """Return the error message for a name in an item's YAML that is not a parameter of the item's model.

        `key` is the name as it was typed, and `name` is its standard spelling.
        """
        if name in self.models_by_parameter:
            others = self.models_with(name)
            return f"{quoted(key)} is not a parameter of the {model.name} model. Remove it, or use {others}."
        if name == "d":
            return WHAT_D_MEANS
        return self.unknown_key_message(key)

    def unknown_key_message(self, key: str) -> str:
        """Return the error message for a YAML key that is neither an item's field nor a parameter of any model."""
        hint = suggest(key, [*ITEM.spellings, *self.models_by_parameter])
        return f"Unknown key {quoted(key)}. {hint} Your own fields go under meta."

    def models_with(self, name: str) -> str:
        """Return the models that estimate a parameter, as a short list for a message."""
        return some(self.models_by_parameter.get(fold(name), ()))

    def standard_errors(self, model: Model, parameters: Values, node: Node | None, complain: Complain) -> Values:
        """Return the standard errors under the key `se`, and report any that do not match the parameters."""
        if node is None:
            return {}
        errors = self.schemas[model.name][1].read(node, "se", complain)
        for name, error in errors.items():
            if name in model.implied and name not in parameters and error:
                complain(node, f"se has {name}, which this item's model does not estimate. Remove it.")
            elif isinstance(error, tuple) and len(error) != len(parameters.get(name, error)):
                complain(node, f"se has {len(error)} values for {len(parameters[name])} {name}. Give one for each.")
        return {name: errors[name] for name in parameters if name in errors}

    def read_content(self, values: dict[str, Any], given: Given, part: Path | None, complain: Complain) -> None:
        """Check the item's options, key, picture and accepted flags, and update `values` in place.

        The options are counted, the key (right answer) is written as the labels of options, and the picture's name is
        replaced by the loaded picture.
        """
        options = values.get("options")
        if isinstance(options, int):
            values["option_count"] = values.pop("options")
        elif options:
            values["option_count"] = len(options)
            if values.get("key"):
                values["key"] = self.key_labels(values["key"], options, given["key"][1], complain)
        if name := values.pop("image", ""):
            try:
                values["image"] = self.images.load(name, part)
            except IccReportError as error:
                complain(given["image"][1], str(error))
        for code, reason in values.get("accept", {}).items():
            self.check_accepted(code, reason, given["accept"][1], complain)

    def key_labels(self, key: str, options: Mapping[str, str], node: Node, complain: Complain) -> str:
        """Return an item's right answer written as the labels of its options, such as "B".

        If that is not possible, report why and return the answer unchanged.
        """
        try:
            return key_as_labels(key, options)
        except IccReportError as error:
            complain(node, str(error))
            return key

    def check_accepted(self, code: str, reason: str, node: Node, complain: Complain) -> None:
        """Report an entry under an item's `accept` if its flag code is unknown, or if it gives no reason."""
        if code not in self.registry.flags:
            complain(node, f"accept names no known flag: {quoted(code)}. {suggest(code, self.registry.flags)}")
        elif not reason.strip():
            complain(node, f"accept gives no reason for {code}. Write one after the colon.")


def check_unestimated(values: Mapping[str, Any], has_numbers: bool, given: Given, complain: Complain) -> None:
    """Report an item that has the field `unestimated` but also a model or parameters, or whose marks are invalid."""
    if has_numbers:
        message = "This item has both the key unestimated and a model or parameters. Remove one or the other."
        complain(given["unestimated"][1], message)
    check_marks(values, None, given, complain)


def check_marks(values: Mapping[str, Any], categories: int | None, given: Given, complain: Complain) -> None:
    """Report any mistake in an item's scores, marks, mark_means and mark_range.

    `categories` is the number of categories in the item's model, or None if the item has no parameters.
    """
    marks = values.get("marks", ())
    count = categories or len(marks)
    for name in ("scores", "marks", "mark_means"):
        numbers = values.get(name)
        if numbers and (list(numbers) != sorted(set(numbers)) or len(numbers) != count):
            complain(given[name][1], f"{name} must be {count} rising numbers, one for each category.")
    if values.get("scores") and marks:
        complain(given["scores"][1], "scores and marks say the same thing. Keep marks.")
    if categories and not marks:
        for name in sorted({"mark_means", "mark_range"} & values.keys()):
            complain(given[name][1], f"{name} needs marks, the mark at which each category starts.")
    span = values.get("mark_range")
    if span and (len(span) != 2 or span[0] > span[1] or not all(span[0] <= mark <= span[1] for mark in marks)):
        message = "mark_range must be two numbers, the lowest and the highest mark, with all the marks between them."
        complain(given["mark_range"][1], message)
