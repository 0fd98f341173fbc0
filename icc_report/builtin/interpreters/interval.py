"""How sure a label is, given the trait's standard error."""

from collections.abc import Callable

from icc_report.hooks import Cutoffs
from icc_report.irt.traits import Z_95, Trait
from icc_report.language import _, decimal, listing


def interval(trait: Trait) -> tuple[float, float] | None:
    if not trait.standardized_se:
        return None
    return trait.standardized - Z_95 * trait.standardized_se, trait.standardized + Z_95 * trait.standardized_se


def interval_sentence(bounds: tuple[float, float] | None, cutoffs: Cutoffs, rename: Callable[[str], str] = str) -> str:
    if bounds is None:
        return ""
    words = [_("“{label}”", label=_(rename(label))) for label in cutoffs.labels_between(*bounds)]
    low, high = map(decimal, bounds)
    if len(words) == 1:
        return _("The 95% interval, {low} to {high}, stays within {label}.", low=low, high=high, label=words[0])
    return _("The 95% interval, {low} to {high}, reaches {labels}.", low=low, high=high, labels=listing(words))
