"""A private copy of the functions and the data that a call can reach.

The copy is itself a Python program, so calls can be replayed on it after the data has changed. It
has every variable that the code reads and every attribute that it mentions, and a guard watches each
original. It takes only what the engine can hold faithfully; whether the code is pure is for lowering.
"""

from __future__ import annotations

import functools
import sys
from collections import Counter, defaultdict
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, ModuleType

from ._cached import Cached, cache, lru_cache
from ._copies import ABSENT, Family, Function, Instance, Namespace, Relay, Replica
from ._copies import builtins_of, cell_of, read_variable, write_variable
from ._errors import TooEarly, UnsupportedError, locate
from ._keys import SCALARS, Pinned, Pins, is_array
from ._native import KEYWORDS, Guard, copy_data, knows
from ._native import is_numpy_number, numpy_function, watch_pandas
from ._values import FrozenSet, Set, check_array, check_scalar, is_named_tuple

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

HEAP_TYPE = 1 << 9

# These can tell an object from a copy that has only the attributes that the code mentions.
PROBES = {"callable", "copy", "deepcopy", "getattr", "hasattr", "id", "isinstance", "type"}

# What the engine calls these, since they are not what their names say.
ALIASES: dict[object, tuple[str, str]] = {
    cache: ("functools", "cache"),
    functools.cache: ("functools", "cache"),
    lru_cache: ("functools", "lru_cache"),
    functools.lru_cache: ("functools", "lru_cache"),
}


class Snapshot:
    def __init__(self, most_rows: int = sys.maxsize) -> None:
        self._most_rows = most_rows
        self.guard = Guard()
        self.functions: dict[int, Function] = {}
        """By the address of the copy."""
        self.families: dict[type, Family] = {}
        """By the original class."""
        self.namespaces: list[Namespace] = []
        self.imports: dict[Any, tuple[str, str]] = {}
        """The module and the name of each function or class of the standard library."""
        self.records: set[type] = set()
        """The classes of named tuples."""
        self.pinned: dict[Pinned, Any] = {}
        self.has_numpy, self.is_contiguous = False, True
        self.inexact = ""
        """A function of NumPy's whose last bits may not be the engine's."""
        self.copies: dict[int, Any] = {}
        self.originals: dict[int, Any] = {}
        """Each by the address of the other."""
        self._mentions: set[str] = set()
        self._paths: set[tuple[str, str]] = set()
        self._named: dict[tuple[str, int], Namespace] = {}
        """The namespaces, by a name that holds them."""
        self._unopened: list[Function] = []
        self._pending: list[tuple[Family, Any, Instance, str]] = []

    def freeze(self, value: Any) -> Any:
        """The copy of a value. What it reaches is copied by `complete`."""
        return copy_data(self, value)

    def function_of(self, callable: Any) -> Function:
        function = self.functions.get(id(self.freeze(callable)))
        if function is None:
            raise UnsupportedError(f"it is a `{type(callable).__name__}`")
        return function

    def complete(self) -> None:
        """Copy all that the code can reach. This is a loop, since a linked list may be any length."""
        while self._unopened or self._pending or self._follow_mentions():
            while self._unopened:
                self._open(self._unopened.pop())
            while self._pending:
                self._copy_attribute(*self._pending.pop())

    @property
    def only_instance(self) -> Any:
        """The original of its instance, if it has just one."""
        members = [family.members for family in self.families.values()]
        return members[0][0][0] if sum(map(len, members)) == 1 else None

    def require_plain_objects(self) -> None:
        """Refuse what only lowering would notice to be a mere copy. The interpreter needs this."""
        for family in self.families.values():
            for base in family.original.__mro__[:-1]:
                for name, value in vars(base).items():
                    if name.endswith("__") and name != "__init__" and type(value) is FunctionType:
                        raise UnsupportedError(f"the class `{base.__name__}` defines `{name}`")
        catches = any(function.definition.catches for function in self.functions.values())
        probes = {name for _, name in self.imports.values()} & PROBES
        attributes = any({*vars(it.original)} - {"__wrapped__"} for it in self.functions.values())
        if (self.families or self.namespaces or self.records or attributes) and (catches or probes):
            raise UnsupportedError(f"it uses `{min(probes, default='try')}` beside an object")

    def knows(self, subjects: tuple[Any, ...]) -> bool:
        """Whether it has copies of these objects of a key."""
        return all(
            it in self.pinned if type(it) is Pinned else id(it) in self.copies for it in subjects
        )

    def has_copy_of(self, key: Any) -> bool:
        try:
            self.copy_of(key)
        except (KeyError, UnsupportedError):
            return False
        return True

    def copy_of(self, value: Any) -> Any:
        """The copy of an argument, without taking in anything new. Raises `KeyError`."""
        kind = type(value)
        if kind in SCALARS or self.has_numpy and is_numpy_number(kind):
            return check_scalar(value)
        if id(value) in self.copies or value is KEYWORDS:
            return self.copies.get(id(value), value)
        if kind is tuple:
            items = [self.copy_of(item) for item in value]
            return value if all(new is old for new, old in zip(items, value)) else tuple(items)
        if kind is not Pinned:
            raise KeyError(kind)
        return self.pinned[value]

    def replica_key(self, key: Any) -> Any:
        """The key under which a replica has a live key's entry. One that it can't hit stays as it is."""
        if type(key) is not tuple or not self.has_copy_of(key):
            return key
        return Pins().pin_all(self.copy_of(key))

    def original_of(self, value: Any) -> Any:
        """The key, or part of one, that a replica's stands for."""
        if type(value) in (tuple, list, frozenset):
            return type(value)([self.original_of(item) for item in value])
        if type(value) is Pinned and self.families:
            return Pinned(self.original_of(value.copy), Guard())
        if type(value) is Replica:
            return next(it.cached for it in self.functions.values() if it.body is value._function)
        return self.originals.get(id(value), value)

    def replicate(self, calls: int, keeps_bounds: bool) -> dict[Cached[Any], Replica]:
        """Give each cached function of the copy an empty memo, which may make so many calls."""
        replicas = {}
        for function in self.functions.values():
            if function.cached and isinstance(function.copy, Relay):
                bound = function.cached._bound if keeps_bounds else None
                replica = function.copy.replica = Replica(function.body, bound, calls, None)
                replicas[function.cached] = replica
        # Going through the relay would take twice as long.
        for function in self.functions.values():
            for name, value in function.variables.items():
                if type(value) is Relay:
                    write_variable(function.body, name, value.replica)
        return replicas

    def _open(self, function: Function) -> None:
        original, body, definition = function.original, function.body, function.definition
        for name in "__code__", "__defaults__", "__kwdefaults__":
            self.guard.watch_attribute(original, name)
        body.__defaults__ = self.freeze(original.__defaults__)
        body.__kwdefaults__ = self.freeze(original.__kwdefaults__)
        self._mentions |= definition.attributes
        self._paths |= definition.paths
        for name in definition.free:
            if (value := read_variable(original, name)) is not ABSENT:
                write_variable(body, name, value)
        for name, line in definition.reads.items():
            try:
                function.variables[name] = self._copy_variable(original, name)
            except UnsupportedError as error:
                raise locate(error, definition.filename, line) from None
            write_variable(body, name, function.variables[name])

    def _copy_variable(self, function: FunctionType, name: str) -> Any:
        if (value := read_variable(function, name)) is ABSENT:
            raise UnsupportedError(f"`{name}` is not defined")
        if cell := cell_of(function, name):
            self.guard.watch_attribute(cell, "cell_contents")
        else:
            self.guard.watch_entry(function.__globals__, name)
            if name not in function.__globals__:
                self.guard.watch_entry(builtins_of(function), name)
        return self._freeze_named(name, value)

    def _follow_mentions(self) -> bool:
        """Start on the attributes that are mentioned and not yet copied. Say whether there were any."""
        before = len(self.copies), len(self._named)
        for family in list(self.families.values()):
            for name in sorted(self._mentions.difference(family.attributes)):
                self._demand(family, name)
        for (holder, _), namespace in list(self._named.items()):
            for owner, name in sorted(self._paths):
                if owner == holder and name not in vars(namespace):
                    self._copy_member(namespace, name)
        return bool(self._pending) or before != (len(self.copies), len(self._named))

    def _copy_member(self, namespace: Namespace, name: str) -> None:
        original = self.originals[id(namespace)]
        if isinstance(original, type):
            value = self._class_attribute(original, name)
            value = value.__func__ if type(value) is staticmethod else value
        else:
            self.guard.watch_entry(vars(original), name)
            value = vars(original).get(name, ABSENT)
        if value is ABSENT or isinstance(original, type) and _is_computed(value):
            raise UnsupportedError(f"`{name}` is not a plain attribute")
        setattr(namespace, name, self._freeze_named(name, value))

    def _demand(self, family: Family, name: str) -> None:
        """Copy an attribute of each instance of a class, including those found later."""
        shared = self._class_attribute(family.original, name)
        is_slot = type(shared) is MemberDescriptorType
        if name.endswith("__") or _is_computed(shared) and not is_slot:
            raise UnsupportedError(f"`{name}` is not a plain attribute or method")
        family.attributes.append(name)
        if type(shared) is staticmethod:
            family.methods[name] = staticmethod(self.freeze(shared.__func__))
        elif isinstance(shared, FunctionType | Cached):
            family.methods[name] = self.freeze(shared)
        if name in family.methods:
            setattr(family.copy, name, family.methods[name])
        self._pending += [(family, *member, name) for member in family.members]

    def _class_attribute(self, cls: type, name: str) -> Any:
        if type(cls).__getattribute__ is not type.__getattribute__:
            raise UnsupportedError(f"the class `{cls.__name__}` computes its attributes")
        for base in cls.__mro__:
            self.guard.watch_entry(vars(base), name)
            if name in vars(base):
                return vars(base)[name]
        return ABSENT

    def _copy_attribute(self, family: Family, original: Any, copy: Instance, name: str) -> None:
        own = getattr(original, "__dict__", {})
        if name in family.methods:
            self.guard.watch_entry(own, name)
            if name not in own:
                return
        # Code that reads a missing attribute gets no answer from the engine, so none is watched.
        if (value := getattr(original, name, ABSENT)) is not ABSENT:
            self.guard.watch_attribute(original, name)
            vars(copy)[name] = self._freeze_named(name, value)

    def _freeze_named(self, name: str, value: Any) -> Any:
        if type(value) is list and len(value) > self._most_rows and type(value[0]) in (list, set):
            raise TooEarly(len(value))
        try:
            copy = self.freeze(value)
        except UnsupportedError as error:
            reason = error.reason + ("" if f"{name}`" in error.reason else f", in `{name}`")
            raise UnsupportedError(reason, error.filename, error.line) from None
        if type(copy) is Namespace:
            self._named[name, id(copy)] = copy
        return copy

    def copy_other(self, value: Any) -> Any:
        """The copy of anything but a scalar, a list, a tuple or a dict. `copy_data` calls this."""
        kind = type(value)
        if kind in (float, range) or is_numpy_number(kind):
            self.has_numpy |= kind not in (float, range)
            return check_scalar(value)
        if kind is Pinned:
            return self.pinned.setdefault(value, self.freeze(value.copy))
        copy = self._copy_container(value) if kind not in (FunctionType, Cached) else ABSENT
        copy = self._copy_object(value) if copy is ABSENT else copy
        self.copies[id(value)], self.originals[id(copy)] = copy, value
        return copy

    def _copy_container(self, value: Any) -> Any:
        kind = type(value)
        if kind in (set, frozenset):
            if kind is set:
                self.guard.watch_items(value)
            return (Set if kind is set else FrozenSet)(self.freeze(tuple(value)))
        if kind is Counter:
            self.guard.watch_items(value)
            self.guard.watch_items(value.values())
            return Counter(dict(self.freeze(tuple(value.items()))))
        if is_named_tuple(kind):
            self.records.add(kind)
            return tuple.__new__(kind, self.freeze(tuple(value)))
        if is_array(value):
            self.has_numpy = True
            self.is_contiguous &= value.flags.c_contiguous
            return self.guard.watch_array(check_array(value))
        if [*map(check_array, watch_pandas(value, self.guard))]:
            self.has_numpy, self.is_contiguous = True, False
            return value.copy()
        return ABSENT

    def _copy_object(self, value: Any) -> Any:
        kind = type(value)
        if value is KEYWORDS:
            return value
        if known := numpy_function(value):
            self.has_numpy, self.imports[value] = True, ("_numpy", known[0])
            self.inexact = self.inexact if known[1] else known[0]
            return value
        if callable(value) and kind.__module__ == "numpy":
            raise UnsupportedError(f"it uses `numpy.{getattr(value, '__name__', kind.__name__)}`")
        if isinstance(value, type) and is_named_tuple(value):
            self.records.add(value)
            return value
        if kind in (FunctionType, BuiltinFunctionType) or isinstance(value, type):
            module, name = ALIASES.get(value) or _place_in_library(value)
            if knows(module, name):
                self.imports[value] = module, name
                return value
            if kind is BuiltinFunctionType or module == "builtins":
                has_owner = module != "builtins" and value.__module__
                owner = f"{value.__module__}." if has_owner else ""
                raise UnsupportedError(f"it uses `{owner}{value.__qualname__}`")
        attributes = vars(value) if kind is FunctionType else {}
        if attributes.get("__wrapped__", ABSENT) is attributes.get("_compiles"):
            return self.freeze(value.__wrapped__)
        if kind is FunctionType or kind is Cached and type(value._function) is FunctionType:
            cached = value if kind is Cached else None
            function = Function(value._function if cached else value, cached)
            self.functions[id(function.copy)] = function
            self._unopened.append(function)
            return function.copy
        if kind is ModuleType or isinstance(value, type):
            self.namespaces.append(Namespace(value))
            return self.namespaces[-1]
        if kind is defaultdict:
            raise UnsupportedError("it reads a `defaultdict`, which reading can change")
        if kind.__name__ == "_lru_cache_wrapper":
            raise UnsupportedError("it calls a function that `functools` caches")
        if callable(value) or not all(base.__flags__ & HEAP_TYPE for base in kind.__mro__[:-1]):
            raise UnsupportedError(f"it uses a `{kind.__name__}`")
        return self._copy_instance(value)

    def _copy_instance(self, value: Any) -> Instance:
        kind = type(value)
        if kind not in self.families:
            self.families[kind] = Family(kind)
            if self.families[kind].defines("__getattr__", "__getattribute__"):
                raise UnsupportedError(f"the class `{kind.__name__}` computes its attributes")
        family = self.families[kind]
        copy: Instance = family.copy()
        self.guard.watch_attribute(value, "__class__")
        family.members.append((value, copy))
        self._pending += [(family, value, copy, name) for name in family.attributes]
        return copy


def _place_in_library(value: Any) -> tuple[str, str]:
    """The public module and the name of a function or a class, if the standard library has it."""
    module, name = value.__module__ or "", value.__name__
    # `bisect` is in `_bisect`, and since 3.15 `math.gcd` is in `math.integer`.
    public = module.lstrip("_").replace("_", ".").partition(".")[0]
    is_genuine = getattr(sys.modules.get(module), name, None) is value
    is_standard = public in sys.stdlib_module_names and public != "sys"
    return (public, name) if is_genuine and is_standard else ("", name)


def _is_computed(attribute: Any) -> bool:
    is_method = isinstance(attribute, FunctionType | Cached | staticmethod)
    return hasattr(type(attribute), "__get__") and not is_method
