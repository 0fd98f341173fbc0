"""Label an item's difficulty, and flag an extreme one."""

import math
from collections.abc import Iterator
from dataclasses import replace

from icc_report import Cutoffs, Flag, Interpreter, ItemAnalysis, Verdict
from icc_report.builtin.interpreters.interval import interval_sentence
from icc_report.toolkit import CURVE, MIDDLE, N_, Level, _, brief, decimal, percent, rounded, sentences

CUTOFFS = Cutoffs(
    bands={N_("very easy"): -math.inf, N_("easy"): -2, N_("medium"): -0.5, N_("hard"): 0.51, N_("very hard"): 2.01},
    limits={"extreme": 3},
    source="icc-report",
)

FLAT_BELOW = 0.35  # below this discrimination, the difficulty is poorly determined
NEARLY_ALL, NEARLY_NONE, TOO_FEW = 90, 10, 2  # percent correct


def interpret(result: ItemAnalysis) -> Iterator[Verdict | Flag]:
    """Yield the verdict on an item's difficulty, and a flag if the difficulty is extreme."""
    trait, slope = result.traits.difficulty, result.traits.discrimination
    if slope and (slope.value if slope.assumed else rounded(slope.standardized)) <= 0:
        yield Verdict("undefined", _("The score does not rise with ability, so the item is neither easy nor hard."))
        return
    if trait is None:
        yield Verdict("undefined", _("No single position on the scale describes this item. Read its curves instead."))
        return
    cutoffs, population = result.cutoffs["difficulty"], result.scale.population
    theta = population.show(trait.value)
    if slope and not slope.assumed and rounded(slope.standardized) < FLAT_BELOW and result.curves.maximum == 1:
        text = _("Its curve is so flat that this number says little.")
    else:
        interval = interval_sentence(trait.interval, cutoffs, show=lambda z: population.show(population.theta(z)))
        text = sentences([_expected_score_sentence(result, theta), interval])
    yield Verdict(cutoffs.label(trait.standardized), text, number=trait.standardized, printed=theta)
    if abs(rounded(trait.standardized)) > cutoffs.limits["extreme"]:
        yield _in_view_of_responses(result, _extreme_flag(trait.standardized, theta), is_hard=trait.standardized > 0)


def _expected_score_sentence(result: ItemAnalysis, theta: str) -> str:
    """Return the sentence that gives the expected score at the population's mean and at the item's difficulty."""
    curves = result.curves
    if curves.score_at_difficulty is None:
        return ""
    if curves.maximum == 1:
        return _(
            "The chance of a right answer is {average} for an average examinee, and {chance} at θ = {theta}.",
            average=percent(curves.probabilities[1, MIDDLE]),
            chance=percent(curves.score_at_difficulty),
            theta=theta,
        )
    assert curves.expected_score is not None
    marked = curves.marked
    return _(
        "Out of {maximum}, the expected score is {average} for an average examinee, and {score} at θ = {theta}.",
        maximum=brief(marked.maximum if marked else curves.maximum),
        average=decimal((marked.expected if marked else curves.expected_score)[MIDDLE], 1),
        score=decimal(marked.at_difficulty if marked else curves.score_at_difficulty, 1),
        theta=theta,
    )


def _extreme_flag(distance: float, theta: str) -> Flag:
    """Return the flag for a difficulty that lies `distance` SDs from the population's mean."""
    if distance > 0:
        title = _("Extremely hard")
        text = _("Its difficulty, {theta}, is above nearly everyone’s ability.", theta=theta)
    else:
        title = _("Extremely easy")
        text = _("Its difficulty, {theta}, is below nearly everyone’s ability.", theta=theta)
    advice = _("Check the estimate, and keep the item only if the scale must reach that far.")
    severity = 40 + math.tanh(abs(distance) / 10)
    return Flag("extreme-difficulty", "review", text, advice, title=title, severity=severity, family=CURVE)


def _in_view_of_responses(result: ItemAnalysis, flag: Flag, is_hard: bool) -> Flag:
    """Return the flag for an extreme difficulty, reworded for an item that was estimated from or checked on responses.

    With responses, other flags show whether the item is faulty. This flag is then a note, unless almost nobody got the
    item right.
    """
    if result.sample_size is None:
        return flag
    flag = replace(flag, level="note", advice=_("Keep it if it has a purpose besides telling examinees apart."))
    correct = result.observed.percent_correct if result.observed else None
    if correct is None or result.curves.maximum > 1:
        return flag
    text = _("{share} got it right, so it tells few examinees apart.", share=percent(correct / 100))
    # An extreme share correct explains a low slope and a weak correlation, so this flag must rank above theirs.
    cause = replace(flag, text=text, severity=75)
    if not is_hard and correct >= NEARLY_ALL:
        advice = _("That is fine if it is meant to check the basics.")
        return replace(cause, title=_("Nearly everyone got it right"), advice=advice)
    if is_hard and correct <= NEARLY_NONE:
        advice = _("Check its key and its wording, and whether it was taught.")
        level: Level = "review" if correct <= TOO_FEW else "note"
        return replace(cause, title=_("Nearly everyone got it wrong"), advice=advice, level=level)
    return flag


INTERPRETER = Interpreter(
    "difficulty",
    interpret,
    title=N_("Difficulty"),
    description=N_(
        "The θ at which the expected score is midway between its lowest and highest values. The label depends on its "
        "distance from the population’s mean, in SDs. It is undefined unless the score rises with θ."
    ),
    cutoffs=CUTOFFS,
    flags={
        "extreme-difficulty": N_(
            "Difficulty is over {extreme} SD from the mean. With responses it is a note, "
            "unless at most 2% got it right."
        )
    },
)
