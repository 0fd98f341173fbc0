"""Collect the cut scores from --cut and the key, and check that the file has the items that they were set for."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np

from icc_report.bank.cut_scores import parse_cut_options
from icc_report.bank.read import load_bank
from icc_report.core.bank import Bank
from icc_report.core.items import Item
from icc_report.core.plugins.registry import Registry
from icc_report.core.responses.data import NO_COLUMN, NO_GROUP, Grouping
from icc_report.core.responses.source import ResponseSource
from icc_report.core.scales import CutsByScale, Scale, StatedCut
from icc_report.core.source import ImportOptions
from icc_report.support.errors import BankError, quoted, some
from icc_report.support.files import YAML_SUFFIXES
from icc_report.support.questions import Reading

PUT_THEM_BACK = Reading(
    "If these items were deleted from the bank, put them back and give them the status dropped. That keeps the same "
    "standard."
)


def calibrated_key(source: ResponseSource, registry: Registry) -> Bank | None:
    """Return the first --key file that is a complete bank with parameters, or None."""
    for path in source.options.keys:
        if path.suffix.lower() in YAML_SUFFIXES:
            with suppress(BankError):
                bank = load_bank(path, ImportOptions(encoding=source.options.encoding), plugins=registry)
                if bank.items:
                    return bank
    return None


def given_cuts(
    source: ResponseSource,
    content: Bank,
    key: Bank | None,
    calibrated: Bank | None,
    bank: Bank | None,
    anchor: Bank | None,
) -> CutsByScale:
    """Return, by scale and name, the cut scores that the user has given in addition to those of a calibrated bank.

    These are the cut scores from --cut, and any in the --key files that the calibrated bank lacks or states
    differently. `content` holds the items as they were read, and `calibrated` is the --key file that has parameters, if
    any.
    """
    cuts = parse_cut_options(source.options.cut_scores, content)
    for scale in key.scales.values() if key else ():
        earlier = [each.scales[scale.name] for each in (bank, calibrated) if each and scale.name in each.scales]
        for name in scale.cut_scores:
            if name in source.options.cut_scores or any(_has_the_same_cut(each, scale, name) for each in earlier):
                continue
            if name not in scale.stated_cuts:
                _ask_about_a_bare_number(source, name, scale.cut_scores[name])
            elif bank or (calibrated and not anchor):
                cuts.setdefault(_scale_of(source, scale.name, content), {})[name] = scale.stated_cuts[name]
            elif key and not anchor:
                _refuse_a_total_of_other_items(source, key, scale, name, content)
    source.raise_questions()
    return cuts


def _has_the_same_cut(earlier: Scale, scale: Scale, cut: str) -> bool:
    """Return whether two scales have the same value for the cut score named `cut`."""
    if cut in scale.stated_cuts:
        return earlier.stated_cuts.get(cut) == scale.stated_cuts[cut]
    return earlier.cut_scores.get(cut) == scale.cut_scores[cut]


def _scale_of(source: ResponseSource, name: str, content: Bank) -> str:
    """Return the scale to which a key's cut scores apply: the one with that name, or else the only scale."""
    if name not in content.scales and len(content.scales) > 1:
        source.refuse(
            "The key's cut scores do not belong to any scale of the bank. In the key, put them under one of these "
            f"scales: {some(content.scales)}."
        )
    return name if name in content.scales else next(iter(content.scales))


def _ask_about_a_bare_number(source: ResponseSource, name: str, number: float) -> None:
    """Ask the user whether a key's cut score that has no unit is a total, a percentage or a θ."""
    readings = [
        Reading("It is a total", ("--cut", f"{name}={number:g}")),
        Reading("It is a percentage", ("--cut", f"{name}={number:g}%")),
        Reading(
            "If it is an ability (θ), move it from the key to the calibrated bank, because a θ depends on that bank's "
            "parameters."
        ),
    ]
    source.ask(f"The key's cut score {quoted(name)} is {number:g}, but its unit is not stated.", readings=readings)


def _refuse_a_total_of_other_items(source: ResponseSource, key: Bank, scale: Scale, name: str, content: Bank) -> None:
    """Raise an error if a key file states a cut score as a total, but the responses lack some items of that total.

    Those items have no parameters, so the cut score cannot be adjusted for their absence.
    """
    cut, present = scale.stated_cuts[name], {item.id for item in content.everything}
    ids = key.forms.get(cut.form)
    own = [item.id for item in key.everything if item.scale == scale.name and item.counts]
    lacking = [each for each in own if each not in present and (ids is None or each in ids)]
    if cut.total is not None and lacking:
        source.refuse(
            f"The key's cut score {quoted(name)} is a total of items that include {some(lacking)}, which the responses "
            "lack. To keep the same standard, include those items in the responses and give them the status dropped "
            f"in a second --key. Or give a cut score for the remaining items with --cut {name}=TOTAL."
        )


def _whole_totals(bank: Bank, given: CutsByScale) -> list[tuple[str, StatedCut]]:
    """Return the name and value of each of the bank's cut scores that is stated as a total over a whole scale.

    Cut scores for a single form are left out, and so are those that the user has replaced in `given`.
    """
    return [
        (name, cut)
        for scale in bank.scales.values()
        for name, cut in scale.stated_cuts.items()
        if cut.total is not None and not cut.form and name not in given.get(scale.name, {})
    ]


def ask_about_deleted_items(source: ResponseSource, bank: Bank | None, given: CutsByScale) -> None:
    """Ask the user about a cut score that is stated as a total, if items were deleted from the calibrated bank.

    The same total is harder to reach with fewer items. The user must answer before people are scored, and also before a
    new calibration, because the new bank would keep the total and have no record of the deleted items.
    """
    if bank is None:
        return
    ids = {item.id for item in bank.everything}
    for name, cut in _whole_totals(bank, given):
        if deleted := [each for each in bank.observed if each not in ids and each not in cut.without]:
            text = (
                f"The cut score {quoted(name)} is a total of {cut.total:g}, but the bank was calibrated with items "
                f"that it no longer has: {some(deleted, 12)}."
            )
            remaining = Reading(
                "If the total is meant for the remaining items, remove the others from the bank's list named observed."
            )
            if source.has_bank:
                source.ask_before_marking(text, [PUT_THEM_BACK, remaining])
            else:
                source.ask(text, readings=[PUT_THEM_BACK, remaining])


def ask_about_other_items(
    source: ResponseSource,
    bank: Bank,
    known: Sequence[Item],
    forms: Grouping | None,
    given: CutsByScale,
    item_like_ids: Sequence[str],
) -> None:
    """Ask the user what to do if the file has fewer or more items than the bank's cut scores were set for.

    The user must answer before people are scored, but a report on the items can still be made.
    """
    unchanged_cuts = {name: scale.cut_scores.keys() - given.get(name, {}).keys() for name, scale in bank.scales.items()}
    taken = [forms.names[i] for i in np.unique(forms.places) if i != NO_GROUP] if forms else [""]
    no_column = {name for note in source.notes if note.what == NO_COLUMN for name in note.names}
    expected = no_column if "" in taken else {name for form in taken for name in bank.forms.get(form, ())} & no_column
    if lacking := [item.id for item in known if item.id in expected and item.counts and unchanged_cuts.get(item.scale)]:
        readings = [
            Reading("If they are in the file under other headers, make each header match the item's id."),
            Reading("If they were added after the cut scores were set, give them the status pretest in the bank."),
            Reading(
                "If they were left out of this sitting, give them the status dropped in a --key file, or list the "
                "other items as a form in the bank."
            ),
        ]
        source.ask_before_marking(
            f"The bank's cut scores count items for which this file has no column: {some(lacking, 12)}.", readings
        )
    totals = [quoted(name) for name, _ in _whole_totals(bank, given)]
    item_like_ids = [name for name in item_like_ids if name not in bank.observed]  # see ask_about_deleted_items
    if totals and item_like_ids:
        readings = [
            Reading(
                "These columns never counted towards the total",
                tuple(word for name in item_like_ids for word in ("--ignore", name)),
            ),
            PUT_THEM_BACK,
        ]
        text = (
            f"The cut score {some(totals)} is a total of all the bank's items, but the file has more columns that look "
            f"like items: {some(item_like_ids, 12)}."
        )
        source.ask_before_marking(text, readings)
