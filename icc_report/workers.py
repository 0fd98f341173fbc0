"""Running functions in other processes, which end when this one does, however it ends.

multiprocessing would run the caller's script again, fail in a notebook, and leave workers behind after a kill.
"""

import gc
import logging
import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import Any, Self, TypeVar

from icc_report.errors import IccReportError

Task = TypeVar("Task")
Result = TypeVar("Result")

MOST_WORKERS = 4  # each takes about 200 MB
# So that bytes repeat: Pango would shape Chinese by the user's locale, and fonts may be stamped with the time.
ENVIRONMENT = {"PANGO_LANGUAGE": "zh-cn", "SOURCE_DATE_EPOCH": "0", "OPENBLAS_NUM_THREADS": "1"}

log = logging.getLogger("icc_report")


class WorkerLostError(IccReportError):
    """A worker crashed, or was killed."""


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class Workers:
    """One worker starts at once and imports `preload` while the caller prepares; more start when they are needed."""

    def __init__(self, preload: str) -> None:
        self.preload = preload
        self.count = min(cores(), MOST_WORKERS)
        self.threads = ThreadPoolExecutor(self.count)
        self.started: list[subprocess.Popen[bytes]] = []
        self.idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self.started:
            worker.kill()
        self.threads.shutdown(cancel_futures=True)
        for worker in self.started:
            with suppress(OSError), worker:
                pass

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in order. Tasks are drawn only a little ahead, as they may be large."""
        pending: deque[Future[Result]] = deque()
        for task in tasks:
            if len(self.started) < min(len(pending) + 1, self.count):
                self._start()
            pending.append(self.threads.submit(self._call, function, task))
            if len(pending) > 2 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _start(self) -> None:
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, self.preload],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=None if log.isEnabledFor(logging.DEBUG) else subprocess.DEVNULL,
            env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
            start_new_session=True,  # Ctrl-C goes to the caller alone
        )
        self.started.append(worker)
        self.idle.put(worker)

    def _call(self, function: Callable[[Task], Result], task: Task) -> Result:
        worker = self.idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((function, task), worker.stdin)
            worker.stdin.flush()
            result: Result | Exception = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            raise WorkerLostError(
                f"A worker process ended with status {worker.wait()}. Memory may be short."
            ) from error
        finally:
            self.idle.put(worker)
        if isinstance(result, Exception):
            raise result
        return result


def _serve(preload: str) -> None:
    answers = os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)  # whatever a library prints must not mix with the answers
    tasks: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(sys.stdin.buffer))
        finally:
            os._exit(0)  # the caller has gone

    Thread(target=listen, daemon=True).start()
    gc.disable()
    with suppress(Exception):  # the task that needs it says what is missing
        import_module(preload)
    gc.freeze()
    while True:
        function, task = tasks.get()
        try:
            result = function(task)
        except Exception as error:
            result = error
        pickle.dump(result, answers)
        answers.flush()
        gc.collect()


if __name__ == "__main__":
    _serve(sys.argv[1])
