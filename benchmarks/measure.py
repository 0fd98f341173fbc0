"""The wall time of a whole process, and the most memory that it and its workers held together."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread
from typing import NamedTuple

import psutil

COMMAND = Path(sys.executable).with_name("icc-report")
# Compiled modules are part of any installation, not a cache of results.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def cost(*command: object, runs: int = 1) -> Cost:
    """Return the median run, or the faster of the middle two."""
    return median(costs(*command, runs=runs))


def costs(*command: object, runs: int) -> list[Cost]:
    return sorted(_once(list(map(str, command))) for _ in range(runs))


def median(runs: list[Cost]) -> Cost:
    return runs[(len(runs) - 1) // 2]


def spread(runs: list[Cost]) -> str:
    return f"{runs[0].seconds:.2f} to {runs[-1].seconds:.2f} s in {len(runs)}"


def _once(command: list[str]) -> Cost:
    peaks, done = [0], Event()

    def watch() -> None:
        while not done.wait(0.05):
            with suppress(psutil.Error):
                main = psutil.Process(process.pid)
                peaks.append(sum(each.memory_info().rss for each in [main, *main.children(recursive=True)]))

    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, env=ENVIRONMENT)
    Thread(target=watch).start()
    messages = process.stderr.read()
    status = process.wait()
    seconds = time.perf_counter() - start
    done.set()
    if status:
        sys.exit(f"{' '.join(command)} failed:\n{messages.decode()}")
    return Cost(seconds, max(peaks) / 1e6)


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    print("|---" * len(cells) + "|")
