"""Print survey.csv: 400 simulated students' ratings, from 1 to 5, of the statements in survey-codebook.csv.

Q3 and Q8 are worded the other way, and Q10 has next to nothing to do with its scale.
"""

import numpy as np

SLOPES = np.array([2.2, 1.5, -1.7, 1.3, 1.6, 2.0, 1.4, -1.8, 1.7, 0.05])
SCALES = [0] * 5 + [1] * 5
LEANINGS = np.array([0.8, 1.0, -0.9, 0.4, 1.3, -0.2, 0.1, 0.3, -0.8, 0.0])
CUTS = [-2.6, -0.9, 0.6, 2.4]

rng = np.random.default_rng(5)
print("student", *(f"Q{number}" for number in range(1, 11)), sep=",")
for student, traits in enumerate(rng.multivariate_normal([0, 0], [[1, 0.4], [0.4, 1]], 400), 1):
    agreement = SLOPES * traits[SCALES] + LEANINGS + rng.logistic(size=10)
    print(f"S{student:03}", *(1 + np.searchsorted(CUTS, agreement)), sep=",")
