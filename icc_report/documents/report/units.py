"""Print a scale's scores in the units of its reported score if it has one, and otherwise as θ."""

from dataclasses import dataclass

from icc_report.core.printing import LARGEST_ERROR, standard_error
from icc_report.core.scales import Scale
from icc_report.support.language import NO_VALUE_DASH, _, decimal


@dataclass(frozen=True)
class Units:
    """The units in which one scale's scores and standard errors are printed."""

    scale: Scale

    @property
    def name(self) -> str:
        return (self.scale.reported.name or _("Score")) if self.scale.reported else "θ"

    def at(self, theta: float) -> str:
        """Return, as text, the score at a θ."""
        return self.show(self.scale.reported.of(theta) if self.scale.reported else theta)

    def error(self, of_theta: float) -> str:
        """Return, as text, the standard error of a score, given that of θ."""
        if self.scale.reported is None:
            return standard_error(of_theta, self.scale.population)
        if of_theta < LARGEST_ERROR * self.scale.population.sd:
            return self.show(self.scale.reported.slope * of_theta)
        return NO_VALUE_DASH

    def show(self, value: float) -> str:
        """Return, as text, a number that is already in these units."""
        reported, population = self.scale.reported, self.scale.population
        return decimal(value, reported.decimals(population)) if reported else population.show(value)
