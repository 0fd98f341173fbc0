"""This module selects items by the values of their fields, as `--where` asks."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

from icc_report.analysis.forms import Form
from icc_report.core.decisions import OUTCOMES
from icc_report.core.items import Item, meta_text
from icc_report.support.errors import IccReportError, quoted, suggest
from icc_report.support.text import fold

Where = Mapping[str, object]  # for each field, one value or several
Conditions = Mapping[str, Sequence[str]]
# for each field that is not stored in an item, how to get its values
Derived = Mapping[str, Callable[[Item], list[str]]]
FIELDS = ("id", "model", "scale", "topic")


def conditions(where: Where) -> Conditions:
    """Return the wanted values of each field as a list of strings. A bank's values are text, so 7 matches "7"."""
    listed = {}
    for name, wanted in where.items():
        values = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        listed[name] = [str(value) for value in values]
    return listed


def select(items: Sequence[Item], where: Conditions, derived: Derived) -> Sequence[Item]:
    """Return the items that have one of the wanted values in every named field.

    Letter case is ignored, unless some item has the value exactly as it was typed. An error is raised for an unknown
    field or value, and if no item is selected.
    """
    chosen = items
    for name, wanted in where.items():
        present = dict.fromkeys(value for item in items for value in _values(item, name, derived))
        if not present and fold(name) == "decision":
            raise IccReportError("To select items by their decision, pass --decisions FILE.")
        if not present:
            known = [*FIELDS, *derived, *dict.fromkeys(key for item in items for key in item.meta)]
            raise IccReportError(f"No item has a field {quoted(name)}. {suggest(name, known)}")
        if fold(name) == "decision" and "decision" in derived:  # any outcome may be asked for, even if no item has it
            present = dict.fromkeys(OUTCOMES)
        matches = set()
        for value in wanted:
            found = [value] if value in present else [other for other in present if fold(other) == fold(value)]
            if not found:
                raise IccReportError(f"No item has {name} = {quoted(value)}. {suggest(value, filter(None, present))}")
            matches.update(found)
        chosen = [item for item in chosen if matches.intersection(_values(item, name, derived))]
    if not chosen:
        named = " and ".join(f"{name} = {' or '.join(wanted)}" for name, wanted in where.items())
        raise IccReportError(f"No item meets the conditions{' together' if len(where) > 1 else ''}: {named}.")
    return chosen


def derived_fields(forms: Mapping[str, Form], outcomes: Mapping[str, str]) -> Derived:
    """Return the functions that give an item's status and, if there are any, its forms and its decision."""
    derived: dict[str, Callable[[Item], list[str]]] = {"status": _statuses_of}
    if forms:
        derived["form"] = partial(_forms_of, forms)
    if outcomes:
        derived["decision"] = lambda item: [outcomes[item.id]]
    return derived


def _statuses_of(item: Item) -> list[str]:
    """Return the item's status, and any field of that name in its meta."""
    return [item.status or "scored", *_meta_values(item, "status")]


def _forms_of(forms: Mapping[str, Form], item: Item) -> list[str]:
    """Return the names of the forms that have the item, and any other values of `form` in its meta."""
    from_meta = [name for name in _meta_values(item, "form") if name not in forms]
    return [name for name, form in forms.items() if item.id in form.ids] + from_meta


def _values(item: Item, name: str, derived: Derived) -> list[str]:
    """Return the item's values in the field `name`, which is in FIELDS, in `derived` or in the item's `meta`."""
    if fold(name) in FIELDS:
        return [getattr(item, fold(name))]
    if fold(name) in derived:
        return derived[fold(name)](item)
    return _meta_values(item, fold(name).removeprefix("meta."))


def _meta_values(item: Item, name: str) -> list[str]:
    """Return the values, as text, of the item's meta key that has this normalized name."""
    texts = []
    for key, value in item.meta.items():
        if fold(key) == name:
            entries = value if isinstance(value, list) else [value]
            texts += [meta_text(entry) for entry in entries]
    return texts
