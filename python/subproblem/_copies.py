"""What stands for a function, a module or an instance in a snapshot."""

from __future__ import annotations

from types import CellType, FunctionType

from ._keys import Pins
from ._native import Memo
from ._source import definition_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._cached import Cached

ABSENT = object()


class Replica(Memo):
    """The memo of a copied function."""

    def __init__(self, *_: object) -> None:
        self._pin = Pins().pin_all


class Relay:
    """Stands for a cached function in the copy, and passes calls to its replica of the moment."""

    def __init__(self) -> None:
        self.replica: Any = None

    def __get__(self, instance: object, owner: object = None) -> Any:
        return self.replica.__get__(instance, owner)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.replica(*args, **keywords)


class Function:
    """A function of the program, and its copy."""

    def __init__(self, original: FunctionType, cached: Cached[Any] | None) -> None:
        self.original = original
        self.cached = cached
        self.definition = definition_of(original)
        cells = tuple(CellType() for _ in original.__closure__ or ())
        names = {"__builtins__": builtins_of(original)}
        self.body = FunctionType(original.__code__, names, closure=cells)
        self.copy: Callable[..., Any] = Relay() if cached else self.body
        self.variables: dict[str, Any] = {}


class Namespace:
    """A module or a class, of which only attributes are read.

    The engine skips annotations and what is raised, but the copied code evaluates them.
    """

    __slots__ = ("__dict__", "__original")

    def __init__(self, original: Any) -> None:
        self.__original = original

    def __getattr__(self, name: str) -> Any:
        return getattr(self.__original, name)

    def __getitem__(self, index: Any) -> Any:
        return self.__original[index]

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.__original(*args, **keywords)

    def __or__(self, _: object) -> Namespace:
        return self

    __ror__ = __or__


class Instance:
    """The base of the classes of copied instances, which have attributes and no behaviour."""


class Family:
    """The copied instances of one class."""

    def __init__(self, original: type) -> None:
        self.original = original
        self.copy = type(original.__name__, (Instance,), {})
        self.members: list[tuple[Any, Instance]] = []
        self.attributes: list[str] = []
        self.methods: dict[str, Any] = {}

    def defines(self, *names: str) -> bool:
        return any(name in vars(base) for base in self.original.__mro__[:-1] for name in names)


def cell_of(function: FunctionType, name: str) -> CellType | None:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or ()))
    return cells.get(name)


def builtins_of(function: Any) -> dict[str, Any]:
    names: dict[str, Any] = function.__builtins__
    return names


def read_variable(function: FunctionType, name: str) -> Any:
    if cell := cell_of(function, name):
        try:
            return cell.cell_contents
        except ValueError:
            return ABSENT
    return function.__globals__.get(name, builtins_of(function).get(name, ABSENT))


def write_variable(function: FunctionType, name: str, value: Any) -> None:
    if cell := cell_of(function, name):
        cell.cell_contents = value
    else:
        function.__globals__[name] = value
