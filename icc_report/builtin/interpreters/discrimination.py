"""Label how well an item separates stronger examinees from weaker ones, and flag a low or extreme value."""

import math
from collections.abc import Iterator

from icc_report import Cutoffs, Flag, Interpreter, ItemAnalysis, Trait, Verdict
from icc_report.builtin.interpreters.evidence import is_contradicted
from icc_report.builtin.interpreters.interval import interval_sentence
from icc_report.toolkit import CURVE, ENOUGH_TO_JUDGE, N_, TABLE, Level, _, decimal, percent, rounded, sentences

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

SMALL_SAMPLE = 200
MAY_BE_SOUND = 0.5  # where guessing is not modelled, the slope of a sound hard item can be this low
MAY_BE_SOUND_IN_A_CLASS = 0.35  # in a small class, one of a test's sound items often looks flat by chance
ONE_SD = [2, 4]  # the indices of θ = −1 SD and +1 SD among the points of TABLE


def interpret(result: ItemAnalysis) -> Iterator[Verdict | Flag]:
    """Yield the verdict on an item's discrimination, and any flags."""
    trait = result.traits.discrimination
    if trait is None:
        yield Verdict(N_("undefined"), _("No single slope describes this item. Read its curves instead."))
        return
    cutoffs = result.cutoffs["discrimination"]
    label = cutoffs.label(trait.standardized)
    if trait.assumed:
        text = _("Where the model gives all its items one slope, there is no discrimination to report.")
        yield Verdict(label, text, word=_("fixed by the model"))
        return
    is_favourable = label in ("moderate", "high", "very high")
    parts = [
        _weaker_and_stronger_sentence(result),
        _("The responses do not support this.") if is_favourable and is_contradicted(result) else "",
        _("This slope is for one step. Together, the item’s steps separate people better than that.")
        if _steps_add_up(result, trait)
        else "",
        interval_sentence(trait.interval, cutoffs),
    ]
    yield Verdict(label, sentences(parts), number=trait.standardized)
    if not _steps_add_up(result, trait):
        yield from _low_flags(result, trait, label)
    if abs(rounded(trait.standardized)) > cutoffs.limits["extreme"] and result.scale.kind != "survey":
        yield _extreme_flag(result, trait)


def _weaker_and_stronger_sentence(result: ItemAnalysis) -> str:
    """Return the sentence that compares examinees one SD below the mean with those one SD above it."""
    curves = result.curves
    if curves.expected_score is None:
        return ""
    if curves.maximum == 1:
        low, high = map(percent, curves.probabilities[1, TABLE][ONE_SD])
        return _("{low} of weaker examinees get it right, and {high} of stronger ones.", low=low, high=high)
    expected = curves.marked.expected if curves.marked else curves.expected_score
    low, high = (decimal(score, 1) for score in expected[TABLE][ONE_SD])
    return _("Weaker examinees score {low} on average, and stronger ones {high}.", low=low, high=high)


def _steps_add_up(result: ItemAnalysis, trait: Trait) -> bool:
    """Return whether a polytomous item has a low slope, but still gives much information.

    Its peak information must be at least that of a right-or-wrong item whose discrimination is labelled "moderate".
    """
    moderate = result.cutoffs["discrimination"].bands["moderate"]
    equivalent_slope = 2 * math.sqrt(result.curves.peak_information) * result.scale.population.sd
    return result.curves.maximum > 1 and 0 < trait.standardized < moderate <= equivalent_slope


def _low_flags(result: ItemAnalysis, trait: Trait, label: str) -> Iterator[Flag]:
    """Yield the flags for a negative, low or uncertain discrimination.

    With responses, a flag is only a note if the top of the 95% interval is a slope that a sound item could have. That
    is often so in a small sample.
    """
    value, bounds = decimal(trait.standardized), trait.interval
    is_small_sample = result.sample_size and result.sample_size < ENOUGH_TO_JUDGE
    may_be_sound = bounds and bounds[1] >= (MAY_BE_SOUND_IN_A_CLASS if is_small_sample else MAY_BE_SOUND)
    level: Level = "note" if result.sample_size and may_be_sound else "review"
    if label == "negative":
        yield Flag(
            "negative-discrimination",
            level if result.observed else "review",  # only responses can show, or rule out, a wrong key
            _("Stronger examinees do worse on it than weaker ones: its discrimination is {value}.", value=value),
            _("Check the key, and whether the item needs reverse scoring."),
            title=_("Negative discrimination"),
            severity=90 + math.tanh(-trait.standardized),
            family=CURVE,
        )
    if label in ("none", "very low"):
        yield Flag(
            "low-discrimination",
            level,
            _(
                "Stronger examinees do hardly better on it than weaker ones: its discrimination is {value}.",
                value=value,
            ),
            _("Look for unclear wording, a second defensible answer, or content that does not belong in the test."),
            title=_("Low discrimination"),
            severity=70 - math.tanh(trait.standardized),
            family=CURVE,
        )
    if bounds and bounds[0] <= 0 <= bounds[1]:
        yield Flag(
            "uncertain-discrimination",
            level,
            _(
                "Its discrimination could be zero: the 95% interval is {low} to {high}.",
                low=decimal(bounds[0]),
                high=decimal(bounds[1]),
            ),
            _("Look again when more have answered."),
            title=_("Uncertain discrimination"),
            severity=50,
            family=CURVE,
        )


def _extreme_flag(result: ItemAnalysis, trait: Trait) -> Flag:
    """Return the note on an unusually high discrimination."""
    advice = [_("Check whether another item reveals the answer to this one.")]
    if result.observed is None or result.observed.n < SMALL_SAMPLE:
        advice.append(_("A small sample can also inflate a slope."))
    return Flag(
        "extreme-discrimination",
        "note",
        _("A discrimination of {value} is unusually high.", value=decimal(trait.standardized)),
        sentences(advice),
        title=_("Extreme discrimination"),
        severity=20 + math.tanh(abs(trait.standardized) / 10),
        family=CURVE,
    )


INTERPRETER = Interpreter(
    "discrimination",
    interpret,
    title=N_("Discrimination"),
    description=N_("How steeply the curve rises: D × a for the logistic models, times the population’s SD."),
    cutoffs=CUTOFFS,
    flags={
        "negative-discrimination": N_(
            "Discrimination is “negative”. With responses, it is a note if "
            "the 95% interval reaches 0.5, or 0.35 with under 100 people."
        ),
        "low-discrimination": N_(
            "Discrimination is “none” or “very low”. With responses, it is a note if "
            "the 95% interval reaches 0.5, or 0.35 with under 100 people."
        ),
        "uncertain-discrimination": N_(
            "The 95% interval of the discrimination includes zero. With responses, it is a note if "
            "it also reaches 0.5, or 0.35 with under 100 people."
        ),
        "extreme-discrimination": N_("Discrimination is beyond ±{extreme}."),
    },
)
