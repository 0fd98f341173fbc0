"""The horizontal axis of a scale's charts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from icc_report import Array, Population, ScaleAnalysis
from icc_report.toolkit import _, theta_axis

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class AbilityAxis(NamedTuple):
    """The axis as plain data. Its label is translated already, since a worker does not know the report's language."""

    theta: Array
    population: Population
    cut_scores: Mapping[str, float]
    label: str

    @classmethod
    def of(cls, scale: ScaleAnalysis) -> AbilityAxis:
        return cls(scale.theta, scale.scale.population, scale.scale.cut_scores, _("Ability"))

    def draw(self, axes: Axes) -> None:
        theta_axis(axes, self.population, self.label)
