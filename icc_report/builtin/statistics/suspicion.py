"""How likely each right-or-wrong item of a long test is to be faulty, by empirical Bayes.

Each explanation of an item's answers gets a likelihood, averaged over a grid of curves. The test's own items show how
common each explanation and each curve is, so the bar rises by itself where faults are rare. docs/evidence.md
has the method.
"""

from collections.abc import Sequence
from itertools import product
from typing import NamedTuple

import numpy as np

from icc_report import ItemSample, Sample, Statistic
from icc_report.internal import Array, Suspicion
from icc_report.toolkit import NOT_GIVEN, OMITTED, OTHER, Mask

LONG_TEST = 200  # items. Fewer show too little of what is usual, and give only one or two findings by chance
GROUPS = 12  # of people, by ability
MOST_PEOPLE = 200  # More are weighted down to this, or small departures from the model would count as proof
AT_ONCE = 3000  # items. The prior is learnt from at most so many
ROUNDS = 40
SLIP = 0.005  # Anyone may get anything right or wrong
# Curves, as slope, intercept and guessing, on θ in the people's own SDs.
SOUND_CURVES = np.array(list(product([0.6, 0.9, 1.3, 1.9, 2.8], np.arange(-6, 7.5, 0.5), [0, 0.12, 0.25])))
FLAT_CURVES = np.array(list(product([-0.3, 0, 0.2], np.arange(-2, 2.2, 0.25), [0])))
# How wrong answers divide, as a Dirichlet distribution: each option's weight, and that of "other" relative to it.
SPLITS = np.array(list(product([0.15, 0.5, 1.5, 5, 20], [0.003, 0.2, 2, 20])))
EVEN = 8  # Each of two right answers has this weight in a beta distribution
LURES = np.array([0.1, 0.3, 0.55, 1])  # Without options: the share of wrong answers that a wrong key would get
RIVALS = len(LURES)  # With options: the most chosen ones, of which each may be the right one
# The explanations, in order: sound, unrelated to ability, two right answers, and a wrong key for each rival.
SOUND, FLAT, SECOND, WRONG_KEY = range(4)
KINDS = np.array([SOUND, FLAT, SECOND, *[WRONG_KEY] * RIVALS])
RIGHT_ANSWERS = [[0], [0], [0, 1], *([rival] for rival in range(1, RIVALS + 1))]  # by each, where 0 is the key
FIRST_SHARES = np.array([0.94, 0.02, 0.01, 0.03])
FEWEST_WRONG = 0.01  # as a share of the keys. Or else correcting the clearest wrong keys would hide the others
FIRST_WEIGHT = 20  # items, for which the first guess at the prior counts


class Answers(NamedTuple):
    """This counts one item's answers by group of people."""

    counts: Array  # (answers, groups): the key, any other options from the most chosen down, and "other"
    rivals: list[str]  # those options' labels


class Prior(NamedTuple):
    kinds: Array
    curves: Array
    splits: Array


class Likelihoods(NamedTuple):
    """An explanation's likelihood is the product of these. The first two are scaled so that their largest is 1."""

    curves: Array  # (items, explanations, curves)
    splits: Array  # (items, explanations, splits)
    log_scale: Array  # (items, explanations)

    def log_posterior(self, prior: Prior) -> Array:
        """Return the logarithm of each explanation's probability, up to a constant for each item."""
        fits = (self.curves @ prior.curves.astype(np.float32)) * (self.splits @ prior.splits)
        return np.asarray(np.log(fits * prior.kinds[KINDS]) + self.log_scale)


def _weigh(sample: Sample) -> dict[int, tuple[Suspicion, str | None]]:
    """Return each item's probabilities and its likeliest other key, by the item's place."""
    places = [place for place in range(len(sample.items)) if _is_right_or_wrong(sample, place)]
    if len(places) <= LONG_TEST or not sample.abilities.std():
        return {}
    group, theta = _groups(sample.abilities)
    answers = [_answers(sample, place, group) for place in places]
    # An option that nobody chose is not listed, so most items are taken to have as many as the fuller ones show.
    usual = int(np.quantile([len(each.rivals) for each in answers if each.rivals] or [0], 0.9))
    prior = _learnt(_likelihoods(answers[:: len(answers) // AT_ONCE + 1], theta, usual))
    batches = (answers[start : start + AT_ONCE] for start in range(0, len(answers), AT_ONCE))
    logs = np.vstack([_likelihoods(batch, theta, usual).log_posterior(prior) for batch in batches])
    return dict(zip(places, map(_verdict, logs, answers), strict=True))


def _is_right_or_wrong(sample: Sample, place: int) -> bool:
    responses = sample.responses[place]
    has_two_marks = set(responses.levels.tolist()) <= {responses.minimum, responses.maximum}
    return has_two_marks and sample.ordered[place] and sample.scale.kind != "survey"


def _groups(abilities: Array) -> tuple[np.ndarray, Array]:
    """Return each person's group, and each group's mean θ in SDs."""
    z = (abilities - abilities.mean()) / abilities.std()
    group = z.argsort(kind="stable").argsort() * min(GROUPS, len(z)) // len(z)
    return group, np.bincount(group, z) / np.bincount(group)


def _answers(sample: Sample, place: int, group: np.ndarray) -> Answers:
    """Count an item's answers. Where the options are known, a blank says nothing on which is right and is left out."""
    responses = sample.responses[place]
    if responses.choices:
        labels, right, chosen = responses.choices
    else:
        right, chosen = (responses.levels > responses.minimum).tolist(), responses.places
        labels = ["" if is_right else OTHER for is_right in right]
    given, size = chosen != NOT_GIVEN, group.max() + 1
    table = np.bincount(chosen[given].astype(int) * size + group[given], minlength=len(labels) * size).reshape(-1, size)
    table = table * MOST_PEOPLE / max(table.sum(), MOST_PEOPLE)
    totals = table.sum(axis=1).tolist()
    wrong = [at for at, label in enumerate(labels) if totals[at] and not right[at] and label not in (OTHER, OMITTED)]
    wrong.sort(key=lambda at: -totals[at])
    keyed, other = table[right].sum(axis=0), table[[label == OTHER for label in labels]].sum(axis=0)
    return Answers(np.vstack([keyed, table[wrong], other]), [labels[at] for at in wrong])


def _chances(grid: Array, theta: Array) -> Array:
    slope, intercept, guessing = grid.T
    chances = guessing + (1 - guessing) / (1 + np.exp(-np.outer(theta, slope) - intercept))
    return np.asarray(SLIP + (1 - 2 * SLIP) * chances)


def _binomial(right: Array, given: Array, chances: Array) -> Array:
    return np.asarray(right @ np.log(chances) + (given - right) @ np.log1p(-chances), np.float32)


def _likelihoods(answers: Sequence[Answers], theta: Array, usual: int) -> Likelihoods:
    counts = _in_one_array(answers)
    rivals = np.array([len(each.rivals) for each in answers])
    curves = _of_the_curves(counts, theta, rivals == 0)
    totals, options = counts.sum(axis=2), np.maximum(rivals, max(usual, 1))
    splits = np.stack([_split(totals, right, options) for right in RIGHT_ANSWERS], axis=1)
    splits[rivals == 0] = splits[rivals == 0, :1]  # without options, it is the same under every explanation
    log_scale = curves.max(axis=2) + splits.max(axis=2)
    log_scale[:, SECOND] += _shared_out(totals[:, 0], totals[:, 1])
    # A second or a true answer is one of several, and one that nobody chose explains nothing.
    log_scale[:, SECOND:] -= np.log(np.where(rivals, options, RIVALS))[:, None]
    log_scale[rivals == 0, SECOND] = -np.inf
    for count in range(1, RIVALS):
        log_scale[rivals == count, WRONG_KEY + count :] = -np.inf
    return Likelihoods(_scaled(curves), _scaled(splits), log_scale)


def _in_one_array(answers: Sequence[Answers]) -> Array:
    """Return the counts as (items, answers, groups), with zeros for the options that an item lacks."""
    width = max(RIVALS, *(len(each.rivals) for each in answers))
    counts = np.zeros((len(answers), width + 2, answers[0].counts.shape[1]))
    for row, each in zip(counts, answers, strict=True):
        row[: len(each.counts) - 1], row[-1] = each.counts[:-1], each.counts[-1]
    return counts


def _of_the_curves(counts: Array, theta: Array, has_no_options: Mask) -> Array:
    """Return the log likelihood of who is right, for each explanation and each of the SOUND_CURVES."""
    keyed, given, sound = counts[:, 0], counts.sum(axis=1), _chances(SOUND_CURVES, theta)
    logs = np.stack([_binomial(counts[:, right].sum(axis=1), given, sound) for right in RIGHT_ANSWERS], axis=1)
    flat = _binomial(keyed, given, _chances(FLAT_CURVES, theta))
    logs[:, FLAT] = np.logaddexp.reduce(flat, axis=1, keepdims=True) - np.log(len(FLAT_CURVES))
    for row, lure in enumerate(LURES, WRONG_KEY):
        logs[has_no_options, row] = _binomial(keyed[has_no_options], given[has_no_options], lure * (1 - sound))
    return logs


def _split(totals: Array, right: list[int], options: Array) -> Array:
    """Return the log likelihood of how the wrong answers divide, for each of the SPLITS."""
    from scipy.special import gammaln

    wrong = np.delete(totals, right, axis=1)[:, :, None]
    each, other = SPLITS[:, 0], SPLITS.prod(axis=1)
    whole = np.outer(options + 1 - len(right), each) + other
    named = (gammaln(wrong[:, :-1] + each) - gammaln(each)).sum(axis=1)
    unnamed = gammaln(wrong[:, -1] + other) - gammaln(other)
    return np.asarray(named + unnamed + gammaln(whole) - gammaln(whole + wrong.sum(axis=1)))


def _shared_out(first: Array, second: Array) -> Array:
    """Return the log likelihood of how those who know divide between two right answers."""
    from scipy.special import betaln

    return np.asarray(betaln(first + EVEN, second + EVEN) - betaln(EVEN, EVEN))


def _scaled(logs: Array) -> Array:
    return np.asarray(np.exp((logs - logs.max(axis=-1, keepdims=True)).clip(-60)))


def _shares(weights: Array) -> Array:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))


def _learnt(likelihoods: Likelihoods) -> Prior:
    """Return the prior that suits these items, by rounds of the EM algorithm. Only sound items shape the curves."""
    curves = _shares(np.exp(-(((SOUND_CURVES[:, 1] - 1) / 2.5) ** 2) / 2))
    first = prior = Prior(FIRST_SHARES, curves, _shares(np.ones(len(SPLITS))))
    for _round in range(ROUNDS):
        posterior = _shares(_scaled(likelihoods.log_posterior(prior)))
        counts = Prior(
            np.bincount(KINDS, posterior.sum(axis=0)).astype(float),
            posterior[:, SOUND] @ _shares(likelihoods.curves[:, SOUND] * prior.curves),
            posterior[:, SOUND] @ _shares(likelihoods.splits[:, SOUND] * prior.splits),
        )
        prior = Prior(*(_shares(count + FIRST_WEIGHT * guess) for count, guess in zip(counts, first, strict=True)))
        prior.kinds[WRONG_KEY] = max(prior.kinds[WRONG_KEY], FEWEST_WRONG)
    return prior


def _verdict(logs: Array, answers: Answers) -> tuple[Suspicion, str | None]:
    wrong_key, otherwise = np.logaddexp.reduce(logs[WRONG_KEY:]), np.logaddexp.reduce(logs[:WRONG_KEY])
    total = np.logaddexp(wrong_key, otherwise)
    suspicion = Suspicion(abs(np.expm1(logs[SOUND] - total)), np.exp(wrong_key - total), wrong_key - otherwise)
    return suspicion, answers.rivals[logs[WRONG_KEY:].argmax()] if answers.rivals else None


def suspicion(item: ItemSample) -> Suspicion | None:
    return item.sample.shared(_weigh).get(item.place, (None, None))[0]


def likeliest_option(item: ItemSample) -> str | None:
    return item.sample.shared(_weigh).get(item.place, (None, None))[1]


STATISTICS = [
    Statistic("suspicion", suspicion, places=["sheet"], public=True),
    Statistic("likeliest_option", likeliest_option, places=[]),
]
