"""Describe the 95% interval of a value such as difficulty, with the label (such as "easy") of each of its ends."""

from collections.abc import Callable

from icc_report import Cutoffs
from icc_report.toolkit import _, decimal


def interval_sentence(
    bounds: tuple[float, float] | None,
    cutoffs: Cutoffs,
    rename: Callable[[str], str] = str,
    show: Callable[[float], str] = decimal,
) -> str:
    """Return the sentence that gives an interval, or "" if there is none.

    If the two ends have different labels, the sentence names both. `rename` adjusts a label, and `show` formats an end.
    """
    if bounds is None:
        return ""
    low, high = map(show, bounds)
    first, last = (_(rename(cutoffs.label(bound))) for bound in bounds)
    if first == last:
        return _("95% interval: {low} to {high}.", low=low, high=high)
    return _("95% interval: {low} ({first}) to {high} ({last}).", low=low, high=high, first=first, last=last)
