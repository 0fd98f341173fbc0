"""Where the sample's people are on θ."""

import numpy as np

from icc_report import Sample, Statistic
from icc_report.toolkit import BIN_EDGES


def ability_counts(sample: Sample) -> list[int]:
    population = sample.scale.population
    z = (sample.abilities - population.mean) / population.sd
    return list(np.histogram(z.clip(BIN_EDGES[0], BIN_EDGES[-1]), BIN_EDGES)[0])


def reliability(sample: Sample) -> float | None:
    """Of the EAPs: their variance, as a share of that and their mean squared standard error."""
    if len(sample.abilities) < 2:
        return None
    mean_square = sample.posterior.mean(axis=0, dtype=float) @ sample.nodes**2
    error_variance = mean_square - (sample.abilities**2).mean()
    variance = sample.abilities.var(ddof=1)
    return float(variance / (variance + error_variance))


STATISTICS = [
    Statistic("calibrated", lambda sample: sample.calibrated, per="scale", places=[], public=True),
    Statistic("theta_mean", lambda sample: sample.mean, per="scale", places=["sheet"], public=True),
    Statistic("theta_sd", lambda sample: sample.sd, per="scale", places=["sheet"], public=True),
    Statistic("reliability", reliability, per="scale", places=["sheet"], public=True),
    Statistic("ability_counts", ability_counts, per="scale", places=[], public=True),
]
