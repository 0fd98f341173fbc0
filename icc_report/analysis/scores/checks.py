"""This module checks that people can be given levels, such as "pass", and warns of anything that affects scores."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from icc_report.analysis.scores.bank_mismatch import mismatched_items
from icc_report.analysis.scores.given_items import GivenItems
from icc_report.core.bank import Bank
from icc_report.core.responses.data import BLANKS_NOT_GIVEN, CODES_NOT_GIVEN, ResponseData
from icc_report.core.scales import Scale
from icc_report.irt.totals import Totals
from icc_report.support.errors import IccReportError, quoted, some
from icc_report.support.questions import Question, QuestionError, Reading
from icc_report.support.tables.cells import Mask

log = logging.getLogger(__name__)


def stale_curves(given: Bank, read: Bank) -> list[str]:
    """Return the ids of the scored items whose key or reverse scoring has changed since they were calibrated.

    With the old parameters, a right answer could lower a person's θ. `given` is the bank as the user gave it, and
    `read` is the same bank with the keys that were used to mark the responses.
    """
    pairs = zip(given.items, read.items, strict=True) if given.calibration else ()
    return [now.id for then, now in pairs if now.is_scored and now.differs_in_key_or_reversal(then)]


def has_doubtful_blanks(given_items: GivenItems, scale: Scale) -> Mask:
    """Return a mask of the people who have blanks, if it is not known whether a blank is wrong or was not given.

    Their percentage and level would depend on that. A survey has no wrong answers, so for a survey without cut scores
    the mask is all false.
    """
    data = given_items.data
    only_codes = data.record.noted(CODES_NOT_GIVEN).count and not data.record.noted(BLANKS_NOT_GIVEN).count
    is_unknown = data.blank is None and not only_codes
    matters = scale.kind != "survey" or bool(scale.cut_scores)
    return given_items.has_gaps & (is_unknown and matters)


def check(by_scale: Mapping[str, GivenItems], data: ResponseData, stale: Sequence[str], method: str) -> None:
    """Raise an error if people cannot be scored or given levels safely, and log warnings about smaller problems.

    `stale` has the ids of the items whose key or reverse scoring has changed since they were calibrated.
    """
    if not by_scale:
        raise IccReportError(
            f"{data.name}: None of its items counts in a total. Check the items' status in the bank or key."
        )
    scales = {given_items: given_items.bank.scales[name] for name, given_items in by_scale.items()}
    for given_items, scale in scales.items():
        _refuse_a_cut_out_of_reach(scale)
        if method == "total" and not Totals(given_items.items, scale, given_items.bank.registry).are_ordered:
            raise IccReportError("--method total needs totals, and items with unordered categories have none.")
    _ask_about_blanks(scales, data)
    if stale:
        log.warning(
            "The curves of %s were estimated under another key or reversal. These items count in the total, and not "
            "in θ. For θ to count them too, calibrate again with the new key.",
            some(stale),
        )
    for given_items, scale in scales.items():
        _log_cautions(given_items, scale, stale, method)


def _refuse_a_cut_out_of_reach(scale: Scale) -> None:
    """Raise an error if a cut score's θ is implausibly far from the population's mean.

    The user probably meant a total or a reported score, but wrote a plain number, which is read as a θ.
    """
    for name, theta in scale.cut_scores.items():
        if not scale.population.is_near(theta):
            raise IccReportError(
                f"The cut score {quoted(name)} is at θ = {theta:g}, so everyone would be on one side of it. A bare "
                "number is a θ. Write a total as {total: 15}, a percentage as 50%, and a score on the reported scale "
                "as {reported: 500}."
            )


def _ask_about_blanks(scales: Mapping[GivenItems, Scale], data: ResponseData) -> None:
    """Raise QuestionError if levels depend on blanks whose meaning has not been stated."""
    in_doubt = [has_doubtful_blanks(given_items, scale) for given_items, scale in scales.items() if scale.cut_scores]
    if count := np.count_nonzero(np.any(in_doubt, axis=0) & ~data.roster.is_unmarked):
        readings = (
            Reading("A blank is a wrong answer, and the pass mark stays", ("--blank", "wrong")),
            Reading("The item was not given, and people are judged on their other items", ("--blank", "missing")),
        )
        text = f"Levels depend on what a blank means. People who have blanks: {count:,}."
        raise QuestionError(data.name, [Question(text, readings)])


def _log_cautions(given_items: GivenItems, scale: Scale, stale: Sequence[str], method: str) -> None:
    """Log what the user should know about the results on one scale."""
    prefix = f"{scale.name}: " if scale.name else ""
    if scale.cut_scores and not scale.is_by_total and method != "total":
        log.info(
            "%sLevels go by θ, so people with the same total can get different levels. To avoid that, use "
            "--method total.",
            prefix,
        )
    if scale.cut_scores and (count := np.count_nonzero(given_items.is_incomplete)):
        log.warning(
            "%sPeople who get no level, as they have under half of their form or fit several forms: %d. List any "
            "shorter form under forms in the bank or the key, or name each person's form with --map version=COLUMN.",
            prefix,
            count,
        )
    if count := np.count_nonzero(has_doubtful_blanks(given_items, scale) & ~given_items.data.roster.is_unmarked):
        log.warning(
            "%sPeople who get no percent, as they have blanks: %d. Pass --blank wrong if a blank is a wrong answer, or "
            "--blank missing if its item was not given.",
            prefix,
            count,
        )
    if misfits := mismatched_items(given_items, stale):
        log.warning(
            "%sThese answers do not fit the bank: %d items are much easier or harder than it says (%s). Check that "
            "they are answers to the same questions, under the same ids.",
            prefix,
            len(misfits),
            some(misfits),
        )
