"""Containers that refuse change. Unlike MappingProxyType, they can be pickled, compared and written as JSON."""

from collections.abc import Mapping
from typing import Any, NoReturn, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


def _refuse(*arguments: object, **keywords: object) -> NoReturn:
    raise TypeError("a bank and its analysis cannot be changed. Work on a copy, such as dict(item.parameters)")


class FrozenDict(dict[Key, Value]):
    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class FrozenList(list[Value]):
    __setitem__ = __delitem__ = __iadd__ = __imul__ = append = clear = extend = insert = _refuse
    pop = remove = reverse = sort = _refuse

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


UNCHANGING = (str, float, tuple, FrozenDict, FrozenList)


def frozen(value: Any) -> Any:
    """A copy in which no mapping or list, however deep, can be changed."""
    if isinstance(value, UNCHANGING):
        return value
    if isinstance(value, Mapping):
        return FrozenDict({key: frozen(inner) for key, inner in value.items()}) if value else EMPTY
    return FrozenList(map(frozen, value)) if isinstance(value, list) else value


def freeze_fields(record: object, *names: str) -> None:
    """For the __post_init__ of a frozen dataclass."""
    for name in names:
        object.__setattr__(record, name, frozen(getattr(record, name)))


EMPTY: Mapping[Any, Any] = FrozenDict()
