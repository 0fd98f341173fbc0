"""Putting links and bold words into a translated sentence."""

from collections.abc import Sequence

from icc_report.core.blocks import Span
from icc_report.support.language import FIELD, _


def filled(message: str, **values: str | Span) -> list[str | Span]:
    """The message with each {field} replaced, which leaves a span as a span."""
    parts = FIELD.split(message)  # text and fields' names by turns
    return [values[part] if at % 2 else part for at, part in enumerate(parts)]


def with_commas(spans: Sequence[Span]) -> list[str | Span]:
    listed: list[str | Span] = []
    for span in spans:
        listed += [span, _(", ")]
    return listed[:-1]
