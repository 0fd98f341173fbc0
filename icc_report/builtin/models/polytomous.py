"""Models for items with several ordered categories.

They are graded response (Samejima, 1969) and partial credit (Masters, 1982; Muraki, 1992). The functions ignore c and
u, which are declared only so that a bank may state `c: 0` and `u: 1`.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import pairwise

import numpy as np

from icc_report import Array, Flag, ItemAnalysis, Model, Parameter
from icc_report.builtin.models.dichotomous import NO_CEILING, NO_FLOOR, SLOPE, UNIT_SLOPE, sigmoid
from icc_report.builtin.models.intercepts import slope_and_intercepts
from icc_report.toolkit import CURVE, N_, _, category_names, expected_score, find_root, listing, rounded

THRESHOLDS = Parameter(
    N_("thresholds"), per="step", location=True, description="Where each score or a higher one becomes 50% likely."
)
STEPS = Parameter(
    N_("steps"), per="step", location=True, description="Where each score becomes as likely as the one below it."
)
EXTREME_STEP = 6  # SDs from the mean
EXTREME_STEP_RULE = N_("A step or threshold is over 6 SD from the mean. With responses it is a note.")


def _differences(first: float, cumulative: Array) -> Array:
    """Convert values for "category k or higher" to values for "exactly category k".

    `cumulative` starts at category 1, and `first` is the value for category 0 or higher.
    """
    alone = np.empty((len(cumulative) + 1, *cumulative.shape[1:]))
    alone[0], alone[1:] = first, cumulative
    alone[:-1] -= cumulative
    return alone


def graded(theta: Array, a: Array, thresholds: Array, **unused: Array) -> Array:
    """Return the probability of each category in the graded response model."""
    return _differences(1, sigmoid(a * (theta - thresholds)))


def graded_derivative(theta: Array, a: Array, thresholds: Array, **unused: Array) -> Array:
    """Return the derivative of `graded` with respect to θ."""
    at_least = sigmoid(a * (theta - thresholds))
    return _differences(0, a * at_least * (1 - at_least))


def check_thresholds(a: float, thresholds: Sequence[float], **unused: float) -> str | None:
    """Return an error message if the order of the thresholds would give a negative probability, or else None."""
    for first, second in pairwise(thresholds):
        if a * (second - first) < 0:
            order = "rise" if a > 0 else "fall, as a is negative"
            return (
                f"thresholds has {first:g} before {second:g}, so a probability would be negative. "
                f"Thresholds must {order}. If these are partial-credit steps, write them as steps."
            )
    return None


def partial_credit(theta: Array, a: Array, steps: Array, **unused: Array) -> Array:
    """Return the probability of each category in the generalized partial credit model."""
    rises = a * (theta - steps)
    logits = np.zeros((len(rises) + 1, *rises.shape[1:]))  # the logit of category 0 stays 0
    np.cumsum(rises, axis=0, out=logits[1:])
    weights = np.exp(logits - logits.max(axis=0))
    probabilities: Array = weights / weights.sum(axis=0)
    return probabilities


def partial_credit_derivative(theta: Array, a: Array, steps: Array, **unused: Array) -> Array:
    """Return the derivative of `partial_credit` with respect to θ."""
    p = partial_credit(theta, a, steps)
    scores = np.arange(len(p))[:, None, None]
    return a * p * (scores - expected_score(p))


def _traits(curve: Callable[[Array, Array, Array], Array], a: Array, positions: Array) -> dict[str, Array]:
    """Return the discrimination, difficulty and guessing of polytomous items.

    The difficulty is the θ at which the expected score is half the maximum. It always lies between the lowest and the
    highest step or threshold.
    """
    difficulty = find_root(
        lambda theta: np.sign(a) * (expected_score(curve(theta, a, positions)) - len(positions) / 2),
        positions.min(axis=0),
        positions.max(axis=0),
    )
    return {"discrimination": a, "difficulty": difficulty, "guessing": np.zeros_like(a)}


def extreme_steps(result: ItemAnalysis) -> Iterator[Flag]:
    """Yield a flag if a step or threshold is very far from the population's mean.

    A calibration gives such a value when nobody, or almost nobody, got one of the scores.
    """
    parameters, population = result.item.parameters, result.scale.population
    positions = parameters.get("steps") or parameters["thresholds"]
    distances = [abs(position - population.mean) / population.sd for position in positions]
    farthest = max(distances)
    if rounded(farthest) > EXTREME_STEP:
        step, names = distances.index(farthest), category_names(result.item, result.curves.maximum)
        yield Flag(
            "extreme-step",
            "review" if result.evidence is None else "note",  # the responses show how rare the score is
            _(
                "The boundary between scores {lower} and {upper} is at θ = {theta}, far beyond almost everyone.",
                lower=names[step],
                upper=names[step + 1],
                theta=population.show(positions[step]),
            ),
            _("One of the two is seldom or never given. Consider merging them."),
            title=_("Extreme step"),
            severity=35,
            family=CURVE,
        )


def inspect_steps(result: ItemAnalysis) -> Iterator[Flag]:
    """Yield the flags of a partial-credit item, for extreme steps and for reversed steps."""
    yield from extreme_steps(result)
    yield from reversed_steps(result)


def reversed_steps(result: ItemAnalysis) -> Iterator[Flag]:
    """Yield a note if an item's partial-credit steps are out of order."""
    a, steps = result.item.parameters.get("a", 1), result.item.parameters["steps"]
    names = category_names(result.item, result.curves.maximum)
    scores = [names[score] for score, (first, second) in enumerate(pairwise(steps), 1) if a * (second - first) < 0]
    if scores and not result.item.mark_means:  # with mark_means, the calibration chose the categories
        yield Flag(
            "reversed-steps",
            "note",
            _("The steps on either side of score {scores} are out of order.", scores=listing(scores)),
            _("One of its scores is never the most likely. That is not a fault, but fewer scores may be enough."),
            title=_("Reversed steps"),
            family=CURVE,
        )


_partial_credit = partial(
    Model,
    curve=partial_credit,
    derivative=partial_credit_derivative,
    traits=lambda a, steps, **unused: _traits(partial_credit, a, steps),
    inspect=inspect_steps,
    flags={"extreme-step": EXTREME_STEP_RULE, "reversed-steps": N_("Partial-credit steps are out of order.")},
    inferred={},
)

MODELS = [
    Model(
        "grm",
        [SLOPE, THRESHOLDS, NO_FLOOR, NO_CEILING],
        graded,
        derivative=graded_derivative,
        traits=lambda a, thresholds, **unused: _traits(graded, a, thresholds),
        check=check_thresholds,
        inspect=extreme_steps,
        flags={"extreme-step": EXTREME_STEP_RULE},
        inferred={"a": 1.0},
        estimation=slope_and_intercepts("thresholds"),
        title=N_("Graded response model, with thresholds t"),
        formula=r"P(X \geq k \mid \theta) = \frac{1}{1 + e^{-Da(\theta - t_k)}}",
    ),
    _partial_credit(
        "gpcm",
        [SLOPE, STEPS, NO_FLOOR, NO_CEILING],
        estimation=slope_and_intercepts("steps", adjacent=True),
        title=N_("Generalized partial credit model, with steps s"),
        formula=r"P(X = k \mid \theta) \propto \exp \sum_{v=1}^{k} Da(\theta - s_v)",
    ),
    _partial_credit(
        "pcm",
        [UNIT_SLOPE, STEPS, NO_FLOOR, NO_CEILING],
        estimation=slope_and_intercepts("steps", slope=False, adjacent=True),
        title=N_("Partial credit model, with steps s"),
        formula=r"P(X = k \mid \theta) \propto \exp \sum_{v=1}^{k} D(\theta - s_v)",
    ),
]
