"""Describe what changed in one item. Its stem, options and key may be secret, so they are never quoted."""

from collections.abc import Iterator, Sequence

from icc_report.analysis.comparison.compare import Change, Comparison, points_of
from icc_report.core.item_results import ItemAnalysis, ItemResult
from icc_report.core.items import ITEM_FIELDS
from icc_report.documents.cards.card import model_name
from icc_report.documents.link_words import both_ids
from icc_report.documents.report.statuses import STATUS_WORDS
from icc_report.support.language import NO_VALUE_DASH, _, brief, listing

# A change to one of these fields gets a line of its own. Other fields are only named, after "Edited:".
WITH_THEIR_OWN_LINE = {"model", "parameters", "D", "scale", "key", "reverse", "status"}
# These fields change along with the points or the parameters, so they are not named again.
FOLLOW_THE_POINTS = {"points", "out_of", "marks", "mark_means", "mark_range"}
FOLLOW_THE_PARAMETERS = {"se", "mark_means"}


def name_of(change: Change) -> str:
    """Return a changed item's id, with its old id if that differs."""
    return both_ids(change.new.item.id, change.old.item.id)


def old_to_new(name: str, old: str, new: str) -> str:
    """Return a line of the form "name: old → new"."""
    return _("{name}: {text}", name=name, text=f"{old} → {new}")


def model_of(result: ItemResult) -> str:
    """Return the name of an item's model, or "No parameters"."""
    return model_name(result) if isinstance(result, ItemAnalysis) else _("No parameters")


def change_lines(comparison: Comparison, change: Change) -> list[str]:
    """Return a line for each change to an item.

    The lines use the words for a test or for a survey, as the item's own scale requires. A bank may hold both kinds.
    """
    implied = set(WITH_THEIR_OWN_LINE)
    if "parameters" in change.fields:
        implied |= FOLLOW_THE_PARAMETERS
    if change.reweighted:
        implied |= FOLLOW_THE_POINTS
    with comparison.new.use_language(change.new.scale):
        lines = [*scoring_lines(change), *_measurement(change), *_findings(change)]
        if edited := [_(ITEM_FIELDS[name].title or name) for name in change.fields if name not in implied]:
            lines.append(_("Edited: {fields}", fields=listing(edited)))
    return lines


def scoring_lines(change: Change) -> Iterator[str]:
    """Yield the changes to how an item is marked and counted."""
    old, new = change.old, change.new
    if change.rekeyed:
        yield _("The key has changed")
    if "reverse" in change.fields:
        yield _("Now reverse-scored") if new.item.reverse else _("No longer reverse-scored")
    if "status" in change.fields:
        yield old_to_new(_("Status"), *(_(STATUS_WORDS[each.item.status or "scored"]) for each in (old, new)))
    if change.reweighted:
        yield old_to_new(_("Points"), *(_number(points_of(each)) for each in (old, new)))
    if "scale" in change.fields:
        yield old_to_new(_("Scale"), old.scale.name or NO_VALUE_DASH, new.scale.name or NO_VALUE_DASH)


def _measurement(change: Change) -> Iterator[str]:
    """Yield the changes to the model and the parameters, and say if a key was added or removed."""
    old, new = change.old, change.new
    if "key" in change.fields and not change.rekeyed:
        yield _("A key was added") if new.item.key else _("The key was removed")
    if "scale" in change.fields and "D" in change.fields:  # otherwise the summary says so, for the whole scale
        yield old_to_new(_("Scaling constant D"), brief(old.scale.D), brief(new.scale.D))
    if "model" in change.fields:
        yield old_to_new(_("Model"), model_of(old), model_of(new))
    for name in {**old.item.parameters, **new.item.parameters} if "parameters" in change.fields else ():
        before, after = _number(old.item.parameters.get(name)), _number(new.item.parameters.get(name))
        if before != after:
            yield old_to_new(_(name), before, after)


def _number(value: float | tuple[float, ...] | None) -> str:
    """Return a value, or a list of values, as text with four significant digits."""
    if isinstance(value, tuple):
        return f"[{', '.join(map(_number, value))}]"
    return NO_VALUE_DASH if value is None else brief(float(f"{value:.4g}"))


def _findings(change: Change) -> Iterator[str]:
    """Yield a line for each change in an item's labels (such as "easy" → "hard") and in its flags."""
    old, new = change.old.verdicts, change.new.verdicts
    for name in change.labels:
        was, now = old.get(name), new.get(name)
        yield old_to_new(
            (now or old[name]).title, was.word if was else NO_VALUE_DASH, now.word if now else NO_VALUE_DASH
        )
    for title in _flag_titles(change.new, change.flags).values():
        yield _("New flag: {title}", title=title)
    accepted = {flag.code for flag in change.new.flags}
    for code, title in _flag_titles(change.old, change.flags).items():
        if code in accepted:
            yield _("Flag accepted: {title}", title=title)
        else:
            yield _("No longer flagged: {title}", title=title)


def _flag_titles(result: ItemResult, codes: Sequence[str]) -> dict[str, str]:
    return {flag.code: flag.title for flag in result.open_flags if flag.code in codes}
