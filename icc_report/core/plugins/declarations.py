"""Checking that a plugin declares its hooks, and the objects that they return, correctly."""

import inspect
import re
from collections.abc import Mapping
from pathlib import Path

import pluggy

from icc_report.core.items import ITEM_FIELDS, PARAMETER_SPELLINGS
from icc_report.core.plugins.hooks import (
    SHOWN_IN,
    ContractError,
    Cutoffs,
    Importer,
    Interpreter,
    Model,
    Parameter,
    ResponseImporter,
    Section,
    Statistic,
    Writer,
)
from icc_report.support.errors import suggest

# A value that a hook returns.
Contribution = Model | Interpreter | Importer | ResponseImporter | Writer | Section | Statistic

HOOKS: dict[str, type[Contribution]] = {
    "icc_models": Model,
    "icc_interpreters": Interpreter,
    "icc_statistics": Statistic,
    "icc_importers": Importer,
    "icc_response_importers": ResponseImporter,
    "icc_writers": Writer,
    "icc_sections": Section,
}


def claimed_names(value: Contribution) -> list[str]:
    """Return the names under which a model, writer and so on is registered. No two of one kind may share a name."""
    if isinstance(value, Writer):
        return [value.suffix.casefold()]
    if isinstance(value, Statistic):
        return [f"{value.name} per {value.per}"]
    aliases = value.aliases if isinstance(value, Model) else ()
    return [name.casefold() for name in (value.name, *aliases)]


def kind_name(kind: type) -> str:
    """Return the name of a class as lower-case words, such as "response importer"."""
    return re.sub(r"\B(?=[A-Z])", " ", kind.__name__).lower()


def describe_error(error: BaseException) -> str:
    """Return a description of an exception from a plugin, without a final full stop."""
    return (str(error) if isinstance(error, ContractError) else f"{type(error).__name__}: {error}").rstrip(".")


def check_hook_names(plugin: object, manager: pluggy.PluginManager) -> None:
    """Raise ContractError if a plugin has no hook, misspells a hook's name, or omits @hookimpl.

    pluggy itself would ignore such a function without a message.
    """
    found = False
    for name in dir(plugin):
        options = manager.parse_hookimpl_opts(plugin, name)
        if options is None and name in HOOKS:
            raise ContractError(f"{name} needs @hookimpl on the line above it")
        if options is not None and not options.get("optionalhook") and (options.get("specname") or name) not in HOOKS:
            raise ContractError(f"there is no hook '{name}'. {suggest(name, HOOKS)}")
        found = found or options is not None
    if not found:
        raise ContractError(f"it has no function with the decorator @hookimpl. The hooks are {', '.join(HOOKS)}")


def check_declaration(value: Contribution, kind: type[Contribution], hook: str) -> None:
    """Raise ContractError if a value that `hook` returned is not a valid instance of `kind`."""
    if type(value) is not kind:
        raise ContractError(f"{hook} must return a list of {kind.__name__}, but gave {type(value).__name__}")
    if not re.fullmatch(r"\w[\w.-]*", value.name):
        raise ContractError(f"the name '{value.name}' must be letters, digits, '-' and '_'")
    if folder := getattr(value, "translations", None):
        _check_translations(Path(folder), value.name)
    if not isinstance(getattr(value, "flags", {}), Mapping):
        raise ContractError(f"the flags of '{value.name}' must be a dict of each flag's rule by its code")
    if isinstance(value, Model):
        _check_model(value)
    elif isinstance(value, Interpreter) and not isinstance(value.cutoffs, Cutoffs):
        example = "Cutoffs({'low': 0, 'high': 1})"
        raise ContractError(f"the cutoffs of '{value.name}' must be a Cutoffs, such as {example}")
    elif isinstance(value, Statistic):
        _check_statistic(value)
    elif isinstance(value, Section):
        _check_section(value)
    elif isinstance(value, Writer):
        _check_writer(value)


def _check_translations(folder: Path, name: str) -> None:
    if not folder.is_dir():
        raise ContractError(f"the translations of '{name}' are not in {folder}")
    if misnamed := next(folder.glob("*-*.po"), None):
        raise ContractError(f"the catalogue {misnamed.name} must be named {misnamed.name.replace('-', '_')}")


def _check_statistic(statistic: Statistic) -> None:
    if statistic.per not in ("item", "scale"):
        raise ContractError(f"per='{statistic.per}' must be 'item' or 'scale'")
    if isinstance(statistic.places, str) or not set(statistic.places) <= set(SHOWN_IN):
        raise ContractError(f"the places of '{statistic.name}' must be a list from: {', '.join(SHOWN_IN)}")


def _check_section(section: Section) -> None:
    template = section.template
    if isinstance(template, str) and re.fullmatch(r"\S+\.(j2|html)", template):
        raise ContractError(f"a template's file must be a Path, such as Path(__file__).with_name('{template}')")


def _check_writer(writer: Writer) -> None:
    if not re.fullmatch(r"\.\w+", writer.suffix):
        raise ContractError(f"the suffix '{writer.suffix}' must be a dot and letters, such as '.txt'")
    if not (writer.write or writer.document):
        raise ContractError(f"the writer '{writer.name}' needs a function, as write or as document")


def _check_model(model: Model) -> None:
    if not model.parameters or not all(isinstance(parameter, Parameter) for parameter in model.parameters):
        raise ContractError(f"the parameters of '{model.name}' must be a list such as [Parameter('b')]")
    if re.search(r"[\a\b\f\r\t\v]", model.formula):
        raise ContractError(f"the formula of '{model.name}' lost a backslash. Write it as r'...'")
    names = [parameter.name for parameter in model.parameters]
    for parameter in model.parameters:
        if parameter.name.casefold() in {*ITEM_FIELDS, *PARAMETER_SPELLINGS, "theta"}:
            raise ContractError(f"the parameter name '{parameter.name}' is reserved. Choose another")
        if [name.casefold() for name in names].count(parameter.name.casefold()) > 1:
            raise ContractError(f"'{model.name}' has two parameters named '{parameter.name}'")
        if parameter.per not in (None, "step", "category"):
            raise ContractError(f"per='{parameter.per}' must be 'step' or 'category'")
        if parameter.name in model.implied and (parameter.per or not parameter.allows(model.implied[parameter.name])):
            raise ContractError(f"the default of '{parameter.name}' must be one number within its bounds")
    try:
        inspect.signature(model.curve).bind(0, **dict.fromkeys(names))
    except TypeError as error:
        raise ContractError(f"the curve of '{model.name}' must take (theta, {', '.join(names)}): {error}") from None
