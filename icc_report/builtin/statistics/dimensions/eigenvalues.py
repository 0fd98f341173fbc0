"""A second dimension: the eigenvalues of the items' correlations, against those that their curves would give."""

import numpy as np

from icc_report import Array, Sample
from icc_report.builtin.statistics.classical import correlation
from icc_report.builtin.statistics.dimensions.correlations import implied, implied_in_subgroups, observed, paired_places
from icc_report.builtin.statistics.dimensions.pairs import pairwise
from icc_report.internal import connected_sets
from icc_report.toolkit import NOT_GIVEN, Dimensions, ItemId, Mask, expected_score

FEWEST_ITEMS, MOST_ITEMS = 4, 300
FEWEST_FOR_A_PAIR, FEWEST_PAIRS = 20, 0.2  # people who were given both; the share of pairs that have so many
SAMPLES, MOST_SIMULATED = 20, 1000
BEYOND_CHANCE = 3  # SDs of the simulated second eigenvalues
# An excess that is only significant is no second dimension. It must reach each of these shares.
OF_THE_EXPECTED, OF_THE_FIRST, OF_THE_ITEMS = 0.1, 0.05, 0.005
LIKE_DIFFICULTY = 0.7
SHOWN = 8
ON_A_SIDE = 0.5  # of the loading that each item would have if all loaded alike


def eigenvalues(sample: Sample) -> list[float] | None:
    """Only if every pair has a correlation."""
    pairs = sample.shared(observed)
    if pairs is None or not np.isfinite(pairs.correlations).all():
        return None
    return list(_descending(pairs.correlations))


def _descending(correlations: Array) -> Array:
    return np.asarray(np.linalg.eigvalsh(correlations)[..., ::-1], float)


def dimensions(sample: Sample) -> Dimensions | None:
    """A pair that too few were given counts as correlating just as the curves say, here and in the simulations."""
    pairs, paired = sample.shared(observed), sample.shared(paired_places)
    rows = [row for row, place in enumerate(paired) if sample.trusted[place]]
    if pairs is None or not FEWEST_ITEMS <= len(rows) <= MOST_ITEMS:
        return None
    places, kept = [paired[row] for row in rows], np.ix_(rows, rows)
    is_known = np.isfinite(pairs.correlations[kept]) & (pairs.people[kept] >= FEWEST_FOR_A_PAIR)
    if is_known[np.triu_indices(len(rows), 1)].mean() < FEWEST_PAIRS:
        return None
    if sum(len(each) > 1 for each in connected_sets(is_known)) > 1:
        return None  # nothing shows whether these sets measure the same thing
    by_the_curves = implied([sample.curves[place] for place in places], sample.weights)
    seen = np.where(is_known, pairs.correlations[kept], by_the_curves)
    simulated = _simulated(sample, places, is_known, by_the_curves)
    if sample.subgroups:
        # Correlations within different groups make a second pattern of their own, which would hide a real one.
        to_all_people = is_known * np.nan_to_num(by_the_curves - implied_in_subgroups(sample, places))
        np.fill_diagonal(to_all_people, 0)
        seen, simulated = seen + to_all_people, simulated + to_all_people

    own, others = _descending(seen), _descending(simulated)
    # What the first leaves is shared out alike, so that slopes which are all too steep make no second dimension.
    others[:, 1:] *= (len(own) - own[0]) / (len(own) - others[:, :1])
    expected = others.mean(axis=0)
    by_chance = BEYOND_CHANCE * others[:, 1].std(ddof=1)
    margin = max(by_chance, OF_THE_EXPECTED * expected[1], OF_THE_FIRST * own[0], OF_THE_ITEMS * len(own))
    limit = expected[1] + (2 * margin if _parts_easy_from_hard(sample, places, seen) else margin)
    sides = _sides(sample, places, seen, simulated.mean(axis=0)) if own[1] > limit else ()
    return Dimensions(tuple(own[:SHOWN]), tuple(expected[:SHOWN]), limit, sides)


def _parts_easy_from_hard(sample: Sample, places: list[int], seen: Array) -> bool:
    """Guessing that the model lacks gives such a second pattern in a test of one thing."""
    shares = [
        expected_score(sample.curves[place]) @ sample.weights / (len(sample.curves[place]) - 1) for place in places
    ]
    second = np.linalg.eigh(seen)[1][:, -2]
    return abs(correlation(second, np.array(shares)) or 0) > LIKE_DIFFICULTY


def _simulated(sample: Sample, places: list[int], is_known: Mask, by_the_curves: Array) -> Array:
    """Correlation matrices of people like these. A large sample is stood in for by a small one with less scatter."""
    rng = np.random.default_rng(0)
    people = len(sample.complete)
    size = min(people, MOST_SIMULATED)
    most_categories = max(len(sample.curves[place]) for place in places)
    at_most = np.ones((most_categories - 1, len(places), len(sample.nodes)), np.float32)
    for row, place in enumerate(places):
        at_most[: len(sample.curves[place]) - 1, row] = sample.curves[place].cumsum(axis=0)[:-1]
    matrices = []
    for _ in range(SAMPLES):
        who = rng.choice(people, size, replace=False)
        # Drawn from each person's posterior, θ keeps any skew that these people have.
        node = (sample.trusted_posterior[who].cumsum(axis=1)[:, :-1] < rng.random((size, 1))).sum(axis=1)
        scores = (at_most.take(node, axis=2) < rng.random((len(places), size), np.float32)).sum(axis=0, dtype=np.int8)
        scores[np.array([sample.scores[place][who] for place in places]) == NOT_GIVEN] = NOT_GIVEN
        correlations = pairwise(list(scores)).correlations
        matrices.append(np.where(is_known & np.isfinite(correlations), correlations, by_the_curves))
    centre = np.mean(matrices, axis=0)
    scaled: Array = centre + np.sqrt(size / people) * (np.array(matrices) - centre)
    return scaled


def _sides(sample: Sample, places: list[int], seen: Array, expected: Array) -> tuple[tuple[ItemId, ...], ...]:
    """The items at each end of the largest pattern in what the curves leave unexplained, the fewer first."""
    general = np.linalg.eigh(seen)[1][:, -1]
    apart = np.eye(len(seen)) - np.outer(general, general)
    contrast = np.linalg.eigh(apart @ (seen - expected) @ apart)[1][:, -1] * np.sign(general)
    loadings = contrast * np.sqrt(len(seen))
    sides = [
        [place for place, loading in zip(places, loadings, strict=True) if sign * loading > ON_A_SIDE]
        for sign in (1, -1)
    ]
    in_order = sorted(filter(None, sides), key=lambda side: (len(side), side))
    return tuple(tuple(ItemId(sample.items[place].id) for place in side) for side in in_order)
