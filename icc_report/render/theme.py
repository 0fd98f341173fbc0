"""The stylesheet's variables, read back for the charts, which a page's CSS does not reach."""

import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from icc_report.errors import IccReportError, quoted

Theme = dict[str, str]

NOT_FOR_CHARTS = re.compile(r"/\*.*?\*/|@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", re.DOTALL)


def load_theme(templates: Path | None = None) -> Theme:
    ours = (files("icc_report.templates") / "style" / "variables.css").read_text("utf-8")
    theme = {name: value for name, value, _ in _variables(ours)}
    if templates and (sheet := templates / "theme.css").is_file():
        colours = {name for name, value in theme.items() if value.startswith("#")}
        for name, value, line in _variables(sheet.read_text("utf-8-sig", "replace")):
            value = re.sub(r"var\(--([\w-]+)\)", lambda used: theme.get(used[1], used[0]), value)
            theme[name] = _hex(value, f"{sheet}:{line}: --{name}") if name in colours else value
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
