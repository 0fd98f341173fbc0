"""The folder of pictures and pages beside a Markdown report."""

import re
from base64 import b64decode
from hashlib import sha256
from html import unescape

from markupsafe import Markup

from icc_report.core.items import Image
from icc_report.formats.markdown.escape import escape

FORMULA = re.compile(r'<img class="maths" src="[^,]*,([^"]*)" alt="([^"]*)"[^>]*>')
FORMULA_SCALE = 0.85  # to suit text of 16 pixels


def slug(name: str) -> str:
    """Safe in a file name or link. The hash keeps names apart that differ only in case or punctuation."""
    readable = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40]
    return f"{readable}-{sha256(name.encode()).hexdigest()[:10]}".strip("-").replace("--", "-")


class Companions:
    def __init__(self, stem: str, paper: str) -> None:
        self.folder = (stem if re.fullmatch(r"[\w-]+", stem, re.ASCII) else slug(stem)) + "-files"
        self.paper = paper
        self.files: dict[str, bytes] = {}
        self.prefix = f"{self.folder}/"  # from the page being written to this folder

    def add(self, name: str, data: bytes) -> Markup:
        self.files[f"{self.folder}/{name}"] = data
        return Markup(self.prefix + name)

    def svg(self, name: str, data: bytes) -> Markup:
        """On its own paper, as the site's may be dark."""
        opening = data.index(b">", data.index(b"<svg"))
        return self.add(f"{name}.svg", data[:opening] + f' style="background:{self.paper}"'.encode() + data[opening:])

    def picture(self, image: Image) -> Markup:
        suffix = image.media_type.removeprefix("image/").removesuffix("+xml")
        return self.add(f"picture-{sha256(image.data).hexdigest()[:16]}.{suffix}", image.data)

    def inline(self, html: Markup) -> Markup:
        """The report's HTML for a stem or formula as one line of Markdown, whose pictures a site will copy."""
        line: list[str] = []
        for piece in re.split(r"(<[^>]*>)", re.sub(r"(</?(?:[uo]l|li|p|t\w+|blockquote|pre)>)\n", r"\1", str(html))):
            if formula := FORMULA.fullmatch(piece):
                svg = b64decode(formula[1])
                name = f"formula-{sha256(svg).hexdigest()[:16]}"
                svg = re.sub(rb'(width|height)="([\d.]+)"', _scaled, svg, count=2)
                piece = f"![{escape(' '.join(unescape(formula[2]).split()))}]({self.svg(name, svg)})"
            elif not piece.startswith("<"):
                piece = re.sub(
                    r"(?<=\S)&#32;$|^&#32;(?=[^&])" if line else r"(?<=\S)&#32;$", " ", escape(unescape(piece))
                )
            line.append(piece)
        # A line that starts with a block's tag would not be read as Markdown.
        return Markup(
            "<span></span>" * html.startswith(("<p", "<ul", "<ol", "<table", "<block", "<hr")) + "".join(line)
        )


def _scaled(size: re.Match[bytes]) -> bytes:
    return b'%s="%.2f"' % (size[1], float(size[2]) * FORMULA_SCALE)
