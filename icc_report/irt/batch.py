"""Items of one model and shape, evaluated in one call of the model's curve.

θ arrives as (items or 1, points), a number as (items, 1) and a list as (length, items, 1).
Results are (categories, items, points).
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
    model: Model
    values: Mapping[str, Array]  # as in the bank, before D
    size: int
    categories: int
    D: float = 1.0
    mean: float = 0.0
    sd: float = 1.0

    @classmethod
    def of(cls, model: Model, items: Sequence[Mapping[str, Any]], D: float = 1, mean: float = 0, sd: float = 1) -> Self:
        values = {name: np.full((len(items), 1), float(value)) for name, value in model.implied.items()}
        values |= {name: np.array([item[name] for item in items], float).T[..., None] for name in items[0]}
        return cls(model, values, len(items), max(model.category_counts(items[0])), D, mean, sd)

    def take(self, rows: Sequence[int] | NDArray[np.intp]) -> Self:
        return replace(self, values={name: value[..., rows, :] for name, value in self.values.items()}, size=len(rows))

    def theta(self, z: ArrayLike) -> Array:
        """Positions given in population SDs."""
        return np.atleast_2d(self.mean + self.sd * np.asarray(z, float))

    def call(self, function: Callable[..., Any], *theta: Array) -> Any:
        """Call one of the model's functions, on copies in case it works in place."""
        copies = [np.array(points) for points in theta]
        arguments = {p.name: self.values[p.name] * (self.D if p.slope else 1) for p in self.model.parameters}
        with np.errstate(all="ignore"):
            return function(*copies, **arguments)

    def unchecked(self, theta: Array) -> Array:
        return self._by_category(self.call(self.model.curve, theta), theta, total=1)

    def probabilities(self, theta: Array) -> Array:
        p = self.unchecked(theta)
        # Written with `not`, so that NaN is refused too.
        if not (p.min() >= -ROUNDING and p.max() <= 1 + ROUNDING):
            # Of two categories, the upper is the one that the model's author wrote.
            upper_is_wrong = self.categories == 2 and not _is_probability(p[1]).all()
            quoted = p[1:] if upper_is_wrong else p
            self._refuse("the curve gave {}, which is not a probability", quoted, _is_probability(quoted), theta)
        sums = p.sum(axis=0, keepdims=True)
        if abs(sums - 1).max() > SUM_TOLERANCE:
            self._refuse("the categories' probabilities sum to {}, not 1", sums, abs(sums - 1) <= SUM_TOLERANCE, theta)
        return p.clip(0, 1)

    def slopes(self, theta: Array) -> Array:
        if self.model.derivative is None:
            return self.numerical_slopes(theta)
        slopes = self._by_category(self.call(self.model.derivative, theta), theta, total=0)
        if not np.isfinite(slopes).all():
            self._refuse("the derivative gave {}", slopes, np.isfinite(slopes), theta)
        return slopes

    def numerical_slopes(self, theta: Array) -> Array:
        step = DERIVATIVE_STEP * self.sd
        return (self.probabilities(theta + step) - self.probabilities(theta - step)) / (2 * step)

    def check_derivative(self, theta: Array, tolerance: float) -> None:
        """A few points may differ: at a kink or a cliff, it is the numerical slope that is wrong."""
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
        p = self.probabilities(theta) if probabilities is None else probabilities
        terms = np.divide(self.slopes(theta) ** 2, p, out=np.zeros_like(p), where=p > NEARLY_ZERO)
        information: Array = terms.sum(axis=0)
        return information

    def _by_category(self, result: Any, theta: Array, total: int) -> Array:
        """A model's result with a row for each category. Of two, the lower may be left out: they add up to `total`."""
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

    def _refuse(self, message: str, values: Array, good: NDArray[np.bool_], theta: Array) -> None:
        row, point, category = np.argwhere(~good.transpose(1, 2, 0))[0]
        at = np.broadcast_to(theta, values.shape[1:])[row, point]
        raise ContractError(f"at θ = {at:.4g} " + message.format(f"{values[category, row, point]:.6g}"), int(row))


def _is_probability(values: Array) -> NDArray[np.bool_]:
    return (values >= -ROUNDING) & (values <= 1 + ROUNDING)


def expected_score(probabilities: Array) -> Array:
    scores = np.arange(len(probabilities), dtype=float)
    return (scores @ probabilities.reshape(len(scores), -1)).reshape(probabilities.shape[1:])
