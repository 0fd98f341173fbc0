"""What the responses say against an item."""

import math
from collections.abc import Iterator

from icc_report import Cutoffs, Evidence, Flag, Interpreter, ItemAnalysis
from icc_report.toolkit import ENOUGH_TO_JUDGE, N_, OptionEvidence, _, decimal, listing, percent, sentences

CUTOFFS = Cutoffs(limits={"weak": 0.1, "misfit": 0.05, "unused": 0.01}, source="icc-report")
SIGNIFICANT_LEAD = 1.96
SIGNIFICANT = 0.05
FEWEST_CHOOSERS = 3
FEWEST_TO_FIND_UNUSED = 20
ADEQUATE_SLOPE = 0.35


def rival(evidence: Evidence) -> OptionEvidence | None:
    """The distractor that behaves most like a key, if one does."""
    rivals = [
        option
        for option in evidence.options
        if (option.rest or 0) > 0 and (option.lead or 0) > SIGNIFICANT_LEAD and option.n >= FEWEST_CHOOSERS
    ]
    return max(rivals, key=lambda option: option.lead or 0, default=None)


def _is_weak(result: ItemAnalysis) -> bool:
    value = result.evidence and result.evidence.item_rest
    return value is not None and round(value, 2) < result.cutoffs["evidence"].limits["weak"]


def _misfits(result: ItemAnalysis) -> bool:
    evidence = result.evidence
    if evidence is None or evidence.misfit_p is None:
        return False
    is_large = round(evidence.rmsd, 3) >= result.cutoffs["evidence"].limits["misfit"]
    return bool(is_large and evidence.misfit_p < SIGNIFICANT)


def contradiction(result: ItemAnalysis) -> str:
    """A sentence to follow a flattering label, if the responses do not support it."""
    is_replaced = not result.cutoffs["evidence"].limits.keys() >= CUTOFFS.limits.keys()
    if result.evidence is None or is_replaced:
        return ""
    if _is_weak(result):
        value = decimal(result.evidence.item_rest)
        return _("The responses do not bear this out: its item-rest correlation is {value}.", value=value)
    if rival(result.evidence) or _misfits(result):
        return _("The responses cast doubt on this; see its flags.")
    return ""


def interpret(result: ItemAnalysis) -> Iterator[Flag]:
    evidence = result.evidence
    assert evidence is not None
    if option := rival(evidence):
        yield Flag(
            "possible-miskey",
            "review",
            _(
                "Stronger examinees prefer option {option}: its correlation with the rest score is {value}, "
                "against {keyed} for the key.",
                option=option.label,
                value=decimal(option.rest),
                keyed=decimal(evidence.item_rest),
            ),
            _("Check the key, and whether that option can be defended."),
            title=_("Possible miskey"),
            severity=95 + math.tanh((option.lead or 0) / 10),
        )
    if _is_weak(result):
        yield _weak(result, evidence)
    if _misfits(result):
        yield Flag(
            "misfit",
            "review",
            _(
                "The observed shares depart from the curve by {value} (RMSD), more than chance allows.",
                value=decimal(evidence.rmsd, 3),
            ),
            _(
                "See where the points leave the curve. Calibrate again, or look for a change in the item or "
                "its teaching."
            ),
            title=_("Misfit"),
            severity=60 + math.tanh(evidence.rmsd),
        )
    limit = result.cutoffs["evidence"].limits["unused"]
    unused = [o.label for o in evidence.options if o.label in result.item.options and not o.is_key and o.share < limit]
    if unused and evidence.n >= FEWEST_TO_FIND_UNUSED:
        yield Flag(
            "unused-option",
            "note",
            _("Fewer than {share} chose option {options}.", share=percent(limit), options=listing(unused)),
            _("A distractor that tempts nobody can be rewritten or dropped."),
            title=_("Unused option"),
        )


def _weak(result: ItemAnalysis, evidence: Evidence) -> Flag:
    """Only a note where the item may well be sound: the sample is small, or the item does its work elsewhere."""
    value, slope = evidence.item_rest or 0, result.traits.discrimination
    margin = 2.5 / math.sqrt(evidence.n)
    uncertain = evidence.n < ENOUGH_TO_JUDGE and value + margin > result.cutoffs["evidence"].limits["weak"]
    foreseen = value + margin > (evidence.expected_item_rest or 0) and (
        slope is None or slope.standardized >= ADEQUATE_SLOPE
    )
    found = _("Its correlation with the rest score is {value}.", value=decimal(value))
    if uncertain:
        text = sentences([found, _("With so few responses, that may be chance.")])
    elif foreseen:
        expected = decimal(evidence.expected_item_rest)
        text = sentences([found, _("Its curve predicts only {value} for this sample.", value=expected)])
    else:
        text = found
    return Flag(
        "weak-item-rest",
        "note" if uncertain or foreseen else "review",
        text,
        _("Check the key, and whether the item needs reverse scoring.")
        if value + margin < 0 and not foreseen
        else _("Check that it measures what the other items do, and that its difficulty suits these examinees."),
        title=_("Weak item-rest correlation"),
        severity=65 - value,
    )


INTERPRETER = Interpreter(
    "evidence",
    interpret,
    cutoffs=CUTOFFS,
    needs_responses=True,
    flags={
        "possible-miskey": N_(
            "A distractor correlates positively with the rest score, and significantly more than the key."
        ),
        "weak-item-rest": N_(
            "The item-rest correlation is below {weak}. It is a note if the sample is too small to be sure, or if an "
            "adequate slope predicts as much."
        ),
        "misfit": N_(
            "The test of fit is significant at 5%, allowing for the number of items, and RMSD reaches {misfit}."
        ),
        "unused-option": N_("A distractor’s share is below {unused}."),
    },
)
