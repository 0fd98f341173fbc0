"""Put formulas into HTML: as images, which work in every format, or as inline SVG for the screen or the PDF."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from markupsafe import Markup, escape

from icc_report.formats.maths.formula import DrawnFormula, Piece
from icc_report.formats.maths.typeset import typeset
from icc_report.formats.templating.data_urls import data_url

Renderer = Callable[[DrawnFormula], Markup]


def as_image(drawn: DrawnFormula) -> Markup:
    """Return the formula as an <img> with a data: URL."""
    return Markup(f'<img class="maths" src="{data_url(drawn.svg)}" alt="{escape(drawn.latex)}" {_style(drawn)}>')


def as_shapes(drawn: DrawnFormula) -> Markup:
    """Return the formula as inline SVG in the form that is fastest in a PDF. `pdf/shapes.py` explains why."""
    return Markup(f'<svg data-shapes="" {_svg_attributes(drawn)}>{drawn.inlined_content}</svg>')


_renderer: ContextVar[Renderer] = ContextVar("renderer", default=as_image)


@contextmanager
def render_formulas(renderer: Renderer) -> Iterator[None]:
    """Use this function to turn formulas into HTML, inside the `with` block."""
    token = _renderer.set(renderer)
    try:
        yield
    finally:
        _renderer.reset(token)


@contextmanager
def sharing_glyphs() -> Iterator[dict[str, str]]:
    """Render formulas as SVG that refers to shared outlines, and collect those outlines.

    The page must then include the HTML that `definitions(outlines)` returns.
    """
    outlines: dict[str, str] = {}

    def as_references(drawn: DrawnFormula) -> Markup:
        outlines.update(drawn.outlines)
        return Markup(f"<svg {_svg_attributes(drawn)}>{drawn.content}</svg>")

    with render_formulas(as_references):
        yield outlines


def definitions(outlines: dict[str, str]) -> str:
    """Return a hidden SVG element that defines the outlines."""
    paths = "".join(f'<path id="{name}" d="{outline}"/>' for name, outline in outlines.items())
    return f'<svg style="display:none"><defs>{paths}</defs></svg>\n' if outlines else ""


def formula(latex: str, inline: bool = True) -> Markup:
    """Return a LaTeX formula as HTML."""
    return as_html([typeset(latex, inline)])


def as_html(pieces: Iterable[Piece]) -> Markup:
    """Join runs of text and typeset formulas into HTML."""
    render = _renderer.get()
    return Markup().join(render(piece) if isinstance(piece, DrawnFormula) else piece for piece in pieces)


def _svg_attributes(drawn: DrawnFormula) -> str:
    return f'class="maths" role="img" aria-label="{escape(drawn.latex)}" viewBox="{drawn.view_box}" {_style(drawn)}'


def _style(drawn: DrawnFormula) -> str:
    width, height, depth = drawn.ems
    return f'style="width:{width:.2f}em;height:{height:.2f}em;vertical-align:{-depth:.2f}em"'
