"""Turn stems and options into HTML. They are plain text or Markdown with $…$ maths; any HTML in them is escaped."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from icc_report.formats.maths.formula import Piece
from icc_report.formats.maths.markup import as_html
from icc_report.formats.maths.typeset import typeset

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Pandoc's rule: no space just inside either dollar and no digit after the second, so '$5 and $10' is text.
_MATHS = r"\\\$|\$\$(?P<display>[^$]+)\$\$|\$(?!\s)(?P<inline>(?:\\.|[^$\\])++)(?<!\s)\$(?!\d)"
MATHS = re.compile(_MATHS, re.DOTALL)
MATHS_OUTSIDE_CODE = re.compile(rf"(?P<code>(?P<ticks>`++).+?(?P=ticks))|{_MATHS}", re.DOTALL)
SEPARATORS = re.compile("[\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}]")  # as pasted from Word; no font has them
PLACEHOLDER = "\x1a"  # a bank cannot hold control characters


def split_at_formulas(text: str, markdown: bool = False) -> Iterator[tuple[str, str]]:
    """Yield pairs of the text before a formula and that formula's LaTeX. The LaTeX is "" if no formula follows."""
    start = 0
    for match in (MATHS_OUTSIDE_CODE if markdown else MATHS).finditer(text):
        if markdown and match["code"]:
            continue
        latex = match["display"] or match["inline"] or ""
        words = text[start : match.start()]
        if not latex:  # the match is an escaped dollar
            words += "$"
        yield words, latex
        start = match.end()
    yield text[start:], ""


def formulas_in(text: str, markdown: bool = False) -> list[str]:
    """Return the LaTeX of each formula in the text."""
    return [latex for _, latex in split_at_formulas(_with_plain_breaks(text, markdown), markdown) if latex]


def _with_plain_breaks(text: str, markdown: bool) -> str:
    """Replace Unicode's line and paragraph separators with ordinary line breaks."""
    return SEPARATORS.sub("  \n" if markdown else "\n", text).strip("\n")


def prose(text: str, markdown: bool = False) -> Markup:
    """Return a stem or an option as HTML, with its formulas typeset."""
    if not markdown and "$" not in text:
        return escape(_with_plain_breaks(text, markdown))
    return as_html(typeset_prose(text, markdown))


def prose_runs(text: str, markdown: bool = False) -> list[tuple[str, str]]:
    """Return pairs of the text before a formula and that formula's LaTeX. With `markdown`, the text is HTML."""
    runs = list(split_at_formulas(_with_plain_breaks(text, markdown), markdown))
    return _rendered(runs) if markdown else runs


def typeset_prose(text: str, markdown: bool = False) -> list[Piece]:
    """Return the text as pieces of HTML, with the typeset formulas between them."""
    typeset_pieces: list[Piece] = []
    for words, latex in prose_runs(text, markdown):
        typeset_pieces.append(escape(words))
        if latex:
            typeset_pieces.append(typeset(latex))
    return typeset_pieces


def _rendered(runs: list[tuple[str, str]]) -> list[tuple[str, str]]:
    """Convert the Markdown in each (text, LaTeX) pair to HTML.

    The texts are parsed together, because emphasis or a list may continue after a formula.
    """
    source = "".join(words + PLACEHOLDER if latex else words for words, latex in runs)
    html = markdown_parser().render(source).strip()
    is_one_paragraph = html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>")
    if is_one_paragraph:
        html = html.removeprefix("<p>").removesuffix("</p>")
    formulas = (latex for _, latex in runs if latex)
    *before_formulas, last = Markup(html).split(PLACEHOLDER)
    return [*zip(before_formulas, formulas, strict=False), (last, "")]


@cache
def markdown_parser() -> "MarkdownIt":
    """Return the parser for stems and options, which allows tables but no links, images, headings or HTML."""
    from markdown_it import MarkdownIt

    # A report must not lead to outside addresses, and a heading would become part of the report's outline.
    disabled = ["image", "link", "autolink", "reference", "heading", "lheading"]
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(disabled)
