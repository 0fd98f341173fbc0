"""Describe the bank format as JSON Schema, so that editors can complete and check a bank."""

from collections.abc import Iterable

from icc_report.bank.fields import Json, Record
from icc_report.bank.schema import ITEM, PROSE, bank_schema, error_schema, parameter_schema
from icc_report.core.items import DRAFT
from icc_report.core.plugins.hooks import Model
from icc_report.core.plugins.registry import Registry, as_registry
from icc_report.support.language import languages


def json_schema(plugins: Registry | Iterable[object] = ()) -> Json:
    """Return the JSON Schema of a bank, with the models of the installed plugins and of `plugins`."""
    registry = as_registry(plugins)
    models = list(registry.models.values())
    item = ITEM.json()
    fields = item["properties"]
    fields["model"] |= {"enum": [name for model in models for name in _names(model)]}
    fields["accept"] |= {"properties": dict.fromkeys(registry.flags, PROSE.json())}
    fields["se"] |= {
        "type": "object",
        "properties": _merged_properties(map(error_schema, models)),
        "additionalProperties": False,
    }
    item["properties"] = fields | _merged_properties(map(parameter_schema, models))
    item["allOf"] = [_model_rule(model, list(fields)) for model in models]
    items = {"type": "array", "items": {"$ref": "#/definitions/item"}, "minItems": 1}
    bank: Json = bank_schema(registry).json()
    bank["anyOf"] = [{"required": [key]} for key in ("items", "include", "sittings") if key in bank["properties"]]
    bank["properties"]["items"] = items
    bank["properties"]["language"] |= {"examples": languages()}
    keys_only_of_a_bank = [{"required": [key]} for key in bank["properties"] if key not in item["properties"]]
    return {
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "An icc-report item bank",
        "if": {"type": "array"},
        "then": items,
        # A part of a bank may be one item alone.
        "else": {"if": {"anyOf": keys_only_of_a_bank}, "then": bank, "else": items["items"]},
        "definitions": {"item": item},
    }


def _names(model: Model) -> list[str]:
    """Return a model's name and aliases, each also in capitals."""
    return list(dict.fromkeys(form for name in (model.name, *model.aliases) for form in (name, name.upper())))


def _merged_properties(records: Iterable[Record]) -> Json:
    """Return the JSON Schema for each YAML key that any of the records allows.

    If the records have different schemas for one key, its value may match any of them.
    """
    forms: dict[str, list[Json]] = {}
    for record in records:
        for name, form in record.json()["properties"].items():
            if form not in forms.setdefault(name, []):
                forms[name].append(form)
    return {name: found[0] if len(found) == 1 else {"anyOf": found} for name, found in forms.items()}


def _model_rule(model: Model, item_fields: list[str]) -> Json:
    """Return the JSON Schema rule that says which fields an item with this model may have, and which it must have."""
    parameters = parameter_schema(model)
    needed = [name for name in model.free if name not in model.implied]
    requirements: list[Json | bool] = [True]  # allOf may not be empty
    for name in needed:
        spellings = [key for key in parameters.json()["properties"] if parameters.name(key) == name]
        requirements.append({"anyOf": [{"required": [key]} for key in spellings]})
    return {
        "if": {"properties": {"model": {"enum": _names(model)}}, "required": ["model"]},
        "then": {
            "properties": dict.fromkeys(item_fields, True) | parameters.json()["properties"],
            "additionalProperties": False,
            "if": {"properties": {"status": {"const": DRAFT}}, "required": ["status"]},
            "else": {"allOf": requirements},
        },
    }
