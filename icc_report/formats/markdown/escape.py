"""Users' text as Markdown that shows it as typed. Character references are the one escape that every dialect shares."""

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
    if isinstance(value, Markup):
        return value
    lines = str(value).split("\n")
    return Markup("<br>".join(SPECIAL.sub(_with_reference, line) for line in lines))


def _with_reference(match: re.Match[str]) -> str:
    """Only the last character needs it: in a list's number, that is the stop."""
    before, last = match[0][:-1], match[0][-1]
    return f"{before}&#{ord(last)};"
