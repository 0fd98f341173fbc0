"""A cache for slow jobs that several outputs need, such as drawing a chart.

A job is one call `function(task)`. Each job runs once. When there are many, they run in worker processes before their
results are needed. The results may show secret items, so the cache lasts only for one `with` block.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from functools import partial
from typing import Any, TypeVar, cast

from icc_report.support.processes.workers import Workers, cores

Task = TypeVar("Task", bound=Hashable)
Result = TypeVar("Result")


class _JobCache:
    """The results of the finished jobs, the jobs that are running, and the workers that run them."""

    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.workers: Workers | None = None
        self.done: dict[Hashable, Any] = {}
        self.started: dict[Hashable, tuple[Future[list[Any]], int]] = {}  # each job's batch, and its index in the batch

    def start_workers(self, *preload: str) -> None:
        """Start the workers, unless they are running already or the machine has only one core."""
        if self.workers is None and cores() > 1:
            self.workers = self.stack.enter_context(Workers(*preload))


_current_cache: ContextVar[_JobCache | None] = ContextVar("jobs", default=None)


@contextmanager
def job_cache(preload: Sequence[str] = ()) -> Iterator[None]:
    """Keep the results of jobs within a `with` block. A nested block shares the cache of the outer block.

    If `preload` names modules, a worker starts immediately and imports them.
    """
    if _current_cache.get():
        yield
        return
    with ExitStack() as stack:
        cache = _JobCache(stack)
        token = _current_cache.set(cache)
        stack.callback(_current_cache.reset, token)
        if preload:
            cache.start_workers(*preload)
        yield


def start(function: Callable[[Task], Any], tasks: Sequence[Task], batch: int, is_large_job: bool) -> None:
    """Start the tasks in the background, `batch` tasks at a time. Call `result` to get each result.

    With `is_large_job`, workers are started. Without it, a worker is used only if one is running already; otherwise
    `result` computes each task later. Outside a `job_cache` block, this function does nothing.
    """
    cache = _current_cache.get()
    if cache is None:
        return
    if is_large_job:
        cache.start_workers(function.__module__)
    if cache.workers is None:
        return
    new = [task for task in tasks if (function, task) not in cache.done and (function, task) not in cache.started]
    for first in range(0, len(new), batch):
        batch_tasks = new[first : first + batch]
        future = cache.workers.submit(partial(_run_batch, function), batch_tasks, may_add_worker=is_large_job)
        cache.started |= {(function, task): (future, index) for index, task in enumerate(batch_tasks)}


@contextmanager
def workers(preload: str) -> Iterator[Workers]:
    """Provide the running workers, or else new ones, for work that must not run in this process."""
    cache = _current_cache.get()
    if cache and cache.workers:
        yield cache.workers
    else:
        with Workers(preload) as own:
            yield own


def result(function: Callable[[Task], Result], task: Task) -> Result:
    """Return `function(task)`: from the cache, from the worker that is computing it, or by computing it now."""
    cache, job = _current_cache.get(), (function, task)
    if cache is None:
        return function(task)
    if job in cache.started:
        future, index = cache.started[job]
        return cast(Result, future.result()[index])
    if job not in cache.done:
        cache.done[job] = function(task)
    return cast(Result, cache.done[job])


def _run_batch(function: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    return list(map(function, tasks))
