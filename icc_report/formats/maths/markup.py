"""Formulas in HTML: as images, which any format can take, or as inline SVG for the screen or for the PDF."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from markupsafe import Markup, escape

from icc_report.formats.maths.formula import DrawnFormula, Piece
from icc_report.formats.maths.typeset import typeset
from icc_report.formats.templating.data_urls import data_url

Form = Callable[[DrawnFormula], Markup]


def as_image(drawn: DrawnFormula) -> Markup:
    return Markup(f'<img class="maths" src="{data_url(drawn.svg)}" alt="{escape(drawn.latex)}" {_style(drawn)}>')


def as_shapes(drawn: DrawnFormula) -> Markup:
    """Return the formula in the form that is quickest in a PDF. `pdf/shapes.py` says why."""
    return Markup(f'<svg data-shapes="" {_svg_attributes(drawn)}>{drawn.own_content}</svg>')


_form: ContextVar[Form] = ContextVar("form", default=as_image)


@contextmanager
def formulas_shown(form: Form) -> Iterator[None]:
    token = _form.set(form)
    try:
        yield
    finally:
        _form.reset(token)


@contextmanager
def sharing_glyphs() -> Iterator[dict[str, str]]:
    """Show formulas as references, and collect the outlines that the page must then hold, as `definitions`."""
    outlines: dict[str, str] = {}

    def as_references(drawn: DrawnFormula) -> Markup:
        outlines.update(drawn.outlines)
        return Markup(f"<svg {_svg_attributes(drawn)}>{drawn.content}</svg>")

    with formulas_shown(as_references):
        yield outlines


def definitions(outlines: dict[str, str]) -> str:
    paths = "".join(f'<path id="{name}" d="{outline}"/>' for name, outline in outlines.items())
    return f'<svg style="display:none"><defs>{paths}</defs></svg>\n' if outlines else ""


def formula(latex: str, inline: bool = True) -> Markup:
    return as_html([typeset(latex, inline)])


def as_html(pieces: Iterable[Piece]) -> Markup:
    shown = _form.get()
    return Markup().join(shown(piece) if isinstance(piece, DrawnFormula) else piece for piece in pieces)


def _svg_attributes(drawn: DrawnFormula) -> str:
    return f'class="maths" role="img" aria-label="{escape(drawn.latex)}" viewBox="{drawn.view_box}" {_style(drawn)}'


def _style(drawn: DrawnFormula) -> str:
    width, height, depth = drawn.ems
    return f'style="width:{width:.2f}em;height:{height:.2f}em;vertical-align:{-depth:.2f}em"'
