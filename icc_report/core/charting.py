"""What the functions that draw charts share. matplotlib itself is loaded only when one is drawn."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TYPE_CHECKING

from icc_report.core.grid import CHART_REACH
from icc_report.core.items import Population
from icc_report.support.language import _

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_palette: ContextVar[Mapping[str, str]] = ContextVar("palette")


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


def theta_axis(axes: "Axes", population: Population) -> None:
    reach = CHART_REACH * population.sd
    axes.set_xlim(population.mean - reach, population.mean + reach)
    axes.set_xticks(population.ticks, population.tick_labels)
    axes.set_xlabel(_("Ability"))
