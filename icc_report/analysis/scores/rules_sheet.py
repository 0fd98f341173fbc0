"""This module lists the rules by which people were scored, for the second sheet of the workbook of their scores."""

from collections.abc import Mapping

from icc_report.analysis.scores.person_results import PersonResults
from icc_report.core.bank import Bank
from icc_report.core.responses.data import ResponseData
from icc_report.core.scales import Scale
from icc_report.core.scores import Rule

BLANKS = {"wrong": "wrong", "missing": "not given", None: "not stated"}


def rules_of(bank: Bank, data: ResponseData, results: Mapping[str, PersonResults], method: str) -> list[Rule]:
    """Return the rows of a sheet that records how people were scored.

    The rows give the input files, the method of estimating θ, the meaning of a blank, the cut scores, and each item's
    key, points and status.
    """
    rules: list[Rule] = [("bank", bank.path.name if bank.path and bank.path not in data.files else "no file")]
    if bank.title:
        rules.append(("title", bank.title))
    rules.append(("responses", data.record.file))
    rules += [("key", path.name) for path in data.files[bool(data.record.file) :]]
    rules += [("method", method), ("blanks", BLANKS[data.blank])]
    if codes := data.content.responses.get("missing"):
        rules.append(("codes for no answer", ", ".join(codes)))
    if cuts := [row for name in results for row in _cuts(bank.scales[name])]:
        rules += [(), ("cut score", "scale", "stated as", "theta"), *cuts]
    rules += [(), ("item", "scale", "key", "points", "status", "reversed", "forms")]
    for item in data.content.everything:
        forms = ", ".join(name for name, ids in bank.forms.items() if item.id in ids)
        points, reverse = data.items[item.id].maximum, "yes" if item.reverse else ""
        rules.append((item.id, item.scale, item.key, points, item.status or "scored", reverse, forms))
    return rules


def _cuts(scale: Scale) -> list[Rule]:
    """Return a row for each of the scale's cut scores."""
    return [(name, scale.name, _as_stated(scale, name), round(scale.cut_scores[name], 6)) for name in scale.rising_cuts]


def _as_stated(scale: Scale, name: str) -> str:
    """Return a cut score as text, in the unit in which the user stated it."""
    cut = scale.stated_cuts.get(name)
    if cut is None:
        return f"theta {scale.cut_scores[name]:g}"
    if cut.percent is not None:
        return f"{cut.percent:g}%"
    if cut.total is not None:
        return f"total {cut.total:g}" + (f" on form {cut.form}" if cut.form else "")
    return f"reported {cut.reported:g}"
