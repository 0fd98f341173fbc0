"""An item's marks in points, where it is worth more or less than its full mark in the responses."""

from collections.abc import Iterable
from dataclasses import replace

from icc_report.core.items import Item

DECIMALS = 6
MARK_ROUNDING = 0.006  # of a mark that was printed with two decimals


def rescaled(item: Item, factor: float) -> Item:
    """Return the item with each of its marks multiplied."""

    def times(marks: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(round(mark * factor, DECIMALS) for mark in marks)

    return replace(item, marks=times(item.marks), mark_means=times(item.mark_means), mark_range=times(item.mark_range))


def worth_points(item: Item, points: float, categories: int = 0) -> Item:
    """Return the item with a highest mark of `points`. `categories` are its model's, if it has parameters."""
    if categories and not item.marks:
        item = replace(item, marks=tuple(map(float, item.scores or range(categories))), scores=())
    highest = item.mark_span[1] if item.mark_span else 0
    if highest <= 0:
        return replace(item, points=points)
    return replace(rescaled(item, points / highest), points=points, out_of=item.out_of or highest)


def full_marks(items: Iterable[Item]) -> dict[str, float]:
    """Return what items give at most in the responses, by their ids and their stems, where they state that."""
    found: dict[str, float] = {}
    for item in items:
        highest = item.mark_span[1] if item.mark_span else 1 if item.parameters else 0
        if full := item.out_of or item.points or highest:
            found |= {name: float(full) for name in (item.id, item.stem) if name}
    return found
