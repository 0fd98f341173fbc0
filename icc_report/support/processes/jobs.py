"""Slow pieces of work that several outputs need, such as charts: each is done once, and ahead in workers if that pays.

Nothing is kept beyond the outermost `remembering` block, as it may be secret.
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


class _Memory:
    def __init__(self, stack: ExitStack) -> None:
        self.stack = stack
        self.workers: Workers | None = None
        self.done: dict[Hashable, Any] = {}
        self.started: dict[Hashable, tuple[Future[list[Any]], int]] = {}  # a batch, and the place in it

    def hire(self, *preload: str) -> None:
        if self.workers is None and cores() > 1:
            self.workers = self.stack.enter_context(Workers(*preload))


_memory: ContextVar[_Memory | None] = ContextVar("jobs", default=None)


@contextmanager
def remembering(preload: Sequence[str] = ()) -> Iterator[None]:
    """With `preload`, a worker starts at once and imports those modules."""
    if _memory.get():
        yield
        return
    with ExitStack() as stack:
        memory = _Memory(stack)
        token = _memory.set(memory)
        stack.callback(_memory.reset, token)
        if preload:
            memory.hire(*preload)
        yield


def start(function: Callable[[Task], Any], tasks: Sequence[Task], batch: int, is_much: bool) -> None:
    """Share out much work among workers. A little goes to one that is there already, or is left to `result`."""
    memory = _memory.get()
    if memory is None:
        return
    if is_much:
        memory.hire(function.__module__)
    if memory.workers is None:
        return
    new = [task for task in tasks if (function, task) not in memory.done and (function, task) not in memory.started]
    for first in range(0, len(new), batch):
        some = new[first : first + batch]
        future = memory.workers.submit(partial(_each, function), some, may_grow=is_much)
        memory.started |= {(function, task): (future, place) for place, task in enumerate(some)}


@contextmanager
def workers(preload: str) -> Iterator[Workers]:
    """Yield the workers that are there already, or else new ones, for work that must not run in this process."""
    memory = _memory.get()
    if memory and memory.workers:
        yield memory.workers
    else:
        with Workers(preload) as own:
            yield own


def result(function: Callable[[Task], Result], task: Task) -> Result:
    memory, job = _memory.get(), (function, task)
    if memory is None:
        return function(task)
    if job in memory.started:
        future, place = memory.started[job]
        return cast(Result, future.result()[place])
    if job not in memory.done:
        memory.done[job] = function(task)
    return cast(Result, memory.done[job])


def _each(function: Callable[[Task], Result], tasks: Sequence[Task]) -> list[Result]:
    return list(map(function, tasks))
