"""The values beyond plain data that the engine can hold faithfully."""

from __future__ import annotations

import sys

from ._errors import UnsupportedError
from ._native import is_numpy_number

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any

# From here on, NumPy's comparisons and divisions round an integer first, and Python's don't.
EXACT_IN_FLOAT = 1 << 53


class FrozenSet(frozenset[object]):
    """Keeps the order of the set that it copies, which a plain copy might not."""

    def __init__(self, items: tuple[Any, ...]) -> None:
        self._order = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._order)

    def can_be_rebuilt(self) -> bool:
        """Whether adding its members one by one gives their order, or that is different in each run."""
        is_salted = any(type(member) is str for member in self._order)
        return is_salted or tuple(set(self._order)) == self._order


class Set(FrozenSet):
    """Copies a `set`, which has no hash, and whose own copies may change."""

    __hash__ = None  # type: ignore[assignment]

    def copy(self) -> Any:
        return set(self)


def is_named_tuple(kind: type) -> bool:
    """Whether the class is as `namedtuple` made it: it has fields, and replaces no method of a tuple."""
    made = {"__new__", "__repr__", "__getnewargs__", "__replace__", "__annotate_func__"}
    return (
        kind.__bases__ == (tuple,)
        and bool(vars(kind).get("_fields"))
        and {"count", "index"} & vars(kind).keys() <= set(vars(kind)["_fields"])
        and all(
            name in made for name, it in vars(kind).items() if callable(it) and name[:2] == "__"
        )
    )


def check_scalar(value: Any) -> Any:
    if value != value:
        raise UnsupportedError("it reads a NaN, which Python compares by identity in containers")
    if type(value) is range and max(map(abs, (value.start, value.stop, value.step))) > sys.maxsize:
        raise UnsupportedError("it reads a `range` beyond 64 bits")
    if type(value).__name__ == "int64" and abs(int(value)) >= EXACT_IN_FLOAT:
        raise UnsupportedError("it reads a NumPy integer beyond 2**53")
    return value


def check_array(array: Any) -> Any:
    if not is_numpy_number(array.dtype.type):
        raise UnsupportedError(f"it reads an array of {array.dtype}, not of int64 or float64")
    if array.ndim == 0 or 0 in array.shape[:-1]:
        raise UnsupportedError("it reads an array with no rows")
    if array.size and array.dtype.name == "int64":
        check_scalar(array.min())
        check_scalar(array.max())
    return array
