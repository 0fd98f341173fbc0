"""Stems and options as HTML: plain text or Markdown, with $…$ maths, and never markup of their own."""

import re
from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING

from markupsafe import Markup, escape

from icc_report.formats.maths import formula

if TYPE_CHECKING:
    from markdown_it import MarkdownIt

# Pandoc's rule: no space just inside either dollar and no digit after the second, so '$5 and $10' is text.
_MATHS = r"\\\$|\$\$(?P<display>[^$]+)\$\$|\$(?!\s)(?P<inline>(?:\\.|[^$\\])++)(?<!\s)\$(?!\d)"
MATHS = re.compile(_MATHS, re.DOTALL)
MATHS_OUTSIDE_CODE = re.compile(rf"(?P<code>(?P<ticks>`++).+?(?P=ticks))|{_MATHS}", re.DOTALL)
SEPARATORS = re.compile("[\N{LINE SEPARATOR}\N{PARAGRAPH SEPARATOR}]")  # as pasted from Word; no font has them
PLACEHOLDER = "\x1a"  # a bank cannot hold control characters


def pieces(text: str, markdown: bool = False) -> Iterator[tuple[str, str]]:
    """Each run of text with the LaTeX that follows it, which is empty where none does."""
    start = 0
    for match in (MATHS_OUTSIDE_CODE if markdown else MATHS).finditer(text):
        if markdown and match["code"]:
            continue
        latex = match["display"] or match["inline"] or ""
        yield text[start : match.start()] + ("" if latex else "$"), latex
        start = match.end()
    yield text[start:], ""


def prose(text: str, markdown: bool = False) -> Markup:
    text = SEPARATORS.sub("  \n" if markdown else "\n", text)
    split = list(pieces(text.strip("\n"), markdown))
    if not markdown:
        return Markup().join(escape(words) + (formula(latex) if latex else "") for words, latex in split)
    html = markdown_parser().render("".join(words + (PLACEHOLDER if latex else "") for words, latex in split)).strip()
    if html.startswith("<p>") and html.count("<p>") == 1 and html.endswith("</p>"):
        html = html[3:-4]
    formulas = (formula(latex) for _, latex in split if latex)
    return Markup(re.sub(PLACEHOLDER, lambda _: next(formulas), html))


@cache
def markdown_parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A bank cannot name a URL, and a heading would enter the report's own outline.
    outward = ["image", "link", "autolink", "reference", "heading", "lheading"]
    return MarkdownIt("commonmark", {"html": False}).enable("table").disable(outward)
