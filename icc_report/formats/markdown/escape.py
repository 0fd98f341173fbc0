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
    return Markup(
        "<br>".join(SPECIAL.sub(lambda match: f"{match[0][:-1]}&#{ord(match[0][-1])};", line) for line in lines)
    )
