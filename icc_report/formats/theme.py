"""The stylesheet's variables, read back for the charts, which a page's CSS does not reach."""

import logging
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from icc_report.support.errors import IccReportError, quoted, suggest

Theme = dict[str, str]

NOT_FOR_CHARTS = re.compile(r"/\*.*?\*/|@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", re.DOTALL)

log = logging.getLogger(__name__)


def load_theme(templates: Path | None = None) -> Theme:
    ours = (files("icc_report.templates") / "style" / "variables.css").read_text("utf-8")
    theme = {name: value for name, value, _ in _variables(ours)}
    known, places = list(theme), {}
    if templates and (sheet := templates / "theme.css").is_file():
        for name, value, line in _variables(css := sheet.read_text("utf-8-sig", "replace")):
            theme[name], places[name] = value, f"{sheet}:{line}: --{name}"
            if name not in known and f"var(--{name}" not in css:
                log.warning("%s is not used. %s", places[name], suggest(name, known))
    for name in [*(name for name in theme if name not in known), *known]:
        theme[name] = re.sub(r"var\(--([\w-]+)\)", lambda used: theme.get(used[1], used[0]), theme[name])
        if name in places and name in known and "font" not in name:
            theme[name] = _hex(theme[name], places[name])
    return theme


def _variables(css: str) -> Iterator[tuple[str, str, int]]:
    light = NOT_FOR_CHARTS.sub(lambda match: "\n" * match[0].count("\n"), css)
    for match in re.finditer(r"(?<![\w-])--([\w-]+)\s*:\s*([^;}!]+)", light):
        yield match[1], " ".join(match[2].split()), light.count("\n", 0, match.start()) + 1


def _hex(colour: str, where: str) -> str:
    from PIL.ImageColor import getrgb

    try:
        return "#" + bytes(getrgb(colour)).hex()
    except ValueError:
        raise IccReportError(f"{where} is {quoted(colour)}. Write a colour such as #1b5a96 or teal.") from None


def font_families(theme: Theme) -> list[str]:
    return [family.strip(" '\"") for family in f"{theme['font']}, {theme['fallback-fonts']}".split(",")]


def series_colours(theme: Theme) -> list[str]:
    return [theme[f"series-{number}"] for number in range(1, 7)]
