"""Escape users' text so that Markdown shows it as typed.

Character references are used, because they are the only escape that every dialect of Markdown understands.
"""

import re

from markupsafe import Markup

SPECIAL = re.compile(
    r"""
      [\\`*\[\]<>&|$~^{}\#]
    | (?<![^\W_])_ | _(?![^\W_])          # an underscore inside a word is no emphasis
    | ^[-+=%:!?(/\s] | \s$               # what starts a block, in some dialect
    | ^\d+[.)](?!\S)                      # a numbered list
    | :(?=//|\S+:) | (?<=www)\. | @       # links and emoji
    | (?<=[=+])[=+] | (?<=\ )\  | \t
    """,
    re.VERBOSE,
)


def escape(value: object) -> Markup:
    """Return the value as Markdown that shows it literally. Markup is returned unchanged."""
    if isinstance(value, Markup):
        return value
    lines = str(value).split("\n")
    return Markup("<br>".join(SPECIAL.sub(_with_reference, line) for line in lines))


def _with_reference(match: re.Match[str]) -> str:
    """Replace the match's last character with an HTML character reference. For example, "1." becomes "1&#46;"."""
    before, last = match[0][:-1], match[0][-1]
    return f"{before}&#{ord(last)};"
