"""Whether a scale measures one thing."""

from icc_report import Statistic
from icc_report.builtin.statistics.dimensions.correlations import srmsr
from icc_report.builtin.statistics.dimensions.eigenvalues import dimensions, eigenvalues
from icc_report.builtin.statistics.dimensions.residuals import dependent_on, dependent_pairs, twin_of
from icc_report.toolkit import N_

STATISTICS = [
    Statistic("eigenvalues", eigenvalues, per="scale", places=[], public=True),
    Statistic(
        "dimensions",
        dimensions,
        per="scale",
        title=N_("Eigenvalues"),
        description=N_(
            "Those of the items’ Pearson correlations are held against 20 samples simulated from the items’ curves. "
            "A second dimension is reported if the second exceeds their mean by 3 SD, by a tenth, by a twentieth of "
            "the first, and by 0.005 times the number of items; or by twice that, if it only follows their means."
        ),
        places=[],
        public=True,
    ),
    Statistic(
        "srmsr",
        srmsr,
        per="scale",
        title=N_("SRMSR"),
        description=N_(
            "The root mean square gap between the items’ correlations and those that the curves give in the "
            "population. Up to 0.05 is close, but chance alone adds about 1/√n."
        ),
        places=["sheet"],
        public=True,
    ),
    Statistic(
        "dependent_pairs",
        lambda sample: sample.shared(dependent_pairs),
        per="scale",
        title=N_("Q3"),
        description=N_(
            "The correlation of two items’ scores, less what each person’s θ (EAP) predicts. Adjusted Q3 is that "
            "minus the mean of all pairs. Chance is judged so that 5% of the pairs named are expected to be false."
        ),
        places=[],
        public=True,
    ),
    Statistic("dependent_on", dependent_on, places=[], public=True),
    Statistic("twins", twin_of, places=[], public=True),
]
