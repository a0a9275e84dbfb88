"""The keys of calls, including those with list arguments, which `functools.cache` refuses."""

from __future__ import annotations

import sys

from ._native import KEYWORDS, Guard, are_plain

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

SCALARS = frozenset({int, bool, float, str, type(None)})

# How many lists a function remembers having seen, so as not to hash them again.
MOST_PINS = 16


class Pinned:
    """Stands in a key for a list or an array, by its content at the time."""

    def __init__(self, value: Any, guard: Guard) -> None:
        self.copy, self._content = _copy(value, guard)
        self._hash = hash(self._content)

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pinned) and other._content == self._content


class Pins:
    """The lists that a function was lately given."""

    def __init__(self) -> None:
        # A guard keeps its list alive, so an address is not reused while it is here.
        self._recent: dict[int, tuple[Guard, Pinned]] = {}

    def pin_all(self, key: tuple[Any, ...]) -> tuple[Any, ...]:
        return tuple([self._pin(part) if is_pinnable(part) else part for part in key])

    def _pin(self, value: Any) -> Pinned:
        known = self._recent.get(id(value))
        if known and known[0].holds():
            return known[1]
        if len(self._recent) >= MOST_PINS:
            self._recent.clear()
        guard = Guard()
        pinned = Pinned(value, guard)
        self._recent[id(value)] = guard, pinned
        return pinned


def is_pinnable(value: Any) -> bool:
    return type(value) is list or is_array(value) and not value.dtype.hasobject


def is_array(value: object) -> bool:
    """Whether it is exactly a NumPy array. NumPy is never imported here."""
    return type(value) is getattr(sys.modules.get("numpy"), "ndarray", None)


def _copy(value: Any, guard: Guard) -> tuple[Any, object]:
    """A deep copy, and a description in which `1` and `1.0` differ."""
    if not is_pinnable(value):
        return value, (type(value), value)
    if is_array(value):
        copy = guard.watch_array(value)
        return copy, (value.dtype.str, value.shape, copy.base)
    guard.watch_items(value)
    types = tuple(map(type, value))
    if all(kind.__hash__ for kind in set(types)):
        return value.copy(), (types, tuple(value))
    copies, contents = zip(*[_copy(item, guard) for item in value])
    return list(copies), (list, contents)


def parts(key: Any) -> tuple[Any, ...]:
    return key if type(key) is tuple else (key,)


def subjects_of(key: Any) -> tuple[Any, ...]:
    """The lists in a key, and the objects that equal only themselves."""
    if type(key) is not tuple:
        return ()
    return tuple([part for part in key if type(part) not in SCALARS and _is_subject(part)])


def _is_subject(part: Any) -> bool:
    has_equality = any("__eq__" in vars(base) for base in type(part).__mro__[:-1])
    return type(part) is Pinned or not has_equality and part is not KEYWORDS


def split(key: Any) -> tuple[tuple[Any, ...], list[tuple[str, Any]]]:
    """The positional and the keyword arguments of a key."""
    if type(key) is not tuple:
        return (key,), []
    for at, part in enumerate(key):
        if part is KEYWORDS:
            return key[:at], [*zip(key[at + 1 :: 2], key[at + 2 :: 2])]
    return key, []


def join(args: tuple[Any, ...], keywords: dict[str, Any]) -> tuple[Any, ...]:
    """A key from which `split` gives these arguments."""
    named = [part for pair in keywords.items() for part in pair]
    return Pins().pin_all((*args, KEYWORDS, *named))


def call(function: Callable[..., Any], key: Any) -> Any:
    """Make the call that a key stands for."""
    args, keywords = split(tuple([_unpin(part) for part in parts(key)]))
    return function(*args, **dict(keywords))


def call_each(function: Callable[..., Any], keys: list[Any]) -> Iterator[Any]:
    """Make the calls that some keys stand for, as their values are asked for."""
    is_plain = are_plain(keys)
    # Unlike `map`, a generator doesn't take a call's `StopIteration` for its own end.
    for key in keys:
        yield function(*parts(key)) if is_plain else call(function, key)


def _unpin(part: Any) -> Any:
    return part.copy if type(part) is Pinned else part
