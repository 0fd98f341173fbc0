"""Write benchmark.csv in the current folder: 40 simulated language models answer 2,400 questions with four options.

One label in 40 is wrong: those of the questions whose number is a multiple of 40. Weak models leave some answers blank.
"""

from pathlib import Path

import numpy as np

MODELS, QUESTIONS = 40, 2400
SUBJECTS = ["algebra", "anatomy", "economics", "history", "law", "physics"]

rng = np.random.default_rng(3)
theta = rng.normal(size=(MODELS, 1))
slopes, difficulties = rng.lognormal(0.3, 0.3, QUESTIONS), rng.normal(-1, 1.5, QUESTIONS)
knows = rng.logistic(size=(MODELS, QUESTIONS)) < slopes * (theta - difficulties)
guesses = (np.log(rng.dirichlet([3] * 4, QUESTIONS)) + rng.gumbel(size=(MODELS, QUESTIONS, 4))).argmax(axis=2)
truth = rng.integers(4, size=QUESTIONS)
answers = np.array(list("ABCD"))[np.where(knows, truth, guesses)]
answers[(rng.random(answers.shape) < 0.03) & (theta < -1)] = ""
labels = truth.copy()
labels[39::40] += rng.integers(1, 4, QUESTIONS // 40)

lines = ["model,subject,question_id,prediction,gold"]
for model, own in enumerate(answers, 1):
    for at, (answer, label) in enumerate(zip(own, labels, strict=True)):
        subject = SUBJECTS[at * len(SUBJECTS) // QUESTIONS]
        lines.append(f"model-{model:02},{subject},Q{at + 1},{answer},{'ABCD'[label % 4]}")
Path("benchmark.csv").write_text("\n".join(lines) + "\n")
