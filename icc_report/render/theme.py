"""The stylesheet's variables, read back for the charts, which a page's CSS does not reach."""

import re
from importlib.resources import files
from pathlib import Path

Theme = dict[str, str]


def load_theme(templates: Path | None = None) -> Theme:
    sheets = [files("icc_report.templates") / "style" / "variables.css"]
    if templates and (templates / "theme.css").is_file():
        sheets.append(templates / "theme.css")
    css = "".join(sheet.read_bytes().decode("utf-8-sig", "replace") for sheet in sheets)
    light = re.sub(r"/\*.*?\*/|@media[^{]*\{(?:[^{}]*\{[^{}]*\})*\s*\}", "", css, flags=re.DOTALL)
    return {name: " ".join(value.split()) for name, value in re.findall(r"--([\w-]+)\s*:\s*([^;}]+)", light)}


def font_families(theme: Theme) -> list[str]:
    return [family.strip(" '\"") for family in f"{theme['font']}, {theme['fallback-fonts']}".split(",")]


def series_colours(theme: Theme) -> list[str]:
    return [colour for name, colour in theme.items() if name.startswith("series-")]
