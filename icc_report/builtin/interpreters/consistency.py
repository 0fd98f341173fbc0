"""Flag an item whose responses are inconsistent with the other items or with its own curve."""

import math
from collections.abc import Iterator

from icc_report import Flag, ItemAnalysis
from icc_report.builtin.interpreters.dif import percentage_points
from icc_report.internal import ItemEvidence
from icc_report.toolkit import CURVE, OpposedSets, _, decimal, rounded, sentences, some_of

SIGNIFICANCE_LEVEL = 0.01  # the significance level for all of a scale's items together
BEYOND_CHANCE = 2.8  # standard errors of a correlation
ADEQUATE_SLOPE = 0.35
WEAK_MARGIN = 0.05  # a correlation this far above the limit still counts as weak


def consistency_flags(result: ItemAnalysis, evidence: ItemEvidence) -> Iterator[Flag]:
    """Yield the flags for sets of items that correlate negatively, for a weak item-rest correlation, and for misfit."""
    limits = result.cutoffs["evidence"].limits
    if evidence.opposed:
        yield _opposed_flag(result, evidence.opposed)
    if evidence.item_rest is not None and rounded(evidence.item_rest) < limits["weak"]:
        yield _weak_correlation_flag(result, evidence, evidence.item_rest, limits["weak"])
    is_significant = evidence.misfit_p is not None and evidence.misfit_p < SIGNIFICANCE_LEVEL
    if is_significant and evidence.rmsd is not None and rounded(evidence.rmsd, 3) >= limits["misfit"]:
        yield _misfit_flag(evidence.rmsd)


def _opposed_flag(result: ItemAnalysis, sets: OpposedSets) -> Flag:
    """Return the flag for an item in one of two sets of items that correlate negatively.

    The flag asks for review only if the item is in the smaller set, because reversing that set changes fewer items. For
    the other set, it is a note.
    """
    fewer, more = sets
    if result.scale.kind != "survey" and result.curves.maximum == 1:
        advice = _(
            "Check the keys of {fewer}, and whether their right and wrong answers were coded the other way round.",
            fewer=some_of(fewer),
        )
    else:
        advice = _(
            "Reverse the scoring of one set. The responses cannot say which is the right way round. If the items "
            "measure different things, first give each its scale in a codebook."
        )
    return Flag(
        "opposed-items",
        "review" if result.item.id in fewer else "note",
        _(
            "{fewer} go in the opposite direction to {more}: high scores on one set go with low scores on the other.",
            fewer=some_of(fewer),
            more=some_of(more),
        ),
        advice,
        title=_("Opposed sets of items"),
        severity=92,
        family=CURVE,
    )


def _weak_correlation_flag(result: ItemAnalysis, evidence: ItemEvidence, value: float, limit: float) -> Flag:
    """Return the flag for a low item-rest correlation.

    It is for review only if the correlation is significantly below what a sound item would have. Otherwise it is a
    note.
    """
    slope, expected = result.traits.discrimination, evidence.expected_item_rest or 0
    upper_bound = value + BEYOND_CHANCE / math.sqrt(evidence.n)
    is_adequate = slope is None or slope.standardized >= ADEQUATE_SLOPE
    expected_if_sound = expected if is_adequate else max(expected, limit + WEAK_MARGIN)
    if rounded(value) < 0:
        found = _("Those who score high on it score lower on the other items (correlation {r}).", r=decimal(value))
    else:
        found = _("Those who score high on it score hardly higher on the others (correlation {r}).", r=decimal(value))
    advice = _("Check that it measures what the other items do, and that its difficulty suits these examinees.")
    explanation = ""
    if expected_if_sound < min(limit, upper_bound) + WEAK_MARGIN:
        explanation = _("Its curve predicts a similarly low value for these people, {value}.", value=decimal(expected))
    elif upper_bound > expected_if_sound:
        explanation, advice = _("That may be chance."), _("Look again when more have answered.")
    elif upper_bound < 0:
        advice = _("Check the key, and whether the item needs reverse scoring.")
    return Flag(
        "weak-item-rest",
        "note" if explanation else "review",
        sentences([found, explanation]),
        advice,
        title=_("Weak link to the other items"),
        severity=65 - value,
        family=CURVE,
    )


def _misfit_flag(rmsd: float) -> Flag:
    """Return the flag for responses that lie too far from the item's curve."""
    return Flag(
        "misfit",
        "review",
        _(
            "The responses lie about {points} from its curve, more than chance allows.",
            points=percentage_points(rmsd),
        ),
        _(
            "See where the rings leave the curve. If its parameters are from an earlier sitting, look for a change in "
            "the item or its teaching; if not, try another model."
        ),
        title=_("Does not fit its curve"),
        severity=60 + math.tanh(rmsd),
        family=CURVE,
    )
