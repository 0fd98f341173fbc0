"""Read the stylesheet's CSS variables, so that charts and Word files can use the same colours and fonts."""

import logging
import re
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path
from typing import Any, NamedTuple

import tinycss2

from icc_report.support.errors import IccReportError, quoted, suggest

Theme = dict[str, str]

WHOLE_PAGE = {":root", "html", "html:root"}  # the selectors whose variables the charts follow
REFERENCE = re.compile(r"var\(--([\w-]+)\)")
JINJA = re.compile(r"\{\{.*?\}\}|\{%.*?%\}|\{#.*?#\}", re.DOTALL)
SERIES = 6

log = logging.getLogger(__name__)


class CssVariable(NamedTuple):
    """A CSS variable's name without the two dashes, its value, and the line that sets it."""

    name: str
    value: str
    line: int


def load_theme(templates: Path | None = None) -> Theme:
    """Return the value of each CSS variable. A theme.css in the `templates` folder overrides the defaults."""
    css = (files("icc_report.templates") / "style" / "variables.css").read_text("utf-8")
    defaults = {variable.name: variable.value for variable in _variables(css)}
    theme = dict(defaults)
    locations = {}  # of the user's variables, for messages
    if templates and (templates / "theme.css").is_file():
        sheet = templates / "theme.css"
        css = sheet.read_text("utf-8-sig", "replace")
        for name, value, line in _variables(css):
            theme[name] = value
            locations[name] = f"{sheet}:{line}: --{name}"
            if name not in defaults and f"var(--{name}" not in css:
                log.warning("%s is not used. %s", locations[name], suggest(name, defaults))

    # The user's own variables come first, as the standard ones may refer to them.
    users_own = [name for name in theme if name not in defaults]
    for name in [*users_own, *defaults]:
        theme[name] = REFERENCE.sub(lambda used: theme.get(used[1], used[0]), theme[name])
        is_colour = name in defaults and "font" not in name
        if is_colour and name in locations:
            theme[name] = _hex(theme[name], locations[name])
    return theme


def _variables(css: str) -> Iterator[CssVariable]:
    """Yield the variables that are set for the whole page, outside any @media rule."""
    # A theme.css is a template too, and the braces and quotes of its tags would confuse the CSS parser.
    css = JINJA.sub(lambda tag: "\n" * tag[0].count("\n"), css)
    for rule in tinycss2.parse_stylesheet(css):
        if rule.type != "qualified-rule" or not _selects_whole_page(rule):
            continue
        for declaration in tinycss2.parse_blocks_contents(rule.content):
            if declaration.type == "declaration" and declaration.name.startswith("--"):
                yield CssVariable(
                    declaration.name.removeprefix("--"), _text(declaration.value), declaration.source_line
                )


def _selects_whole_page(rule: Any) -> bool:
    selectors = _text(rule.prelude).lower().split(",")
    return any(selector.strip() in WHOLE_PAGE for selector in selectors)


def _text(tokens: list[Any]) -> str:
    without_comments = [token for token in tokens if token.type != "comment"]
    return " ".join(tinycss2.serialize(without_comments).split())


def _hex(colour: str, where: str) -> str:
    """Return a CSS colour in hexadecimal. `where` names the file, line and variable for the error message."""
    from PIL.ImageColor import getrgb

    try:
        return "#" + bytes(getrgb(colour)).hex()
    except ValueError:
        raise IccReportError(f"{where} is {quoted(colour)}. Write a colour such as #1b5a96 or teal.") from None


def families_in(css_list: str) -> list[str]:
    """Return the names in a CSS list of font families."""
    return [family.strip(" '\"") for family in css_list.split(",")]


def font_families(theme: Theme) -> list[str]:
    """Return the theme's font families, followed by its fallback families."""
    return families_in(theme["font"]) + families_in(theme["fallback-fonts"])


def svg_font(families: list[str]) -> str:
    """Return the families as an SVG font-family value. With quotes or spaces, WeasyPrint would keep only the first."""
    return ",".join(families)


def series_colours(theme: Theme) -> list[str]:
    """Return the theme's colours for the lines of a chart, in order."""
    return [theme[f"series-{number}"] for number in range(1, SERIES + 1)]
