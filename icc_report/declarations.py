"""What a plugin must get right when it declares its hooks and values."""

import inspect
import re
from collections.abc import Mapping
from pathlib import Path

import pluggy

from icc_report.bank.schema import ITEM
from icc_report.errors import suggest
from icc_report.hooks import ContractError, Cutoffs, Importer, Interpreter, Model, Parameter, Section, Writer

Contribution = Model | Interpreter | Importer | Writer | Section

HOOKS: dict[str, type[Contribution]] = {
    "icc_models": Model,
    "icc_interpreters": Interpreter,
    "icc_importers": Importer,
    "icc_writers": Writer,
    "icc_sections": Section,
}


def names_of(value: Contribution) -> list[str]:
    """The names that a value claims: no other value of its kind may share one."""
    if isinstance(value, Writer):
        return [value.suffix.casefold()]
    aliases = value.aliases if isinstance(value, Model) else ()
    return [name.casefold() for name in (value.name, *aliases)]


def cause_of(error: BaseException) -> str:
    """What went wrong in a plugin, without a full stop."""
    return (str(error) if isinstance(error, ContractError) else f"{type(error).__name__}: {error}").rstrip(".")


def check_hook_names(plugin: object, manager: pluggy.PluginManager) -> None:
    """pluggy passes over a hook that is misspelt or lacks its decorator; say so instead."""
    found = False
    for name in dir(plugin):
        options = manager.parse_hookimpl_opts(plugin, name)
        if options is None and name in HOOKS:
            raise ContractError(f"{name} needs @hookimpl on the line above it")
        if options is not None and (options.get("specname") or name) not in HOOKS:
            raise ContractError(f"there is no hook '{name}'. {suggest(name, HOOKS)}")
        found = found or options is not None
    if not found:
        raise ContractError(f"it has no function marked @hookimpl. The hooks are {', '.join(HOOKS)}")


def check_declaration(value: Contribution, kind: type[Contribution], hook: str) -> None:
    if type(value) is not kind:
        raise ContractError(f"{hook} must return a list of {kind.__name__}, but gave {type(value).__name__}")
    if not re.fullmatch(r"\w[\w.-]*", value.name):
        raise ContractError(f"the name '{value.name}' must be letters, digits, '-' and '_'")
    if (folder := getattr(value, "translations", None)) and not Path(folder).is_dir():
        raise ContractError(f"the translations of '{value.name}' are not in {folder}")
    if isinstance(value, Writer) and not re.fullmatch(r"\.\w+", value.suffix):
        raise ContractError(f"the suffix '{value.suffix}' must be a dot and letters, such as '.txt'")
    for catalogue in Path(folder).glob("*-*.po") if folder else ():
        raise ContractError(f"the catalogue {catalogue.name} must be named {catalogue.name.replace('-', '_')}")
    if isinstance(value, Interpreter) and not isinstance(value.cutoffs, Cutoffs):
        raise ContractError(
            f"the cutoffs of '{value.name}' must be a Cutoffs, such as Cutoffs({{'low': 0, 'high': 1}})"
        )
    if not isinstance(getattr(value, "flags", {}), Mapping):
        raise ContractError(f"the flags of '{value.name}' must be a dict of each flag's rule by its code")
    if (
        isinstance(value, Section)
        and isinstance(value.template, str)
        and re.fullmatch(r"\S+\.(j2|html)", value.template)
    ):
        raise ContractError(f"a template's file must be a Path, such as Path(__file__).with_name('{value.template}')")
    if isinstance(value, Model):
        _check_model(value)


def _check_model(model: Model) -> None:
    if not model.parameters or not all(isinstance(parameter, Parameter) for parameter in model.parameters):
        raise ContractError(f"the parameters of '{model.name}' must be a list such as [Parameter('b')]")
    if re.search(r"[\a\b\f\r\t\v]", model.formula):
        raise ContractError(f"the formula of '{model.name}' lost a backslash. Write it as r'...'")
    names = [parameter.name for parameter in model.parameters]
    for parameter in model.parameters:
        if parameter.name.casefold() in {*ITEM.spellings, "theta"}:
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
