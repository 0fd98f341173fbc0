"""Converting an item's marks to points, when the item is worth more or less than its full mark in the responses."""

from collections.abc import Iterable
from dataclasses import replace

from icc_report.core.items import Item

DECIMALS = 6  # to which converted marks are rounded
MARK_ROUNDING = 0.006  # the largest rounding error allowed for a mark that was printed with two decimals


def rescaled(item: Item, factor: float) -> Item:
    """Return the item with each of its marks multiplied by `factor`."""

    def times(marks: tuple[float, ...]) -> tuple[float, ...]:
        return tuple(round(mark * factor, DECIMALS) for mark in marks)

    return replace(item, marks=times(item.marks), mark_means=times(item.mark_means), mark_range=times(item.mark_range))


def with_points(item: Item, points: float, categories: int = 0) -> Item:
    """Return the item with its marks rescaled so that the highest is `points`.

    `categories` is the number of categories in the item's model, or 0 if the item has no parameters.
    """
    if categories and not item.marks:
        item = replace(item, marks=tuple(map(float, item.scores or range(categories))), scores=())
    highest = item.mark_span[1] if item.mark_span else 0
    if highest <= 0:
        return replace(item, points=points)
    return replace(rescaled(item, points / highest), points=points, out_of=item.out_of or highest)


def full_marks(items: Iterable[Item]) -> dict[str, float]:
    """Return each item's full mark in the responses, by its id and also by its stem, if the full mark is known."""
    found: dict[str, float] = {}
    for item in items:
        default = 1 if item.parameters else 0
        highest = item.mark_span[1] if item.mark_span else default
        if full := item.out_of or item.points or highest:
            found |= {name: float(full) for name in (item.id, item.stem) if name}
    return found
