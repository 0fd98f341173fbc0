"""Progress bars. They are off unless the command line turns them on, and wait until it has run for a second."""

import time
from collections.abc import Iterable
from typing import TypeVar

Step = TypeVar("Step")

_due: float | None = None


def show(wanted: bool) -> None:
    global _due
    _due = time.monotonic() + 1 if wanted else None


def track(steps: Iterable[Step], doing: str, total: int | None = None) -> Iterable[Step]:
    if _due is None:
        return steps
    from tqdm import tqdm

    return tqdm(steps, doing, total, leave=False, unit="", delay=max(_due - time.monotonic(), 0.05))
