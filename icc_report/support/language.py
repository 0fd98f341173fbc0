"""Translating the report's text, and printing its numbers.

Messages are written in English, in the words that suit a test. `locales/LANGUAGE.po` translates them.
`locales/LANGUAGE.survey.po` rewords the messages that need other words in a survey.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path

from icc_report.support.errors import IccReportError, suggest

LOCALES = Path(__file__).parent.parent / "locales"
FIELD = re.compile(r"\{(\w+)\}")
MINUS = "\N{MINUS SIGN}"
NO_VALUE_DASH = "\N{EN DASH}"  # printed where there is no value
# 0.235 is stored as 0.23499999999999999, which would round down. Multiplying by this factor makes it round up.
ROUND_UP_FACTOR = 1 + 1e-13

_current = ContextVar("translations", default=NullTranslations())  # noqa: B039 (never mutated)


def _(message: str, /, **values: object) -> str:
    """Return the message in the report's language, with each {field} replaced by the keyword of that name.

    A message that has no translation stays in English. For example: `_("It has {n} words.", n=12)`.
    """
    text = _current.get().gettext(message) if message else message
    return text.format_map(values) if values else text


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """Return the singular or plural message that suits the number `n`, translated and with its fields filled in.

    `one` and `many` are the English forms. The field {n} is printed with a thousands separator.
    """
    return _current.get().ngettext(one, many, n).format(n=f"{n:,}", **values)


def N_(message: str) -> str:  # noqa: N802 (gettext's name)
    """Return the message unchanged, so that it is listed in the .po files and can be translated later by `_`.

    Use it for a constant, which is defined before the report's language is known.
    """
    return message


def languages() -> list[str]:
    """Return the codes of the languages that have a .po file of translations, such as en and zh-CN."""
    return sorted({path.name.partition(".")[0].replace("_", "-") for path in LOCALES.glob("*.po")})


def find_language(name: str) -> str:
    """Return a language's standard code. Raise IccReportError if there is no translation into the language.

    For example, zh_cn and zh give zh-CN, and en-GB gives en.
    """
    wanted = name.strip().replace("_", "-").casefold()
    for known in languages():
        if known.casefold() in (wanted, wanted.partition("-")[0]) or known.startswith(wanted + "-"):
            return known
    raise IccReportError(f"There is no translation into '{name}'. {suggest(name, languages())}")


@contextmanager
def use_language(language: str, kind: str, plugin_locales: tuple[Path, ...] = ()) -> Iterator[None]:
    """Make `_` and `ngettext` translate into `language` within a `with` block.

    `kind` is "test" or "survey". `plugin_locales` are the folders of the plugins' .po files.
    """
    token = _current.set(_translations(language, kind, plugin_locales))
    try:
        yield
    finally:
        _current.reset(token)


@cache
def _translations(language: str, kind: str, plugin_locales: tuple[Path, ...]) -> NullTranslations:
    """Return the translations from all of a language's .po files. The wording for `kind` is looked up first."""
    stem = language.replace("-", "_")
    paths = [folder / name for name in (f"{stem}.{kind}.po", f"{stem}.po") for folder in (LOCALES, *plugin_locales)]
    catalogues = [_compile(path) for path in paths if path.exists()]
    if not catalogues:
        return NullTranslations()
    first, *others = catalogues
    for other in others:
        first.add_fallback(other)
    return first


def _compile(path: Path) -> NullTranslations:
    """Read a .po file. Raise IccReportError if it is invalid, or if a translation has an unknown field."""
    import polib

    try:
        catalogue = polib.pofile(str(path), encoding="utf-8")
        # gettext decodes by this header, which a short catalogue may lack.
        catalogue.metadata["Content-Type"] = "text/plain; charset=utf-8"
        translations = GNUTranslations(BytesIO(catalogue.to_binary()))
    except (ValueError, OSError) as error:
        raise IccReportError(f"{path}: this is not a catalogue in UTF-8 ({error}).") from error
    for entry in catalogue:
        if entry.obsolete:
            continue
        unknown = _fields(entry.msgstr, *entry.msgstr_plural.values()) - _fields(entry.msgid, entry.msgid_plural)
        if unknown:
            raise IccReportError(
                f"{path}:{entry.linenum or 1}: the message has no field {{{min(unknown)}}}. "
                "In the translation, use only the fields of the English message."
            )
    return translations


def _fields(*texts: str) -> set[str]:
    return {name for text in texts for name in FIELD.findall(text)}


def rounded(value: float, digits: int = 2) -> float:
    """Return the number that `decimal` prints: rounded to `digits` decimals, with halves away from zero.

    Compare this number with a cut-off, so that a label or a flag agrees with the printed number.
    """
    return round(float(value) * ROUND_UP_FACTOR, digits)


def decimal(value: float | None, digits: int = 2) -> str:
    """Return a number as text with `digits` decimals and a true minus sign, or a dash for None.

    Halves are rounded away from zero. A value that rounds to zero has no minus sign.
    """
    return NO_VALUE_DASH if value is None else f"{value * ROUND_UP_FACTOR:z.{digits}f}".replace("-", MINUS)


def brief(value: float) -> str:
    """Return a number as text without trailing zeros, with at most seven significant digits.

    Use it for a number that the user typed, such as a mark or a cut score.
    """
    return f"{value * ROUND_UP_FACTOR:z.7g}".replace("-", MINUS)


def percent(share: float) -> str:
    """Return a proportion from 0 to 1 as a whole percentage, such as "73%"."""
    return f"{share * ROUND_UP_FACTOR:z.0%}"


def sentences(parts: Iterable[str]) -> str:
    """Return the sentences joined into one text, without the empty ones.

    A space separates them, except after a Chinese full stop.
    """
    return " ".join(filter(None, parts)).replace("\N{IDEOGRAPHIC FULL STOP} ", "\N{IDEOGRAPHIC FULL STOP}")


def listing(words: Sequence[str]) -> str:
    """Return one or more words as a list in the report's language, such as "a, b and c"."""
    if len(words) == 1:
        return words[0]
    return _("{first} and {last}", first=_(", ").join(words[:-1]), last=words[-1])


def some_of(words: Sequence[str], most: int = 12) -> str:
    """Return the words as `listing` does, but shorten a list of more than `most`, as in "a, b and 9 others"."""
    if len(words) <= most:
        return listing(words)
    return listing([*words[: most - 2], _("{n} others", n=f"{len(words) - most + 2:,}")])


def p_value(p: float) -> str:
    """Return a p-value as text, such as "p = 0.031" or "p < 0.001"."""
    return "p\xa0<\xa00.001" if p < 0.001 else f"p\xa0=\xa0{decimal(p, 3)}"


def heading(name: str) -> str:
    """Return the default title of a flag, an interpreter or a statistic: 'long-stem' gives 'Long stem'."""
    return _(name.replace("-", " ").replace("_", " ").capitalize())
