"""Write a document as plain text, for a terminal or an e-mail."""

import re
from itertools import pairwise
from unicodedata import east_asian_width

from icc_report.core.blocks import Block, Document, Formula, Heading, Html, Paragraph, Strong, Table, Text, spans
from icc_report.core.plugins.hooks import WriteOptions
from icc_report.support.language import _
from icc_report.support.saving import checksum

WIDEST_ALIGNED = 40  # characters; a longer cell shifts the rest of its own row, and does not widen the column
HIDDEN_ELEMENTS = re.compile(r"<(script|style|template)\b.*?</\1\s*>", re.DOTALL | re.IGNORECASE)
BEFORE_A_BREAK = re.compile(r"(?=</?(?:br|p|div|li|d[td]|t[rhd]|h[1-6r]|caption|pre|blockquote)\b)", re.IGNORECASE)


def render_text(document: Document, options: WriteOptions) -> bytes:
    """Return the document as a text file, with its title and a checksum."""
    text = f"{_underlined(document.title, '=')}\n\n{body_text(document)}".encode()
    return checksum.add_to_text(text.rstrip(), checksum.TEXT_LINE)


def body_text(document: Document) -> str:
    """Return the document's chapters as text, without its title."""
    pieces = []
    for chapter in document.chapters:
        if chapter is not document.chapters[0]:
            pieces.append(_underlined(chapter.title, "-"))
        pieces += map(_block, chapter.plain())
    return "\n\n".join(filter(None, pieces)) + "\n"


def _block(block: Block) -> str:
    if isinstance(block, Heading | Paragraph):
        return _inline_text(block.text)
    if isinstance(block, Table):
        return table_text(block)
    if isinstance(block, Formula):
        return f"{block.caption}\n{block.latex}".strip()
    if isinstance(block, Html):
        return _html_text(block.markup)
    return ""


def _html_text(html: str) -> str:
    """Return the text of some HTML, with a space between blocks and between the cells of a table."""
    from markupsafe import Markup

    return Markup(BEFORE_A_BREAK.sub(" ", HIDDEN_ELEMENTS.sub("", html))).striptags()


def _inline_text(text: Text) -> str:
    """Return text without its formatting.

    Bold words get a colon after them, unless they end a line or are as short as an option's letter.
    """
    parts = []
    for part, following in pairwise([*spans(text), "\n"]):
        is_lead_in = isinstance(part, Strong) and len(part.text) > 2 and following != "\n"
        parts.append(f"{part}:" if is_lead_in else str(part))
    return "".join(parts)


def _one_line(text: str) -> str:
    return text.replace(".\n", ". ").replace("。\n", "。").replace("\n", _("; "))


def table_text(table: Table) -> str:
    """Return a table as lines of text, with words aligned to the left and numbers to the right."""
    rows = [[_one_line(_inline_text(cell)) for cell in row] for row in [table.head, *table.printed()]]
    widths = [min(max(map(_width, column)), WIDEST_ALIGNED) for column in zip(*rows, strict=True)]
    lines = [table.caption] if table.caption else []
    for row in rows:
        cells = []
        for index, (cell, width) in enumerate(zip(row, widths, strict=True)):
            padding = " " * (width - _width(cell))
            cells.append(cell + padding if index < table.text_columns else padding + cell)
        lines.append("  ".join(cells).rstrip())
    return "\n".join(lines)


def _underlined(text: str, character: str) -> str:
    return f"{text}\n{character * _width(text)}"


def _width(text: str) -> int:
    """Return the text's width in a terminal, where a Chinese character takes two columns."""
    return sum(2 if east_asian_width(character) in "WF" else 1 for character in text)
