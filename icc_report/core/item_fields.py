"""Declaring the fields of an item.

The bank's schema and writer, redaction, comparison, JSON, and the writer and importer of spreadsheets all follow these
declarations.
"""

from dataclasses import field, fields
from typing import Any, Literal, NamedTuple

# A field of the kind "special" needs its own code wherever it is read or written.
Kind = Literal["name", "text", "choice", "yes or no", "number", "numbers", "whole numbers", "special"]


class ItemField(NamedTuple):
    """The declaration of one field of `Item`, which is also a key of an item in a bank."""

    kind: Kind
    help: str  # the description in the JSON Schema, which text editors show
    title: str  # the field's name in a comparison of two banks
    public: bool  # whether a redacted copy keeps it
    choices: tuple[str, ...]


def item_field(
    default: Any, kind: Kind, help: str, *, title: str = "", public: bool = False, choices: tuple[str, ...] = ()
) -> Any:
    """Declare a field of `Item` that a bank's file may set. A redacted report hides it unless it is `public`."""
    return field(default_factory=lambda: default, metadata={ItemField: ItemField(kind, help, title, public, choices)})


def declared_fields(record: type) -> dict[str, ItemField]:
    """Return the declaration of each field that has one, by the field's name."""
    return {each.name: each.metadata[ItemField] for each in fields(record) if ItemField in each.metadata}
