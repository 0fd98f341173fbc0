"""Running functions in other processes, which end when this one does, however it ends.

multiprocessing would run the caller's script again, fail in a notebook, and leave workers behind after a kill.
"""

import gc
import logging
import os
import pickle
import re
import subprocess
import sys
import tempfile
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from threading import Thread
from typing import IO, Any, Self, TypeVar

from icc_report.support.errors import IccReportError

Task = TypeVar("Task")
Result = TypeVar("Result")

KILLED = -9  # the status of a process that the system ended
MOST_WORKERS = 4  # each takes about 200 MB
MOST_GARBAGE = 300_000  # objects. Fewer are not worth the wait that a search gives the next task
# So that bytes repeat: Pango would shape Chinese by the user's locale, and fonts may be stamped with the time.
ENVIRONMENT = {
    "PANGO_LANGUAGE": "zh-cn",
    "SOURCE_DATE_EPOCH": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONWARNINGS": "error:No fonts configured",  # WeasyPrint only warns, and Pango then crashes
}

log = logging.getLogger("icc_report")


class WorkerLostError(IccReportError):
    """A worker failed to start, crashed, or was killed."""

    def __init__(self, status: int, output: str) -> None:
        self.lacked_memory = status == KILLED or bool(re.search("memory allocation|MemoryError", output))
        last_words = output.strip().rpartition("\n")[2][:300]
        cause = "Memory may be short." if self.lacked_memory else last_words or "It gave no reason."
        super().__init__(f"A worker process ended with status {status}. {cause}")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_a_worker(function: Callable[[Task], Result], task: Task, preload: str) -> Result:
    """For a library that a damaged file can crash."""
    with Workers(preload) as workers:
        return next(workers.map(function, [task]))


class Workers:
    """One worker starts at once and imports `preload` while the caller prepares; more start when they are needed."""

    def __init__(self, *preload: str) -> None:
        self.preload = preload
        self.count = min(cores(), MOST_WORKERS)
        self.threads = ThreadPoolExecutor(self.count)
        self.started: dict[subprocess.Popen[bytes], IO[bytes]] = {}  # with the file that takes its messages
        self.idle: SimpleQueue[subprocess.Popen[bytes]] = SimpleQueue()
        self.unfinished: list[Future[Any]] = []

    def __enter__(self) -> Self:
        self._start(*self.preload)
        return self

    def __exit__(self, *exception: object) -> None:
        for worker in self.started:
            worker.kill()
        self.threads.shutdown(cancel_futures=True)
        for worker, messages in self.started.items():
            with suppress(OSError), messages, worker:
                pass  # leaving the block closes the file and the pipes, and waits for the process

    def submit(self, function: Callable[[Task], Result], task: Task, may_grow: bool = True) -> Future[Result]:
        self.unfinished = [future for future in self.unfinished if not future.done()]
        if may_grow and len(self.started) < min(len(self.unfinished) + 1, self.count):
            self._start()  # its task will import what it needs
        future = self.threads.submit(self._call, function, task)
        self.unfinished.append(future)
        return future

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Results in order. Tasks are drawn only a little ahead, as they may be large."""
        pending: deque[Future[Result]] = deque()
        for task in tasks:
            pending.append(self.submit(function, task))
            if len(pending) > 2 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _start(self, *preload: str) -> None:
        try:
            messages = tempfile.TemporaryFile()  # noqa: SIM115 (closed on leaving the block of Workers)
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *preload],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=messages,
                env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # Ctrl-C goes to the caller alone
            )
        except OSError as error:
            raise IccReportError(f"A worker process could not be started: {error}.") from error
        self.started[worker] = messages
        self.idle.put(worker)

    def _call(self, function: Callable[[Task], Result], task: Task) -> Result:
        worker = self.idle.get()
        assert worker.stdin and worker.stdout
        try:
            pickle.dump((function, task), worker.stdin)
            worker.stdin.flush()
            result: Result | Exception = pickle.load(worker.stdout)
        except (OSError, EOFError, pickle.UnpicklingError) as error:
            status, messages = worker.wait(), self.started[worker]
            messages.seek(0)
            output = messages.read().decode(errors="replace")
            log.debug("%s", output)
            raise WorkerLostError(status, output) from error
        finally:
            self.idle.put(worker)
        if isinstance(result, Exception):
            raise result
        return result


def _serve(preload: Iterable[str]) -> None:
    # Libraries get no share in the pipes. What they print must not mix with the answers, and on Windows loading one
    # hangs while another thread waits on standard input.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.disable()
    with suppress(Exception):  # the task that needs it says what is missing
        for module in preload:
            import_module(module)
    gc.freeze()
    tasks: SimpleQueue[Any] = SimpleQueue()

    def listen() -> None:
        try:
            while True:
                tasks.put(pickle.load(requests))
        except Exception as error:
            print(f"{type(error).__name__}: {error}", file=sys.stderr, flush=True)
        os._exit(1)  # the caller has gone, or its task cannot be loaded

    Thread(target=listen, daemon=True).start()
    while True:
        function, task = tasks.get()
        try:
            result = function(task)
        except Exception as error:
            result = error
        pickle.dump(result, answers)
        answers.flush()
        if gc.get_count()[0] > MOST_GARBAGE:
            gc.collect()
            gc.freeze()  # what is left is mostly modules, which need not be searched again


if __name__ == "__main__":
    _serve(sys.argv[1:])
