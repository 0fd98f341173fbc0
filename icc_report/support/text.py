"""Words and numbers as people type them."""

import re
from functools import lru_cache

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},000")
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
TYPOGRAPHY = str.maketrans("\u2212\u2013\uff0d\uff0e", "---.")


def fold(text: str) -> str:
    """The form in which two names are the same."""
    return text.strip().casefold()


def printable(text: str) -> str:
    """Return a text without control characters, which a terminal would obey. Tabs and line breaks stay."""
    return CONTROL.sub("", text)


@lru_cache(maxsize=256)  # the columns of a table repeat the same few cells
def to_number(text: str) -> float | None:
    """A number with a decimal point or comma, and any kind of minus."""
    if not text.isascii():
        text = text.translate(TYPOGRAPHY)
    text = text.strip()
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None
