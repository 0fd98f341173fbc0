"""Flag an item whose key is chosen no more often than blind guessing would give."""

import math
import re
from collections.abc import Sequence

from icc_report import Flag, ItemAnalysis
from icc_report.internal import ItemEvidence
from icc_report.toolkit import CURVE, OMITTED, OTHER, OptionEvidence, _, percent, rounded

SIGNIFICANCE_LEVEL = 0.05
Z_ONE_SIDED, Z_TWO_SIDED = 1.645, 1.96  # the critical values of z at that level
# A hard but sound item correlates about this much with the others, times the share of guesses that fail.
SOUND_CORRELATION = 1 / 3
# The limits of `_is_worse_than_a_hard_item`, which were set by the simulation in benchmarks/findings.py.
SOUND_SUM, SHORTFALL_Z = 0.27, 2.33
NEGLIGIBLE = 0.05  # a correlation this small is ignored, even if it is significant in a large sample
MOST_OTHER_ANSWERS = 0.05  # beyond this share, people typed their answers and had no list to guess from
MULTIPLE_RESPONSE = re.compile(r"\w(\+\w)+")  # such as A+C


def chance_flag(result: ItemAnalysis, evidence: ItemEvidence) -> Flag | None:
    """Return a flag if the key is chosen at or below chance, and no more by stronger people than by weaker ones."""
    options = _offered_options(evidence)
    keys = [option for option in options if option.is_key]
    if not 0 < len(keys) < len(options) or evidence.item_rest is None:
        return None
    chance = len(keys) / max(len(options), result.item.option_count or 0)
    if not _does_not_discriminate(evidence.item_rest, evidence.n, chance, result.cutoffs["evidence"].limits["weak"]):
        return None
    from scipy.special import bdtr

    right, answered = sum(key.n for key in keys), sum(option.n for option in options)
    shares = {"share": percent(right / evidence.n), "chance": percent(chance)}
    if bdtr(right, answered, chance) < SIGNIFICANCE_LEVEL:
        return _below_chance_flag(shares)
    is_even = _are_about_equal([option.n for option in options])
    if is_even and _is_worse_than_a_hard_item(right / answered, evidence.item_rest, answered, chance):
        return _at_chance_flag(shares)
    return None


def _does_not_discriminate(item_rest: float, n: int, chance: float, weak: float) -> bool:
    """Return whether an item-rest correlation is too low for a hard but sound item.

    It must be below `weak`, and significantly below such an item's correlation. It must also be either not
    significantly above zero, or below NEGLIGIBLE.
    """
    error = 1 / math.sqrt(n)
    is_below_sound = item_rest + Z_ONE_SIDED * error < SOUND_CORRELATION * (1 - chance)
    return rounded(item_rest) < weak and item_rest < max(Z_TWO_SIDED * error, NEGLIGIBLE) and is_below_sound


def _offered_options(evidence: ItemEvidence) -> list[OptionEvidence]:
    """Return the options that a person could guess among, or [] for a typed, multiple-response or polytomous item."""
    is_typed = any(option.label == OTHER and option.share > MOST_OTHER_ANSWERS for option in evidence.options)
    is_multiple_response = any(MULTIPLE_RESPONSE.fullmatch(option.label) for option in evidence.options)
    options = [option for option in evidence.options if option.label not in (OTHER, OMITTED)]
    return [] if is_typed or is_multiple_response or evidence.frequencies else options


def _are_about_equal(counts: Sequence[int]) -> bool:
    """Return whether the counts differ by no more than chance, by Pearson's chi-square test."""
    from scipy.special import chdtrc

    expected = sum(counts) / len(counts)
    chi_square = sum((count - expected) ** 2 for count in counts) / expected
    return bool(chdtrc(len(counts) - 1, chi_square) > SIGNIFICANCE_LEVEL)


def _is_worse_than_a_hard_item(share: float, item_rest: float, n: int, chance: float) -> bool:
    """Return whether the share correct and the correlation, added together, are too low for a hard but sound item.

    The share correct is first turned into its distance from `chance`, in SDs. Under pure guessing, that distance and
    the correlation are both 0, each with a standard error of 1/√n. With fewer options, knowing the answer raises both
    numbers less, so the limit for their sum is lower.
    """
    excess = (share - chance) / math.sqrt(chance * (1 - chance))
    return excess + item_rest + SHORTFALL_Z * math.sqrt(2 / n) < SOUND_SUM * math.sqrt(1 / chance - 1)


def _at_chance_flag(shares: dict[str, str]) -> Flag:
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


def _below_chance_flag(shares: dict[str, str]) -> Flag:
    text = _("Only {share} got it right where guessing gives {chance}, and stronger examinees do no better.", **shares)
    advice = _(
        "Check the key, and look for wording that misleads. Regrade with the right key or, if no option is right, "
        "with the status “credited” or “dropped”."
    )
    return Flag("below-chance", "review", text, advice, title=_("Answered below chance"), severity=91.5, family=CURVE)
