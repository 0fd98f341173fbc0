"""Look for a second dimension, by comparing the eigenvalues of the items' correlations with simulated ones."""

import numpy as np

from icc_report import Array, Sample
from icc_report.builtin.statistics.classical import correlation
from icc_report.builtin.statistics.dimensions.correlations import (
    implied,
    implied_in_subgroups,
    observed,
    paired_indexes,
)
from icc_report.builtin.statistics.dimensions.pairs import pairwise
from icc_report.internal import connected_sets
from icc_report.toolkit import NOT_GIVEN, Dimensions, ItemId, Mask, expected_score

FEWEST_ITEMS, MOST_ITEMS = 4, 300
FEWEST_FOR_A_PAIR = 20  # people who were given both items
FEWEST_PAIRS = 0.2  # the share of pairs that must have that many people
SAMPLES = 20  # the number of simulated samples
MOST_SIMULATED = 1000  # people in each
BEYOND_CHANCE = 3  # SDs of the simulated second eigenvalues
# A significant excess is not enough. It must also reach these shares of the expected second eigenvalue, of the first
# eigenvalue, and of the number of items.
OF_THE_EXPECTED, OF_THE_FIRST, OF_THE_ITEMS = 0.1, 0.05, 0.005
DIFFICULTY_CORRELATION = 0.7  # a component that correlates more than this with easiness may be due to guessing
SHOWN = 8  # eigenvalues
SMALLEST_LOADING = 0.5  # an item is listed if its loading is over this share of the root mean square loading


def eigenvalues(sample: Sample) -> list[float] | None:
    """Return the eigenvalues of the items' correlations, largest first, or None if any correlation is undefined."""
    pairs = sample.shared(observed)
    if pairs is None or not np.isfinite(pairs.correlations).all():
        return None
    return list(_sorted_eigenvalues(pairs.correlations))


def _sorted_eigenvalues(correlations: Array) -> Array:
    """Return the eigenvalues of one or more correlation matrices, largest first."""
    return np.asarray(np.linalg.eigvalsh(correlations)[..., ::-1], float)


def dimensions(sample: Sample) -> Dimensions | None:
    """Return the observed and expected eigenvalues, and the items of any second dimension.

    If too few people were given both items of a pair, the correlation that the curves imply is used, both in the data
    and in the simulations. The result is None if there are too few or too many items, or too few pairs with enough
    people.
    """
    pairs, paired = sample.shared(observed), sample.shared(paired_indexes)
    rows = [row for row, index in enumerate(paired) if sample.trusted[index]]
    if pairs is None or not FEWEST_ITEMS <= len(rows) <= MOST_ITEMS:
        return None
    indexes, kept = [paired[row] for row in rows], np.ix_(rows, rows)
    is_known = np.isfinite(pairs.correlations[kept]) & (pairs.people[kept] >= FEWEST_FOR_A_PAIR)
    if is_known[np.triu_indices(len(rows), 1)].mean() < FEWEST_PAIRS:
        return None
    if sum(len(each) > 1 for each in connected_sets(is_known)) > 1:
        return None  # nothing shows whether these sets measure the same thing
    implied_matrix = implied([sample.curves[index] for index in indexes], sample.weights)
    observed_matrix = np.where(is_known, pairs.correlations[kept], implied_matrix)
    simulated = _simulated(sample, indexes, is_known, implied_matrix)
    if sample.subgroups:
        # Correlations from different subgroups cause a false second component, which would hide a real one.
        correction = is_known * np.nan_to_num(implied_matrix - implied_in_subgroups(sample, indexes))
        np.fill_diagonal(correction, 0)
        observed_matrix, simulated = observed_matrix + correction, simulated + correction

    observed_values, simulated_values = _sorted_eigenvalues(observed_matrix), _sorted_eigenvalues(simulated)
    # The later eigenvalues are scaled to the same sum, so that slopes that are all too steep do not affect the result.
    simulated_values[:, 1:] *= (len(observed_values) - observed_values[0]) / (
        len(observed_values) - simulated_values[:, :1]
    )
    expected = simulated_values.mean(axis=0)
    by_chance = BEYOND_CHANCE * simulated_values[:, 1].std(ddof=1)
    margin = max(
        by_chance, OF_THE_EXPECTED * expected[1], OF_THE_FIRST * observed_values[0], OF_THE_ITEMS * len(observed_values)
    )
    limit = expected[1] + (2 * margin if _separates_easy_from_hard(sample, indexes, observed_matrix) else margin)
    sides = _sides(sample, indexes, observed_matrix, simulated.mean(axis=0)) if observed_values[1] > limit else ()
    return Dimensions(tuple(observed_values[:SHOWN]), tuple(expected[:SHOWN]), limit, sides)


def _separates_easy_from_hard(sample: Sample, indexes: list[int], observed_matrix: Array) -> bool:
    """Return whether the second component mainly separates easy items from hard ones.

    Guessing that the model does not allow for causes such a component, even in a test that measures one thing.
    """
    shares = [
        expected_score(sample.curves[index]) @ sample.weights / (len(sample.curves[index]) - 1) for index in indexes
    ]
    second = np.linalg.eigh(observed_matrix)[1][:, -2]
    return abs(correlation(second, np.array(shares)) or 0) > DIFFICULTY_CORRELATION


def _simulated(sample: Sample, indexes: list[int], is_known: Mask, implied_matrix: Array) -> Array:
    """Return the correlation matrices of samples that are simulated from the curves and these people's posteriors.

    At most MOST_SIMULATED people are simulated. If the real sample is larger, the variation between the matrices is
    reduced to what samples of the real size would have.
    """
    rng = np.random.default_rng(0)
    people = len(sample.complete)
    size = min(people, MOST_SIMULATED)
    most_categories = max(len(sample.curves[index]) for index in indexes)
    at_most = np.ones((most_categories - 1, len(indexes), len(sample.nodes)), np.float32)
    for row, index in enumerate(indexes):
        at_most[: len(sample.curves[index]) - 1, row] = sample.curves[index].cumsum(axis=0)[:-1]
    matrices = []
    for _ in range(SAMPLES):
        who = rng.choice(people, size, replace=False)
        # θ is drawn from each person's posterior, so that it keeps any skew in the sample.
        node = (sample.trusted_posterior[who].cumsum(axis=1)[:, :-1] < rng.random((size, 1))).sum(axis=1)
        scores = (at_most.take(node, axis=2) < rng.random((len(indexes), size), np.float32)).sum(axis=0, dtype=np.int8)
        scores[np.array([sample.scores[index][who] for index in indexes]) == NOT_GIVEN] = NOT_GIVEN
        correlations = pairwise(list(scores)).correlations
        matrices.append(np.where(is_known & np.isfinite(correlations), correlations, implied_matrix))
    centre = np.mean(matrices, axis=0)
    scaled: Array = centre + np.sqrt(size / people) * (np.array(matrices) - centre)
    return scaled


def _sides(
    sample: Sample, indexes: list[int], observed_matrix: Array, expected: Array
) -> tuple[tuple[ItemId, ...], ...]:
    """Return the ids of the items with high positive, and high negative, loadings on the largest residual component.

    The smaller set is first.
    """
    general = np.linalg.eigh(observed_matrix)[1][:, -1]
    projection = np.eye(len(observed_matrix)) - np.outer(general, general)
    contrast = np.linalg.eigh(projection @ (observed_matrix - expected) @ projection)[1][:, -1] * np.sign(general)
    loadings = contrast * np.sqrt(len(observed_matrix))
    sides = [
        [index for index, loading in zip(indexes, loadings, strict=True) if sign * loading > SMALLEST_LOADING]
        for sign in (1, -1)
    ]
    in_order = sorted(filter(None, sides), key=lambda side: (len(side), side))
    return tuple(tuple(ItemId(sample.items[index].id) for index in side) for side in in_order)
