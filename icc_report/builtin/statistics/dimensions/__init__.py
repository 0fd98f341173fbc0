"""Statistics that show whether a scale measures one thing, and whether its items are locally independent."""

from icc_report import Statistic
from icc_report.builtin.statistics.dimensions.correlations import srmsr
from icc_report.builtin.statistics.dimensions.eigenvalues import dimensions, eigenvalues
from icc_report.builtin.statistics.dimensions.residuals import dependent_on, dependent_pairs, twin_of
from icc_report.toolkit import N_

STATISTICS = [
    Statistic("eigenvalues", eigenvalues, per="scale", places=[], public=True),
    # These two have no description in the chapter on method, because a report shows them only as part of a finding.
    Statistic("dimensions", dimensions, per="scale", places=[], public=True),
    Statistic("srmsr", srmsr, per="scale", title=N_("SRMSR"), places=["sheet"], public=True),
    Statistic(
        "dependent_pairs",
        lambda sample: sample.shared(dependent_pairs),
        per="scale",
        title=N_("Q3"),
        description=N_(
            "The correlation of two items’ scores after allowing for θ. Adjusted Q3 is Q3 minus the mean of all pairs."
        ),
        places=[],
        public=True,
    ),
    Statistic("dependent_on", dependent_on, places=[], public=True),
    Statistic("twins", twin_of, places=[], public=True),
]
