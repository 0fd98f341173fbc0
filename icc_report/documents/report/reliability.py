"""Choose the one reliability by which a scale is judged, and say what it is good enough for."""

from typing import NamedTuple

from icc_report.core.evidence import NEARLY_EVERYONE
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.support.language import N_, _, decimal, ngettext, rounded


class ReliabilityBand(NamedTuple):
    """A range of reliability from `start` upwards, with the uses that it is good enough for."""

    start: float
    use: str  # a few words, for a table
    verdict: str  # a whole sentence


BANDS = [
    ReliabilityBand(
        0.9, N_("important decisions"), N_("That is good enough for important decisions about individuals.")
    ),
    ReliabilityBand(
        0.8,
        N_("grading individuals"),
        N_("That is good enough for grading individuals, though borderline cases need a second look."),
    ),
    ReliabilityBand(
        0.7,
        N_("classroom use"),
        N_("That is good enough for classroom use and for comparing groups, but not as the only ground for a grade."),
    ),
    ReliabilityBand(
        0.5, N_("comparing groups"), N_("That is good enough for comparing groups, but not for judging individuals.")
    ),
    ReliabilityBand(-float("inf"), N_("nothing yet"), N_("That is too low to rely on: the scores are mostly chance.")),
]


class Reliability(NamedTuple):
    """A scale's reliability: Cronbach's alpha, the observed reliability of θ, or a prediction from the curves."""

    value: float
    is_alpha: bool = False
    is_observed: bool = False

    @classmethod
    def of(cls, scale: ScaleAnalysis) -> "Reliability":
        """Return the reliability of the test that people took.

        That is alpha if nearly everyone took all the items, and otherwise the reliability of their θ. Without
        responses, it is predicted from the curves.
        """
        evidence = scale.observed
        if evidence and evidence.alpha is not None and evidence.complete >= NEARLY_EVERYONE * evidence.n:
            return cls(evidence.alpha, is_alpha=True, is_observed=True)
        if evidence and evidence.reliability is not None:
            return cls(evidence.reliability, is_observed=True)
        return cls(scale.reliability)

    @property
    def band(self) -> ReliabilityBand:
        return next(band for band in BANDS if rounded(self.value) >= band.start)

    @property
    def is_negative(self) -> bool:
        """Return whether the value is below zero. Alpha can be, and then it cannot be read as a reliability."""
        return self.value < 0

    @property
    def title(self) -> str:
        if self.is_negative:
            return _("Alpha")
        return _("Reliability (alpha)") if self.is_alpha else _("Reliability")

    def sentence(self, item_count: int) -> str:
        """Return the sentence that gives the reliability, and says whether it is of totals, of θ, or only predicted."""
        value = decimal(self.value)
        if self.is_negative:
            return _("The total scores cannot be relied on: high scores on some items go with low scores on others.")
        if self.is_alpha:
            return _("The total scores have a reliability of {value}.", value=value)
        if self.is_observed:
            return _("On the items that each person was given, scores have a reliability of {value}.", value=value)
        return ngettext(
            "Its {n} item alone would have a reliability of {value}.",
            "Taken together, the {n} items would have a reliability of {value}.",
            item_count,
            value=value,
        )
