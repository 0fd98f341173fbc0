"""Read-only dicts and lists.

Unlike MappingProxyType, they can be pickled, compared and written as JSON.
"""

from collections.abc import Mapping
from typing import Any, NoReturn, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


def _refuse_change(*arguments: object, **keywords: object) -> NoReturn:
    raise TypeError("a bank and its analysis cannot be changed. Work on a copy, such as dict(item.parameters)")


class FrozenDict(dict[Key, Value]):
    """A dict that raises TypeError on any change."""

    __setitem__ = __delitem__ = __ior__ = clear = pop = popitem = setdefault = update = _refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenDict, (dict(self),)


class FrozenList(list[Value]):
    """A list that raises TypeError on any change."""

    __setitem__ = __delitem__ = __iadd__ = __imul__ = append = clear = extend = insert = _refuse_change
    pop = remove = reverse = sort = _refuse_change

    def __reduce__(self) -> tuple[Any, ...]:
        return FrozenList, (list(self),)


IMMUTABLE_TYPES = (str, float, tuple, FrozenDict, FrozenList)


def frozen(value: Any) -> Any:
    """Return the value with its mappings and lists replaced by read-only copies, including the nested ones.

    A tuple is returned as it is.
    """
    if isinstance(value, IMMUTABLE_TYPES):
        return value
    if isinstance(value, Mapping):
        return FrozenDict({key: frozen(inner) for key, inner in value.items()}) if value else EMPTY
    return FrozenList(map(frozen, value)) if isinstance(value, list) else value


def freeze_fields(record: object, *names: str) -> None:
    """Make the named fields of a frozen dataclass read-only. Call this from its `__post_init__`."""
    for name in names:
        object.__setattr__(record, name, frozen(getattr(record, name)))


EMPTY: Mapping[Any, Any] = FrozenDict()
