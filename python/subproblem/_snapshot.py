"""A private copy of the functions and the data that a recurrence reaches.

The copy is itself a Python program, so calls can be replayed on it after the data has changed.
Names and attributes are copied when they are first asked for, and a guard watches each original.
"""

from __future__ import annotations

import sys
from collections import Counter, defaultdict
from types import BuiltinFunctionType, CellType, FunctionType, MemberDescriptorType, ModuleType

from ._cached import Cached
from ._errors import UnsupportedError
from ._keys import SCALARS, Pinned, Pins, are_plain, is_array, watch_array
from ._native import KEYWORDS, Guard, Memo
from ._source import definition_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

DEEPEST = 100
HEAP_TYPE = 1 << 9
ABSENT = object()
NEVER = sys.maxsize

# From here on, NumPy's comparisons and divisions round an integer first, and Python's don't.
EXACT_IN_FLOAT = 1 << 53


class Replica(Memo):
    """The memo of a copied function."""

    def __init__(self, *_: object) -> None:
        self._pin = Pins().pin_all
        self._consult: Callable[[Any], None] | None = None


class Function:
    """A function of the program, and its copy."""

    def __init__(self, original: FunctionType, cached: Cached[Any] | None) -> None:
        self.original = original
        self.cached = cached
        cells = tuple(CellType() for _ in original.__closure__ or ())
        self.body = FunctionType(original.__code__, {}, closure=cells)
        self.copy: Callable[..., Any] = Replica(self.body, NEVER, NEVER) if cached else self.body
        self.variables: dict[str, Any] = {}


class Namespace:
    """A module or a class, of which only attributes are read.

    The proof skips annotations and what is raised, but the copied code evaluates them.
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
        self.values: dict[str, list[Any]] = {}
        """For each attribute that is read, the copies of its values."""
        self.methods: dict[str, Any] = {}

    def defines(self, *names: str) -> bool:
        return any(name in vars(base) for base in self.original.__mro__[:-1] for name in names)


class FrozenSet(frozenset[object]):
    """Keeps the order of the set that it copies, which a plain copy might not."""

    def __init__(self, items: list[Any]) -> None:
        self._order = items

    def __iter__(self) -> Iterator[Any]:
        return iter(self._order)


class Set(FrozenSet):
    """Copies a `set`, which has no hash, and whose own copies may change."""

    __hash__ = None  # type: ignore[assignment]

    def copy(self) -> Any:
        return set(self)


class Snapshot:
    def __init__(self) -> None:
        self.guard = Guard()
        self.functions: dict[int, Function] = {}
        """By the address of the copy."""
        self.families: dict[type, Family] = {}
        """By the class of the copies."""
        self.pinned: dict[Pinned, Any] = {}
        self._copies: dict[int, Any] = {}
        self._originals: dict[int, Any] = {}
        self._families: dict[type, Family] = {}
        self._pending: list[tuple[Family, Any, Instance, str]] = []

    def freeze(self, value: Any) -> Any:
        """The copy of a value."""
        copy = self._freeze(value, 0)
        self._copy_pending()
        return copy

    def copy_of(self, value: Any) -> Any:
        """The copy of an argument, without taking in anything new. Raises `KeyError`."""
        kind = type(value)
        if kind in SCALARS or value is KEYWORDS:
            return value
        if numpy_kind(kind) and not _is_inexact(value):
            return value
        if kind is tuple:
            return tuple([self.copy_of(item) for item in value])
        return self.pinned[value] if kind is Pinned else self._copies[id(value)]

    def original_of(self, value: Any) -> Any:
        """The key, or part of one, that a replica's stands for."""
        if type(value) in (tuple, list, frozenset):
            return type(value)([self.original_of(item) for item in value])
        if type(value) is Pinned and self.families:
            return Pinned(self.original_of(value.copy), Guard())
        return self._originals.get(id(value), value)

    def open(self, function: Function) -> None:
        """Copy what a function needs before it can be called."""
        original, body = function.original, function.body
        for name in "__code__", "__defaults__", "__kwdefaults__":
            self.guard.watch_attribute(original, name)
        body.__defaults__ = self.freeze(original.__defaults__)
        body.__kwdefaults__ = self.freeze(original.__kwdefaults__)
        # Names in annotations and in `raise` are evaluated, but never asked for.
        for name in definition_of(original).free:
            if (value := _read(original, name)) is not ABSENT:
                _write(body, name, value)

    def variable(self, function: Function, name: str) -> Any:
        """The copy of a captured variable, a global or a builtin."""
        if name not in function.variables:
            original = function.original
            if (value := _read(original, name)) is ABSENT:
                raise UnsupportedError(f"`{name}` is not defined")
            if cell := _cell(original, name):
                self.guard.watch_attribute(cell, "cell_contents")
            else:
                self.guard.watch_entry(original.__globals__, name)
                if name not in original.__globals__:
                    self.guard.watch_entry(_builtins(original), name)
            function.variables[name] = self._freeze_named(name, value)
            _write(function.body, name, function.variables[name])
        return function.variables[name]

    def member(self, namespace: Namespace, name: str) -> Any:
        """The copy of an attribute of a module or a class."""
        if name not in vars(namespace):
            original = self._originals[id(namespace)]
            if isinstance(original, type):
                value = self._class_attribute(original, name)
                value = value.__func__ if type(value) is staticmethod else value
            else:
                self.guard.watch_entry(vars(original), name)
                value = vars(original).get(name, ABSENT)
            if value is ABSENT or _is_computed(value):
                raise UnsupportedError(f"`{name}` is not a plain attribute")
            setattr(namespace, name, self._freeze_named(name, value))
        return vars(namespace)[name]

    def demand(self, family: Family, name: str) -> None:
        """Copy an attribute of each instance of a class, including those found later."""
        if name in family.values:
            return
        shared = self._class_attribute(family.original, name)
        is_slot = type(shared) is MemberDescriptorType
        if name.endswith("__") or _is_computed(shared) and not is_slot:
            raise UnsupportedError(f"`{name}` is not a plain attribute or method")
        family.values[name] = []
        if type(shared) is staticmethod:
            family.methods[name] = staticmethod(self.freeze(shared.__func__))
        elif isinstance(shared, FunctionType | Cached):
            family.methods[name] = self.freeze(shared)
        if name in family.methods:
            setattr(family.copy, name, family.methods[name])
        self._pending += [(family, *member, name) for member in family.members]
        self._copy_pending()

    def _class_attribute(self, cls: type, name: str) -> Any:
        if type(cls).__getattribute__ is not type.__getattribute__:
            raise UnsupportedError(f"the class `{cls.__name__}` computes its attributes")
        for base in cls.__mro__:
            self.guard.watch_entry(vars(base), name)
            if name in vars(base):
                return vars(base)[name]
        return ABSENT

    def _copy_pending(self) -> None:
        """A loop, since a linked list may be any length."""
        while self._pending:
            family, original, copy, name = self._pending.pop()
            own = getattr(original, "__dict__", {})
            if name in family.methods:
                self.guard.watch_entry(own, name)
                if name not in own:
                    continue
            if (value := getattr(original, name, ABSENT)) is not ABSENT:
                self.guard.watch_attribute(original, name)
                vars(copy)[name] = self._freeze(value, 0)
                family.values[name].append(vars(copy)[name])

    def _freeze_named(self, name: str, value: Any) -> Any:
        try:
            return self.freeze(value)
        except UnsupportedError as error:
            raise UnsupportedError(f"{error.reason}, in `{name}`") from None

    def _freeze(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind in SCALARS or kind is range or numpy_kind(kind):
            return _checked(value)
        if kind is Pinned:
            return self.pinned.setdefault(value, self._freeze(value.copy, depth))
        if id(value) not in self._copies:
            if depth > DEEPEST:
                raise UnsupportedError("it reads data that is too deeply nested, or holds itself")
            copy = self._copy(value, depth + 1)
            self._copies[id(value)] = copy
            self._originals[id(copy)] = value
        return self._copies[id(value)]

    def _copy(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind in (list, set):
            self.guard.watch_items(value)
        if kind in (list, tuple):
            items = self._freeze_all(value, depth)
            return items if kind is list else tuple(items)
        if kind in (set, frozenset):
            return (Set if kind is set else FrozenSet)(self._freeze_all(value, depth))
        if kind in (dict, Counter):
            self.guard.watch_items(value.keys())
            self.guard.watch_items(value.values())
            keys, values = self._freeze_all(value, depth), self._freeze_all(value.values(), depth)
            return kind(dict(zip(keys, values)))
        if is_named_tuple(kind):
            return tuple.__new__(kind, self._freeze_all(value, depth))
        if is_array(value):
            watch_array(value, self.guard)
            return _checked_array(value).copy()
        return self._copy_object(value)

    def _freeze_all(self, container: Any, depth: int) -> list[Any]:
        items = list(container)
        return items if are_plain(items) else [self._freeze(item, depth) for item in items]

    def _copy_object(self, value: Any) -> Any:
        kind = type(value)
        if kind is FunctionType or kind is Cached and type(value._function) is FunctionType:
            cached = value if kind is Cached else None
            function = Function(value._function if cached else value, cached)
            self.functions[id(function.copy)] = function
            return function.copy
        if kind is BuiltinFunctionType or value is KEYWORDS:
            return value
        if isinstance(value, type) and value.__module__ in ("builtins", "itertools", "collections"):
            return value
        if kind is ModuleType or isinstance(value, type):
            return Namespace(value)
        if kind is defaultdict:
            raise UnsupportedError("it reads a `defaultdict`, which reading can change")
        if kind.__name__ == "_lru_cache_wrapper":
            raise UnsupportedError("it calls a function that `functools` caches")
        if callable(value) or not all(base.__flags__ & HEAP_TYPE for base in kind.__mro__[:-1]):
            raise UnsupportedError(f"it uses a `{kind.__name__}`")
        return self._copy_instance(value)

    def _copy_instance(self, value: Any) -> Instance:
        kind = type(value)
        if kind not in self._families:
            family = Family(kind)
            if family.defines("__getattr__", "__getattribute__"):
                raise UnsupportedError(f"the class `{kind.__name__}` computes its attributes")
            self._families[kind] = self.families[family.copy] = family
        family = self._families[kind]
        copy: Instance = family.copy()
        self.guard.watch_attribute(value, "__class__")
        family.members.append((value, copy))
        self._pending += [(family, value, copy, name) for name in family.values]
        return copy


def numpy_kind(kind: type) -> str:
    """For a NumPy scalar type that Python has a twin of, a code such as `i8`. Otherwise empty."""
    numpy = sys.modules.get("numpy")
    if numpy is None or kind.__module__ != "numpy" or not issubclass(kind, numpy.generic):
        return ""
    dtype = numpy.dtype(kind)
    code = f"{dtype.kind}{dtype.itemsize}"
    has_twin = code in ("b1", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4")
    return code if has_twin and numpy.dtype(code).type is kind else ""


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


def _is_inexact(value: Any) -> bool:
    return numpy_kind(type(value)) == "i8" and abs(int(value)) >= EXACT_IN_FLOAT


def _checked(value: Any) -> Any:
    if value != value:
        raise UnsupportedError("it reads a NaN, which Python compares by identity in containers")
    if type(value) is range and max(map(abs, (value.start, value.stop, value.step))) > sys.maxsize:
        raise UnsupportedError("it reads a `range` beyond 64 bits")
    if _is_inexact(value):
        raise UnsupportedError("it reads a NumPy integer beyond 2**53")
    return value


def _checked_array(array: Any) -> Any:
    if not numpy_kind(array.dtype.type):
        raise UnsupportedError(f"it reads an array of {array.dtype}, not of int64 or float64")
    if array.ndim == 0 or 0 in array.shape[:-1]:
        raise UnsupportedError("it reads an array with no rows")
    if array.size:
        _checked(array.min())
        _checked(array.max())
    return array


def _is_computed(attribute: Any) -> bool:
    is_method = isinstance(attribute, FunctionType | Cached | staticmethod)
    return hasattr(type(attribute), "__get__") and not is_method


def _cell(function: FunctionType, name: str) -> CellType | None:
    cells = dict(zip(function.__code__.co_freevars, function.__closure__ or ()))
    return cells.get(name)


def _builtins(function: Any) -> dict[str, Any]:
    names: dict[str, Any] = function.__builtins__
    return names


def _read(function: FunctionType, name: str) -> Any:
    if cell := _cell(function, name):
        try:
            return cell.cell_contents
        except ValueError:
            return ABSENT
    return function.__globals__.get(name, _builtins(function).get(name, ABSENT))


def _write(function: FunctionType, name: str, value: Any) -> None:
    if cell := _cell(function, name):
        cell.cell_contents = value
    else:
        function.__globals__[name] = value
