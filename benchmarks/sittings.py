"""A bank of 2,000 items with 1 to 10 sittings of all its items. The time should grow no faster than the data."""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measure import heading, row
from parts import seconds

ITEMS, RUNS = 2000, 2
COUNTS = (1, 2, 5, 10)
NOISE = 0.05  # the SD of a parameter from one sitting to the next


def write_sittings(folder: Path) -> None:
    rng = np.random.default_rng()
    true = np.column_stack([rng.uniform(0.7, 2, ITEMS), rng.normal(size=ITEMS)])
    for sitting in range(max(COUNTS)):
        estimates = true + rng.normal(scale=NOISE, size=true.shape)
        items = "".join(f"- {{id: I{at}, a: {a:.4f}, b: {b:.4f}}}\n" for at, (a, b) in enumerate(estimates))
        observed = "".join(f"  I{at}: {{n: 1000, mean: 0.5}}\n" for at in range(ITEMS))
        text = f"origin: first\ncalibration: {{n: 1000}}\nitems:\n{items}observed:\n{observed}"
        (folder / f"{sitting}.yaml").write_text(text)


def cpu_seconds(folder: Path, count: int) -> float:
    (folder / "bank.yaml").write_text(f"sittings: {[f'{sitting}.yaml' for sitting in range(count)]}")
    return min(seconds(folder, "build", "bank.yaml", "-o", "bank.html")[1] for _ in range(RUNS))


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        write_sittings(Path(temporary))
        times = {count: cpu_seconds(Path(temporary), count) for count in COUNTS}
    heading("Sittings", "CPU time", "Against one sitting")
    for count, time in times.items():
        row(str(count), f"{time:.2f} s", f"{time / times[1]:.1f}×")
