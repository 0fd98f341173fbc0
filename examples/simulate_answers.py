"""Print answers.csv: 120 simulated pupils who took quiz.yaml."""

import numpy as np

RIGHT = "CBADCBADBCA"
DIFFICULTIES = [-1.8, -1, -0.5, 0.2, 0.9, 0.7, -1.3, -0.3, -0.4, 0.1, 0.8]

rng = np.random.default_rng(3)
print("pupil", *(f"Q{number}" for number in range(1, 12)), "ESSAY", sep=",")
for pupil, theta in enumerate(rng.normal(0, 1.4, 120), 1):
    answers = [
        right if theta + rng.logistic() > b else rng.choice(["", *"ABCD".replace(right, "") * 8])
        for right, b in zip(RIGHT, DIFFICULTIES, strict=True)
    ]
    print(f"P{pupil:03}", *answers, np.searchsorted([-1.5, 0.2, 1.8], theta + rng.logistic(0, 0.7)), sep=",")
