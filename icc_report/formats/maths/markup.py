"""Formulas in HTML: each a picture with its own outlines or, on a page that shares glyphs, a few references."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from markupsafe import Markup, escape

from icc_report.formats.maths.drawn import DrawnFormula, Piece
from icc_report.formats.maths.typeset import typeset

_outlines: ContextVar[dict[str, str] | None] = ContextVar("outlines", default=None)


@contextmanager
def sharing_glyphs() -> Iterator[dict[str, str]]:
    """Collects the outlines that the page must then hold, as `definitions`."""
    outlines: dict[str, str] = {}
    token = _outlines.set(outlines)
    try:
        yield outlines
    finally:
        _outlines.reset(token)


def definitions(outlines: dict[str, str]) -> str:
    paths = "".join(f'<path id="{name}" d="{outline}"/>' for name, outline in outlines.items())
    return f'<svg style="display:none"><defs>{paths}</defs></svg>\n' if outlines else ""


def formula(latex: str, inline: bool = True) -> Markup:
    return as_html([typeset(latex, inline)])


def as_html(pieces: Iterable[Piece]) -> Markup:
    return Markup().join(_picture(piece) if isinstance(piece, DrawnFormula) else piece for piece in pieces)


def _picture(drawn: DrawnFormula) -> Markup:
    width, height, depth = drawn.ems
    size = f"width:{width:.2f}em;height:{height:.2f}em;vertical-align:{-depth:.2f}em"
    label = escape(drawn.latex)
    attributes = f'class="maths" role="img" aria-label="{label}" viewBox="{drawn.view_box}" style="{size}"'
    outlines = _outlines.get()
    if outlines is None:
        return Markup(f'<svg data-shapes="" {attributes}>{drawn.own_content}</svg>')
    outlines.update(drawn.outlines)
    return Markup(f"<svg {attributes}>{drawn.content}</svg>")
