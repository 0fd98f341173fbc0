"""The report's words and numbers, in its language.

Messages are written for a test, in English. `locales/LANGUAGE.po` translates them, and
`locales/LANGUAGE.survey.po` rewords those that a survey says differently.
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
NOTHING = "\N{EN DASH}"
NUDGE = 1 + 1e-13  # 0.235 is stored as 0.23499999999999999; this carries such a number past the half

_current = ContextVar("translations", default=NullTranslations())  # noqa: B039 (never mutated)


def _(message: str, /, **values: object) -> str:
    """Translate a message and fill in its {fields}."""
    text = _current.get().gettext(message) if message else message
    return text.format_map(values) if values else text


def ngettext(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate a message about {n} things."""
    return _current.get().ngettext(one, many, n).format(n=f"{n:,}", **values)


def N_(message: str) -> str:  # noqa: N802 (gettext's name)
    """Mark a message that is translated later, when the language is known."""
    return message


def languages() -> list[str]:
    return sorted({path.name.partition(".")[0].replace("_", "-") for path in LOCALES.glob("*.po")})


def find_language(name: str) -> str:
    """The catalogue's own spelling of a language: zh_cn and zh give zh-CN, and en-GB gives en."""
    wanted = name.strip().replace("_", "-").casefold()
    for known in languages():
        if known.casefold() in (wanted, wanted.partition("-")[0]) or known.startswith(wanted + "-"):
            return known
    raise IccReportError(f"There is no translation into '{name}'. {suggest(name, languages())}")


@contextmanager
def speaking(language: str, kind: str, plugin_locales: tuple[Path, ...] = ()) -> Iterator[None]:
    """Within this block, `_` speaks the language, about a test or a survey."""
    token = _current.set(_translations(language, kind, plugin_locales))
    try:
        yield
    finally:
        _current.reset(token)


@cache
def _translations(language: str, kind: str, plugin_locales: tuple[Path, ...]) -> NullTranslations:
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
        strays = _fields(entry.msgstr, *entry.msgstr_plural.values()) - _fields(entry.msgid, entry.msgid_plural)
        if strays:
            raise IccReportError(f"{path}:{entry.linenum or 1}: the message has no field {{{min(strays)}}}.")
    return translations


def _fields(*texts: str) -> set[str]:
    return {name for text in texts for name in FIELD.findall(text)}


def rounded(value: float, digits: int = 2) -> float:
    """Round a number as it is written in decimal, with halves away from zero. Figures, labels and flags all do so."""
    return round(float(value) * NUDGE, digits)


def decimal(value: float | None, digits: int = 2) -> str:
    """A number as printed: a true minus sign, and none before a zero."""
    return NOTHING if value is None else f"{value * NUDGE:z.{digits}f}".replace("-", MINUS)


def brief(value: float) -> str:
    """A number that the user chose, without trailing zeros."""
    return f"{value * NUDGE:z.7g}".replace("-", MINUS)


def percent(share: float) -> str:
    return f"{share * NUDGE:z.0%}"


def sentences(parts: Iterable[str]) -> str:
    """Join sentences, without a space after a full-width stop."""
    return " ".join(filter(None, parts)).replace("\N{IDEOGRAPHIC FULL STOP} ", "\N{IDEOGRAPHIC FULL STOP}")


def listing(words: Sequence[str]) -> str:
    if len(words) == 1:
        return words[0]
    return _("{first} and {last}", first=_(", ").join(words[:-1]), last=words[-1])


def some_of(words: Sequence[str], most: int = 12) -> str:
    """Like `listing`, but a long list ends in how many others there are."""
    if len(words) <= most:
        return listing(words)
    return listing([*words[: most - 2], _("{n} others", n=f"{len(words) - most + 2:,}")])


def p_value(p: float) -> str:
    return "p\xa0<\xa00.001" if p < 0.001 else f"p\xa0=\xa0{decimal(p, 3)}"


def heading(name: str) -> str:
    """The default title of a flag, an interpreter or a statistic: 'long-stem' becomes 'Long stem'."""
    return _(name.replace("-", " ").replace("_", " ").capitalize())
