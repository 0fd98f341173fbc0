"""LaTeX as people type it, made fit for latex2mathml."""

import logging
import re
from html import escape
from unicodedata import normalize
from xml.etree.ElementTree import Element, fromstring

from icc_report.support.errors import quoted
from icc_report.support.processes import jobs

LONGEST = 1000  # characters
UNARY_MINUS = re.compile(r"([=<>,]\s*)-")  # it would be spaced as a subtraction
EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"  # unseen, and typed along with many symbols
TEXT = re.compile(r"(\\(?:text(?:bf|it|normal|rm|sf|tt|up)?|mbox)\s*\{[^}]*\})")
ESCAPED_IN_TEXT = re.compile(r"\\([%&#_$ ])")
WIDE_FENCE = re.compile(r"\\(?:left|right)\s*[\uff08\uff09\uff3b\uff3d\uff5c]")  # only its narrow twin can stretch

log = logging.getLogger(__name__)


def complaint(latex: str) -> str:
    as_typed = quoted(latex).replace("\\\\", "\\")  # quoting doubles each backslash
    return f"The formula {as_typed} cannot be typeset, and is shown as typed."


def complain(latex: str) -> None:
    """Once, however often the formula is used."""
    jobs.result(log.warning, complaint(latex))


def tidied(latex: str) -> str:
    """The words of a \\text are copied into XML as they stand, so they need other care than the maths between them."""
    if len(latex) > LONGEST or _is_malformed(latex):
        raise ValueError(latex)
    parts = TEXT.split(normalize("NFC", latex).replace(EMOJI_STYLE, ""))
    for at, part in enumerate(parts):
        if at % 2:
            parts[at] = escape(ESCAPED_IN_TEXT.sub(r"\1", part), quote=False)
        else:
            parts[at] = UNARY_MINUS.sub(r"\1{-}", WIDE_FENCE.sub(lambda fence: normalize("NFKC", fence[0]), part))
    return "".join(parts)


def parsed(mathml: str) -> Element:
    tree = fromstring(re.sub(' xmlns="[^"]+"', "", mathml))
    if re.search(r"\\[A-Za-z]", "".join(tree.itertext())):  # an unknown command, which would be printed in pieces
        raise ValueError(mathml)
    return tree


def _is_malformed(latex: str) -> bool:
    """These would be converted, but with a part left out."""
    unescaped = re.sub(r"\\.", "", latex)
    has_comment = re.search(r"(?<!\\)%", TEXT.sub("", latex)) is not None
    return has_comment or unescaped.count("{") != unescaped.count("}")
