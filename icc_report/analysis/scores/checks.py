"""What must be settled before people are given levels, and what the user should know of their scores."""

import logging
from collections.abc import Mapping, Sequence

import numpy as np

from icc_report.analysis.scores.given_items import Papers
from icc_report.analysis.scores.wrong_test import misfitting
from icc_report.core.bank import Bank
from icc_report.core.responses.data import BLANKS_NOT_GIVEN, CODES_NOT_GIVEN, ResponseData
from icc_report.core.scales import Scale
from icc_report.irt.totals import Totals
from icc_report.support.errors import IccReportError, quoted, some
from icc_report.support.questions import Question, QuestionError, Reading

log = logging.getLogger(__name__)


def stale_curves(given: Bank, read: Bank) -> list[str]:
    """Return the items whose curves were estimated under another key, and would count a right answer against people."""
    pairs = zip(given.items, read.items, strict=True) if given.calibration else ()
    return [now.id for then, now in pairs if now.is_scored and now.is_keyed_unlike(then)]


def blanks_are_in_doubt(data: ResponseData) -> bool:
    """Return whether an answer may be lacking without anything to say that its item was not given."""
    only_codes = data.record.noted(CODES_NOT_GIVEN).count and not data.record.noted(BLANKS_NOT_GIVEN).count
    return data.blank is None and not only_codes


def check(by_scale: Mapping[str, Papers], data: ResponseData, stale: Sequence[str], method: str) -> None:
    """Stop at whatever leaves a level in doubt, and log the rest."""
    if not by_scale:
        raise IccReportError(f"{data.name}: None of its items counts. Check their status.")
    scales = {papers: papers.bank.scales[name] for name, papers in by_scale.items()}
    for papers, scale in scales.items():
        _refuse_a_cut_out_of_reach(scale)
        if method == "total" and not Totals(papers.items, scale, papers.bank.registry).are_ordered:
            raise IccReportError("--method total needs totals, and items with unordered categories have none.")
    _ask_about_blanks([papers for papers, scale in scales.items() if scale.cut_scores], data)
    if stale:
        log.warning(
            "The curves of %s were estimated under another key or reversal. These items count in the total, and not "
            "in θ. For θ to count them too, calibrate again with the new key.",
            some(stale),
        )
    for papers, scale in scales.items():
        _describe(papers, scale, stale, method)


def _refuse_a_cut_out_of_reach(scale: Scale) -> None:
    for name, theta in scale.cut_scores.items():
        if not scale.population.is_near(theta):
            raise IccReportError(
                f"The cut score {quoted(name)} is at θ = {theta:g}, so everyone would be on one side of it. A bare "
                "number is a θ. Write a total as {total: 15}, a percentage as 50%, and a score on the reported scale "
                "as {reported: 500}."
            )


def _ask_about_blanks(with_cuts: Sequence[Papers], data: ResponseData) -> None:
    if not with_cuts or not blanks_are_in_doubt(data):
        return
    has_gaps = np.any([papers.has_gaps for papers in with_cuts], axis=0) & ~data.roster.is_unmarked
    if count := np.count_nonzero(has_gaps):
        readings = (
            Reading("A blank is a wrong answer, and the pass mark stays", ("--blank", "wrong")),
            Reading("The item was not given, and people are judged on their other items", ("--blank", "missing")),
        )
        text = f"Levels depend on what a blank means. People who have blanks: {count:,}."
        raise QuestionError(data.name, [Question(text, readings)])


def _describe(papers: Papers, scale: Scale, stale: Sequence[str], method: str) -> None:
    opening = f"{scale.name}: " if scale.name else ""
    if scale.cut_scores and not scale.is_by_total and method != "total":
        log.info("%sLevels go by θ, so people with one total can differ. With --method total they do not.", opening)
    if scale.cut_scores and (count := np.count_nonzero(papers.is_incomplete)):
        log.warning(
            "%sPeople who get no level, as they have under half of their form or fit several forms: %d. List any "
            "shorter form under forms in the bank or the key, or name each person's with --map version=COLUMN.",
            opening,
            count,
        )
    if far := misfitting(papers, stale):
        log.warning(
            "%sThese answers do not fit the bank: %d items are much easier or harder than it says (%s). Check that "
            "they are answers to the same questions, under the same ids.",
            opening,
            len(far),
            some(far),
        )
