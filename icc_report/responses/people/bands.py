"""Divide a numeric column into bands that serve as groups, as in --group age:30,45."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence

import numpy as np

from icc_report.support import limits
from icc_report.support.questions import Reading

EACH = "each"  # as in --group age:each, which makes each value a group
PARTS = {"Split the people into halves": 2, "Split the people into thirds": 3}


def band_name(number: float, starts: Sequence[float], are_whole: bool) -> str:
    """Return the name of the band that contains a number, such as "<30" or "45+".

    `starts` holds the lowest value of each band after the first, in ascending order.
    """
    index = bisect_right(starts, number)
    if index == 0:
        return f"<{_format_number(starts[0])}"
    if index == len(starts):
        return f"{_format_number(starts[-1])}+"
    low, high = starts[index - 1], starts[index]
    if not are_whole:
        return f"{_format_number(low)}\N{EN DASH}<{_format_number(high)}"
    return _format_number(low) if low == high - 1 else f"{_format_number(low)}\N{EN DASH}{_format_number(high - 1)}"


def band_readings(header: str, numbers: Sequence[float]) -> Iterator[Reading]:
    """Yield the ways of grouping a numeric column that the user can choose from."""
    for meaning, parts in PARTS.items():
        quantiles = np.quantile(numbers, np.arange(1, parts) / parts, method="higher")
        starts = sorted({float(_format_number(start)) for start in quantiles} - {min(numbers)})
        if len(starts) == parts - 1:
            sizes = np.bincount(np.searchsorted(starts, numbers, side="right"))
            result = f"groups of {', '.join(f'{size:,}' for size in sizes[:-1])} and {sizes[-1]:,} people"
            yield Reading(meaning, ("--group", f"{header}:{','.join(map(_format_number, starts))}"), result)
    yield Reading(
        "To choose your own bands, add a colon and the number at which each band starts, as in --group age:30,45,60."
    )
    count = len(set(numbers))
    if count <= limits.GROUPS:
        yield Reading("Make each number its own group", ("--group", f"{header}:{EACH}"), f"{count} groups")


def _format_number(number: float) -> str:
    """Return a number as text, with at most six decimals and no trailing zeros."""
    return f"{number:.6f}".rstrip("0").removesuffix(".")
