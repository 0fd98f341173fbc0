"""What people's scores rest on, and how they came out: for a workbook's second sheet, and for the terminal."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from icc_report.analysis.scores.gradebook import statuses_on
from icc_report.analysis.scores.person_results import Judged
from icc_report.bank.cut_scores import totals_of
from icc_report.core.bank import Bank
from icc_report.core.responses.data import STATUSES, ResponseData
from icc_report.core.scales import Scale
from icc_report.core.scores import Rule
from icc_report.support.language import rounded

BLANKS = {"wrong": "wrong", "missing": "not given", None: "not stated"}
SHORTEST_RUN = 4  # of ids such as Q1, Q2, Q3 and Q4


def rules_of(bank: Bank, data: ResponseData, judged: Mapping[str, Judged], method: str) -> list[Rule]:
    """Return the files, the method, the cut scores and each item's rules, as the rows of a sheet."""
    rules: list[Rule] = [("bank", bank.path.name if bank.path and bank.path not in data.files else "no file")]
    if bank.title:
        rules.append(("title", bank.title))
    rules.append(("responses", data.record.file))
    rules += [("key", path.name) for path in data.files[bool(data.record.file) :]]
    rules += [("method", method), ("blanks", BLANKS[data.blank])]
    if codes := data.content.responses.get("missing"):
        rules.append(("codes for no answer", ", ".join(codes)))
    if cuts := [row for name in judged for row in _cuts(bank.scales[name])]:
        rules += [(), ("cut score", "scale", "stated as", "theta"), *cuts]
    rules += [(), ("item", "scale", "key", "points", "status", "reversed", "forms")]
    for item in data.content.everything:
        forms = ", ".join(name for name, ids in bank.forms.items() if item.id in ids)
        points, reverse = data.items[item.id].maximum, "yes" if item.reverse else ""
        rules.append((item.id, item.scale, item.key, points, item.status or "scored", reverse, forms))
    return rules


def _cuts(scale: Scale) -> list[Rule]:
    return [(name, scale.name, _as_stated(scale, name), round(scale.cut_scores[name], 6)) for name in scale.rising_cuts]


def _as_stated(scale: Scale, name: str) -> str:
    cut = scale.stated_cuts.get(name)
    if cut is None:
        return f"theta {scale.cut_scores[name]:g}"
    if cut.percent is not None:
        return f"{cut.percent:g}%"
    if cut.total is not None:
        return f"total {cut.total:g}" + (f" on form {cut.form}" if cut.form else "")
    return f"reported {cut.reported:g}"


def summary_of(bank: Bank, data: ResponseData, judged: Mapping[str, Judged]) -> list[str]:
    """Return lines that say which items counted, and how many people have each status and each level."""
    lines = []
    for scale, each in judged.items():
        items = [item for item in data.content.everything if item.scale == scale]
        said = [f"Items counted: {len(each.counted):,} ({_listed(each.counted)})."]
        for status in dict.fromkeys(item.status for item in items if not item.is_scored):
            ids = _listed([item.id for item in items if item.status == status])
            said.append(
                f"Credited to everyone: {ids}." if status == "credited" else f"Not counted, as {status}: {ids}."
            )
        statuses = np.bincount(statuses_on(data.roster, each), minlength=len(STATUSES)).tolist()
        said.append(f"Rows: {_counts((name, n) for name, n in zip(STATUSES, statuses, strict=True) if n)}.")
        if each.levels:
            said += _passing_totals(bank, scale)
            reached = Counter(each.level.tolist())
            said.append(f"Levels: {_counts((name, reached[name]) for name in each.levels)}.")
        lines += [f"{scale}:", *(f"  {line}" for line in said)] if scale else said
    return lines


def _passing_totals(bank: Bank, name: str) -> list[str]:
    """Return a line for each form, with the total that reaches each cut score, if levels go by total."""
    scale, lines = bank.scales[name], []
    for form in (bank.forms or [""]) if scale.is_by_total else ():
        totals = totals_of(bank, name, form)
        if totals.are_ordered and totals.spans:
            needed = ", ".join(f"{cut} {rounded(totals.needed(cut)):.7g}" for cut in scale.rising_cuts)
            lines.append(f"Total needed{f' on {form}' if form else ''}, of {rounded(totals.maximum):g}: {needed}.")
    return lines


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    return ", ".join(f"{count:,} {name}" for name, count in counts)


def _listed(ids: Sequence[str]) -> str:
    """Return every id, with runs shortened, so that a column which is no item stands out."""
    runs: list[list[str]] = []
    for name in ids:
        if runs and name == _next_id(runs[-1][-1]):
            runs[-1].append(name)
        else:
            runs.append([name])
    return ", ".join(f"{run[0]} to {run[-1]}" if len(run) >= SHORTEST_RUN else ", ".join(run) for run in runs)


def _next_id(name: str) -> str:
    return re.sub(r"[0-9]{1,9}$", lambda number: str(int(number[0]) + 1).zfill(len(number[0])), name)
