"""This module adjusts the flags of a long test, in which many good items would be flagged by chance alone.

A flag that can arise by chance keeps the level "review" only if the probability that its item is faulty is at least one
half, or the item has many responses.
"""

from collections.abc import Iterable
from dataclasses import replace

from icc_report.core.evidence import ItemEvidence, Suspicion
from icc_report.core.plugins.hooks import CURVE, MISKEY, NO_PARAMETERS, Flag
from icc_report.support.language import _, percent, sentences

LIKELY, WORTH_A_NOTE = 0.5, 0.25  # the probabilities from which a fault is flagged for review, and as a note
MANY_RESPONSES = 1000  # with this many responses, an item's own significance tests are reliable enough
KEY_FLAGS = (MISKEY, "rival-option")
CHANCE_FLAGS = (
    *KEY_FLAGS,
    *("second-answer", "at-chance", "below-chance", "opposed-items", "weak-item-rest", "extreme-difficulty"),
    *("negative-discrimination", "low-discrimination", "uncertain-discrimination", NO_PARAMETERS),
)


def adjusted_for_long_test(flags: Iterable[Flag], evidence: ItemEvidence | None) -> list[Flag]:
    """Return an item's flags, adjusted for the probabilities that it is faulty and that its key is wrong.

    Only the items of a long test have those probabilities. Other items' flags are returned unchanged.
    """
    if evidence is None or (suspicion := evidence.suspicion) is None:
        return list(flags)
    adjusted = list(flags)
    if evidence.n < MANY_RESPONSES or suspicion.wrong_key >= LIKELY:
        adjusted = [flag for flag in adjusted if flag.code not in KEY_FLAGS]
    if evidence.n < MANY_RESPONSES and suspicion.faulty < LIKELY:
        adjusted = [_as_a_note(flag, evidence) for flag in adjusted]
    if suspicion.wrong_key >= WORTH_A_NOTE and not any(flag.code in KEY_FLAGS for flag in adjusted):
        adjusted.append(_miskey(evidence, suspicion))
    return adjusted


def _as_a_note(flag: Flag, evidence: ItemEvidence) -> Flag:
    """Return the flag lowered to a note, if it is for review and can arise by chance."""
    if flag.level != "review" or flag.code not in CHANCE_FLAGS:
        return flag
    # If a typed answer has a wrong key, nobody gets it right. So this note is ranked first.
    if evidence.percent_correct == 0:
        advice = _("It may only be hard. Check its key, since the answers cannot show that it is right.")
        return replace(flag, level="note", title=_("Nobody got it right"), advice=advice, severity=95)
    advice = _("In a test this long, such an item is more likely to be sound than faulty.")
    return replace(flag, level="note", advice=advice)


def _miskey(evidence: ItemEvidence, suspicion: Suspicion) -> Flag:
    """Return the flag for a possible miskey, with its probability and any option that may be the right one."""
    right = percent((evidence.percent_correct or 0) / 100)
    option = next((each for each in evidence.options if each.label == evidence.likeliest_option), None)
    if option:
        observation = _(
            "{share} chose option {option} and {keyed} the key.",
            share=percent(option.share),
            option=option.label,
            keyed=right,
        )
        advice = advice_to_check_option(option.label)
    else:
        observation = _("{share} got it right.", share=right)
        advice = _("Check its key. If that is wrong, correct it and mark again.")
    likely = _("The probability of a wrong key is {probability}.", probability=format_probability(suspicion.wrong_key))
    return Flag(
        MISKEY,
        "review" if suspicion.wrong_key >= LIKELY else "note",
        sentences([observation, likely]),
        advice,
        title=_("Possible miskey"),
        severity=97 + suspicion.log_odds / (1 + abs(suspicion.log_odds)),
        family=CURVE,
        suggested_key=option.label if option else "",
    )


def advice_to_check_option(label: str) -> str:
    """Return the advice to check whether the option with this label is the right answer."""
    return _("Check whether option {option} is right. If it is, correct the key and mark again.", option=label)


def format_probability(value: float) -> str:
    """Return a probability as a percentage. It is an estimate from a model, so it is never shown as 100%."""
    return _("over 99%") if value > 0.99 else percent(value)
