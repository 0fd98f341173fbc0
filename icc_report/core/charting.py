"""What the functions that draw charts share. matplotlib itself is loaded only when one is drawn."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from icc_report.core.grid import CHART_REACH
from icc_report.core.scales import Population, Reported
from icc_report.support.language import _

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_palette: ContextVar[Mapping[str, str]] = ContextVar("palette")
_reported: ContextVar[Reported | None] = ContextVar("reported", default=None)


def colour(name: str) -> str:
    """One of the theme's colours, such as "accent", while a chart is being drawn."""
    return _palette.get()[name]


@contextmanager
def palette(colours: Mapping[str, str]) -> Iterator[None]:
    token = _palette.set(colours)
    try:
        yield
    finally:
        _palette.reset(token)


@contextmanager
def on_reported_scale(reported: Reported | None) -> Iterator[None]:
    """Within this block, an axis of θ is labelled with reported scores. What is drawn is still placed by θ."""
    token = _reported.set(reported)
    try:
        yield
    finally:
        _reported.reset(token)


def axis_unit() -> float:
    """Return how far the horizontal axis's labels rise for one unit of θ."""
    reported = _reported.get()
    return reported.slope if reported else 1


def theta_axis(axes: "Axes", population: Population, label: str = "") -> None:
    reach = CHART_REACH * population.sd
    axes.set_xlim(population.mean - reach, population.mean + reach)
    label = label or _("Ability")
    if reported := _reported.get():
        scores = Population(reported.of(population.mean), reported.slope * population.sd)
        axes.set_xticks([(tick - reported.intercept) / reported.slope for tick in scores.ticks], scores.tick_labels)
        name = reported.name or _("Score")
        label = label.replace("θ", name) if "θ" in label else name
    else:
        axes.set_xticks(population.ticks, population.tick_labels)
    axes.set_xlabel(label)
