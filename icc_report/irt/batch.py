"""This module evaluates many items of one model in a single call of the model's curve.

θ has shape (items, points), or (1, points) if the items share the points. A parameter that is one number has shape
(items, 1), and one that is a list has shape (length, items, 1). Results have shape (categories, items, points).
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from icc_report.core.grid import Array
from icc_report.core.plugins.hooks import ContractError, Model

ROUNDING = 1e-9
SUM_TOLERANCE = 1e-6
DERIVATIVE_STEP = 1e-4  # in SDs: rounding and truncation errors are both near 1e-8
NEARLY_ZERO = 1e-300  # a probability too small to divide by


@dataclass(frozen=True)
class Batch:
    """Items that have the same model, parameter names and number of categories."""

    model: Model
    values: Mapping[str, Array]  # by parameter, as in the bank: slopes are not yet multiplied by D
    size: int  # the number of items
    categories: int
    D: float = 1.0
    mean: float = 0.0  # of the population
    sd: float = 1.0

    @classmethod
    def of(cls, model: Model, items: Sequence[Mapping[str, Any]], D: float = 1, mean: float = 0, sd: float = 1) -> Self:
        """Return a batch of items, each of which is given as its parameters by name."""
        values = {name: np.full((len(items), 1), float(value)) for name, value in model.implied.items()}
        values |= {name: np.array([item[name] for item in items], float).T[..., None] for name in items[0]}
        return cls(model, values, len(items), max(model.category_counts(items[0])), D, mean, sd)

    def take(self, rows: Sequence[int] | NDArray[np.intp]) -> Self:
        """Return a batch of only the items in these rows."""
        return replace(self, values={name: value[..., rows, :] for name, value in self.values.items()}, size=len(rows))

    def theta(self, z: ArrayLike) -> Array:
        """Convert `z`, in SDs from the population's mean, to a two-dimensional array of θ."""
        return np.atleast_2d(self.mean + self.sd * np.asarray(z, float))

    def call(self, function: Callable[..., Any], *theta: Array) -> Any:
        """Call one of the model's functions with θ and the parameters.

        The function gets copies, in case it changes its arguments.
        """
        copies = [np.array(points) for points in theta]
        arguments = {p.name: self.values[p.name] * (self.D if p.slope else 1) for p in self.model.parameters}
        with np.errstate(all="ignore"):
            return function(*copies, **arguments)

    def unchecked(self, theta: Array) -> Array:
        """Return the values of the model's curve, without checking that they are probabilities."""
        return self._by_category(self.call(self.model.curve, theta), theta, total=1)

    def probabilities(self, theta: Array) -> Array:
        """Return the category probabilities, or raise ContractError if the model's curve gives invalid ones."""
        p = self.unchecked(theta)
        # Written with `not`, so that NaN is refused too.
        if not (p.min() >= -ROUNDING and p.max() <= 1 + ROUNDING):
            # Of two categories, the upper is the one that the model's author wrote.
            upper_is_wrong = self.categories == 2 and not _is_probability(p[1]).all()
            quoted = p[1:] if upper_is_wrong else p
            self._raise_invalid("the curve gave {}, which is not a probability", quoted, _is_probability(quoted), theta)
        sums = p.sum(axis=0, keepdims=True)
        if abs(sums - 1).max() > SUM_TOLERANCE:
            self._raise_invalid(
                "the categories' probabilities sum to {}, not 1", sums, abs(sums - 1) <= SUM_TOLERANCE, theta
            )
        return p.clip(0, 1)

    def slopes(self, theta: Array) -> Array:
        """Return the derivative in θ of each category's probability, by the model's own formula if it has one."""
        if self.model.derivative is None:
            return self.numerical_slopes(theta)
        slopes = self._by_category(self.call(self.model.derivative, theta), theta, total=0)
        if not np.isfinite(slopes).all():
            self._raise_invalid("the derivative gave {}", slopes, np.isfinite(slopes), theta)
        return slopes

    def numerical_slopes(self, theta: Array) -> Array:
        """Return the derivative in θ of each category's probability, by central differences."""
        step = DERIVATIVE_STEP * self.sd
        return (self.probabilities(theta + step) - self.probabilities(theta - step)) / (2 * step)

    def check_derivative(self, theta: Array, tolerance: float) -> None:
        """Raise ContractError if the model's derivative disagrees with the numerical slope of its curve.

        A few points may differ, because the numerical slope is itself wrong at a corner or a jump of the curve.
        """
        exact, numerical = self.slopes(theta), self.numerical_slopes(theta)
        gaps = abs(exact - numerical) * self.sd / (1 + abs(exact) * self.sd)
        differing_points = (gaps.max(axis=0) > tolerance).sum(axis=1)
        wrong_rows = np.flatnonzero(differing_points > 2 * self.categories)
        if wrong_rows.size == 0:
            return
        row = wrong_rows[0]
        point = gaps[:, row].max(axis=0).argmax()
        category = 1 if self.categories == 2 else gaps[:, row, point].argmax()
        given, found = exact[category, row, point], numerical[category, row, point]
        message = f"at θ = {theta[0, point]:.4g} the derivative is {given:.6g}, but the curve's slope {found:.6g}"
        raise ContractError(message, int(row))

    def information(self, theta: Array, probabilities: Array | None = None) -> Array:
        """Return each item's Fisher information, with shape (items, points).

        Pass `probabilities` if they are already known at `theta`, to avoid computing them again.
        """
        p = self.probabilities(theta) if probabilities is None else probabilities
        terms = np.divide(self.slopes(theta) ** 2, p, out=np.zeros_like(p), where=p > NEARLY_ZERO)
        information: Array = terms.sum(axis=0)
        return information

    def _by_category(self, result: Any, theta: Array, total: int) -> Array:
        """Return `result`, from one of the model's functions, as an array of shape (categories, items, points).

        A model with two categories may return only the upper one. The lower one is then `total` minus the upper.
        """
        if isinstance(result, list | tuple):
            result = np.broadcast_arrays(*result)
        values = np.asarray(result, float)
        shape = (self.size, theta.shape[-1])
        if self.categories == 2 and values.shape == shape:
            return np.stack([total - values, values])
        if values.shape != (self.categories, *shape):
            if self.categories == 2:
                wanted = f"(items, θ) = {shape}"
            else:
                wanted = f"(categories, items, θ) = {(self.categories, *shape)}"
            found = "None" if result is None else f"shape {values.shape}"
            raise ContractError(f"it returned {found} instead of {wanted}")
        return values

    def _raise_invalid(self, message: str, values: Array, is_valid: NDArray[np.bool_], theta: Array) -> None:
        """Raise ContractError for the first value that is not valid, with its θ and its item's row."""
        row, point, category = np.argwhere(~is_valid.transpose(1, 2, 0))[0]
        bad_theta = np.broadcast_to(theta, values.shape[1:])[row, point]
        raise ContractError(
            f"at θ = {bad_theta:.4g} " + message.format(f"{values[category, row, point]:.6g}"), int(row)
        )


def _is_probability(values: Array) -> NDArray[np.bool_]:
    return (values >= -ROUNDING) & (values <= 1 + ROUNDING)


def expected_score(probabilities: Array) -> Array:
    """Return the expected score, from probabilities that have the categories 0, 1, 2… along the first axis."""
    scores = np.arange(len(probabilities), dtype=float)
    return (scores @ probabilities.reshape(len(scores), -1)).reshape(probabilities.shape[1:])
