"""Whether people choose an item's key no more often than a blind guess would."""

import math
import re
from collections.abc import Sequence

from icc_report import Flag, ItemAnalysis
from icc_report.internal import ItemEvidence
from icc_report.toolkit import CURVE, OMITTED, OTHER, OptionEvidence, _, percent, rounded

SIGNIFICANT, ONE_SIDED, TWO_SIDED = 0.05, 1.645, 1.96
# A hard but sound item correlates about this much with the others, times the share of guesses that fail.
SOUND_CORRELATION = 1 / 3
SOUND_SUM, FAR_SHORT = 0.27, 2.33  # set by the simulation in benchmarks/findings.py
NEGLIGIBLE = 0.05  # a correlation that means nothing, even where a large sample proves it
MOST_OTHER_ANSWERS = 0.05  # beyond this share, people typed their answers and had no list to guess from
SEVERAL_TICKS = re.compile(r"\w(\+\w)+")  # such as A+C


def chance_flag(result: ItemAnalysis, evidence: ItemEvidence) -> Flag | None:
    """Return a flag if the key is chosen at or below chance, and no more by stronger people than by weaker ones."""
    options = _offered(evidence)
    keys = [option for option in options if option.is_key]
    if not 0 < len(keys) < len(options) or evidence.item_rest is None:
        return None
    chance = len(keys) / max(len(options), result.item.option_count or 0)
    if not _tells_nothing(evidence.item_rest, evidence.n, chance, result.cutoffs["evidence"].limits["weak"]):
        return None
    from scipy.special import bdtr

    right, answered = sum(key.n for key in keys), sum(option.n for option in options)
    shares = {"share": percent(right / evidence.n), "chance": percent(chance)}
    if bdtr(right, answered, chance) < SIGNIFICANT:
        return _below_chance(shares)
    is_even = _is_even([option.n for option in options])
    if is_even and _is_more_than_hard(right / answered, evidence.item_rest, answered, chance):
        return _at_chance(shares)
    return None


def _tells_nothing(item_rest: float, n: int, chance: float, weak: float) -> bool:
    """Return whether a correlation is weak, not significantly above zero, and significantly below a sound item's."""
    error = 1 / math.sqrt(n)
    is_below_sound = item_rest + ONE_SIDED * error < SOUND_CORRELATION * (1 - chance)
    return rounded(item_rest) < weak and item_rest < max(TWO_SIDED * error, NEGLIGIBLE) and is_below_sound


def _offered(evidence: ItemEvidence) -> list[OptionEvidence]:
    """Return the options that a guess would choose one of. Typed answers and several ticks have none."""
    is_typed = any(option.label == OTHER and option.share > MOST_OTHER_ANSWERS for option in evidence.options)
    has_ticks = any(SEVERAL_TICKS.fullmatch(option.label) for option in evidence.options)
    options = [option for option in evidence.options if option.label not in (OTHER, OMITTED)]
    return [] if is_typed or has_ticks or evidence.frequencies else options


def _is_even(counts: Sequence[int]) -> bool:
    """Return whether the counts could be equal but for chance, by Pearson's test."""
    from scipy.special import chdtrc

    expected = sum(counts) / len(counts)
    distance = sum((count - expected) ** 2 for count in counts) / expected
    return bool(chdtrc(len(counts) - 1, distance) > SIGNIFICANT)


def _is_more_than_hard(share: float, item_rest: float, n: int, chance: float) -> bool:
    """Return whether the share right and the correlation together fall short of a hard but sound item's.

    Each is 0 for guesses, with a standard error of 1/√n. With fewer options, knowing shows less in both.
    """
    excess = (share - chance) / math.sqrt(chance * (1 - chance))
    return excess + item_rest + FAR_SHORT * math.sqrt(2 / n) < SOUND_SUM * math.sqrt(1 / chance - 1)


def _at_chance(shares: dict[str, str]) -> Flag:
    text = _(
        "The answers look like blind guesses: {share} are right where guessing gives {chance}, and stronger "
        "examinees do no better.",
        **shares,
    )
    advice = _(
        "Check whether it was taught and can be answered as worded. If not, regrade with the status “credited” or "
        "“dropped”."
    )
    return Flag("at-chance", "review", text, advice, title=_("Answered at chance"), severity=94.2, family=CURVE)


def _below_chance(shares: dict[str, str]) -> Flag:
    text = _("Only {share} got it right where guessing gives {chance}, and stronger examinees do no better.", **shares)
    advice = _(
        "Check the key, and look for wording that misleads. Regrade with the right key or, if no option is right, "
        "with the status “credited” or “dropped”."
    )
    return Flag("below-chance", "review", text, advice, title=_("Answered below chance"), severity=91.5, family=CURVE)
