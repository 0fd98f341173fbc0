"""Choosing items by their fields."""

from collections.abc import Iterable, Mapping, Sequence

from icc_report.analysis.forms import Form
from icc_report.core.items import Item, meta_text
from icc_report.support.errors import IccReportError, quoted, suggest
from icc_report.support.text import fold

Where = Mapping[str, object]  # by field, a value or several
FIELDS = ("id", "model", "scale", "topic")


def conditions(where: Where) -> dict[str, list[str]]:
    """A bank's values are text, so 7 finds "7"."""
    listed = {}
    for name, wanted in where.items():
        values = wanted if isinstance(wanted, Iterable) and not isinstance(wanted, str) else [wanted]
        listed[name] = [str(value) for value in values]
    return listed


def select(items: Sequence[Item], where: Where, forms: Mapping[str, Form]) -> Sequence[Item]:
    """The items that match every field, each in any of its values. Case matters only if it tells values apart."""
    chosen = items
    for name, wanted in conditions(where).items():
        present = dict.fromkeys(value for item in items for value in _values(item, name, forms))
        if not present:
            known = [*FIELDS, *(["form"] if forms else []), *dict.fromkeys(key for item in items for key in item.meta)]
            raise IccReportError(f"No item has a field {quoted(name)}. {suggest(name, known)}")
        matches = set()
        for value in wanted:
            found = [value] if value in present else [other for other in present if fold(other) == fold(value)]
            if not found:
                raise IccReportError(f"No item has {name} = {quoted(value)}. {suggest(value, filter(None, present))}")
            matches.update(found)
        chosen = [item for item in chosen if matches.intersection(_values(item, name, forms))]
    if not chosen:
        raise IccReportError(f"No item meets the conditions on {' and '.join(where)} together.")
    return chosen


def _values(item: Item, name: str, forms: Mapping[str, Form]) -> list[str]:
    if fold(name) in FIELDS:
        return [getattr(item, fold(name))]
    texts = [title for title, form in forms.items() if item.id in form.ids] if fold(name) == "form" else []
    for key, value in item.meta.items():
        if fold(key) == fold(name).removeprefix("meta."):
            entries = value if isinstance(value, list) else [value]
            texts += [meta_text(entry) for entry in entries]
    return texts
