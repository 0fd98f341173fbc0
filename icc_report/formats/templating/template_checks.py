"""Slips in a user's templates folder that would otherwise be passed over in silence."""

import logging
import re
from pathlib import Path

import jinja2
from jinja2 import nodes

from icc_report.support.errors import IccReportError, suggest

OWN_TEMPLATES = ("*.j2", "html/*.j2", "markdown/*.j2")
OUTSIDE = re.compile(r"url\(\s*+['\"]?+(?!data:|#|\{\{)")

log = logging.getLogger(__name__)


def check_folder(folder: Path, environment: jinja2.Environment) -> None:
    ours = (name.removeprefix("default:") for name in environment.list_templates() if name.startswith("default:"))
    if not any((folder / name).is_file() for name in ["theme.css", *ours]):
        log.warning("%s changes nothing: it has neither a theme.css nor a report.html.j2.", folder)
    _check_overrides(folder, environment)
    report, sheet = folder / "report.html.j2", folder / "theme.css"
    if report.is_file():
        _check_blocks(report, environment)
    if sheet.is_file():
        for line, text in enumerate(sheet.read_text("utf-8-sig", "replace").split("\n"), 1):
            if OUTSIDE.search(text):
                raise IccReportError(f"{sheet}:{line}: a report fetches nothing. Write url({{{{ asset('name') }}}}).")


def _check_overrides(folder: Path, environment: jinja2.Environment) -> None:
    """A template that replaces none of ours, and that no other names, is never used."""
    own = {path.relative_to(folder).as_posix(): path for pattern in OWN_TEMPLATES for path in folder.glob(pattern)}
    texts = [path.read_text("utf-8-sig", "replace") for path in own.values() if path.is_file()]
    ours = environment.list_templates()
    for name, path in own.items():
        if f"default:{name}" not in ours and not any(name in text for text in texts):
            log.warning("%s is not used: no template has that name, or includes it.", path)


def _check_blocks(path: Path, environment: jinja2.Environment) -> None:
    text = path.read_text("utf-8-sig", "replace")
    try:
        tree = environment.parse(text)
    except jinja2.TemplateSyntaxError:
        return  # rendering reports it
    blocks = [node for node in tree.body if isinstance(node, nodes.Block)]
    if blocks and not tree.find(nodes.Extends) and "<html" not in text:
        raise IccReportError(f'{path}:{blocks[0].lineno}: a block needs {{% extends "base.html.j2" %}} above it.')
    if tree.find(nodes.Extends) and not (path.parent / "base.html.j2").exists():
        known = environment.get_template("base.html.j2").blocks
        unknown = [block for block in blocks if block.name not in known]
        if unknown:
            name, line = unknown[0].name, unknown[0].lineno
            raise IccReportError(f"{path}:{line}: there is no block '{name}'. {suggest(name, known)}")
