"""Prepare LaTeX, as people type it, for latex2mathml, and check the result."""

import logging
import re
from html import escape
from unicodedata import normalize
from xml.etree.ElementTree import Element, fromstring

from icc_report.support.errors import quoted
from icc_report.support.processes import jobs

LONGEST = 1000  # characters
UNARY_MINUS = re.compile(r"([=<>,]\s*)-")  # it would be spaced as a subtraction
EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"  # invisible, and typed along with many symbols
TEXT = re.compile(r"(\\(?:text(?:bf|it|normal|rm|sf|tt|up)?|mbox)\s*\{[^}]*\})")
ESCAPED_IN_TEXT = re.compile(r"\\([%&#_$ ])")
WIDE_FENCE = re.compile(r"\\(?:left|right)\s*[\uff08\uff09\uff3b\uff3d\uff5c]")  # only the ASCII form can stretch

log = logging.getLogger(__name__)


def failure_message(latex: str) -> str:
    """Return the message that says that a formula cannot be typeset."""
    as_typed = quoted(latex).replace("\\\\", "\\")  # quoting doubles each backslash
    return f"The formula {as_typed} cannot be typeset, and is shown as typed."


def warn_of_failure(latex: str) -> None:
    """Warn that a formula cannot be typeset. The warning appears once, however often the formula is used."""
    jobs.result(log.warning, failure_message(latex))


def tidied(latex: str) -> str:
    r"""Return the LaTeX in a form that latex2mathml converts correctly. Raise ValueError if that is not possible.

    The words in a \text are copied into XML as they are, so they are treated differently from the maths around them.
    """
    if len(latex) > LONGEST or _is_malformed(latex):
        raise ValueError(latex)
    parts = TEXT.split(normalize("NFC", latex).replace(EMOJI_STYLE, ""))
    for index, part in enumerate(parts):
        if index % 2:
            parts[index] = escape(ESCAPED_IN_TEXT.sub(r"\1", part), quote=False)
        else:
            parts[index] = UNARY_MINUS.sub(r"\1{-}", WIDE_FENCE.sub(lambda fence: normalize("NFKC", fence[0]), part))
    return "".join(parts)


def parsed(mathml: str) -> Element:
    """Parse MathML, and return its tree. Raise ValueError if the LaTeX had an unknown command."""
    tree = fromstring(re.sub(' xmlns="[^"]+"', "", mathml))
    if re.search(r"\\[A-Za-z]", "".join(tree.itertext())):  # an unknown command, which would be printed in pieces
        raise ValueError(mathml)
    return tree


def _is_malformed(latex: str) -> bool:
    """Return whether the LaTeX has a comment or unmatched braces. Conversion would silently drop part of it."""
    unescaped = re.sub(r"\\.", "", latex)
    has_comment = re.search(r"(?<!\\)%", TEXT.sub("", latex)) is not None
    return has_comment or unescaped.count("{") != unescaped.count("}")
