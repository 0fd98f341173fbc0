"""Statistics of the people's abilities: the distribution of θ, and the reliability of its estimates."""

import numpy as np

from icc_report import Sample, Statistic
from icc_report.toolkit import BIN_EDGES, Abilities, eap


def ability_counts(sample: Sample) -> list[int]:
    """Return the number of people in each bar of the histogram of θ."""
    population = sample.scale.population
    z = (sample.abilities - population.mean) / population.sd
    return list(np.histogram(z.clip(BIN_EDGES[0], BIN_EDGES[-1]), BIN_EDGES)[0])


def scored(sample: Sample) -> Abilities:
    """Return each person's EAP in SDs from the mean of the bank's population, with its standard error."""
    indexes = [index for index, item in enumerate(sample.items) if item.is_scored]
    return eap([sample.scores[index] for index in indexes], lambda z: sample.curves_at(z, indexes))


def reliability(sample: Sample) -> float | None:
    """Return the empirical reliability of the EAPs: their variance / (their variance + their mean squared SE)."""
    if not any(item.is_scored for item in sample.items):
        return None
    z, se = sample.shared(scored)
    if len(z) < 2:
        return None
    variance = z.var(ddof=1)
    return float(variance / (variance + (se**2).mean()))


STATISTICS = [
    Statistic("calibrated", lambda sample: sample.calibrated, per="scale", places=[], public=True),
    Statistic("theta_mean", lambda sample: sample.mean, per="scale", places=["sheet"], public=True),
    Statistic("theta_sd", lambda sample: sample.sd, per="scale", places=["sheet"], public=True),
    Statistic("reliability", reliability, per="scale", places=["sheet"], public=True),
    Statistic("ability_counts", ability_counts, per="scale", places=[], public=True),
]
