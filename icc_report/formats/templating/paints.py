"""The colour and line style of each shape in a card's chart, as SVG attributes."""

from typing import NamedTuple

from markupsafe import Markup

from icc_report.formats.templating.theme import Theme, families_in, svg_font


class ShapeStyles(NamedTuple):
    """The SVG attributes for each kind of shape, in two versions: `inline` styles and CSS `classes`.

    A page's CSS does not apply inside an SVG in the PDF, or to an SVG in a file of its own. There, use `inline`.
    """

    inline: dict[str, Markup]
    classes: dict[str, Markup]  # for the screen, where the dark theme recolours them
    font: str


def paints(theme: Theme) -> ShapeStyles:
    """Return the shapes' attributes for a theme. Templates receive the result as `paints`."""
    shapes: dict[str, dict[str, object]] = {
        "grid": {"stroke": theme["rule"], "stroke-width": 2.5},
        "base": {"stroke": theme["guide"], "stroke-width": 3},
        "info": {"fill": theme["tint"]},
        "guide": {"stroke": theme["muted"], "stroke-width": 3.5, "stroke-dasharray": "14 11"},
        "dot": {"fill": theme["ink"]},
        "curve": {"stroke": theme["accent"], "stroke-width": 9},
        "mean": {"stroke": theme["ink"], "stroke-width": 7},
        "leader": {"stroke": theme["guide"], "stroke-width": 2},
        "before": {"stroke": theme["series-2"], "stroke-width": 8, "stroke-dasharray": "26 16"},
    }
    return ShapeStyles(
        inline={shape: _attributes(values) for shape, values in shapes.items()},
        classes={shape: _attributes({"class": shape}) for shape in shapes},
        font=svg_font(families_in(theme["font"])),
    )


def _attributes(values: dict[str, object]) -> Markup:
    return Markup(" ").join(Markup('{}="{}"').format(name, value) for name, value in values.items())
