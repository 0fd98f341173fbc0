"""LaTeX as a picture, so that a formula looks the same in any browser, offline, and in the PDF."""

import logging
import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple
from xml.etree.ElementTree import Element, fromstring

from markupsafe import Markup

from icc_report.support.errors import quoted
from icc_report.support.progress import track
from icc_report.support.workers import Workers, cores

SIZE = 20  # the formula is drawn at this size, and scaled to the text around it
EM = SIZE / 1.08  # the maths font runs small beside a sans-serif
MOST_EFFORT = 20_000  # about a second
NOT_ROWS = {"mfrac", "mroot", "msub", "msup", "msubsup", "munder", "mover", "munderover", "mtable", "mtr"}
BATCH = 100  # formulas that take about as long as starting a worker
FEWEST_BATCHES = 3  # with no more, starting workers does not pay
LONGEST = 1000  # characters
_WIDE = "\u2e80-\U0010ffff"
WORDS = re.compile(rf"\\text\{{([^{{}}]*[{_WIDE}][^{{}}]*)\}}|([{_WIDE}]+)")
SPARE_SPACE = re.compile(r" (?=[-A-Z])|(?<=[A-Z]) ")
UNARY_MINUS = re.compile(r"([=<>,]\s*)-")  # ziamath would space it as a subtraction

log = logging.getLogger(__name__)


class DrawnFormula(NamedTuple):
    latex: str
    svg: bytes
    width: float  # in ems, as are the next two
    height: float
    depth: float  # below the baseline


Piece = str | DrawnFormula  # a string is plain text, unless it is Markup
_ready: dict[str, tuple[Piece, ...] | None] = {}


def data_url(data: bytes, media_type: str = "image/svg+xml") -> Markup:
    return Markup(f"data:{media_type};base64,{b64encode(data).decode()}")


@lru_cache(maxsize=4096)
def typeset(latex: str, inline: bool = True) -> tuple[Piece, ...]:
    """The formula as pictures and any words between them, or as typed if it cannot be typeset."""
    pieces = _ready.pop(latex, None) if inline else None
    if pieces is None:
        pieces = _try_typesetting(latex, inline)
    if pieces:
        return pieces
    log.warning("The formula %s cannot be typeset, and is shown as typed.", quoted(latex))
    return (f"${latex}$",)


def formula(latex: str, inline: bool = True) -> Markup:
    return as_html(typeset(latex, inline))


def as_html(pieces: Iterable[Piece]) -> Markup:
    return Markup().join(_image(piece) if isinstance(piece, DrawnFormula) else piece for piece in pieces)


def _image(drawn: DrawnFormula) -> Markup:
    style = f"width:{drawn.width:.2f}em;height:{drawn.height:.2f}em;vertical-align:{-drawn.depth:.2f}em"
    tag = Markup('<img class="maths" src="{}" alt="{}" loading="lazy" style="{}">')
    return tag.format(data_url(drawn.svg), drawn.latex, style)


def prepare(formulas: Iterable[str]) -> None:
    """Typeset many inline formulas on all cores, ahead of `typeset`."""
    distinct = list(dict.fromkeys(formulas))
    if len(distinct) > FEWEST_BATCHES * BATCH and cores() > 1:
        batches = [distinct[start : start + BATCH] for start in range(0, len(distinct), BATCH)]
        with Workers("ziamath") as workers:
            for done in track(workers.map(_typeset_each, batches), "Typesetting formulas", len(batches)):
                _ready.update(done)


def _typeset_each(formulas: list[str]) -> dict[str, tuple[Piece, ...] | None]:
    return {latex: _try_typesetting(latex, inline=True) for latex in formulas}


def _try_typesetting(latex: str, inline: bool) -> tuple[Piece, ...] | None:
    pieces: list[Piece] = []
    try:
        for maths, words in _maths_and_words(latex):
            if maths.strip():
                pieces.append(_draw(maths, inline))
            if words:
                pieces.append(words)
    except Exception:  # ziamath raises many types, AssertionError among them
        return None
    return tuple(pieces)


def _maths_and_words(latex: str) -> Iterator[tuple[str, str]]:
    """The maths font has no Chinese, so such words are set as text between the pictures."""
    start = 0
    for words in WORDS.finditer(latex):
        yield latex[start : words.start()], words[1] or words[2]
        start = words.end()
    yield latex[start:], ""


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
    passes = 1 if element.tag in NOT_ROWS else 2
    return 1 + passes * sum(_effort(child) for child in element)


def _is_malformed(latex: str) -> bool:
    """ziamath would draw these, but with a part left out."""
    unescaped = re.sub(r"\\.", "", latex)
    has_comment = re.search(r"(?<!\\)%", latex) is not None
    return has_comment or unescaped.count("{") != unescaped.count("}")


def _draw(latex: str, inline: bool) -> DrawnFormula:
    if len(latex) > LONGEST or _is_malformed(latex):
        raise ValueError(latex)
    import ziamath

    ziamath.config.svg2 = False  # paths, not <symbol>, which WeasyPrint clips
    ziamath.config.precision = 1
    source = ziamath.zmath.tex2mml(UNARY_MINUS.sub(r"\1{-}", latex), inline)
    mathml = fromstring(re.sub(' xmlns="[^"]+"', "", source))
    _unwrap(mathml)
    if _effort(mathml) > MOST_EFFORT:
        raise ValueError(latex)
    drawn = ziamath.Math(mathml, size=SIZE)
    if re.search(r"\\[A-Za-z]", "".join(drawn.mathml.itertext())):  # an unknown command, which it would print in pieces
        raise ValueError(latex)
    svg = re.sub(r' d="[^"]*"', lambda path: SPARE_SPACE.sub("", path[0]), drawn.svg())
    view_box = svg.partition('viewBox="')[2].partition('"')[0]
    _left, top, width, height = map(float, view_box.split())
    return DrawnFormula(latex, svg.encode(), width / EM, height / EM, depth=(top + height) / EM)
