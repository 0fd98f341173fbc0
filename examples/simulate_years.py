"""Write year-1.csv to year-3.csv: simulated sittings of an exam. Each shares 12 of its 24 items with the one before.

Q07 is harder for those who sit it in a second language. The second year's candidates are abler, and Q18 has leaked.
"""

from pathlib import Path

import numpy as np

CANDIDATES = 800

rng = np.random.default_rng(8)
slopes, difficulties = rng.uniform(0.9, 1.9, 36), rng.uniform(-1.7, 1.3, 36)
difficulties[[6, 17]] = -0.2, 0.5
for year, items, mean in ((1, range(24), 0), (2, range(12, 36), 0.3), (3, range(24, 48), 0.1)):
    if year == 3:
        slopes = np.append(slopes, rng.uniform(0.9, 1.9, 12))
        difficulties = np.append(difficulties, rng.uniform(-1.7, 1.3, 12))
    is_second = rng.random(CANDIDATES) < 0.35
    theta = rng.normal(mean + 0.1 - 0.3 * is_second)[:, None]
    own = np.tile(difficulties, (CANDIDATES, 1))
    own[is_second, 6] += 0.9
    own[:, 17] -= 0.9 * (year == 2)
    scores = (rng.logistic(size=own.shape) < slopes * (theta - own)).astype(int)[:, items]
    lines = [",".join(["candidate", "language", *(f"Q{item + 1:02}" for item in items)])]
    for number, row in enumerate(scores):
        lines.append(",".join([f"0{year}{number + 1:03}", "second" if is_second[number] else "first", *map(str, row)]))
    Path(__file__).with_name(f"year-{year}.csv").write_text("\n".join(lines) + "\n")
