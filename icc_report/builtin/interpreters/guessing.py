"""Label an item's guessing parameter, and flag a high one."""

import math
from collections.abc import Iterator

from icc_report import Cutoffs, Flag, Interpreter, ItemAnalysis, Verdict
from icc_report.builtin.interpreters.interval import interval_sentence
from icc_report.toolkit import CURVE, N_, _, percent, rounded, sentences

CUTOFFS = Cutoffs(
    bands={N_("none"): -math.inf, N_("low"): 0.01, N_("moderate"): 0.15, N_("high"): 0.26, N_("unacceptable"): 0.36},
    limits={"margin": 0.1},
    source=N_("0.35 is Baker’s (2001); the others are icc-report’s"),
)


def interpret(result: ItemAnalysis) -> Iterator[Verdict | Flag]:
    """Yield the verdict on an item's lower asymptote, and a flag if it is unacceptably high."""
    trait, slope = result.traits.guessing, result.traits.discrimination
    if trait is None:
        return
    cutoffs, options = result.cutoffs["guessing"], result.item.option_count
    if trait.assumed:
        text = _("Where the model has no parameter for guessing, none is reported; people may still have guessed.")
        yield Verdict(cutoffs.label(trait.value), text, word=_("not modelled"))
        return

    def allowing_for_chance(label: str, value: float = trait.value) -> str:
        by_chance = options and rounded(value) <= round(1 / options + cutoffs.limits["margin"], 9)
        return N_("at chance") if label == "unacceptable" and by_chance else label

    label, share = allowing_for_chance(cutoffs.label(trait.value)), percent(trait.value)
    floor = _("The chance of a right answer never falls below {share}.", share=share)
    if slope and slope.value > 0 and not rounded(trait.value):
        meaning = _("The curve starts at zero, so it allows for no lucky guesses.")
    elif slope and slope.value > 0:
        meaning = _("Even the weakest examinees get it right {share} of the time.", share=share)
    else:
        meaning = floor
    chance = (
        _("A blind guess among {n} options gives {chance}.", n=options, chance=percent(1 / options)) if options else ""
    )
    interval = ""
    if bounds := trait.interval:
        low, high = max(bounds[0], 0), min(bounds[1], 1)
        interval = interval_sentence((low, high), cutoffs, lambda band: allowing_for_chance(band, high))
    yield Verdict(label, sentences([meaning, chance, interval]), number=trait.value)
    if label == "unacceptable":
        yield Flag(
            "high-guessing",
            "review",
            floor,
            _("Look for wrong options that are easy to rule out, or a clue to the answer in the wording."),
            title=_("High guessing"),
            severity=30 + trait.value,
            family=CURVE,
        )


INTERPRETER = Interpreter(
    "guessing",
    interpret,
    title=N_("Guessing"),
    description=N_(
        "The probability at which the curve levels off at its low end. An “unacceptable” value is labelled “at "
        "chance” if it is at most {margin} above the chance of a random choice."
    ),
    cutoffs=CUTOFFS,
    flags={"high-guessing": N_("Guessing is “unacceptable”.")},
)
