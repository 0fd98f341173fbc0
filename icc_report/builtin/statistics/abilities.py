"""Where the sample's people are on θ."""

import numpy as np

from icc_report import Sample, Statistic
from icc_report.toolkit import BIN_EDGES


def ability_counts(sample: Sample) -> list[int]:
    population = sample.scale.population
    z = (sample.abilities - population.mean) / population.sd
    return list(np.histogram(z.clip(BIN_EDGES[0], BIN_EDGES[-1]), BIN_EDGES)[0])


STATISTICS = [
    Statistic("mean", lambda sample: sample.mean, per="scale", places=["sheet"], public=True),
    Statistic("sd", lambda sample: sample.sd, per="scale", places=["sheet"], public=True),
    Statistic("ability_counts", ability_counts, per="scale", places=[], public=True),
]
