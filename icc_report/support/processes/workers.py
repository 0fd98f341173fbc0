"""Running functions in worker processes, which always end when this process ends.

The standard `multiprocessing` is not used, because it would run the caller's script again, fail in a notebook, and
leave workers running after this process is killed.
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

KILLED = -9  # the exit status of a process that the system killed
MOST_WORKERS = 4  # each takes about 200 MB
MOST_GARBAGE = 300_000  # the number of new objects from which a garbage collection is worth its time
# The first two make the output reproducible. Without them, Pango would shape Chinese text by the user's locale, and
# fonts could contain the current time.
ENVIRONMENT = {
    "PANGO_LANGUAGE": "zh-cn",
    "SOURCE_DATE_EPOCH": "0",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONWARNINGS": "error:No fonts configured",  # WeasyPrint only warns, and Pango then crashes
}

log = logging.getLogger("icc_report")


class WorkerLostError(IccReportError):
    """The error for a worker that failed to start, crashed, or was killed."""

    def __init__(self, status: int, output: str) -> None:
        self.lacked_memory = status == KILLED or bool(re.search("memory allocation|MemoryError", output))
        last_line = output.strip().rpartition("\n")[2][:300]
        cause = last_line or "It gave no reason."
        if self.lacked_memory:
            cause = "Memory may have run out. Close other programs and try again."
        super().__init__(f"A worker process ended with status {status}. {cause}")


def cores() -> int:
    """Return the number of processor cores that this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_a_worker(function: Callable[[Task], Result], task: Task, preload: str) -> Result:
    """Return `function(task)`, computed in another process that first imports the module `preload`.

    Use it for a library that a damaged file can crash: the crash then raises an IccReportError here. The function must
    be importable, and the task and the result must be picklable.
    """
    with Workers(preload) as workers:
        return next(workers.map(function, [task]))


class Workers:
    """A pool of worker processes, to be used in a `with` block.

    One worker starts on entering the block, and imports the modules in `preload` while the caller prepares its tasks.
    More workers start when they are needed.
    """

    def __init__(self, *preload: str) -> None:
        self.preload = preload
        self.count = min(cores(), MOST_WORKERS)
        self.threads = ThreadPoolExecutor(self.count)
        self.started: dict[subprocess.Popen[bytes], IO[bytes]] = {}  # each with the file for its stderr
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

    def submit(self, function: Callable[[Task], Result], task: Task, may_add_worker: bool = True) -> Future[Result]:
        """Start `function(task)` in a worker, and return its future.

        If all the workers are busy, another is started, unless `may_add_worker` is false or the pool is full.
        """
        self.unfinished = [future for future in self.unfinished if not future.done()]
        if may_add_worker and len(self.started) < min(len(self.unfinished) + 1, self.count):
            self._start()  # its task will import what it needs
        future = self.threads.submit(self._call, function, task)
        self.unfinished.append(future)
        return future

    def map(self, function: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
        """Yield the result of each task, in order.

        To save memory, `tasks` is read lazily: only a few tasks are waiting or running at any time.
        """
        pending: deque[Future[Result]] = deque()
        for task in tasks:
            pending.append(self.submit(function, task))
            if len(pending) > 2 * self.count:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()

    def _start(self, *preload: str) -> None:
        """Start one more worker, which imports the modules in `preload`."""
        try:
            messages = tempfile.TemporaryFile()  # noqa: SIM115 (closed in __exit__)
            worker = subprocess.Popen(
                [sys.executable, "-P", "-m", __name__, *preload],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=messages,
                env=os.environ | ENVIRONMENT | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                start_new_session=True,  # so that Ctrl-C interrupts only the caller
            )
        except OSError as error:
            raise IccReportError(f"A worker process could not be started: {error}.") from error
        self.started[worker] = messages
        self.idle.put(worker)

    def _call(self, function: Callable[[Task], Result], task: Task) -> Result:
        """Send a task to an idle worker, and wait for its result. Raise any exception that the task raised."""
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
    """Run as a worker: read tasks from standard input and write their results, until the input closes."""
    # Hide the pipes from libraries. What a library prints must not mix with the results. And on Windows, importing a
    # library hangs while another thread waits on standard input.
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    gc.disable()
    with suppress(Exception):  # the task that needs the module will report the error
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
        os._exit(1)  # the caller has ended, or its task cannot be unpickled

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
            gc.freeze()  # the remaining objects are mostly modules, which later collections can skip


if __name__ == "__main__":
    _serve(sys.argv[1:])
