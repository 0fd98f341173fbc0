"""LaTeX as a picture, so that a formula looks the same in any browser, offline, and in the PDF."""

import logging
import re
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from xml.etree.ElementTree import Element, fromstring

from markupsafe import Markup, escape

from icc_report.support.errors import quoted
from icc_report.support.progress import track
from icc_report.support.workers import Workers, cores

SIZE = 20  # the formula is drawn at this size, and scaled to the text around it
EM = SIZE / 1.08  # the maths font runs small beside a sans-serif
MOST_EFFORT = 20_000  # about a second
NOT_ROWS = {"mfrac", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr"}
BATCH = 100  # formulas that take about as long as starting a worker
LONGEST = 1000
_WIDE = "\u2e80-\U0010ffff"
WORDS = re.compile(rf"\\text\{{([^{{}}]*[{_WIDE}][^{{}}]*)\}}|([{_WIDE}]+)")
SPARE_SPACE = re.compile(r" (?=[-A-Z])|(?<=[A-Z]) ")
UNARY_MINUS = re.compile(r"([=<>,]\s*)-")  # ziamath would space it as a subtraction

log = logging.getLogger(__name__)
_ready: dict[str, Markup | None] = {}


def data_url(data: bytes, media_type: str = "image/svg+xml") -> Markup:
    return Markup(f"data:{media_type};base64,{b64encode(data).decode()}")


@lru_cache(maxsize=4096)
def formula(latex: str, inline: bool = True) -> Markup:
    """The formula as images, or as typed if it cannot be typeset."""
    if html := (_ready.pop(latex, None) if inline else None) or _typeset(latex, inline):
        return html
    log.warning("The formula %s cannot be typeset, and is shown as typed.", quoted(latex))
    return escape(f"${latex}$")


def prepare(formulas: Iterable[str]) -> None:
    """Typeset many inline formulas on all cores, ahead of `formula`."""
    distinct = list(dict.fromkeys(formulas))
    if len(distinct) > 3 * BATCH and cores() > 1:
        batches = [distinct[start : start + BATCH] for start in range(0, len(distinct), BATCH)]
        with Workers("ziamath") as workers:
            for typeset in track(workers.map(_typeset_each, batches), "Typesetting formulas", len(batches)):
                _ready.update(typeset)


def _typeset_each(formulas: list[str]) -> dict[str, Markup | None]:
    return {latex: _typeset(latex, True) for latex in formulas}


def _typeset(latex: str, inline: bool) -> Markup | None:
    html, start = Markup(), 0
    try:
        # The maths font has no Chinese, so such words are set as text between the pictures.
        for words in WORDS.finditer(latex):
            html += _image(latex[start : words.start()], inline) + (words[1] or words[2])
            start = words.end()
        return html + _image(latex[start:], inline)
    except Exception:  # ziamath raises many types, AssertionError among them
        return None


def _unwrap(parent: Element) -> None:
    """Drop the rows that group nothing. ziamath lays out a row's content twice, so each level doubles its time."""
    for at, child in enumerate(parent):
        _unwrap(child)
        if child.tag == "mrow" and len(child) == 1 and not child.attrib and child[0].tag in ("mn", "mfrac", "msqrt"):
            parent[at] = child[0]
    if parent.tag == "math" and [child.tag for child in parent] == ["mrow"] and parent.find(".//mspace") is None:
        parent[:] = parent[0]


def _effort(element: Element) -> int:
    """About how many elements ziamath will lay out."""
    return 1 + sum(map(_effort, element)) * (1 if element.tag in NOT_ROWS else 2)


def _image(latex: str, inline: bool) -> Markup:
    if not latex.strip():
        return Markup()
    braces = re.sub(r"\\.", "", latex)
    if len(latex) > LONGEST or braces.count("{") != braces.count("}") or re.search(r"(?<!\\)%", latex):
        raise ValueError(latex)
    import ziamath

    ziamath.config.svg2 = False  # paths, not <symbol>, which WeasyPrint clips
    ziamath.config.precision = 1
    mathml = fromstring(re.sub(' xmlns="[^"]+"', "", ziamath.zmath.tex2mml(UNARY_MINUS.sub(r"\1{-}", latex), inline)))
    _unwrap(mathml)
    if _effort(mathml) > MOST_EFFORT:
        raise ValueError(latex)
    drawn = ziamath.Math(mathml, size=SIZE)
    if re.search(r"\\[A-Za-z]", "".join(drawn.mathml.itertext())):  # an unknown command, which it would print in pieces
        raise ValueError(latex)
    svg = re.sub(r' d="[^"]*"', lambda path: SPARE_SPACE.sub("", path[0]), drawn.svg())
    _left, top, width, height = map(float, svg.partition('viewBox="')[2].partition('"')[0].split())
    style = f"width:{width / EM:.2f}em;height:{height / EM:.2f}em;vertical-align:{-(top + height) / EM:.2f}em"
    return Markup('<img class="maths" src="{}" alt="{}" loading="lazy" style="{}">').format(
        data_url(svg.encode()), latex, style
    )
