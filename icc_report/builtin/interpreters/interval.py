"""How sure a label is, given the trait's standard error."""

from collections.abc import Callable

from icc_report import Cutoffs
from icc_report.toolkit import _, decimal, listing


def interval_sentence(bounds: tuple[float, float] | None, cutoffs: Cutoffs, rename: Callable[[str], str] = str) -> str:
    if bounds is None:
        return ""
    words = [_("“{label}”", label=_(rename(label))) for label in cutoffs.labels_between(*bounds)]
    low, high = map(decimal, bounds)
    if len(words) == 1:
        return _("The 95% interval, {low} to {high}, stays within {label}.", low=low, high=high, label=words[0])
    return _("The 95% interval, {low} to {high}, reaches {labels}.", low=low, high=high, labels=listing(words))
