"""This module writes the summary of people's scores that is shown in the terminal."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from icc_report.analysis.scores.gradebook import statuses_on
from icc_report.analysis.scores.person_results import PersonResults
from icc_report.bank.cut_scores import totals_of
from icc_report.core.bank import Bank
from icc_report.core.responses.data import STATUSES, ResponseData
from icc_report.support.language import rounded

SHORTEST_RUN = 4  # this many consecutive ids, such as Q1, Q2, Q3 and Q4, are shown as a range


def summary_of(bank: Bank, data: ResponseData, results: Mapping[str, PersonResults]) -> list[str]:
    """Return lines of text that summarise the scoring of each scale.

    They say which items counted, how many people have each status (such as "scored" or "absent"), and how many are at
    each level (such as "pass").
    """
    lines = []
    for scale, each in results.items():
        items = [item for item in data.content.everything if item.scale == scale]
        scale_lines = [f"Items counted: {len(each.counted):,} ({_listed(each.counted)})."]
        for status in dict.fromkeys(item.status for item in items if not item.is_scored):
            ids = _listed([item.id for item in items if item.status == status])
            scale_lines.append(
                f"Credited to everyone: {ids}." if status == "credited" else f"Not counted, as {status}: {ids}."
            )
        statuses = np.bincount(statuses_on(data.roster, each), minlength=len(STATUSES)).tolist()
        scale_lines.append(f"Rows: {_counts((name, n) for name, n in zip(STATUSES, statuses, strict=True) if n)}.")
        if each.levels:
            scale_lines += _passing_totals(bank, scale, each.counted)
            reached = Counter(each.level.tolist())
            scale_lines.append(f"Levels: {_counts((name, reached[name]) for name in each.levels)}.")
        lines += [f"{scale}:", *(f"  {line}" for line in scale_lines)] if scale else scale_lines
    return lines


def _passing_totals(bank: Bank, name: str, counted: Sequence[str]) -> list[str]:
    """Return a line of text for each form, with the total that is needed to reach each cut score of the scale `name`.

    The list is empty if the scale's levels are decided by θ and not by totals. A form that has none of the `counted`
    items gets no line.
    """
    scale, lines = bank.scales[name], []
    for form in (bank.forms or [""]) if scale.is_by_total else ():
        totals = totals_of(bank, name, form, set(counted))
        if totals.are_ordered and totals.spans:
            needed = ", ".join(f"{cut} {rounded(totals.needed(cut)):.7g}" for cut in scale.rising_cuts)
            lines.append(f"Total needed{f' on {form}' if form else ''}, of {rounded(totals.maximum):g}: {needed}.")
    return lines


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    """Return names and their counts as text, such as "20 scored, 1 absent"."""
    return ", ".join(f"{count:,} {name}" for name, count in counts)


def _listed(ids: Sequence[str]) -> str:
    """Return the ids as text, with long runs of consecutive ids shortened, as in "Q1 to Q20, Age".

    No id is left out, so that the user can notice a column that was wrongly read as an item.
    """
    runs: list[list[str]] = []
    for name in ids:
        if runs and name == _next_id(runs[-1][-1]):
            runs[-1].append(name)
        else:
            runs.append([name])
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) >= SHORTEST_RUN else ", ".join(run) for run in runs)


def _next_id(name: str) -> str:
    """Return the id with its final number increased by 1, keeping any leading zeros."""
    return re.sub(r"[0-9]{1,9}$", lambda number: str(int(number[0]) + 1).zfill(len(number[0])), name)
