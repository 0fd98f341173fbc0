"""Noting what a function does to an object, so that another process can do it to the real one."""

import operator
from collections.abc import Callable
from typing import Any, NamedTuple


class _Earlier(NamedTuple):
    """What a step gave. The object itself is step 0."""

    step: int


Step = tuple[Callable[..., Any], tuple[Any, ...], dict[str, Any]]


class _StandIn:
    """Its attributes, items and results are stand-ins too. They can be used and passed on, but not read."""

    __iter__ = None

    def __init__(self, steps: list[Step]) -> None:
        self._steps, self._place = steps, _Earlier(len(steps))

    def __getattr__(self, name: str) -> "_StandIn":
        if name.startswith("_"):
            raise AttributeError(name)
        return self._note(getattr, name)

    def __getitem__(self, key: object) -> "_StandIn":
        return self._note(operator.getitem, key)

    def __call__(self, /, *arguments: object, **options: object) -> "_StandIn":
        return self._note(operator.call, *arguments, **options)

    def __bool__(self) -> bool:
        raise TypeError("this value is not known until the drawing is done")

    def _note(self, action: Callable[..., Any], /, *arguments: object, **options: object) -> "_StandIn":
        noted = tuple(map(_noted, (self, *arguments)))
        self._steps.append((action, noted, {name: _noted(value) for name, value in options.items()}))
        return _StandIn(self._steps)


def _noted(value: object) -> object:
    return value._place if isinstance(value, _StandIn) else value


class Recording:
    """It can be pickled if the arguments can, where the function itself may be a closure."""

    def __init__(self, function: Callable[[Any], object]) -> None:
        self.steps: list[Step] = []
        function(_StandIn(self.steps))

    def __call__(self, target: object) -> None:
        results = [target]

        def real(value: object) -> object:
            return results[value.step] if isinstance(value, _Earlier) else value

        for action, arguments, options in self.steps:
            results.append(action(*map(real, arguments), **{name: real(value) for name, value in options.items()}))
