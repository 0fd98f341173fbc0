"""The colours and the θ axis that all charts share. This module does not load matplotlib."""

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
    """Return one of the theme's colours by its name, such as "accent". Call it only while a chart is being drawn."""
    return _palette.get()[name]


@contextmanager
def palette(colours: Mapping[str, str]) -> Iterator[None]:
    """Make `colour` use these colours within a `with` block."""
    token = _palette.set(colours)
    try:
        yield
    finally:
        _palette.reset(token)


@contextmanager
def on_reported_scale(reported: Reported | None) -> Iterator[None]:
    """Make `theta_axis` label its ticks with reported scores within a `with` block.

    The chart's x coordinates are still values of θ.
    """
    token = _reported.set(reported)
    try:
        yield
    finally:
        _reported.reset(token)


def axis_unit() -> float:
    """Return how many reported score points make one unit of θ, or 1 if the axis is labelled with θ."""
    reported = _reported.get()
    return reported.slope if reported else 1


def theta_axis(axes: "Axes", population: Population, label: str = "") -> None:
    """Set the limits, ticks and label of a matplotlib chart's horizontal axis, as in the report's charts of θ.

    The axis covers 3.5 SDs on each side of the population's mean. The default label is "Ability".
    """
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
