"""LaTeX as a picture, so that a formula looks the same in any browser, offline, and in the PDF."""

import logging
import re
from base64 import b64encode
from functools import lru_cache

from markupsafe import Markup, escape

from icc_report.errors import quoted

SIZE = 20  # the formula is drawn at this size, and scaled to the text around it
EM = SIZE / 1.08  # the maths font runs small beside a sans-serif
LONGEST = 1000
_WIDE = "\u2e80-\U0010ffff"
WORDS = re.compile(rf"\\text\{{([^{{}}]*[{_WIDE}][^{{}}]*)\}}|([{_WIDE}]+)")
UNARY_MINUS = re.compile(r"([=<>,]\s*)-")  # ziamath would space it as a subtraction

log = logging.getLogger(__name__)


def data_url(data: bytes, media_type: str = "image/svg+xml") -> Markup:
    return Markup(f"data:{media_type};base64,{b64encode(data).decode()}")


@lru_cache(maxsize=4096)
def formula(latex: str, inline: bool = True) -> Markup:
    """The formula as images, or as typed if it cannot be typeset."""
    html, start = Markup(), 0
    try:
        # The maths font has no Chinese, so such words are set as text between the pictures.
        for words in WORDS.finditer(latex):
            html += _image(latex[start : words.start()], inline) + (words[1] or words[2])
            start = words.end()
        return html + _image(latex[start:], inline)
    except Exception:  # ziamath raises many types, AssertionError among them
        log.warning("The formula %s cannot be typeset, and is shown as typed.", quoted(latex))
        return escape(f"${latex}$")


def _image(latex: str, inline: bool) -> Markup:
    if not latex.strip():
        return Markup()
    braces = re.sub(r"\\.", "", latex)
    if len(latex) > LONGEST or braces.count("{") != braces.count("}") or re.search(r"(?<!\\)%", latex):
        raise ValueError(latex)
    import ziamath

    ziamath.config.svg2 = False  # paths, not <symbol>, which WeasyPrint clips
    ziamath.config.precision = 2
    drawn = ziamath.Latex(UNARY_MINUS.sub(r"\1{-}", latex), size=SIZE, inline=inline)
    if re.search(r"\\[A-Za-z]", "".join(drawn.mathml.itertext())):  # an unknown command, which it would print in pieces
        raise ValueError(latex)
    svg = drawn.svg()
    _left, top, width, height = map(float, svg.partition('viewBox="')[2].partition('"')[0].split())
    return Markup('<img class="maths" src="{}" alt="{}" style="width:{:.2f}em;vertical-align:{:.2f}em">').format(
        data_url(svg.encode()), latex, width / EM, -(top + height) / EM
    )
