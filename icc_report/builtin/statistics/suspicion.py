"""Estimate how likely each right-or-wrong item of a long test is to be faulty, by empirical Bayes.

An item's answers have four kinds of explanation: the item is sound (it has no fault), is unrelated to ability, has two
right answers, or has a wrong key. Each explanation gets a likelihood, averaged over a grid of curves. The prior
probability of each explanation and each curve is estimated from the test's own items, so more evidence is needed where
faults are rare. docs/evidence.md describes the method.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from icc_report import ItemSample, Sample, Statistic
from icc_report.internal import Array, Suspicion
from icc_report.toolkit import NOT_GIVEN, OMITTED, OTHER, Mask

LONG_TEST = 200  # items. Fewer are not enough to estimate the prior, and give only one or two findings by chance
GROUPS = 12  # of people, by ability
MOST_PEOPLE = 200  # More are weighted down to this, so that small departures from the model do not count as proof
BATCH_SIZE = 3000  # items. The prior is also estimated from at most this many
EM_ITERATIONS = 40
SLIP = 0.005  # the smallest probability of a right answer, and of a wrong one
# Curves, as slope, intercept and guessing, with θ in the sample's SDs.
SOUND_CURVES = np.array(list(product([0.6, 0.9, 1.3, 1.9, 2.8], np.arange(-6, 7.5, 0.5), [0, 0.12, 0.25])))
FLAT_CURVES = np.array(list(product([-0.3, 0, 0.2], np.arange(-2, 2.2, 0.25), [0])))
# Dirichlet distributions for dividing the wrong answers: each option's weight, and the relative weight of "other".
SPLITS = np.array(list(product([0.15, 0.5, 1.5, 5, 20], [0.003, 0.2, 2, 20])))
TWO_KEYS_WEIGHT = 8  # both parameters of the beta distribution that divides people between two right answers
WRONG_KEY_SHARES = np.array(
    [0.1, 0.3, 0.55, 1]
)  # Without options: the share of wrong answers that a wrong key would get
DISTRACTORS_TRIED = len(
    WRONG_KEY_SHARES
)  # With options: how many of the most chosen distractors are tried as the true key
# The explanations, in order: sound, unrelated to ability, two right answers, and a wrong key for each distractor.
SOUND, FLAT, SECOND, WRONG_KEY = range(4)
KINDS = np.array([SOUND, FLAT, SECOND, *[WRONG_KEY] * DISTRACTORS_TRIED])
RIGHT_ANSWERS = [
    [0],
    [0],
    [0, 1],
    *([distractor] for distractor in range(1, DISTRACTORS_TRIED + 1)),
]  # for each explanation; 0 is the key
STARTING_SHARES = np.array([0.94, 0.02, 0.01, 0.03])
FEWEST_WRONG = 0.01  # a share of the keys. Otherwise, correcting the obvious wrong keys would hide the rest
STARTING_WEIGHT = 20  # the starting prior counts as this many items


class AnswerCounts(NamedTuple):
    """The counts of one item's answers in each ability group."""

    counts: Array  # (answers, groups): the key, any other options from the most chosen down, and "other"
    distractors: list[str]  # those options' labels


class FaultPrior(NamedTuple):
    """The prior probabilities of each kind of explanation, each of `SOUND_CURVES` and each of `SPLITS`."""

    kinds: Array
    curves: Array
    splits: Array


class Likelihoods(NamedTuple):
    """The three factors of each explanation's likelihood.

    `curves` and `splits` are scaled so that their largest value is 1, and `log_scale` is the logarithm of the remaining
    factor.
    """

    curves: Array  # (items, explanations, curves)
    splits: Array  # (items, explanations, splits)
    log_scale: Array  # (items, explanations)

    def log_posterior(self, prior: FaultPrior) -> Array:
        """Return the logarithm of each explanation's probability, up to a constant for each item."""
        fits = (self.curves @ prior.curves.astype(np.float32)) * (self.splits @ prior.splits)
        return np.asarray(np.log(fits * prior.kinds[KINDS]) + self.log_scale)


def _estimate_faults(sample: Sample) -> dict[int, tuple[Suspicion, str | None]]:
    """Return each item's `Suspicion` and the distractor most likely to be the true key, by the item's index."""
    indexes = [index for index in range(len(sample.items)) if _is_right_or_wrong(sample, index)]
    if len(indexes) <= LONG_TEST or not sample.abilities.std():
        return {}
    group, theta = _groups(sample.abilities)
    answers = [_count_answers(sample, index, group) for index in indexes]
    # An option that nobody chose is not listed, so the usual number is taken from the items that list the most.
    usual = int(np.quantile([len(each.distractors) for each in answers if each.distractors] or [0], 0.9))
    prior = _estimate_prior(_likelihoods(answers[:: len(answers) // BATCH_SIZE + 1], theta, usual))
    batches = (answers[start : start + BATCH_SIZE] for start in range(0, len(answers), BATCH_SIZE))
    logs = np.vstack([_likelihoods(batch, theta, usual).log_posterior(prior) for batch in batches])
    return dict(zip(indexes, map(_summarize, logs, answers), strict=True))


def _is_right_or_wrong(sample: Sample, index: int) -> bool:
    """Return whether an item is not in a survey, and its only marks are its lowest and its highest."""
    responses = sample.responses[index]
    has_two_marks = set(responses.levels.tolist()) <= {responses.minimum, responses.maximum}
    return has_two_marks and sample.ordered[index] and sample.scale.kind != "survey"


def _groups(abilities: Array) -> tuple[np.ndarray, Array]:
    """Return each person's group, and each group's mean θ in SDs."""
    z = (abilities - abilities.mean()) / abilities.std()
    group = z.argsort(kind="stable").argsort() * min(GROUPS, len(z)) // len(z)
    return group, np.bincount(group, z) / np.bincount(group)


def _count_answers(sample: Sample, index: int, group: np.ndarray) -> AnswerCounts:
    """Count an item's answers in each group.

    If the options are known, blanks are left out, because they do not show which option is right.
    """
    responses = sample.responses[index]
    if responses.choices:
        labels, right, chosen = responses.choices
    else:
        right, chosen = (responses.levels > responses.minimum).tolist(), responses.places
        labels = ["" if is_right else OTHER for is_right in right]
    given, size = chosen != NOT_GIVEN, group.max() + 1
    table = np.bincount(chosen[given].astype(int) * size + group[given], minlength=len(labels) * size).reshape(-1, size)
    table = table * MOST_PEOPLE / max(table.sum(), MOST_PEOPLE)
    totals = table.sum(axis=1).tolist()
    wrong = [
        row for row, label in enumerate(labels) if totals[row] and not right[row] and label not in (OTHER, OMITTED)
    ]
    wrong.sort(key=lambda row: -totals[row])
    keyed, other = table[right].sum(axis=0), table[[label == OTHER for label in labels]].sum(axis=0)
    return AnswerCounts(np.vstack([keyed, table[wrong], other]), [labels[row] for row in wrong])


def _probabilities(grid: Array, theta: Array) -> Array:
    """Return the probability of a right answer as (groups, curves), for a grid of curves."""
    slope, intercept, guessing = grid.T
    chances = guessing + (1 - guessing) / (1 + np.exp(-np.outer(theta, slope) - intercept))
    return np.asarray(SLIP + (1 - 2 * SLIP) * chances)


def _binomial(right: Array, given: Array, chances: Array) -> Array:
    """Return the binomial log likelihood of the counts as (items, curves), without its constant."""
    return np.asarray(right @ np.log(chances) + (given - right) @ np.log1p(-chances), np.float32)


def _likelihoods(answers: Sequence[AnswerCounts], theta: Array, usual: int) -> Likelihoods:
    """Return the likelihoods of every explanation for the items. `usual` is the usual number of distractors."""
    counts = _in_one_array(answers)
    distractors = np.array([len(each.distractors) for each in answers])
    curves = _curve_log_likelihoods(counts, theta, distractors == 0)
    totals, options = counts.sum(axis=2), np.maximum(distractors, max(usual, 1))
    splits = np.stack([_split_log_likelihoods(totals, right, options) for right in RIGHT_ANSWERS], axis=1)
    splits[distractors == 0] = splits[distractors == 0, :1]  # without options, it is the same under every explanation
    log_scale = curves.max(axis=2) + splits.max(axis=2)
    log_scale[:, SECOND] += _two_keys_log_likelihood(totals[:, 0], totals[:, 1])
    # The prior is divided among the distractors, and a distractor that nobody chose cannot be a right answer.
    log_scale[:, SECOND:] -= np.log(np.where(distractors, options, DISTRACTORS_TRIED))[:, None]
    log_scale[distractors == 0, SECOND] = -np.inf
    for count in range(1, DISTRACTORS_TRIED):
        log_scale[distractors == count, WRONG_KEY + count :] = -np.inf
    return Likelihoods(_scaled(curves), _scaled(splits), log_scale)


def _in_one_array(answers: Sequence[AnswerCounts]) -> Array:
    """Return the counts as (items, answers, groups), with zeros for the options that an item lacks."""
    width = max(DISTRACTORS_TRIED, *(len(each.distractors) for each in answers))
    counts = np.zeros((len(answers), width + 2, answers[0].counts.shape[1]))
    for row, each in zip(counts, answers, strict=True):
        row[: len(each.counts) - 1], row[-1] = each.counts[:-1], each.counts[-1]
    return counts


def _curve_log_likelihoods(counts: Array, theta: Array, has_no_options: Mask) -> Array:
    """Return the log likelihood of the right answers, for each explanation and each of `SOUND_CURVES`."""
    keyed, given, sound = counts[:, 0], counts.sum(axis=1), _probabilities(SOUND_CURVES, theta)
    logs = np.stack([_binomial(counts[:, right].sum(axis=1), given, sound) for right in RIGHT_ANSWERS], axis=1)
    flat = _binomial(keyed, given, _probabilities(FLAT_CURVES, theta))
    logs[:, FLAT] = np.logaddexp.reduce(flat, axis=1, keepdims=True) - np.log(len(FLAT_CURVES))
    for row, share in enumerate(WRONG_KEY_SHARES, WRONG_KEY):
        logs[has_no_options, row] = _binomial(keyed[has_no_options], given[has_no_options], share * (1 - sound))
    return logs


def _split_log_likelihoods(totals: Array, right: list[int], options: Array) -> Array:
    """Return the log likelihood of how the wrong answers are divided among the options, for each of `SPLITS`."""
    from scipy.special import gammaln

    wrong = np.delete(totals, right, axis=1)[:, :, None]
    each, other = SPLITS[:, 0], SPLITS.prod(axis=1)
    whole = np.outer(options + 1 - len(right), each) + other
    named = (gammaln(wrong[:, :-1] + each) - gammaln(each)).sum(axis=1)
    unnamed = gammaln(wrong[:, -1] + other) - gammaln(other)
    return np.asarray(named + unnamed + gammaln(whole) - gammaln(whole + wrong.sum(axis=1)))


def _two_keys_log_likelihood(first: Array, second: Array) -> Array:
    """Return the log likelihood of how the right answers are divided between two right options."""
    from scipy.special import betaln

    return np.asarray(
        betaln(first + TWO_KEYS_WEIGHT, second + TWO_KEYS_WEIGHT) - betaln(TWO_KEYS_WEIGHT, TWO_KEYS_WEIGHT)
    )


def _scaled(logs: Array) -> Array:
    """Return likelihoods from their logarithms, scaled so that the largest on the last axis is 1."""
    return np.asarray(np.exp((logs - logs.max(axis=-1, keepdims=True)).clip(-60)))


def _shares(weights: Array) -> Array:
    """Return the weights scaled to add up to 1 on the last axis."""
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _estimate_prior(likelihoods: Likelihoods) -> FaultPrior:
    """Estimate the prior from these items by the EM algorithm. Only sound items count for its curves and splits."""
    curves = _shares(np.exp(-(((SOUND_CURVES[:, 1] - 1) / 2.5) ** 2) / 2))
    first = prior = FaultPrior(STARTING_SHARES, curves, _shares(np.ones(len(SPLITS))))
    for _round in range(EM_ITERATIONS):
        posterior = _shares(_scaled(likelihoods.log_posterior(prior)))
        counts = FaultPrior(
            np.bincount(KINDS, posterior.sum(axis=0)).astype(float),
            posterior[:, SOUND] @ _shares(likelihoods.curves[:, SOUND] * prior.curves),
            posterior[:, SOUND] @ _shares(likelihoods.splits[:, SOUND] * prior.splits),
        )
        prior = FaultPrior(
            *(_shares(count + STARTING_WEIGHT * guess) for count, guess in zip(counts, first, strict=True))
        )
        prior.kinds[WRONG_KEY] = max(prior.kinds[WRONG_KEY], FEWEST_WRONG)
    return prior


def _summarize(logs: Array, answers: AnswerCounts) -> tuple[Suspicion, str | None]:
    """Return an item's `Suspicion` and the distractor most likely to be the true key, from its log posterior."""
    wrong_key, otherwise = np.logaddexp.reduce(logs[WRONG_KEY:]), np.logaddexp.reduce(logs[:WRONG_KEY])
    total = np.logaddexp(wrong_key, otherwise)
    suspicion = Suspicion(abs(np.expm1(logs[SOUND] - total)), np.exp(wrong_key - total), wrong_key - otherwise)
    return suspicion, answers.distractors[logs[WRONG_KEY:].argmax()] if answers.distractors else None


def suspicion(item: ItemSample) -> Suspicion | None:
    """Return the probabilities that the item is faulty and that its key is wrong, or None in a short test."""
    return item.sample.shared(_estimate_faults).get(item.place, (None, None))[0]


def likeliest_option(item: ItemSample) -> str | None:
    """Return the distractor that is most likely to be the true key, or None if that is not estimated."""
    return item.sample.shared(_estimate_faults).get(item.place, (None, None))[1]


STATISTICS = [
    Statistic("suspicion", suspicion, places=["sheet"], public=True),
    Statistic("likeliest_option", likeliest_option, places=[]),
]
