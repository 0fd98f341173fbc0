"""The one reliability that a scale is judged by, and what it is good enough for."""

from typing import NamedTuple

from icc_report.core.evidence import NEARLY_EVERYONE
from icc_report.core.scale_results import ScaleAnalysis
from icc_report.support.language import N_, _, decimal, ngettext, rounded


class Grade(NamedTuple):
    start: float
    use: str  # for a table
    verdict: str


GRADES = [
    Grade(0.9, N_("important decisions"), N_("That is good enough for important decisions about individuals.")),
    Grade(
        0.8,
        N_("grading individuals"),
        N_("That is good enough for grading individuals, though close calls need a second look."),
    ),
    Grade(
        0.7,
        N_("classroom use"),
        N_("That is good enough for classroom use and for comparing groups, but not as the only ground for a grade."),
    ),
    Grade(
        0.5, N_("comparing groups"), N_("That is good enough for comparing groups, but not for judging individuals.")
    ),
    Grade(-float("inf"), N_("nothing yet"), N_("That is too low to rely on: the scores are mostly chance.")),
]


class Reliability(NamedTuple):
    value: float
    is_alpha: bool = False
    is_observed: bool = False

    @classmethod
    def of(cls, scale: ScaleAnalysis) -> "Reliability":
        """Of the test that people took: of their totals if all took the same items, and else of their θ."""
        evidence = scale.observed
        if evidence and evidence.alpha is not None and evidence.complete >= NEARLY_EVERYONE * evidence.n:
            return cls(evidence.alpha, is_alpha=True, is_observed=True)
        if evidence and evidence.reliability is not None:
            return cls(evidence.reliability, is_observed=True)
        return cls(scale.reliability)

    @property
    def grade(self) -> Grade:
        return next(grade for grade in GRADES if rounded(self.value) >= grade.start)

    @property
    def is_negative(self) -> bool:
        """Return whether it is an alpha below zero, which is no reliability."""
        return self.value < 0

    @property
    def title(self) -> str:
        if self.is_negative:
            return _("Alpha")
        return _("Reliability (alpha)") if self.is_alpha else _("Reliability")

    def sentence(self, item_count: int) -> str:
        value = decimal(self.value)
        if self.is_negative:
            return _("The total scores cannot be relied on: the items do not rise together.")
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
