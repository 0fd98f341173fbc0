"""What a report should say, from the textbooks and docs/method.md. Nothing here may import icc_report.

Items are dicts as in a bank. The routes differ from the product's on purpose: slopes are numerical, means are sums
over a fine grid, and positions come from SciPy's root finder.
"""

from dataclasses import dataclass, field
from functools import cached_property, reduce
from typing import NamedTuple

import numpy as np
import yaml
from scipy.optimize import brentq, minimize
from scipy.special import chdtrc, expit, logit, ndtr, softmax

Z_95 = 1.959963985
Z = np.linspace(-8, 8, 3201)
LONG_NAMES = {"discrimination": "a", "difficulty": "b", "guessing": "c"}
# Each word, by the value from which it applies.
LABELS = {
    "Discrimination": {
        -np.inf: "negative",
        0: "none",
        0.01: "very low",
        0.35: "low",
        0.65: "moderate",
        1.35: "high",
        1.7: "very high",
    },
    "Difficulty": {-np.inf: "very easy", -2: "easy", -0.5: "medium", 0.51: "hard", 2.01: "very hard"},
    "Guessing": {0: "none", 0.01: "low", 0.15: "moderate", 0.26: "high", 0.36: "unacceptable"},
    "Reliability": {
        -np.inf: "nothing yet",
        0.5: "comparing groups",
        0.7: "classroom use",
        0.8: "grading individuals",
        0.9: "important decisions",
    },
}


def label_of(quantity, value):
    return [word for start, word in LABELS[quantity].items() if round(value, 2) >= start][-1]


def normal(z):
    return softmax(-(z**2) / 2)


def interval(value, error):
    return [value - Z_95 * error, value + Z_95 * error]


def wilson(share, n):
    """Wilson (1927): the two p for which (share − p)² = z² p (1 − p) / n."""
    k = Z_95**2 / n
    return sorted(np.roots([1 + k, -2 * share - k, share**2]).real)


def pearson(x, y):
    return np.corrcoef(x, y)[0, 1]


def nominal(theta, slopes, intercepts):
    """Bock (1972)."""
    return softmax([a * theta + c for a, c in zip(slopes, intercepts, strict=True)], axis=0)


def top(item):
    return len(item.get("steps") or item.get("thresholds") or [item["b"]])


@dataclass
class Scale:
    items: list
    D: float = 1
    mean: float = 0
    sd: float = 1
    cuts: dict = field(default_factory=dict)

    def theta(self, z):
        return self.mean + self.sd * np.asarray(z, float)

    @property
    def ticks(self):
        """The closest round values of which no more than seven lie within 3.2 SDs of the mean."""
        grids = (step * np.arange(-10_000, 10_000) for step in np.outer([0.1, 1, 10, 100], [1, 2, 2.5, 5]).ravel())
        within = (grid[abs(grid - self.mean) <= 3.2 * self.sd] for grid in grids)
        return next(ticks for ticks in within if 0 < len(ticks) <= 7)

    def p(self, item, theta):
        """Each score's probability: Birnbaum (1968), Samejima (1969), Muraki (1992)."""
        theta, a = np.asarray(theta, float), item.get("a", 1)
        if "steps" in item:
            sums = [self.D * a * (k * theta - sum(item["steps"][:k])) for k in range(top(item) + 1)]
            return softmax(sums, axis=0)
        if "thresholds" in item:
            reaching = [expit(self.D * a * (theta - at)) for at in item["thresholds"]]
        else:
            x, c, u = a * (theta - item["b"]), item.get("c", 0), item.get("u", 1)
            reaching = [c + (u - c) * (ndtr(x) if item.get("model") == "normal-ogive" else expit(self.D * x))]
        return np.array([np.ones_like(theta), *reaching]) - np.array([*reaching, np.zeros_like(theta)])

    def shown(self, item, theta):
        """The curves on a card: a right answer's, or each score's."""
        p = self.p(item, theta)
        return p[1:] if top(item) == 1 else p

    def score(self, item, theta):
        return np.arange(top(item) + 1) @ self.p(item, theta)

    def share(self, item, theta):
        return self.score(item, theta) / top(item)

    def expected(self, item):
        return self.share(item, self.theta(Z)) @ normal(Z)

    def information(self, item, theta):
        step = 1e-4 * self.sd
        slopes = (self.p(item, theta + step) - self.p(item, theta - step)) / (2 * step)
        return (slopes**2 / self.p(item, theta).clip(1e-12)).sum(axis=0)

    def peak(self, *items):
        theta = self.theta(np.linspace(-6, 6, 12001))
        return theta[sum(self.information(item, theta) for item in items).argmax()]

    def location(self, item):
        return item["b"] if "b" in item else brentq(lambda at: self.share(item, at) - 0.5, *self.theta([-20, 20]))

    def thresholds(self, item):
        """In SDs, where each score or a higher one is 50% likely. With two scores, the difficulty."""
        if top(item) == 1:
            return [self.position(item)]
        scores = range(1, top(item) + 1)
        return [brentq(lambda z, k: self.p(item, self.theta(z))[k:].sum() - 0.5, -20, 20, (k,)) for k in scores]

    def position(self, item):
        return (self.location(item) - self.mean) / self.sd

    def discrimination(self, item):
        """As printed: none where the model fixes it."""
        constant = 1.7 if item.get("model") == "normal-ogive" else self.D
        return constant * item["a"] * self.sd if "a" in item else None

    def difficulty(self, item):
        """In SDs, as it is labelled: none unless the curve rises."""
        return self.position(item) if item.get("a", 1) > 0 else None

    def printed_difficulty(self, item):
        return None if self.difficulty(item) is None else self.location(item)

    @property
    def maximum(self):
        return sum(map(top, self.items))

    def total_score(self, theta):
        return sum(self.score(item, theta) for item in self.items)

    def total_information(self, theta):
        return sum(self.information(item, theta) for item in self.items)

    def error(self, theta):
        return self.total_information(theta) ** -0.5

    def local_reliability(self, theta):
        return self.sd**2 / (self.sd**2 + self.error(theta) ** 2)

    @cached_property
    def reliability(self):
        return self.local_reliability(self.theta(Z)) @ normal(Z)

    @cached_property
    def edges(self):
        """Where precise measurement starts, ends, starts again..."""
        theta = self.theta(Z)
        changes = np.flatnonzero(np.diff(self.local_reliability(theta) >= 0.8))
        return [brentq(lambda at: self.local_reliability(at) - 0.8, theta[n], theta[n + 1]) for n in changes]

    def share_above(self, theta):
        return ndtr((self.mean - theta) / self.sd)

    def weak_levels(self, mean, sd):
        """Which of these people are measured badly: the worst first."""
        z = np.linspace(-1.5, 1.5, 301)
        information = self.total_information(mean + sd * z)
        is_weak = (information < 0.6 * information.max()) & (information / (information + sd**-2) < 0.8)
        levels = {"weakest": 0, "strongest": -1}
        if not is_weak[[0, -1]].any():
            levels = {"average": information.argmin()}
        return sorted((name for name, at in levels.items() if is_weak[at]), key=lambda name: information[levels[name]])


def scales_of(path):
    """A YAML bank's scales, by name."""
    bank = yaml.safe_load(path.read_text("utf-8"))
    items = [{LONG_NAMES.get(name, name): value for name, value in item.items()} for item in bank["items"]]
    scales = {}
    for name, own in bank.get("scales", {"": {}}).items():
        settings = {"D": 1, "population": {}, "cut_scores": {}} | bank | own
        members = [item for item in items if item.get("scale", "") == name]
        scales[name] = Scale(members, settings["D"], **settings["population"], cuts=settings["cut_scores"])
    return scales


def movement(old_scale, old, new_scale, new):
    theta = new_scale.theta(Z)
    return np.sqrt((new_scale.share(new, theta) - old_scale.share(old, theta)) ** 2 @ normal(Z))


class Sample:
    """People's scores on a scale, as docs/evidence.md analyses them. A row a person; −1 is not administered.

    `far_off` has the ids of the items that are not trusted to judge the others.
    """

    def __init__(self, scale, scores, groups, calibrated=False, far_off=()):
        self.scale, self.scores, self.groups, self.calibrated = scale, scores, groups, calibrated
        self.trusted = [column for column, item in enumerate(scale.items) if item["id"] not in far_off]
        self.complete = scores[(scores >= 0).all(axis=1)]
        z = np.linspace(-7, 7, 113)

        def deviance(estimate):
            likelihood = self.likelihoods(scale.theta(estimate[0] + estimate[1] * z))[self.trusted].prod(axis=0)
            return -np.log(likelihood @ normal(z)).sum()

        mean, sd = minimize(deviance, [0, 1], bounds=[(-2, 2), (0.3, 3)], method="L-BFGS-B", tol=1e-12).x
        self.mean, self.sd = float(scale.theta(mean)), scale.sd * sd
        self.nodes, self.prior = self.mean + self.sd * z, normal(z)
        self.by_item = self.likelihoods(self.nodes)
        self.abilities = self.posterior(self.by_item) @ self.nodes
        self.items = {item["id"]: Evidence(self, column) for column, item in enumerate(scale.items)}

    def likelihoods(self, theta):
        """(items, people, nodes). The row of ones is the one that −1 picks."""
        tables = (np.vstack([self.scale.p(item, theta), np.ones_like(theta)]) for item in self.scale.items)
        return np.array([table[column] for table, column in zip(tables, self.scores.T, strict=True)])

    def posterior(self, likelihoods):
        joint = likelihoods.prod(axis=0) * self.prior
        return joint / joint.sum(axis=1, keepdims=True)

    @property
    def alpha(self):
        """Cronbach (1951), from the covariances."""
        covariances = np.cov(self.complete.T)
        count = len(covariances)
        return count / (count - 1) * (1 - np.trace(covariances) / covariances.sum())

    @property
    def is_one_test(self):
        return 10 * len(self.complete) >= 9 * len(self.scores)

    @property
    def reliability(self):
        """Alpha, or the empirical reliability of the EAPs (Zimowski and others, 2003)."""
        if self.is_one_test:
            return self.alpha
        theta = self.scale.theta(np.linspace(-6, 6, 121))  # in the bank's population, as people's scores are
        posterior = self.likelihoods(theta).prod(axis=0) * normal(np.linspace(-6, 6, 121))
        posterior /= posterior.sum(axis=1, keepdims=True)
        eaps = posterior @ theta
        return 1 / (1 + (posterior @ theta**2 - eaps**2).mean() / eaps.var(ddof=1))

    @property
    def totals(self):
        total = self.complete.sum(axis=1)
        sd = total.std(ddof=1)
        error = sd * np.sqrt(1 - self.alpha)
        return {"Mean": total.mean(), "Median": np.median(total), "SD": sd, "SEM": error}


class Point(NamedTuple):
    """A group as it is drawn. Each share is a value and the ends of its interval."""

    who: np.ndarray
    theta: float
    shares: list  # of each score
    mean: list  # as a share of the top score


class Evidence:
    """One item's."""

    def __init__(self, sample, column):
        self.sample, self.column, self.item = sample, column, sample.scale.items[column]
        self.took = sample.scores[:, column] >= 0
        self.scores = sample.scores[self.took, column]
        self.n = len(self.scores)
        self.judges = [other for other in sample.trusted if other != column]
        posterior = sample.posterior(sample.by_item[self.judges])[self.took]
        self.theta = posterior @ sample.nodes
        self.predicted = posterior @ sample.scale.p(self.item, sample.nodes).T
        self.observed = np.eye(top(self.item) + 1)[self.scores]
        self.is_complete = len(sample.complete) == len(sample.scores)
        if self.is_complete:
            self.rest = sample.scores.sum(axis=1) - self.scores
        else:
            self.rest = sample.posterior(np.delete(sample.by_item, column, axis=0))[self.took] @ sample.nodes
        self.item_rest = pearson(self.scores, self.rest)
        # Equal groups, but people whom the other items place alike stay together.
        ranked = np.sort(self.theta)
        limits = [ranked[(self.n - 1) * k // sample.groups] + 1e-6 for k in range(1, sample.groups)]
        group = (self.theta[:, None] > limits).sum(axis=1)
        self.groups = [group == each for each in np.unique(group)]

    @property
    def alpha_without(self):
        covariances = np.cov(np.delete(self.sample.complete, self.column, axis=1).T)
        return len(covariances) / (len(covariances) - 1) * (1 - np.trace(covariances) / covariances.sum())

    @cached_property
    def points(self):
        return [self.point(who) for who in self.groups if who.sum() >= 5]

    def point(self, who):
        """It stands where the curve has the group's expected score."""
        scale, n, due = self.sample.scale, who.sum(), self.predicted[who].mean(axis=0)
        values = np.arange(top(self.item) + 1) / top(self.item)
        theta = brentq(lambda at: scale.share(self.item, at) - due @ values, *scale.theta([-8, 8]))
        shifts = logit(scale.p(self.item, theta)) - logit(due)  # with two scores, 0
        shares = [
            expit(logit(np.clip([share, *wilson(share, n)], 0, 1)) + shift)
            for share, shift in zip(self.observed[who].mean(axis=0), shifts, strict=True)
        ]
        # As many right-or-wrong answers as would give a mean that is this precise.
        as_many = n * (due @ values) * (1 - due @ values) / np.cov(values, aweights=due, ddof=0)
        mean = self.scores[who].mean() / top(self.item)
        return Point(who, theta, shares, [mean, *wilson(mean, as_many)])

    @property
    def rmsd(self):
        total = 0
        for who in self.groups:
            gaps = self.observed[who].mean(axis=0) - self.predicted[who].mean(axis=0)
            by_chance = (self.predicted[who] * (1 - self.predicted[who])).sum() / who.sum() ** 2
            total += who.mean() * ((gaps**2).sum() - by_chance)
        return np.sqrt(max(total, 0) / 2)  # halved, so that a right-or-wrong item's gap counts once

    @property
    def expected_item_rest(self):
        """The correlation if each person's score were drawn from the curve."""
        scores, rests = np.meshgrid(np.arange(top(self.item) + 1), self.rest)
        covariances = np.cov(scores.ravel(), rests.ravel(), aweights=self.predicted.ravel())
        return covariances[0, 1] / np.sqrt(covariances[0, 0] * covariances[1, 1])

    def lead(self, chose):
        """Hotelling's (1940) t for two correlations with one variable, with their determinant taken as 1 − r²."""
        r = pearson(chose, self.scores)
        return (pearson(chose, self.rest) - self.item_rest) * np.sqrt((self.n - 3) * (1 + r) / (2 * (1 - r**2)))

    @cached_property
    def s_x2(self):
        """Degrees of freedom, value and p: Orlando and Thissen (2000), with the ends of Kang and Chen (2008)."""
        sample, highest = self.sample, top(self.item)
        others = [sample.scale.items[column] for column in self.judges]
        own, *curves = (sample.scale.p(item, sample.nodes) for item in (self.item, *others))
        maximum = highest + sum(map(top, others))
        joint = np.zeros((maximum + 1, highest + 1))
        for node, weight in enumerate(sample.prior):
            rest = reduce(np.convolve, [curve[:, node] for curve in curves])
            for score in range(highest + 1):
                joint[score : score + len(rest), score] += weight * own[score, node] * rest
        totals = sample.scores[:, self.judges].sum(axis=1) + self.scores
        expected = (joint / joint.sum(axis=1, keepdims=True))[totals]
        band = np.where((totals == 0) | (totals == maximum), -1, totals.clip(highest, maximum - highest))
        rows = [(self.observed[band == t].sum(axis=0), expected[band == t].sum(axis=0)) for t in range(maximum)]
        estimated = sum(np.size(self.item.get(name, [])) for name in ("a", "b", "c", "steps", "thresholds"))
        return chi_square(rows, estimated if sample.calibrated else 0)

    @property
    def fit(self):
        """S-X², or else the χ² by group."""
        rows = [(self.observed[who].sum(axis=0), self.predicted[who].sum(axis=0)) for who in self.groups]
        return self.s_x2 if self.is_complete else chi_square(rows, 0)

    @property
    def misfit_p(self):
        return min(1, self.fit[2] * len(self.sample.items))


def chi_square(rows, estimated):
    """Rows of (observed, expected) join upwards until two cells expect 1; a sparse cell joins its smaller neighbour."""
    joined = [0]
    for row in rows:
        joined[-1] = joined[-1] + np.array(row)
        if (joined[-1][1] >= 1).sum() >= 2:
            joined.append(0)
    left_over = joined.pop()
    joined[-1] = joined[-1] + left_over
    value, df = 0, -estimated
    for row in joined:
        while row[1].min() < 1:
            at = row[1].argmin()
            before, _, after = np.pad(row[1], 1, constant_values=np.inf)[at : at + 3]
            row[:, at - 1 if before <= after else at + 1] += row[:, at]
            row = np.delete(row, at, axis=1)
        value += ((row[0] - row[1]) ** 2 / row[1]).sum()
        df += row.shape[1] - 1
    return [df, value, chdtrc(df, value)]
