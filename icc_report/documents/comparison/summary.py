"""Write the summary of a comparison: first what changes people's scores, then the items, then the scales' settings."""

from collections.abc import Iterator
from typing import NamedTuple

from icc_report.analysis.comparison.changed_settings import Cut, FormChange
from icc_report.analysis.comparison.compare import Comparison, Shift
from icc_report.core.blocks import Block, Paragraph, Table
from icc_report.core.scales import Reported, Scale
from icc_report.documents.comparison.item_changes import name_of, old_to_new, scoring_lines
from icc_report.documents.link_words import both_ids
from icc_report.support.language import (
    N_,
    NO_VALUE_DASH,
    _,
    brief,
    decimal,
    listing,
    ngettext,
    rounded,
    sentences,
    some_of,
)

KINDS = {"test": N_("a test"), "survey": N_("a survey")}
MOST_OF_A_FORM, MOST_IN_A_SENTENCE = 40, 6  # the most ids in a list: of a form's items, and within a sentence


class Setting(NamedTuple):
    """A setting of a scale that changed, with its old and new value."""

    name: str
    old: float | None
    new: float | None


def opening(comparison: Comparison) -> list[Block]:
    """Return the blocks of a comparison's summary."""
    blocks: list[Block] = []
    if rows := scoring_rows(comparison):
        blocks.append(Paragraph(_("These changes can alter people’s scores."), "opening"))
        blocks.append(Table([_("Change"), _("Details")], rows, text_columns=2))
    texts = list(_items(comparison))
    if not (texts or rows or comparison.apart):
        texts = [_("No item has changed.")]
    blocks += [Paragraph(text, "opening") for text in texts]
    warnings = list(_scale_changes(comparison))
    if warnings:
        warnings.append(
            _("Such a change can alter an item’s labels and flags. That alone does not count as a change to the item.")
        )
    return blocks + [Paragraph(warning, "alert") for warning in [*_unlinked_warnings(comparison), *warnings]]


def scoring_rows(comparison: Comparison) -> list[tuple[str, str]]:
    """Return a row for each kind of change to people's scores, with its items or its old and new value."""
    rows: list[tuple[str, str]] = [(line, some_of(ids)) for line, ids in _rescored(comparison).items() if ids]
    for cut in comparison.cuts:
        rows.append((scale_label(cut.scale, _("Cut score"), cut.name), f"{_cut(cut.old)} → {_cut(cut.new)}"))
    for old, new in comparison.kept_scales:
        if (was := _reported(old.reported)) != (now := _reported(new.reported)):
            rows.append((scale_label(new, _("Reported score")), f"{was} → {now}"))
    rows += [(" · ".join([_("Form"), form.name]), _form(form)) for form in comparison.forms]
    if comparison.rules:
        rows.append((_("How responses are read"), _("Edited: {fields}", fields=listing(comparison.rules))))
    return rows


def _rescored(comparison: Comparison) -> dict[str, list[str]]:
    """Return, for each kind of change to the scoring, the ids of the items that have it."""
    ids: dict[str, list[str]] = {}
    for change in comparison.changed:
        if change.rescored:
            with comparison.new.use_language(change.new.scale):
                for line in scoring_lines(change):
                    ids.setdefault(line, []).append(name_of(change))
    # If a bank has forms, only the items on them count, and the forms' own rows name those items.
    if not comparison.new.forms:
        ids[_("Added to the items that count")] = [each.item.id for each in comparison.added if each.item.counts]
    if not comparison.old.forms:
        ids[_("Removed from the items that count")] = [each.item.id for each in comparison.removed if each.item.counts]
    return ids


def _cut(cut: Cut | None) -> str:
    """Return a cut score in the bank's own unit, followed by the lowest total that reaches it if that differs."""
    if cut is None:
        return NO_VALUE_DASH
    value = brief(cut.value)
    text = {
        "theta": f"θ = {value}",
        "reported": _("a reported score of {value}", value=value),
        "total": _("a total of {value}", value=value),
        "percent": f"{value}%",
    }[cut.unit]
    if cut.form:
        text = _("{cut} on form {form}", cut=text, form=cut.form)
    if cut.passing is None or (cut.unit, cut.value) == ("total", rounded(cut.passing)):
        return text
    return _("{cut} (reached with {total})", cut=text, total=brief(rounded(cut.passing)))


def _reported(reported: Reported | None) -> str:
    """Return the formula of a reported score."""
    if reported is None:
        return NO_VALUE_DASH
    formula = f"{brief(reported.slope)} × θ {'−' if reported.intercept < 0 else '+'} {brief(abs(reported.intercept))}"
    return f"{reported.name} = {formula}" if reported.name else formula


def _form(form: FormChange) -> str:
    """Return the text that says how a form changed."""
    if form.change == "removed":
        return _("The form was removed")
    if form.change == "added":
        return _("A new form, of {items}", items=some_of(form.gained, MOST_OF_A_FORM))
    lists = {N_("Gains {items}."): form.gained, N_("Loses {items}."): form.lost}
    return sentences(_(text, items=some_of(ids, MOST_OF_A_FORM)) for text, ids in lists.items() if ids)


def _items(comparison: Comparison) -> Iterator[str]:
    """Yield sentences that count the added, removed, changed and renamed items."""
    notable = [change for change in comparison.changed if not change.is_minor]
    if comparison.added or comparison.removed or notable:
        yield _(
            "Added: {added}. Removed: {removed}. Changed: {changed} ({moved} with a different curve). "
            "Unchanged: {unchanged}.",
            added=f"{len(comparison.added):,}",
            removed=f"{len(comparison.removed):,}",
            changed=f"{len(notable):,}",
            moved=f"{sum(change.moved for change in notable):,}",
            unchanged=f"{comparison.unchanged:,}",
        )
    if minor := [change for change in comparison.changed if change.is_minor]:
        yield ngettext(
            "{n} item has only slightly different parameters, and its curve moved by {movement}: {items}.",
            "{n} items have only slightly different parameters, and their curves moved by at most {movement}: {items}.",
            len(minor),
            movement=decimal(minor[0].movement, 3),
            items=some_of(list(map(name_of, minor)), MOST_IN_A_SENTENCE),
        )
    if renamed := [both_ids(new, old) for new, old in comparison.old_ids.items() if new != old]:
        yield ngettext(
            "{n} item has a new id, and was matched by its wording: {items}.",
            "{n} items have new ids, and were matched by their wording: {items}.",
            len(renamed),
            items=some_of(renamed, MOST_IN_A_SENTENCE),
        )


def _scale_changes(comparison: Comparison) -> Iterator[str]:
    """Yield a line for each change that affects many items, such as a new population mean or scaling constant."""
    new = comparison.new
    for name, was, now in settings(comparison):
        yield old_to_new(name, *(NO_VALUE_DASH if each is None else brief(each) for each in (was, now)))
    for old_scale, scale in comparison.kept_scales:
        if old_scale.kind != scale.kind:
            yield old_to_new(scale_label(scale, _("Treated as")), _(KINDS[old_scale.kind]), _(KINDS[scale.kind]))
    for name, interpreter in new.registry.interpreters.items():
        if comparison.old.cutoffs.get(name) != new.cutoffs.get(name):
            yield _("{name}: {text}", name=interpreter.heading, text=_("The cut-offs have changed."))


def _unlinked_warnings(comparison: Comparison) -> list[str]:
    """Return a warning for each scale on which θ does not mean the same in both banks, or seems not to."""
    scales = {result.scale.name: result.scale for result in comparison.new.scales}
    texts = {}
    for shift in comparison.shifts:
        with comparison.new.use_language(scales[shift.scale]):
            texts[shift.scale] = _shift(shift)
    apart = _(
        "The two banks were calibrated separately and are not on one scale, so their parameters are not compared. "
        "Put them on one scale first, with icc-report link."
    )
    texts |= dict.fromkeys(comparison.apart, apart)
    return [_("{name}: {text}", name=name, text=text) if name else text for name, text in texts.items()]


def _shift(shift: Shift) -> str:
    """Return the warning that nearly all of a scale's difficulties, or slopes, changed by about the same amount."""
    texts = []
    if shift.distance:
        texts.append(_("Nearly all difficulties shifted together, by {distance} SD.", distance=decimal(shift.distance)))
    if shift.factor:
        texts.append(_("Nearly all slopes changed together, by a factor of {factor}.", factor=decimal(shift.factor)))
    texts.append(
        _(
            "The two versions probably measure from a different zero or in different units. "
            "Put them on one scale, with icc-report link, before you judge single items."
        )
    )
    return sentences(texts)


def settings(comparison: Comparison) -> Iterator[Setting]:
    """Yield each change in a scale's population mean, SD or D. Scales whose θ is not comparable are left out."""
    for old, new in comparison.comparable_scales:
        digits = 2 - new.population.magnitude
        was, now = (
            [rounded(each.population.mean, digits), rounded(each.population.sd, digits), each.D] for each in (old, new)
        )
        names = [(_("Population"), _("Mean")), (_("Population"), _("SD")), (_("Scaling constant D"),)]
        for words, before, after in zip(names, was, now, strict=True):
            if before != after:
                yield Setting(scale_label(new, *words), before, after)


def scale_label(scale: Scale, *words: str) -> str:
    """Return a label that starts with the scale's name, if the scale has one."""
    return " · ".join(filter(None, [scale.name, *words]))
