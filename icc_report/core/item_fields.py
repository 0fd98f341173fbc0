"""How a field of an item is declared.

The bank's schema and writer, redaction, comparison, JSON, the sheets and their importer all work from this.
"""

from dataclasses import field, fields
from typing import Any, Literal, NamedTuple

# A field of the kind "special" has code of its own wherever it is read or written.
Kind = Literal["name", "text", "choice", "yes or no", "number", "numbers", "whole numbers", "special"]


class ItemField(NamedTuple):
    """One key of an item in a bank."""

    kind: Kind
    help: str  # shown by editors
    title: str  # what a comparison calls it
    public: bool  # whether a redacted copy keeps it
    choices: tuple[str, ...]


def item_field(
    default: Any, kind: Kind, help: str, *, title: str = "", public: bool = False, choices: tuple[str, ...] = ()
) -> Any:
    """Declare a field of `Item` as a key of the bank. It is secret unless it is declared public."""
    return field(default_factory=lambda: default, metadata={ItemField: ItemField(kind, help, title, public, choices)})


def declared_fields(record: type) -> dict[str, ItemField]:
    """Return the declaration of each field that has one, by the field's name."""
    return {each.name: each.metadata[ItemField] for each in fields(record) if ItemField in each.metadata}
