"""How well wrong labels are found in simulated benchmarks: wrong_labels.py [SEED] [ITEMS] [MODELS]. Exits 1 on a miss.

The seed is fresh unless one is given. The targets apply to 60 models or more whose chosen options are known.
"""

import secrets
import sys
from typing import NamedTuple

import numpy as np
from measure import heading, row

from icc_report import Responses, analyze, calibrate, make_bank, read_responses

WRONG_SHARE = 0.03
FEWEST_NAMED, MOST_TO_REVIEW, FEWEST_AT_THE_TOP = 0.7, 0.02, 0.9


class Kind(NamedTuple):
    options: int = 4
    guesses: bool = False
    difficulty: tuple[float, float] = (0, 1)  # mean and SD
    evenness: float = 5  # of the wrong options' shares. With 1, one of them is often far more attractive
    lure: float = 0  # how much more the stronger models prefer one wrong option
    trivial: float = 0  # the share of questions that every model gets right
    blanks: float = 0  # the weakest models' share of blank answers
    is_scored: bool = False  # so that the file has only 0 and 1
    wrong: float = WRONG_SHARE


KINDS = {
    "2PL": Kind(),
    "3PL": Kind(guesses=True),
    "3PL, attractive distractors": Kind(guesses=True, evenness=0.8, lure=0.5),
    "Easy, with blanks": Kind(guesses=True, difficulty=(-1, 1.3), evenness=1.5, trivial=0.25, blanks=0.2),
    "Hard, ten options": Kind(options=10, guesses=True, difficulty=(0.5, 1.3), evenness=0.7),
    "2PL, 0/1": Kind(is_scored=True),
    "Easy, 0/1": Kind(guesses=True, difficulty=(-1, 1.3), evenness=1.5, trivial=0.25, is_scored=True),
    "3PL, no wrong labels": Kind(guesses=True, evenness=1.5, wrong=0),
}


def simulate(rng, kind, models, items):
    """Return the models' answers, the labels and the right answers, all as places among the options."""
    theta = rng.normal(size=(models, 1))
    a, b = rng.lognormal(0.2, 0.35, items), rng.normal(*kind.difficulty, items)
    b[rng.random(items) < kind.trivial] = -20
    c = kind.guesses * rng.uniform(0.4, 1, items) / kind.options
    is_right = rng.random((models, items)) < c + (1 - c) / (1 + np.exp(-a * (theta - b)))
    appeal = np.log(rng.dirichlet([kind.evenness] * (kind.options - 1), items) + 1e-9)
    appeal = appeal + theta[:, :, None] * rng.normal(0, kind.lure, appeal.shape)
    distractor = 1 + (appeal + rng.gumbel(size=appeal.shape)).argmax(axis=2)
    truth = rng.integers(kind.options, size=items)
    answers = (truth + np.where(is_right, 0, distractor)) % kind.options
    answers[rng.random(answers.shape) < kind.blanks * (theta < -0.5)] = -1
    labels, wrong = truth.copy(), rng.choice(items, round(kind.wrong * items), replace=False)
    labels[wrong] = (truth[wrong] + rng.integers(1, kind.options, len(wrong))) % kind.options
    return answers, labels, truth


def analysis_of(kind, answers, labels):
    letters = np.array([*"ABCDEFGHIJ", ""])
    if kind.is_scored:
        data = read_responses(Responses((answers == labels).astype(int)))
    else:
        bank = make_bank([{"a": 1, "b": 0, "key": key} for key in letters[labels].tolist()])
        data = read_responses(Responses(letters[answers], blank="wrong"), bank)
    return analyze(calibrate(data), responses=data), letters


def measure(rng, name, models, items):
    """Print one row, and return whether it misses a target."""
    kind = KINDS[name]
    answers, labels, truth = simulate(rng, kind, models, items)
    analysis, letters = analysis_of(kind, answers, labels)
    is_wrong = labels != truth
    to_review = {int(result.item.id) - 1: result.flags[0] for result in analysis.all_flagged if result.needs_review}
    named = [at for at, flag in to_review.items() if is_wrong[at] and flag.code == "possible-miskey"]
    mended = sum(to_review[at].suggested_key == letters[truth[at]] for at in named)
    sound = sum(not is_wrong[at] for at in to_review)
    first = [int(result.item.id) - 1 for result in analysis.all_flagged[: items // 50]]
    at_the_top = is_wrong[first].sum()
    cells = [f"{len(named)} of {is_wrong.sum()}", "" if kind.is_scored else mended]
    row(name, models, *cells, f"{sound} ({sound / (~is_wrong).sum():.1%})", f"{at_the_top} of {len(first)}")
    finds_too_few = len(named) < FEWEST_NAMED * is_wrong.sum() or at_the_top < FEWEST_AT_THE_TOP * len(first)
    must_find = models >= 60 and kind.wrong and not kind.is_scored
    return sound > MOST_TO_REVIEW * (~is_wrong).sum() or (must_find and finds_too_few)


def main():
    given = [int(each) for each in sys.argv[1:]]
    seed, items = given[0] if given else secrets.randbelow(10**6), given[1] if given[1:] else 5000
    print(f"Seed {seed}, {items:,} questions")
    rng = np.random.default_rng(seed)
    heading(
        "Benchmark", "Models", "Wrong labels named", "With the right key", "Sound ones to review", "Wrong, of the first"
    )
    missed = [measure(rng, name, models, items) for models in given[2:] or (60, 12, 400) for name in KINDS]
    sys.exit(any(missed))


if __name__ == "__main__":
    main()
