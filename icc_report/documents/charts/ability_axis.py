"""Describe the horizontal axis of a scale's charts."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from icc_report.core.charting import theta_axis
from icc_report.core.grid import Array
from icc_report.core.scales import Population
from icc_report.support.language import _

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from icc_report.core.scale_results import ScaleAnalysis


class AbilityAxis(NamedTuple):
    """The θ axis as plain data, which can be sent to a worker process.

    Its label is already translated, because a worker does not know the report's language.
    """

    theta: Array
    population: Population
    cut_scores: Mapping[str, float]
    label: str

    @classmethod
    def of(cls, scale: ScaleAnalysis) -> AbilityAxis:
        return cls(scale.theta, scale.scale.population, scale.scale.cut_scores, _("Ability"))

    def draw(self, axes: Axes) -> None:
        theta_axis(axes, self.population, self.label)
