"""How well an item tells stronger examinees from weaker ones."""

import math
from collections.abc import Iterator

from icc_report import Cutoffs, Flag, Interpreter, ItemAnalysis, Trait, Verdict
from icc_report.builtin.interpreters.interval import interval_sentence
from icc_report.builtin.interpreters.responses import contradiction
from icc_report.toolkit import N_, _, decimal, percent, sentences

CUTOFFS = Cutoffs(
    bands={
        N_("negative"): -math.inf,
        N_("none"): 0,
        N_("very low"): 0.01,
        N_("low"): 0.35,
        N_("moderate"): 0.65,
        N_("high"): 1.35,
        N_("very high"): 1.7,
    },
    limits={"extreme": 2.8},
    source=N_("Baker, The Basics of Item Response Theory (2001); “negative” is icc-report’s"),
)

MEANINGS = {
    "negative": N_("Stronger examinees do worse on this item than weaker ones."),
    "none": N_("It does not tell stronger examinees from weaker ones."),
    "very low": N_("It barely tells stronger examinees from weaker ones."),
    "low": N_("It separates stronger from weaker examinees only slightly."),
    "moderate": N_("It separates stronger from weaker examinees adequately."),
    "high": N_("It separates examinees near its difficulty well."),
    "very high": N_("It separates examinees near its difficulty sharply."),
}


def interpret(result: ItemAnalysis) -> Iterator[Verdict | Flag]:
    trait = result.traits.discrimination
    if trait is None:
        yield Verdict(N_("undefined"), _("No single slope describes this item. Read its curves instead."))
        return
    cutoffs = result.cutoffs["discrimination"]
    label = cutoffs.label(trait.standardized)
    if trait.assumed:
        text = _("The model gives all its items this slope, so it says nothing about this one.")
        yield Verdict(label, text, word=_("fixed by the model"))
        return
    doubt = contradiction(result) if label in ("moderate", "high", "very high") else ""
    text = sentences([_(MEANINGS[label]), doubt, _rise(result), interval_sentence(trait.interval, cutoffs)])
    yield Verdict(label, text, number=trait.standardized)
    yield from _flags(result, trait, label)


def _rise(result: ItemAnalysis) -> str:
    if result.curves.expected_score is None:
        return ""
    low, high = map(percent, result.curves.shares_at_one_sd())
    if result.curves.maximum == 1:
        return _("One SD below the mean, {low} answer correctly; one SD above, {high}.", low=low, high=high)
    return _("One SD below the mean, examinees earn {low} of its points; one SD above, {high}.", low=low, high=high)


def _flags(result: ItemAnalysis, trait: Trait, label: str) -> Iterator[Flag]:
    value = decimal(trait.standardized)
    if label == "negative":
        yield Flag(
            "negative-discrimination",
            "review",
            _("Discrimination is {value}: the higher the ability, the lower the score.", value=value),
            _("Check the key, and whether the item needs reverse scoring."),
            title=_("Negative discrimination"),
            severity=90 + math.tanh(-trait.standardized),
        )
    if label in ("none", "very low"):
        yield Flag(
            "low-discrimination",
            "review",
            _("Discrimination is {value}, so the item adds almost nothing to the measurement.", value=value),
            _("Look for unclear wording, a second defensible answer, or content outside the scale."),
            title=_("Low discrimination"),
            severity=70 - math.tanh(trait.standardized),
        )
    if (bounds := trait.interval) and bounds[0] <= 0 <= bounds[1]:
        yield Flag(
            "uncertain-discrimination",
            "review",
            _(
                "The 95% interval of the discrimination, {low} to {high}, includes zero.",
                low=decimal(bounds[0]),
                high=decimal(bounds[1]),
            ),
            _("Collect more responses before relying on this item."),
            title=_("Uncertain discrimination"),
            severity=50,
        )
    if (
        abs(round(trait.standardized, 2)) > result.cutoffs["discrimination"].limits["extreme"]
        and result.scale.kind != "survey"
    ):
        yield Flag(
            "extreme-discrimination",
            "note",
            _("Discrimination is {value}.", value=value),
            _(
                "So steep a slope is unusual. "
                "Check for a small calibration sample, or an item that gives this one away."
            ),
            title=_("Extreme discrimination"),
            severity=20 + math.tanh(abs(trait.standardized) / 10),
        )


INTERPRETER = Interpreter(
    "discrimination",
    interpret,
    title=N_("Discrimination"),
    description=N_("The slope on the logistic scale (D × a for the logistic models), times the population’s SD."),
    cutoffs=CUTOFFS,
    flags={
        "negative-discrimination": N_("Discrimination is “negative”."),
        "low-discrimination": N_("Discrimination is “none” or “very low”."),
        "uncertain-discrimination": N_("The 95% interval of the discrimination includes zero."),
        "extreme-discrimination": N_("Discrimination is beyond ±{extreme}, except in a survey."),
    },
)
