"""The units in which a scale's scores are printed: the reported scale's if it has one, and otherwise θ."""

from dataclasses import dataclass

from icc_report.core.printing import LARGEST_ERROR, standard_error
from icc_report.core.scales import Scale
from icc_report.support.language import NOTHING, _, decimal


@dataclass(frozen=True)
class Units:
    scale: Scale

    @property
    def name(self) -> str:
        return (self.scale.reported.name or _("Score")) if self.scale.reported else "θ"

    def place(self, theta: float) -> str:
        """Return the score at a θ."""
        return self.show(self.scale.reported.of(theta) if self.scale.reported else theta)

    def error(self, of_theta: float) -> str:
        """Return the standard error of a score, from that of θ."""
        if self.scale.reported is None:
            return standard_error(of_theta, self.scale.population)
        if of_theta < LARGEST_ERROR * self.scale.population.sd:
            return self.show(self.scale.reported.slope * of_theta)
        return NOTHING

    def show(self, value: float) -> str:
        """Return a number that is in these units already."""
        reported, population = self.scale.reported, self.scale.population
        return decimal(value, reported.decimals(population)) if reported else population.show(value)
