"""This module has `score`, which computes a table of each person's results from a file of responses."""

import logging
from collections import Counter
from collections.abc import Sequence
from itertools import compress

from icc_report.analysis.observe import as_read
from icc_report.analysis.scores.gradebook import columns_to_keep, gradebook
from icc_report.analysis.scores.person_results import person_results
from icc_report.analysis.scores.rules_sheet import rules_of
from icc_report.analysis.scores.summary import summary_of
from icc_report.core.bank import Bank
from icc_report.core.responses.data import NO_INDEX, OTHER_KEYS, ResponseData
from icc_report.core.scores import PersonScores
from icc_report.responses.read import AnyResponses, read_responses
from icc_report.support.errors import IccReportError, some
from icc_report.support.questions import QuestionError

METHODS = ("eap", "wle", "total")

log = logging.getLogger(__name__)


def score(
    bank: Bank, responses: AnyResponses, method: str = "eap", *, keep: str | Sequence[str] = (), wide: bool = False
) -> PersonScores:
    """Compute each person's total, θ, reported score and level, and return them as `PersonScores`.

    `responses` is a `Responses`, a file or a table. `method` says how θ is estimated: "eap" is the posterior's mean,
    "wle" is Warm's weighted likelihood estimate, and "total" uses only the person's total. `keep` names further columns
    of the file to copy. With `wide`, each person has one row, and not one for each scale.
    """
    if method not in METHODS:
        raise IccReportError(f"The method must be eap, wle or total, not '{method}'.")
    data = read_responses(responses, bank)
    if data.questions:
        raise QuestionError(data.name, data.questions)
    kept = columns_to_keep(data, [keep] if isinstance(keep, str) else keep)
    _refuse_two_keys(data)
    _warn(bank, data)
    results, read = person_results(bank, data, method), as_read(bank, data)
    return PersonScores(
        gradebook(data, results, kept, wide),  # type: ignore[arg-type]
        method,
        (*bank.files, *bank.registry.files, *data.files),
        rules_of(read, data, results, method),
        summary_of(read, data, results),
    )


def _refuse_two_keys(data: ResponseData) -> None:
    """Raise an error if the file of responses and the bank give different right answers for an item.

    Either may hold the corrected answer, so the user must choose.
    """
    if ids := data.record.noted(OTHER_KEYS).names:
        raise IccReportError(
            f"{data.name}: The file and the bank have different keys for {some(ids)}. Pass the one that is right as "
            "--key: this file itself, or the bank."
        )


def _warn(bank: Bank, data: ResponseData) -> None:
    """Warn of items with a negative slope, and of rows that have the same person id."""
    scored = [item for item in bank.items if item.id in data.items]
    if falling := [item.id for item in scored if item.parameters.get("a", 0) < 0]:
        log.warning("A higher score lowers θ on %s, whose slope is negative. Check the key.", some(falling))
    ids = list(filter(None, compress(data.roster.ids, (data.roster.places != NO_INDEX).tolist())))
    if len(set(ids)) < len(ids):
        shared = sum(count for count in Counter(ids).values() if count > 1)
        log.warning("%d rows share their id with another. Each row is scored separately.", shared)
