"""This module copies the settings of a key file (--key) to a new calibration.

The settings are the forms, the cut scores and, if the key file is a calibrated bank, its θ scale.
"""

from collections.abc import Mapping
from dataclasses import replace

from icc_report.analysis.forms import forms_of
from icc_report.analysis.linking.link import link
from icc_report.analysis.observe import as_read
from icc_report.bank.cut_scores import refuse_a_total_without_its_form, with_cuts, with_cuts_restated
from icc_report.core.bank import Bank
from icc_report.core.points import with_points
from icc_report.core.responses.data import ResponseData
from icc_report.core.scales import StatedCut
from icc_report.support.errors import IccReportError, some


def with_the_keys_settings(bank: Bank, data: ResponseData) -> Bank:
    """Return the new bank with the key file's forms and cut scores. Cut scores are converted to the new θ."""
    bank = replace(bank, forms=_forms(bank, data), notes=())
    if not data.content.forms:
        for given in data.cut_scores.values():
            refuse_a_total_without_its_form(given, bank)
    if old := scale_to_keep(data):
        bank = _on_the_old_scale(bank, old, data)
    elif data.before:
        bank = _with_cuts_regraded(bank, data, data.before)
    cuts = {name: {**scale.stated_cuts, **data.cut_scores.get(name, {})} for name, scale in bank.scales.items()}
    return with_cuts(bank, cuts)


def scale_to_keep(data: ResponseData) -> Bank | None:
    """Return the bank that was given as the key, if the new calibration must be linked to it, or else None.

    A link is needed if a scale of that bank has cut scores, reported scores, or a population mean that is not 0 (as
    after an earlier link).
    """
    old = data.calibrated_key
    scales = old.scales.values() if old else ()
    return old if any(scale.cut_scores or scale.reported or scale.population.mean for scale in scales) else None


def _forms(bank: Bank, data: ResponseData) -> Mapping[str, tuple[str, ...]]:
    """Return the key file's forms whose items are all in the bank.

    If the key file has no forms, return the booklets found in the responses, unless the bank is a survey.
    """
    ids = [item.id for item in bank.everything]
    if bank.forms:
        return {name: form_ids for name, form_ids in bank.forms.items() if set(form_ids).issubset(ids)}
    booklets = {name: form.ids for name, form in forms_of(bank, data).items()}
    # A booklet that is part of another may only show where people ran out of time.
    is_nested = any(one < other for one in booklets.values() for other in booklets.values())
    if is_nested or any(scale.kind == "survey" for scale in bank.scales.values()):
        return {}
    return {name: tuple(each for each in ids if each in form_ids) for name, form_ids in booklets.items()}


def _with_cuts_regraded(bank: Bank, data: ResponseData, before: ResponseData) -> Bank:
    """Return the bank with the key file's cut scores adjusted for a regrade, such as a dropped item.

    `before` is the responses as they were marked before the regrade, when the cut scores were set. Each cut score that
    is a total is adjusted so that it requires the same ability as it did then.
    """
    statuses = {item.id: item.status for item in before.content.everything}
    items = []
    for item in bank.everything:
        was, now = before.items[item.id].maximum, data.items[item.id].maximum
        weighted = item if was == now else with_points(item, was, bank.registry.categories_of(item))
        items.append(replace(weighted, status="pretest" if item.status == "pretest" else statuses[item.id]))
    kept: dict[str, dict[str, StatedCut]] = {}
    for name, scale in bank.scales.items():
        earlier = before.content.scales.get(name, replace(scale, stated_cuts={})).stated_cuts
        same = {cut: each for cut, each in scale.stated_cuts.items() if earlier.get(cut) == each}
        kept[name] = {cut: each for cut, each in same.items() if cut not in data.cut_scores.get(name, {})}
    without_cuts = {name: replace(scale, stated_cuts={}) for name, scale in bank.scales.items()}
    old = with_cuts(replace(bank, everything=tuple(items), scales=without_cuts), kept)
    restated = with_cuts_restated(replace(bank, scales=old.scales)).scales
    scales = {
        name: replace(scale, stated_cuts={**scale.stated_cuts, **restated[name].stated_cuts})
        for name, scale in bank.scales.items()
    }
    return replace(bank, scales=scales)


def _on_the_old_scale(bank: Bank, old: Bank, data: ResponseData) -> Bank:
    """Return the new bank linked to the θ scale of `old`, the calibrated bank that was given as the key.

    The anchors are the items that have the same key and the same `reverse` in both banks, and have not drifted.
    """
    read = as_read(old, data)
    estimated = {item.id for item in bank.items}
    pairs = zip(old.items, read.items, strict=True)
    changed = [now.id for then, now in pairs if now.id in estimated and now.differs_in_key_or_reversal(then)]
    without_cuts = replace(
        bank, scales={name: replace(each, cut_scores={}, stated_cuts={}) for name, each in bank.scales.items()}
    )
    try:
        linking = link(without_cuts, old, exclude=changed)
        if drifted := [anchor.id for each in linking.scales for anchor in each.anchors if anchor.drifted]:
            linking = link(without_cuts, old, exclude=[*changed, *drifted])
    except IccReportError as error:
        raise IccReportError(
            f"The key's scale cannot be kept. {error} Another way is to run score on that bank, with --responses."
        ) from error

    # If the key has all of a scale's items, a cut score that is a total needs no link.
    absent = (replace(item, status="dropped") for item in read.everything if item.id not in data.items)
    read, known = with_cuts_restated(read.with_items(absent)), {item.id for item in old.everything}
    scales = dict(linking.bank.scales)
    for name, scale in linking.bank.scales.items():
        if name in read.scales and known >= {item.id for item in bank.everything if item.scale == name and item.counts}:
            stated = {
                cut: each for cut, each in read.scales[name].stated_cuts.items() if each.form in ("", *bank.forms)
            }
            scales[name] = replace(scale, stated_cuts={**scale.stated_cuts, **stated})
    notes = linking.bank.notes
    if drifted:
        notes += (f"These items have drifted, and were left out of the link: {some(drifted, 20)}.",)
    return replace(linking.bank, scales=scales, notes=notes)
