"""How each kind of number is printed."""

import math
from itertools import pairwise

from icc_report.core.items import Item
from icc_report.core.scales import Population
from icc_report.support.language import NOTHING, _, brief, decimal

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LARGEST_ERROR = 100  # in SDs; the digits of a larger one say nothing


def parameter(value: float, population: Population) -> str:
    """Three decimals on the usual scale. On a wide one, slopes need more and positions fewer."""
    if population.magnitude <= 0:
        return decimal(value, 3)
    if abs(value) >= 10:
        return decimal(value, 1)
    if abs(value) >= 0.1:
        return decimal(value, 3)
    return decimal(value, 3 + population.magnitude)


def published_name(item: Item) -> str:
    """In a table or figure that leaves the report, with the usual sign of a reversed item."""
    return f"{item.id} (R)" if item.reverse else item.id


def estimates(item: Item, name: str, population: Population) -> list[str]:
    """A parameter's one value or several, each with its standard error in brackets. Empty if the item lacks it."""
    values, errors = item.parameters.get(name, ()), item.se.get(name)
    if not isinstance(values, tuple):
        values, errors = (values,), (errors,)
    return [
        parameter(value, population) + ("" if error is None else f"\xa0({parameter(error, population)})")
        for value, error in zip(values, errors or [None] * len(values), strict=True)
    ]


def compact(value: float) -> str:
    """A non-negative number in about four characters."""
    if value < 9.995:  # from here it would round to 10.00
        return decimal(value)
    if value < 99.95:
        return decimal(value, 1)
    if value < 100_000:
        return decimal(value, 0)
    return f"{value:.0e}"


def information_unit(population: Population) -> float:
    """Information is in 1/θ², so on a scale with an SD of 100 it is printed times 10⁴."""
    return 100.0**population.magnitude


def information_label(label: str, population: Population) -> str:
    power = str(2 * population.magnitude).translate(SUPERSCRIPTS)
    return f"{label}×10{power}" if population.magnitude else label


def standard_error(value: float, population: Population) -> str:
    if not math.isfinite(value):
        return NOTHING
    largest = LARGEST_ERROR * population.sd
    if value < largest:
        return population.show(value)
    return _("over {value}", value=f"{largest:g}")


def category_names(item: Item, top: int) -> list[str]:
    """Each category's mark or code. One that holds several marks is called by its ends, as 25–<30."""
    names = [brief(mark) for mark in item.marks or range(top + 1)]
    if not item.mark_means:
        return names
    return [*(f"{start}–<{end}" for start, end in pairwise(names)), f"{names[-1]}+"]
