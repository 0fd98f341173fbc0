"""Reading names and numbers as people type them."""

import re
from functools import lru_cache

NUMBER = re.compile(r"[-+]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?")
THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2},000")  # here the comma may be a thousands separator
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufffe\uffff]")
TYPOGRAPHY = str.maketrans("\u2212\u2013\uff0d\uff0e", "---.")  # other kinds of minus sign and decimal point


def fold(text: str) -> str:
    """Return a name in lower case and without outer spaces, which is the form in which names are compared."""
    return text.strip().casefold()


def printable(text: str) -> str:
    """Return a text without its control characters, except tabs and line breaks.

    A terminal would treat control characters as commands.
    """
    return CONTROL.sub("", text)


@lru_cache(maxsize=256)  # the cells of a table repeat a few values many times
def to_number(text: str) -> float | None:
    """Return the number that a text holds, or None if the text is not a number.

    The number may have a decimal point or a decimal comma, and a hyphen, a dash or a true minus sign.
    """
    if not text.isascii():
        text = text.translate(TYPOGRAPHY)
    text = text.strip()
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else None
