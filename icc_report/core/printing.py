"""Printing parameters, standard errors, information and the names of categories."""

import math
from itertools import pairwise

from icc_report.core.items import Item
from icc_report.core.scales import Population
from icc_report.support.language import NO_VALUE_DASH, _, brief, decimal

SUPERSCRIPTS = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")
LARGEST_ERROR = 100  # in SDs. A larger standard error is printed only as "over" this limit


def parameter(value: float, population: Population) -> str:
    """Return a parameter as text, with three decimals if the population's SD is about 1.

    On a scale with a large SD, such as 100, slopes get more decimals and locations get fewer.
    """
    if population.magnitude <= 0:
        return decimal(value, 3)
    if abs(value) >= 10:
        return decimal(value, 1)
    if abs(value) >= 0.1:
        return decimal(value, 3)
    return decimal(value, 3 + population.magnitude)


def published_name(item: Item) -> str:
    """Return an item's id for a table or a figure, followed by "(R)" if the item is reverse-scored."""
    return f"{item.id} (R)" if item.reverse else item.id


def estimates(item: Item, name: str, population: Population) -> list[str]:
    """Return each value of an item's parameter as text, with its standard error in brackets if it has one.

    The list is empty if the item does not have the parameter.
    """
    values, errors = item.parameters.get(name, ()), item.se.get(name)
    if not isinstance(values, tuple):
        values, errors = (values,), (errors,)
    return [
        parameter(value, population) + ("" if error is None else f"\xa0({parameter(error, population)})")
        for value, error in zip(values, errors or [None] * len(values), strict=True)
    ]


def compact(value: float) -> str:
    """Return a number of 0 or more as text of about four characters, such as "0.25", "12.5" or "1250"."""
    if value < 9.995:  # from here it would round to 10.00
        return decimal(value)
    if value < 99.95:
        return decimal(value, 1)
    if value < 100_000:
        return decimal(value, 0)
    return f"{value:.0e}"


def information_unit(population: Population) -> float:
    """Return the factor by which information is multiplied before it is printed.

    Information is in units of 1/θ², so it is very small on a scale with a large SD. The factor is 1 for an SD of 1, and
    10⁴ for an SD of 100.
    """
    return 100.0**population.magnitude


def information_label(label: str, population: Population) -> str:
    """Return a label for information with the factor of `information_unit` added, such as "×10⁴", if it is not 1."""
    power = str(2 * population.magnitude).translate(SUPERSCRIPTS)
    return f"{label}×10{power}" if population.magnitude else label


def standard_error(value: float, population: Population) -> str:
    """Return a standard error of θ as text, with the decimals that suit the population's scale.

    NaN and infinity give a dash, and a value of 100 SDs or more gives a text such as "over 100".
    """
    if not math.isfinite(value):
        return NO_VALUE_DASH
    largest = LARGEST_ERROR * population.sd
    if value < largest:
        return population.show(value)
    return _("over {value}", value=f"{largest:g}")


def category_names(item: Item, top: int) -> list[str]:
    """Return the name of each of an item's categories, which is its mark or code as text.

    `top` is the highest category. A category that covers several marks is named by its range, such as "25–<30".
    """
    names = [brief(mark) for mark in item.marks or range(top + 1)]
    if not item.mark_means:
        return names
    return [*(f"{start}–<{end}" for start, end in pairwise(names)), f"{names[-1]}+"]
