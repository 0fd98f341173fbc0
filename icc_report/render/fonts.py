"""Advice for when no installed font has a character: a report must never ship with boxes in it."""

from collections.abc import Iterable
from unicodedata import east_asian_width

from icc_report.errors import some


def missing_glyphs(characters: Iterable[str]) -> str:
    missing = sorted(set(characters))
    is_chinese = any(character.isalpha() and east_asian_width(character) == "W" for character in missing)
    font, package = ("Noto Sans CJK SC", "fonts-noto-cjk") if is_chinese else ("the Noto fonts", "fonts-noto")
    named = some(f"{character} (U+{ord(character):04X})" for character in missing)
    return f"No installed font has {named}. Install {font}; on Debian or Ubuntu: sudo apt-get install {package}."
