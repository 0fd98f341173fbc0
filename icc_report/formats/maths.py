"""LaTeX as a picture, so that a formula looks the same in any browser, offline, and in the PDF."""

import logging
import re
from base64 import b64encode
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import NamedTuple
from unicodedata import normalize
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
SPARE_SPACE = re.compile(r" (?=[-A-Z])|(?<=[A-Z]) ")
UNARY_MINUS = re.compile(r"([=<>,]\s*)-")  # ziamath would space it as a subtraction
EMOJI_STYLE = "\N{VARIATION SELECTOR-16}"  # unseen, and typed along with many symbols
TEXT = re.compile(r"(\\(?:text(?:bf|it|normal|rm|sf|tt|up)?|mbox)\s*\{[^}]*\})")
ESCAPED_IN_TEXT = re.compile(r"\\([%&#_$ ])")
WIDE_FENCE = re.compile(r"\\(?:left|right)\s*[\uff08\uff09\uff3b\uff3d\uff5c]")  # only its narrow twin can stretch

log = logging.getLogger(__name__)


class DrawnFormula(NamedTuple):
    latex: str
    svg: bytes
    width: float  # in ems, as are the next two
    height: float
    depth: float  # below the baseline


Piece = str | DrawnFormula  # a string is plain text, unless it is Markup
_ready: dict[str, DrawnFormula | None] = {}


def data_url(data: bytes, media_type: str = "image/svg+xml") -> Markup:
    return Markup(f"data:{media_type};base64,{b64encode(data).decode()}")


@lru_cache(maxsize=4096)
def typeset(latex: str, inline: bool = True) -> tuple[Piece, ...]:
    """The formula as a picture, or as typed if it cannot be typeset."""
    if drawn := _drawn(latex, inline):
        return (drawn,)
    log.warning("%s", complaint(latex))
    return (f"${latex}$",)


def complaint(latex: str) -> str:
    as_typed = quoted(latex).replace("\\\\", "\\")  # quoting doubles each backslash
    return f"The formula {as_typed} cannot be typeset, and is shown as typed."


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


def failures(formulas: Iterable[str]) -> set[str]:
    """Those of many inline formulas that cannot be typeset."""
    distinct = list(dict.fromkeys(formulas))
    prepare(distinct)
    return {latex for latex in distinct if _drawn(latex, inline=True) is None}


def _typeset_each(formulas: list[str]) -> dict[str, DrawnFormula | None]:
    return {latex: _drawn(latex, inline=True) for latex in formulas}


def _drawn(latex: str, inline: bool) -> DrawnFormula | None:
    if inline and latex in _ready:
        return _ready.pop(latex)
    try:
        return _draw(latex, inline)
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
    passes = 1 if element.tag in NOT_ROWS else 2
    return 1 + passes * sum(_effort(child) for child in element)


def _is_malformed(latex: str) -> bool:
    """ziamath would draw these, but with a part left out."""
    unescaped = re.sub(r"\\.", "", latex)
    has_comment = re.search(r"(?<!\\)%", TEXT.sub("", latex)) is not None
    return has_comment or unescaped.count("{") != unescaped.count("}")


def _for_ziamath(latex: str) -> str:
    """It copies the words of a \\text into XML as they stand, so they need other care than the maths between them."""
    parts = TEXT.split(normalize("NFC", latex).replace(EMOJI_STYLE, ""))
    for at, part in enumerate(parts):
        if at % 2:
            parts[at] = escape(ESCAPED_IN_TEXT.sub(r"\1", part), quote=False)
        else:
            parts[at] = UNARY_MINUS.sub(r"\1{-}", WIDE_FENCE.sub(lambda fence: normalize("NFKC", fence[0]), part))
    return "".join(parts)


def _draw(latex: str, inline: bool) -> DrawnFormula:
    if len(latex) > LONGEST or _is_malformed(latex):
        raise ValueError(latex)
    import ziamath

    from icc_report.formats.maths_font import font_for

    ziamath.config.svg2 = False  # paths, not <symbol>, which WeasyPrint clips
    ziamath.config.precision = 1
    source = ziamath.zmath.tex2mml(_for_ziamath(latex), inline)
    mathml = fromstring(re.sub(' xmlns="[^"]+"', "", source))
    _unwrap(mathml)
    if _effort(mathml) > MOST_EFFORT:
        raise ValueError(latex)
    drawn = ziamath.Math(mathml, size=SIZE, font=font_for("".join(mathml.itertext())))
    if re.search(r"\\[A-Za-z]", "".join(drawn.mathml.itertext())):  # an unknown command, which it would print in pieces
        raise ValueError(latex)
    svg = re.sub(r' d="[^"]*"', lambda path: SPARE_SPACE.sub("", path[0]), drawn.svg())
    view_box = svg.partition('viewBox="')[2].partition('"')[0]
    _left, top, width, height = map(float, view_box.split())
    return DrawnFormula(latex, svg.encode(), width / EM, height / EM, depth=(top + height) / EM)
