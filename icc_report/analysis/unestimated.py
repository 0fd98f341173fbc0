"""Items that had responses but could get no parameters: why, and whether that needs review."""

from dataclasses import replace

from icc_report.core.evidence import OMITTED, OTHER, Evidence
from icc_report.core.hooks import NO_PARAMETERS, Flag
from icc_report.core.items import Item, Scale
from icc_report.core.results import Unestimated
from icc_report.support.language import _, percent

MISKEY_SEVERITY = 100  # above that of any item with parameters


def explain(item: Item, scale: Scale, evidence: Evidence | None) -> Unestimated:
    reason, is_harmless = _reason(item, evidence)
    advice = _("Check its key and its marking, and keep it only if it serves a purpose.")
    if item.unestimated == "alone":
        advice = _("Add items to its scale, or move it to another.")
    flag = Flag(
        NO_PARAMETERS, "note" if is_harmless else "review", reason, advice, title=_("No parameters"), severity=70
    )
    flags = [_unchosen_key(evidence) or flag]
    accepted = tuple(replace(flag, accepted=item.accept.get(flag.code)) for flag in flags)
    return Unestimated(item, scale, reason, accepted, evidence)


def _reason(item: Item, evidence: Evidence | None) -> tuple[str, bool]:
    if item.unestimated == "no-answers":
        return _("Nobody answered it."), False
    if item.unestimated == "alone":
        return _("It is the only item of its scale whose scores vary."), True
    if evidence and evidence.mean == evidence.maximum:
        return _("Everyone who answered has the highest score, so it tells nobody apart."), True
    return _("Everyone who answered has the same score, so it tells nobody apart."), False


def _unchosen_key(evidence: Evidence | None) -> Flag | None:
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
    advice = _("Check the key, and whether that option can be defended.")
    return Flag("possible-miskey", "review", text, advice, title=_("Possible miskey"), severity=MISKEY_SEVERITY)
