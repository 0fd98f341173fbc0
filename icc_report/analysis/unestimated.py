"""This module explains why an item has no parameters, and decides whether that needs review."""

from icc_report.analysis.interpret import final_flags
from icc_report.analysis.long_test_flags import advice_to_check_option
from icc_report.core.evidence import OMITTED, OTHER, ItemEvidence
from icc_report.core.item_results import Unestimated
from icc_report.core.items import DRAFT, UNLINKED, UNUSED, Item
from icc_report.core.plugins.hooks import CURVE, MISKEY, NO_PARAMETERS, Flag, Level
from icc_report.core.scales import Scale
from icc_report.support.language import _, percent

MISKEY_SEVERITY = 100  # above that of any item with parameters


def explain(item: Item, scale: Scale, evidence: ItemEvidence | None) -> Unestimated:
    """Return the result for an item without parameters, with the reason and a flag."""
    if item.unestimated == DRAFT:  # a draft has no flags, so that it never makes a check fail
        return Unestimated(item, scale, _("It has no parameters yet."), flags=(), observed=evidence)
    flag = _no_parameters(item, evidence)
    is_judged_by_options = scale.kind != "survey" and evidence and not evidence.suspicion
    miskey = _unchosen_key(evidence) if is_judged_by_options else None
    shown = miskey or flag
    return Unestimated(item, scale, flag.text, flags=final_flags([shown], item, evidence), observed=evidence)


def _no_parameters(item: Item, evidence: ItemEvidence | None) -> Flag:
    """Return the flag that says why the item has no parameters."""

    def flag(level: Level, title: str, text: str, advice: str) -> Flag:
        return Flag(NO_PARAMETERS, level, text, advice, title=title, severity=70, family=CURVE)

    check = _("Check its key and its marking, and keep it only if it serves a purpose.")
    if item.unestimated == UNUSED:
        advice = _("If it was used, give it the id or the wording that it has in that sitting.")
        return flag("note", _("In no sitting"), _("None of the bank’s sittings has it."), advice)
    if item.unestimated == UNLINKED:
        text = _("The sittings that used it are on a different scale from the bank, or used a different key for it.")
        advice = _("Link that sitting to this bank, or regrade it with the present key.")
        return flag("note", _("Not on the bank’s scale"), text, advice)
    if item.unestimated == "no-answers":
        return flag("review", _("No responses"), _("Nobody answered it."), check)
    if item.unestimated == "alone":
        text = _("It is the only item of its scale whose scores vary.")
        return flag("note", _("Alone on its scale"), text, _("Add items to its scale, or move it to another."))
    if evidence and evidence.mean == evidence.maximum:
        text = _("Everyone who answered has the highest score, so the item does not distinguish between people.")
        return flag("note", _("Everyone got it right"), text, _("That is fine if it is meant to check the basics."))
    text = _("Everyone who answered has the same score, so the item does not distinguish between people.")
    return flag("review", _("Everyone has the same score"), text, check)


def _unchosen_key(evidence: ItemEvidence | None) -> Flag | None:
    """Return a flag for a possible miskey if the item has distractors and nobody chose its key."""
    options = [option for option in evidence.options if option.label not in (OMITTED, OTHER)] if evidence else []
    keys = [option for option in options if option.is_key]
    if not keys or len(keys) == len(options) or any(option.n for option in keys):
        return None
    favourite = max(options, key=lambda option: option.n)
    text = _(
        "Nobody chose the key. The most chosen option is {option}, with {share}.",
        option=favourite.label,
        share=percent(favourite.share),
    )
    return Flag(
        MISKEY,
        "review",
        text,
        advice_to_check_option(favourite.label),
        title=_("Possible miskey"),
        severity=MISKEY_SEVERITY,
        suggested_key=favourite.label,
    )
