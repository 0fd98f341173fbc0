"""Put links and bold words into a translated sentence."""

from collections.abc import Sequence

from icc_report.core.blocks import Span
from icc_report.support.language import FIELD, _


def filled(message: str, **values: str | Span) -> list[str | Span]:
    """Split a message into parts, with each {field} replaced by its value. A Link or bold text keeps its type."""
    parts = FIELD.split(message)  # text and the names of fields alternate
    return [values[part] if index % 2 else part for index, part in enumerate(parts)]


def with_commas(spans: Sequence[Span]) -> list[str | Span]:
    """Return the links or other pieces of text, with the report language's comma between them."""
    listed: list[str | Span] = []
    for span in spans:
        listed += [span, _(", ")]
    return listed[:-1]
