"""Whether an item's responses agree with the other items', and with its own curve."""

import math
from collections.abc import Iterator

from icc_report import Flag, ItemAnalysis
from icc_report.builtin.interpreters.dif import percentage_points
from icc_report.internal import ItemEvidence
from icc_report.toolkit import CURVE, OpposedSets, _, decimal, rounded, sentences, some_of

SIGNIFICANT = 0.01  # for the scale as a whole
BEYOND_CHANCE = 2.8  # standard errors of a correlation
ADEQUATE_SLOPE = 0.35
ABOUT_AS_LITTLE = 0.05  # above the limit for a weak correlation


def agreement_flags(result: ItemAnalysis, evidence: ItemEvidence) -> Iterator[Flag]:
    limits = result.cutoffs["evidence"].limits
    if evidence.opposed:
        yield _opposed(result, evidence.opposed)
    if evidence.item_rest is not None and rounded(evidence.item_rest) < limits["weak"]:
        yield _weak(result, evidence, evidence.item_rest, limits["weak"])
    is_significant = evidence.misfit_p is not None and evidence.misfit_p < SIGNIFICANT
    if is_significant and evidence.rmsd is not None and rounded(evidence.rmsd, 3) >= limits["misfit"]:
        yield _misfit(evidence.rmsd)


def _opposed(result: ItemAnalysis, sets: OpposedSets) -> Flag:
    """The smaller set is put up for review, as turning it round is the smaller change."""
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
            "{fewer} run against {more}: high scores on one set go with low scores on the other.",
            fewer=some_of(fewer),
            more=some_of(more),
        ),
        advice,
        title=_("Opposed sets of items"),
        severity=92,
        family=CURVE,
    )


def _weak(result: ItemAnalysis, evidence: ItemEvidence, value: float, limit: float) -> Flag:
    """For review only if a sound item should do better, by more than chance."""
    slope, expected = result.traits.discrimination, evidence.expected_item_rest or 0
    at_best = value + BEYOND_CHANCE / math.sqrt(evidence.n)
    is_adequate = slope is None or slope.standardized >= ADEQUATE_SLOPE
    due = expected if is_adequate else max(expected, limit + ABOUT_AS_LITTLE)
    if rounded(value) < 0:
        found = _("Those who score high on it score lower on the other items (correlation {r}).", r=decimal(value))
    else:
        found = _("Those who score high on it score hardly higher on the others (correlation {r}).", r=decimal(value))
    advice = _("Check that it measures what the other items do, and that its difficulty suits these examinees.")
    excuse = ""
    if due < min(limit, at_best) + ABOUT_AS_LITTLE:
        excuse = _("Its curve predicts about as little here, {value}.", value=decimal(expected))
    elif at_best > due:
        excuse, advice = _("That may be chance."), _("Look again when more have answered.")
    elif at_best < 0:
        advice = _("Check the key, and whether the item needs reverse scoring.")
    return Flag(
        "weak-item-rest",
        "note" if excuse else "review",
        sentences([found, excuse]),
        advice,
        title=_("Weak link to the other items"),
        severity=65 - value,
        family=CURVE,
    )


def _misfit(rmsd: float) -> Flag:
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
