"""Find mistakes in a user's templates folder that would otherwise go unnoticed."""

import logging
import re
from pathlib import Path

import jinja2
from jinja2 import nodes

from icc_report.support.errors import IccReportError, suggest

OWN_TEMPLATES = ("*.j2", "html/*.j2", "markdown/*.j2")
EXTERNAL_URL = re.compile(r"url\(\s*+['\"]?+(?!data:|#|\{\{)")

log = logging.getLogger(__name__)


def check_folder(folder: Path, environment: jinja2.Environment) -> None:
    """Warn about files in the folder that have no effect, and raise an error for a wrong block or an external URL."""
    built_in = (name.removeprefix("default:") for name in environment.list_templates() if name.startswith("default:"))
    if not any((folder / name).is_file() for name in ["theme.css", *built_in]):
        log.warning("%s changes nothing: it has neither a theme.css nor a report.html.j2.", folder)
    _check_overrides(folder, environment)
    report, sheet = folder / "report.html.j2", folder / "theme.css"
    if report.is_file():
        _check_blocks(report, environment)
    if sheet.is_file():
        for line, text in enumerate(sheet.read_text("utf-8-sig", "replace").split("\n"), 1):
            if EXTERNAL_URL.search(text):
                raise IccReportError(
                    f"{sheet}:{line}: a report fetches nothing from other files or addresses. "
                    "Put the file in the templates folder, and write url({{ asset('name') }})."
                )


def _check_overrides(folder: Path, environment: jinja2.Environment) -> None:
    """Warn about each template that replaces no built-in template and that no other template mentions."""
    own = {path.relative_to(folder).as_posix(): path for pattern in OWN_TEMPLATES for path in folder.glob(pattern)}
    texts = [path.read_text("utf-8-sig", "replace") for path in own.values() if path.is_file()]
    built_in = environment.list_templates()
    for name, path in own.items():
        if f"default:{name}" not in built_in and not any(name in text for text in texts):
            log.warning("%s is not used: no template has that name, or includes it.", path)


def _check_blocks(path: Path, environment: jinja2.Environment) -> None:
    """Raise an error if report.html.j2 has blocks but extends nothing, or overrides a block that does not exist."""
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
