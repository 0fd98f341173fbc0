"""The flags of a long test, where chance alone would put many items up for review.

A flag that chance can raise stays for review only if its item is more likely faulty than sound.
"""

from collections.abc import Iterable
from dataclasses import replace

from icc_report.core.evidence import ItemEvidence, Suspicion
from icc_report.core.plugins.hooks import CURVE, MISKEY, NO_PARAMETERS, Flag
from icc_report.support.language import _, percent, sentences

LIKELY, WORTH_A_NOTE = 0.5, 0.25  # probabilities
BEYOND_CHANCE = 1000  # responses, from which an item's own tests need no further check
ON_THE_KEY = (MISKEY, "rival-option")
BY_CHANCE = (
    *ON_THE_KEY,
    *("second-answer", "at-chance", "below-chance", "opposed-items", "weak-item-rest", "extreme-difficulty"),
    *("negative-discrimination", "low-discrimination", "uncertain-discrimination", NO_PARAMETERS),
)


def weighed(flags: Iterable[Flag], evidence: ItemEvidence | None) -> list[Flag]:
    """Return an item's flags in the light of its probabilities, which only the items of a long test have."""
    if evidence is None or (suspicion := evidence.suspicion) is None:
        return list(flags)
    own = list(flags)
    if evidence.n < BEYOND_CHANCE or suspicion.wrong_key >= LIKELY:
        own = [flag for flag in own if flag.code not in ON_THE_KEY]
    if evidence.n < BEYOND_CHANCE and suspicion.faulty < LIKELY:
        own = [_as_a_note(flag, evidence) for flag in own]
    if suspicion.wrong_key >= WORTH_A_NOTE and not any(flag.code in ON_THE_KEY for flag in own):
        own.append(_miskey(evidence, suspicion))
    return own


def _as_a_note(flag: Flag, evidence: ItemEvidence) -> Flag:
    if flag.level != "review" or flag.code not in BY_CHANCE:
        return flag
    if evidence.percent_correct == 0:  # A wrong key for a typed answer looks just like this, so it leads the notes.
        advice = _("It may only be hard. Check its key, since the answers cannot show that it is right.")
        return replace(flag, level="note", title=_("Nobody got it right"), advice=advice, severity=95)
    return replace(flag, level="note", advice=_("In so long a test, such an item is more likely sound than faulty."))


def _miskey(evidence: ItemEvidence, suspicion: Suspicion) -> Flag:
    right = percent((evidence.percent_correct or 0) / 100)
    option = next((each for each in evidence.options if each.label == evidence.likeliest_option), None)
    if option:
        found = _(
            "{share} chose option {option} and {keyed} the key.",
            share=percent(option.share),
            option=option.label,
            keyed=right,
        )
        advice = check_the_option(option.label)
    else:
        found = _("{share} got it right.", share=right)
        advice = _("Check its key. If that is wrong, correct it and mark again.")
    likely = _("The probability of a wrong key is {probability}.", probability=probability(suspicion.wrong_key))
    return Flag(
        MISKEY,
        "review" if suspicion.wrong_key >= LIKELY else "note",
        sentences([found, likely]),
        advice,
        title=_("Possible miskey"),
        severity=97 + suspicion.log_odds / (1 + abs(suspicion.log_odds)),
        family=CURVE,
        suggested_key=option.label if option else "",
    )


def check_the_option(label: str) -> str:
    return _("Check whether option {option} is right. If it is, correct the key and mark again.", option=label)


def probability(value: float) -> str:
    """Return a probability as text. It rests on a model, so it is never printed as certain."""
    return _("over 99%") if value > 0.99 else percent(value)
