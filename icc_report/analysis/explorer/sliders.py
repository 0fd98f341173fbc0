"""This module chooses the label and the values of each of the explorer's sliders."""

import math
from collections.abc import Iterator, Mapping
from itertools import count

from icc_report.core.plugins.hooks import Model, Parameter
from icc_report.support.errors import IccReportError, some
from icc_report.support.language import _

Sliders = dict[str, list[float]]  # each parameter's values, in rising order

ASYMPTOTES = {"c": (0, 0.4), "u": (0.8, 1)}  # the ranges that real items have
SLOPE_REACH, REACH = 2, 3  # how far a slider extends on each side of the usual value
ASYMPTOTE_STEP = 0.05
FEWEST_STEPS, MOST_STEPS = 3, 60


def require_numbers(model: Model) -> None:
    """Raise an error unless the model has parameters, and each is one number."""
    if lists := [name for name, parameter in model.free.items() if parameter.per]:
        raise IccReportError(
            f"A slider sets one number, but the {model.name} model takes a list for {some(lists)}. "
            "To compare such items, repeat the option and write a figure, as in -o curves.png."
        )
    if not model.free:
        raise IccReportError(f"The {model.name} model has no parameter for a slider to set.")


def usual_value(parameter: Parameter) -> float:
    """Return a starting value within the parameter's bounds, for a slider that the user did not set."""
    low, high = parameter.span
    for value in (parameter.default, parameter.example, 1 if parameter.acts_as_slope else 0):
        if isinstance(value, int | float) and parameter.allows(value):
            return value
    if math.isfinite(high - low):
        return (low + high) / 2
    return low + 1 if math.isfinite(low) else high - 1


def sliders(model: Model, start: Mapping[str, float], most_settings: int) -> Sliders:
    """Return the values of each parameter's slider: round numbers, and its value in `start`.

    The slider with the most values is made coarser until there are at most `most_settings` combinations.
    """
    choices = {name: list(_values_by_step(parameter, start[name])) for name, parameter in model.free.items()}
    while math.prod(len(versions[0]) for versions in choices.values()) > most_settings:
        can_shorten = [versions for versions in choices.values() if len(versions) > 1]
        if not can_shorten:
            raise IccReportError(
                f"The {model.name} model has too many parameters for one page. "
                "To compare values, repeat an option and write a figure, as in -o curves.png."
            )
        max(can_shorten, key=lambda versions: len(versions[0])).pop(0)
    return {name: versions[0] for name, versions in choices.items()}


def slider_label(parameter: Parameter) -> str:
    """Return a slider's label: "Discrimination" and so on for a, b, c and u, or else the parameter's description."""
    if parameter.name == "a":
        return _("Discrimination")
    if parameter.name == "b" and parameter.location:
        return _("Difficulty")
    if _is_asymptote(parameter):
        return _("Guessing") if parameter.name == "c" else _("Upper asymptote")
    return _(parameter.description)


def _is_asymptote(parameter: Parameter) -> bool:
    return parameter.name in ASYMPTOTES and parameter.span == (0, 1)


def _ends(parameter: Parameter) -> tuple[float, float]:
    """Return the lowest and the highest value of a slider, before they are rounded."""
    if _is_asymptote(parameter):
        return ASYMPTOTES[parameter.name]
    low, high = parameter.span
    if math.isfinite(high - low):
        return low, high
    centre = 0 if parameter.location and parameter.allows(0) else usual_value(parameter)
    reach = max(SLOPE_REACH if parameter.acts_as_slope else REACH, abs(centre))
    return max(low, centre - reach), min(high, centre + reach)


def _values_by_step(parameter: Parameter, start: float) -> Iterator[list[float]]:
    """Yield the slider's values for each round step size, such as 0.1, 0.25, 0.5 and 1, with the finest first."""
    low, high = _ends(parameter)
    if low == high:
        yield [start]
        return
    finest = ASYMPTOTE_STEP if _is_asymptote(parameter) else (high - low) / MOST_STEPS
    for power in count(math.floor(math.log10(finest))):
        for digits in (1, 2.5, 5):
            step = float(f"{digits}e{power}")
            if step > (high - low) / FEWEST_STEPS:
                return
            if step >= finest:
                # Converting from text makes 17 × 0.1 exactly the 1.7 that a user would type.
                multiples = range(math.floor(low / step), math.ceil(high / step) + 1)
                values = [float(f"{multiple * digits}e{power}") for multiple in multiples]
                yield sorted({value for value in values if low <= value <= high and parameter.allows(value)} | {start})
