"""Flag an item that may have a second right answer: some strong examinees chose the key, and some one distractor."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from icc_report import Flag
from icc_report.internal import ItemEvidence, key_accepting
from icc_report.toolkit import CURVE, OptionEvidence, _, percent

# These three are in standard errors. benchmarks/findings.py shows what they find and how often they are wrong.
AHEAD_Z, APART_Z, MORE_POPULAR_Z = 1.96, 1.645, 1.645
NEGLIGIBLE_GAP = 0.2  # SDs of the rest score. A smaller gap is ignored, even if it is significant in a large sample
SMALLEST_SHARE = 0.15


class Choosers(NamedTuple):
    """The number of people who chose some options, and their mean rest score in SDs from the overall mean."""

    n: int
    mean: float

    def error(self, other: "Choosers") -> float:
        """Return the standard error of the gap between the two means."""
        return math.sqrt(1 / self.n + 1 / other.n)


def second_answer_flag(evidence: ItemEvidence) -> Flag | None:
    """Return a flag if those who chose the commonest distractor have rest scores like those who chose the key."""
    keys = [option for option in evidence.options if option.is_key and option.rest is not None]
    wrong = sorted((option for option in evidence.options if option.lead is not None), key=lambda option: -option.n)
    if not keys or len(wrong) < 2:
        return None
    favourite, runner_up = wrong[:2]
    margin = (favourite.n - runner_up.n) / math.sqrt(favourite.n + runner_up.n)
    if margin < MORE_POPULAR_Z or favourite.share < SMALLEST_SHARE or (favourite.rest or 0) <= 0:
        return None
    if not _are_alike_and_ahead(_choosers(keys), _choosers([favourite]), _choosers(wrong[1:])):
        return None
    text = _(
        "{share} chose option {option}. On the other items they did about as well as those who chose the key, and "
        "better than the rest.",
        share=percent(favourite.share),
        option=favourite.label,
    )
    return Flag(
        "second-answer",
        "review",
        text,
        _advice(keys, favourite),
        title=_("Possible second answer"),
        severity=94.5,
        family=CURVE,
        suggested_key=key_accepting(sorted(each.label for each in (*keys, favourite))),
    )


def _choosers(options: Sequence[OptionEvidence]) -> Choosers:
    """Return the number of people who chose these options, and their mean standardized rest score.

    Each option's mean is computed from its correlation with the rest score and the share of people who chose it.
    """
    n = sum(option.n for option in options)
    total = sum(option.n * (option.rest or 0) * math.sqrt(1 / option.share - 1) for option in options)
    return Choosers(n, total / n)


def _are_alike_and_ahead(keyed: Choosers, second: Choosers, others: Choosers) -> bool:
    """Return whether `keyed` and `second` have similar mean rest scores, both clearly above the mean of `others`."""
    gap = abs(keyed.mean - second.mean)
    is_alike = gap < max(APART_Z * keyed.error(second), NEGLIGIBLE_GAP)
    return is_alike and all(
        group.mean - others.mean > max(AHEAD_Z * group.error(others), gap) for group in (keyed, second)
    )


def _advice(keys: Sequence[OptionEvidence], option: OptionEvidence) -> str:
    """Return the advice on how to regrade so that both the key and `option` count as right."""
    labels = sorted(each.label for each in (*keys, option))
    if all(len(label) == 1 and label.isascii() and label.isalpha() for label in labels):
        return _(
            "Check whether option {option} is right too. If it is, regrade with the key “{key}”.",
            option=option.label,
            key=", ".join(labels),
        )
    return _(
        "Check whether option {option} is right too. If it is, regrade with a row in the key for each right answer.",
        option=option.label,
    )
