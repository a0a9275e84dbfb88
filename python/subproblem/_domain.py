"""The state of the analysis: what each container, parameter and result may hold.

Everything here only grows, so walking the code again and again reaches a fixed point.
"""

from __future__ import annotations

import _ast as ast
import sys
from itertools import chain

from ._errors import UnsupportedError
from ._keys import is_array
from ._kinds import (
    INT,
    INT64,
    NUMPY,
    NUMPY_BOOL,
    PLAIN,
    STR,
    Box,
    Builtin,
    Constant,
    Method,
    Module,
    Record,
    Routine,
    Scalar,
    Scope,
    arithmetic,
    boxes,
    check_comparable,
    check_numbers,
    check_printable,
    iterated,
    refuse,
)
from ._native import types_in
from ._snapshot import FrozenSet, Instance, Namespace, Snapshot, numpy_kind
from ._source import definition_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, TypeVar

    from ._kinds import Kind, Kinds

    K = TypeVar("K", bound=Kind)

# Longer tuples are taken for tables, not for records.
MOST_FIELDS = 8


class Arguments:
    """The kinds of a call's arguments."""

    def __init__(self, site: ast.AST, positional: Iterable[Kinds] = ()) -> None:
        self.site = site
        self.positional = list(positional)
        self.keywords: dict[str, Kinds] = {}
        self.rest: Kinds = set()
        """Those from the first `*` on, whose positions are not known."""

    def at(self, position: int, name: str = "") -> Kinds:
        if position < len(self.positional):
            return self.positional[position]
        return self.keywords.get(name, set()) | self.rest

    def every(self) -> Kinds:
        return self.rest.union(*self.positional, *self.keywords.values())


class Domain:
    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self.routines: list[Routine] = []
        """Those that may be called."""
        self.has_grown = False
        self.may_wrap = False
        """Whether there is int64 arithmetic, which NumPy wraps around."""
        self.wrapping_products: set[ast.AST] = set()
        self.int64_quotients: set[ast.AST] = set()
        """The divisions of two integers of which one is NumPy's."""
        self.float_sums: dict[ast.AST, Kinds] = {}
        """The calls of `sum` that round otherwise than the engine's does, and what each adds."""
        self._interned: dict[object, Any] = {}

    def add(self, target: Kinds, kinds: Kinds) -> None:
        if not kinds <= target:
            target |= kinds
            self.has_grown = True

    def intern(self, key: object, make: Callable[[], K]) -> K:
        if key not in self._interned:
            self._interned[key] = make()
        kind: K = self._interned[key]
        return kind

    def constant(self, value: Any) -> Kinds:
        if type(value) in (int, float):
            return {self.intern((type(value), value), lambda: Constant(value))}
        if type(value) not in PLAIN:
            raise UnsupportedError(f"it uses a `{type(value).__name__}`")
        return {PLAIN[type(value)]}

    def box(self, site: object, form: str, items: Kinds, keys: Kinds | None = None) -> Kinds:
        """The containers that are made at a place in the code."""
        box = self.intern((site, form), lambda: Box(form))
        if form == "set":
            check_comparable(items, "hashes")
        self.add(box.items, items)
        if keys:
            check_comparable(keys, "hashes")
            self.add(box.keys, keys)
        return {box}

    def fields(self, site: object, fields: list[Kinds]) -> Kinds:
        """The tuples of one length that are made at a place in the code."""
        (box,) = boxes(self.box((site, len(fields)), "tuple", set().union(*fields)))
        box.fields = box.fields or [set() for _ in fields]
        for known, kinds in zip(box.fields, fields):
            self.add(known, kinds)
        return {box}

    def of_value(self, value: Any) -> Kinds:
        """The kind of a value of the snapshot."""
        return self.constant(value) if type(value) in PLAIN else self.of_values([value], id(value))

    def of_values(self, values: list[Any], place: object) -> Kinds:
        """The kinds of the values at a place in the snapshot, a level at a time."""
        key = place, len(values)
        if key not in self._interned:
            kinds: Kinds = set()
            types = types_in(values)
            for kind in types:
                alike = values if len(types) == 1 else [it for it in values if type(it) is kind]
                kinds |= self._of_alike(kind, alike, (key, kind))
            self._interned[key] = kinds
        return set(self._interned[key])

    def _of_alike(self, kind: type, values: list[Any], place: object) -> Kinds:
        if kind in PLAIN or numpy_kind(kind):
            return {scalar_of(kind)}
        if issubclass(kind, Instance):
            return {self.intern(kind, lambda: Record(self.snapshot.families[kind]))}
        values = list({id(value): value for value in values}.values())
        if is_array(values[0]):
            return {self._array(numpy_kind(it.dtype.type), it.ndim) for it in values}
        if issubclass(kind, list | tuple | FrozenSet | dict | range):
            return {self._container(kind, values, place)}
        return {self._callable(value) for value in values}

    def _container(self, kind: type, values: list[Any], place: object) -> Box:
        forms = {list: "list", tuple: "tuple", FrozenSet: "set", dict: "dict", range: "range"}
        box = Box(next(form for base, form in forms.items() if issubclass(kind, base)), True)
        if kind is range:
            box.items = {INT}
        elif box.form == "dict":
            box.keys = self.of_values(list(chain(*values)), (place, "keys"))
            box.items = self.of_values([it for each in values for it in each.values()], place)
            if kind is not dict:
                box.items.add(INT)
        elif box.form == "tuple" and _have_fields(kind, values):
            columns = enumerate(zip(*values))
            box.fields = [self.of_values(list(column), (place, at)) for at, column in columns]
            box.items = set().union(*box.fields)
            box.names = getattr(kind, "_fields", ())
        else:
            is_one_list = kind is list and len(values) == 1
            box.items = self.of_values(values[0] if is_one_list else list(chain(*values)), place)
        check_comparable(box.items if box.form == "set" else box.keys, "hashes")
        return box

    def _array(self, code: str, dimensions: int) -> Box:
        box = self.intern(("array", code, dimensions), lambda: Box("array", True))
        box.items = {NUMPY[code] if dimensions == 1 else self._array(code, dimensions - 1)}
        return box

    def _callable(self, value: Any) -> Kind:
        if isinstance(value, Namespace):
            return self.intern(id(value), lambda: Module(value))
        if function := self.snapshot.functions.get(id(value)):
            definition = definition_of(function.original)
            scope = Scope(function, definition)
            return self.intern(id(value), lambda: Routine(scope, definition.node))
        module, name = value.__module__ or "", value.__name__
        if getattr(sys.modules.get(module), name, None) is not value:
            raise UnsupportedError(f"it uses `{value.__qualname__}`")
        return self.intern(id(value), lambda: Builtin(module.lstrip("_"), name))

    def attribute(self, record: Record, name: str) -> Kinds:
        family = record.family
        self.snapshot.demand(family, name)
        kinds = self.of_values(family.values[name], (record, name))
        method = family.methods.get(name)
        if isinstance(method, staticmethod):
            kinds |= self.of_value(method.__func__)
        elif method:
            (routine,) = self.of_value(method)
            assert isinstance(routine, Routine)
            kinds.add(self.intern((record, routine), lambda: Method(routine, record)))
        return kinds

    def enter(self, routine: Routine, arguments: Arguments) -> Kinds:
        """Note a call of a function of the program, and give the kinds of its results so far."""
        if routine not in self.routines:
            self._reach(routine)
        for position, name in enumerate(routine.positional):
            self.add(routine.parameters[name], arguments.at(position))
        for name in arguments.keywords.keys() & routine.parameters.keys():
            self.add(routine.parameters[name], arguments.keywords[name])
        if rest := routine.node.args.vararg:
            extra = arguments.rest.union(*arguments.positional[len(routine.positional) :])
            self.add(routine.parameters.setdefault(rest.arg, set()), self.box(rest, "tuple", extra))
        return set(routine.results)

    def _reach(self, routine: Routine) -> None:
        self.routines.append(routine)
        self.has_grown = True
        if routine.node.args.kwarg:
            raise UnsupportedError("it takes `**` arguments")
        if routine.is_outer:
            self.snapshot.open(routine.scope.function)
            body = routine.scope.function.body
            defaults = dict(zip(routine.positional[::-1], (body.__defaults__ or ())[::-1]))
            for name, value in (defaults | (body.__kwdefaults__ or {})).items():
                self.add(routine.parameters[name], self.of_value(value))

    def binary(
        self, site: ast.AST, operator: type[ast.operator], left: Kinds, right: Kinds
    ) -> Kinds:
        results: Kinds = set()
        for first in left:
            for second in right:
                results |= self._operate(site, operator, first, second)
        if INT64 in results:
            self.may_wrap = True
            if operator in (ast.Mult, ast.LShift):
                self.wrapping_products.add(site)
        return results

    def signed(self, site: ast.AST, operand: Kinds) -> Kinds:
        """The kinds of `-x`, `~x` or `abs(x)`."""
        check_numbers(operand, "does arithmetic on")
        if NUMPY_BOOL in operand:
            raise refuse("does arithmetic on", NUMPY_BOOL)
        return self.binary(site, ast.Sub, {INT}, operand)

    def _operate(
        self, site: ast.AST, operator: type[ast.operator], left: Kind, right: Kind
    ) -> Kinds:
        if left is STR and operator is ast.Mod:
            check_printable({right})
            return {STR}
        if isinstance(left, Scalar) and isinstance(right, Scalar):
            are_ints = left.plain is right.plain is int
            if operator is ast.Div and are_ints and (left.numpy or right.numpy):
                self.int64_quotients.add(site)
            return arithmetic(operator, left, right)
        sequences = boxes([left, right], "list", "tuple")
        for kind in left, right:
            if kind not in sequences and not (isinstance(kind, Scalar) and not kind.numpy):
                raise refuse("does arithmetic on", kind)
        return self.box(site, sequences[0].form, iterated(set(sequences)))

    def change(self, targets: Kinds, items: Kinds, keys: Kinds | None = None) -> None:
        """Note a change to containers, which the call itself must have made."""
        for target in targets:
            if isinstance(target, Scalar) or boxes([target], "tuple", "range"):
                continue
            if not isinstance(target, Box) or target.is_data:
                raise UnsupportedError("it changes data that outlives the call")
            self.add(target.items, items)
            if target.form == "set":
                check_comparable(items, "hashes")
            if target.form == "dict" and keys:
                check_comparable(keys, "hashes")
                self.add(target.keys, keys)


def scalar_of(kind: type) -> Scalar:
    return PLAIN.get(kind) or NUMPY[numpy_kind(kind)]


def _have_fields(kind: type, tuples: list[Any]) -> bool:
    lengths = set(map(len, tuples))
    return len(lengths) == 1 and (kind is not tuple or max(lengths) <= MOST_FIELDS)
