"""Progress bars.

They are off unless the command line turns them on. No bar appears in the first second of a command.
"""

import time
from collections.abc import Iterable
from typing import TypeVar

Step = TypeVar("Step")

_show_from: float | None = None  # the time from which bars appear; None if they are off


def show(wanted: bool) -> None:
    """Turn progress bars on or off."""
    global _show_from
    _show_from = time.monotonic() + 1 if wanted else None


def track(steps: Iterable[Step], doing: str, total: int | None = None) -> Iterable[Step]:
    """Return `steps` to loop over, with a progress bar if the command line has turned progress bars on.

    `doing` is the bar's label. `total` is the number of steps, which is needed only if `steps` has no length.
    """
    if _show_from is None:
        return steps
    from tqdm import tqdm

    return tqdm(steps, doing, total, leave=False, unit="", delay=max(_show_from - time.monotonic(), 0.05))
