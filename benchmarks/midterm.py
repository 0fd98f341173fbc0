"""A simulated class's test, as Moodle exports its responses."""

import csv
import math
import random
import sys
from datetime import datetime
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))  # first, as it has an exports.py too
from exports import WORDS, Attempt, Question, Truth, moodle_responses

PEOPLE, QUESTIONS = 85, 40
WRONGLY_KEYED = 2  # the first questions


def saved_midterm(folder: Path, seed: object) -> Path:
    rng = random.Random(str(seed))
    stem = "In experiment {}, which term best explains what was seen in the laboratory?"
    rights = rng.choices(WORDS, k=QUESTIONS)
    keys = [WORDS[WORDS.index(right) - 1] if at < WRONGLY_KEYED else right for at, right in enumerate(rights)]
    items = [(right, rng.lognormvariate(0.2, 0.3), rng.gauss(-0.3, 0.9)) for right in rights]
    attempts = []
    for person in range(PEOPLE):
        theta = rng.gauss()
        answers = [
            right if rng.random() < 1 / (1 + math.exp(-a * (theta - b))) else rng.choice(WORDS) for right, a, b in items
        ]
        marks = [int(answer == key) for answer, key in zip(answers, keys, strict=True)]
        attempts.append(Attempt(person, 1, datetime(2026, 3, 4, 9), answers, marks))
    truth = Truth([Question(stem.format(n), key, 1) for n, key in enumerate(keys, 1)], attempts)
    path = folder / "midterm.csv"
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        csv.writer(file).writerows(moodle_responses(truth, options=lambda _attempt: WORDS))
    return path
