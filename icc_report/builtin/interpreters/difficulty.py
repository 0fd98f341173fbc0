"""Where on the scale an item does its work."""

import math
from collections.abc import Iterator

from icc_report import Cutoffs, Flag, Interpreter, ItemAnalysis, Verdict
from icc_report.builtin.interpreters.interval import interval_sentence
from icc_report.toolkit import N_, _, brief, decimal, percent, sentences

CUTOFFS = Cutoffs(
    bands={N_("very easy"): -math.inf, N_("easy"): -2, N_("medium"): -0.5, N_("hard"): 0.51, N_("very hard"): 2.01},
    limits={"extreme": 3},
    source="icc-report",
)

MEANINGS = {
    "very easy": N_("It does its work among examinees of the lowest ability."),
    "easy": N_("It does its work among examinees of lower ability."),
    "medium": N_("It does its work among examinees of average ability."),
    "hard": N_("It does its work among examinees of higher ability."),
    "very hard": N_("It does its work among examinees of the highest ability."),
}


def interpret(result: ItemAnalysis) -> Iterator[Verdict | Flag]:
    trait, slope = result.traits.difficulty, result.traits.discrimination
    if slope and (slope.value if slope.assumed else round(slope.standardized, 2)) <= 0:
        yield Verdict("undefined", _("The score does not rise with ability, so the item is neither easy nor hard."))
        return
    if trait is None:
        yield Verdict("undefined", _("No single position on the scale describes this item. Read its curves instead."))
        return
    cutoffs = result.cutoffs["difficulty"]
    label = cutoffs.label(trait.standardized)
    text = sentences(
        [_(MEANINGS[label]), _score_there(result, trait.value), interval_sentence(trait.interval, cutoffs)]
    )
    yield Verdict(label, text, number=trait.standardized)
    if abs(round(trait.standardized, 2)) > cutoffs.limits["extreme"]:
        distance = decimal(abs(trait.standardized))
        yield Flag(
            "extreme-difficulty",
            "review",
            _("Its difficulty is {distance} SD above the mean, where almost nobody is.", distance=distance)
            if trait.standardized > 0
            else _("Its difficulty is {distance} SD below the mean, where almost nobody is.", distance=distance),
            _("Check the estimate, and keep the item only if the scale must reach that far."),
            title=_("Extreme difficulty"),
            severity=40 + math.tanh(abs(trait.standardized) / 10),
        )


def _score_there(result: ItemAnalysis, difficulty: float) -> str:
    score, theta = result.curves.score_at_difficulty, result.scale.population.show(difficulty)
    if score is None:
        return ""
    if result.curves.maximum == 1:
        return _("At θ = {theta} the chance of a correct answer is {chance}.", theta=theta, chance=percent(score))
    marked = result.curves.marked
    return _(
        "At θ = {theta} the expected score is {score} of {maximum}.",
        theta=theta,
        score=decimal(marked.at_difficulty if marked else score, 1),
        maximum=brief(marked.maximum if marked else result.curves.maximum),
    )


INTERPRETER = Interpreter(
    "difficulty",
    interpret,
    title=N_("Difficulty"),
    description=N_(
        "The θ at which the expected score is midway between its asymptotes, in SDs from the population’s mean. "
        "It is undefined unless the score rises with θ."
    ),
    cutoffs=CUTOFFS,
    flags={"extreme-difficulty": N_("Difficulty is beyond ±{extreme} SD.")},
)
