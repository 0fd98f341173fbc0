"""The folder of pictures and pages beside a Markdown report."""

import re
from collections.abc import Iterable
from hashlib import sha256
from html import unescape

from markupsafe import Markup

from icc_report.core.items import Image
from icc_report.formats.markdown.escape import escape
from icc_report.formats.maths.formula import DrawnFormula, Piece

FORMULA_SCALE = 0.85  # to suit text of 16 pixels
LONGEST_SLUG, SLUG_HASH, CONTENT_HASH = 40, 10, 16  # characters
TAG = re.compile(r"(<[^>]*>)")
BREAK_AFTER_BLOCK_TAG = re.compile(r"(</?(?:[uo]l|li|p|t\w+|blockquote|pre)>)\n")
BLOCK_TAGS = ("<p", "<ul", "<ol", "<table", "<block", "<hr")
# An escaped space next to a word. Beside a tag or a picture, Markdown keeps a plain one.
LAST_SPACE = re.compile(r"(?<=\S)&#32;$")
FIRST_OR_LAST_SPACE = re.compile(rf"{LAST_SPACE.pattern}|^&#32;(?=[^&])")


def slug(name: str) -> str:
    """Return a form of the name that is safe in a file name or a link.

    It ends in a hash, so that names which differ only in case or punctuation give different results.
    """
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower())[:LONGEST_SLUG]
    return f"{readable}-{sha256(name.encode()).hexdigest()[:SLUG_HASH]}".strip("-").replace("--", "-")


class AssetFolder:
    """Collects the files that go in the folder beside the report. `paper` is the background colour of pictures."""

    def __init__(self, stem: str, paper: str) -> None:
        self.folder = (stem if re.fullmatch(r"[\w-]+", stem, re.ASCII) else slug(stem)) + "-files"
        self.paper = paper
        self.files: dict[str, bytes] = {}
        self.prefix = f"{self.folder}/"  # from the page being written to this folder

    def add(self, name: str, data: bytes) -> Markup:
        """Add a file, and return its address from the page that is being written."""
        self.files[f"{self.folder}/{name}"] = data
        return Markup(self.prefix + name)

    def svg(self, name: str, data: bytes) -> Markup:
        """Add an SVG file, and return its address. It gets a background colour, because the website's may be dark."""
        opening = data.index(b">", data.index(b"<svg"))
        return self.add(f"{name}.svg", data[:opening] + f' style="background:{self.paper}"'.encode() + data[opening:])

    def picture(self, image: Image) -> Markup:
        """Add an item's picture, named after its content, and return its address."""
        suffix = image.media_type.removeprefix("image/").removesuffix("+xml")
        return self.add(f"picture-{_digest(image.data)}.{suffix}", image.data)

    def formula(self, drawn: DrawnFormula) -> str:
        """Add a formula as an SVG file, and return the Markdown that shows it."""
        scaled = re.sub(rb'(width|height)="([\d.]+)"', _scaled, drawn.svg, count=2)
        file = self.svg(f"formula-{_digest(drawn.svg)}", scaled)
        return f"![{escape(' '.join(drawn.latex.split()))}]({file})"

    def inline(self, pieces: Iterable[Piece]) -> Markup:
        """Return a typeset stem or formula as one line of Markdown.

        Formulas become Markdown images and not HTML, so that a site generator copies their files.
        """
        line, html = "", Markup()
        for piece in pieces:
            if isinstance(piece, DrawnFormula):
                line += _as_markdown(str(html), starts_line=not line) + self.formula(piece)
                html = Markup()
            else:
                html += piece
        line += _as_markdown(str(html), starts_line=not line)
        return Markup(line)


def _as_markdown(html: str, starts_line: bool) -> str:
    """Return HTML for use in Markdown: the tags stay as they are, and the text between them is escaped."""
    parts = []
    if starts_line and html.startswith(BLOCK_TAGS):
        parts.append("<span></span>")  # a line that starts with a block's tag would not be read as Markdown
    for index, part in enumerate(TAG.split(BREAK_AFTER_BLOCK_TAG.sub(r"\1", html))):
        if part.startswith("<"):
            parts.append(part)
        else:
            spaces = LAST_SPACE if starts_line and index == 0 else FIRST_OR_LAST_SPACE
            parts.append(spaces.sub(" ", escape(unescape(part))))
    return "".join(parts)


def _digest(data: bytes) -> str:
    return sha256(data).hexdigest()[:CONTENT_HASH]


def _scaled(size: re.Match[bytes]) -> bytes:
    return b'%s="%.2f"' % (size[1], float(size[2]) * FORMULA_SCALE)
