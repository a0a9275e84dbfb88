"""Writes the functions of a snapshot as one flat module for the engine."""

from __future__ import annotations

import _ast as ast
import builtins

from ._copies import Instance, Namespace
from ._errors import UnsupportedError
from ._keys import is_pinnable, parts
from ._native import Script
from ._rewrite import Rewriter
from ._source import parse, walk, with_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._copies import Family, Function
    from ._snapshot import Snapshot

    Lines = list[tuple[int | None, str]]
    """Each with its number in the user's file, if it has one."""

EQUALITY = "__eq__", "__ne__"
CONTAINMENT = "__bool__", "__len__", "__getitem__", "__iter__"


class Program:
    """The text, and the globals that must be set once it has run. A `Script` reads its attributes."""

    def __init__(self, snapshot: Snapshot, key: Any, is_close: bool = False) -> None:
        self.snapshot = snapshot
        self.has_numpy, self.is_close = snapshot.has_numpy, is_close
        self.takes_lists = any(map(is_pinnable, parts(key)))
        self.is_contiguous = snapshot.is_contiguous and not self.takes_lists
        self.variables: list[tuple[str, Any]] = []
        self.origins: dict[int, tuple[str, int]] = {}
        """The file and the line that each statement of the text came from."""
        self.twins: list[Any] = []
        self.twin_numbers: dict[int, int] = {}
        """The objects that the newest script's engine has twins of, and their places by address."""
        self._lines: list[str] = []
        self._footer = ["from functools import cache", "from collections import namedtuple"]
        self._taken = {"cache", "dataclass", "namedtuple", *vars(builtins)}
        self._names: dict[object, str] = {}
        functions = sorted(snapshot.functions.values(), key=lambda it: it.definition.node.lineno)
        self._bound: set[str] = set().union(*(it.definition.bound for it in functions))
        self.function_names = [
            self._name(id(it.copy), it.definition.mangle(it.definition.node.name))
            for it in functions
        ]
        for kind in snapshot.records:
            name, fields = self._name(id(kind), _identifier(kind)), vars(kind)["_fields"]
            self._footer.append(f"{name} = namedtuple({kind.__name__!r}, {fields!r})")
        for function in functions:
            self._write(function, Rewriter(self, function).function())
        for value, (module, name) in snapshot.imports.items():
            if id(value) not in self._names:
                self._import(module, name, self._name(id(value), name))
        self.instances = [
            (self.name_of(copy), class_name, list(vars(copy).items()))
            for class_name, copies in self._classes()
            for copy in copies
        ]

    @property
    def text(self) -> str:
        return "\n".join([*self._lines, *self._footer, ""])

    def script(self) -> Script:
        self.twins, self.twin_numbers = [], {}
        try:
            return Script(self)
        except ValueError as error:
            raise UnsupportedError(f"its data can't be copied: {error}") from None

    def name_of(self, value: Any) -> str:
        """The global that holds a function, a class or an instance."""
        is_object = isinstance(value, Instance | Namespace)
        return f"<{id(value)}>" if is_object else self._names[id(value)]

    def name_for(self, value: Any, preferred: str) -> str:
        """The global for a value that a function reads by the name `preferred`."""
        is_record = isinstance(value, type) and value in self.snapshot.records
        if is_record or id(value) in self.snapshot.functions:
            return self._names[id(value)]
        place = self.snapshot.imports.get(value) if _is_routine(value) else None
        if place in (("builtins", preferred), ("functools", "cache")):
            return self._names.setdefault(id(value), place[1])
        # A name that some function binds may serve only where the user wrote it.
        key = preferred, id(value)
        if key not in self._names:
            name = self._name(key, preferred, is_own=True)
            if place:
                self._import(*place, name)
            else:
                self.variables.append((name, value))
        return self._names[key]

    def relocated(self, reason: str | None) -> tuple[str | None, tuple[Any, ...]]:
        """A reason of the engine's, and its file and line in the user's code if it has them."""
        text, found, place = (reason or "").rpartition(" (<cached>:")
        return (text, self.origins.get(int(place.partition(":")[0]), ())) if found else (reason, ())

    def relocated_shortcuts(self, shortcuts: list[tuple[str, int]]) -> list[tuple[str, int]]:
        return [(name, self.origins.get(line, ("", line))[1]) for name, line in shortcuts]

    def _write(self, function: Function, tree: ast.FunctionDef) -> None:
        """Put each statement on the line that it has in its file, where there is room."""
        definition = function.definition
        if tree is definition.node and definition.as_typed:
            lines: Lines = [*enumerate(definition.as_typed, tree.lineno)]
        else:
            lines = _printed(with_fields(tree, decorator_list=[]))
        if function.cached:
            lines.insert(0, (tree.lineno - 1, "@cache"))
        for number, line in lines:
            if number is not None:
                self._lines += [""] * (number - 1 - len(self._lines))
                self.origins[len(self._lines) + 1] = definition.filename, number
            self._lines.append(line)

    def _import(self, module: str, own: str, name: str) -> None:
        is_builtin = module == "builtins"
        line = f"{name} = {own}" if is_builtin else f"from {module} import {own} as {name}"
        self._footer.append(line)

    def _name(self, key: object, preferred: str, is_own: bool = False) -> str:
        name, count = preferred, 1
        while name in self._taken or name in self._bound and not (is_own and count == 1):
            count += 1
            name = f"{preferred}_{count}"
        self._taken.add(name)
        self._names[key] = name
        return name

    def _classes(self) -> list[tuple[str, list[Any]]]:
        """Define a class for each family, and one for modules. Give each with its instances."""
        families = self.snapshot.families.values()
        classes: list[tuple[str, list[Any]]]
        classes = [(self._class(it), [copy for _, copy in it.members]) for it in families]
        if self.snapshot.namespaces:
            self._footer.append(f"class {self._name(Namespace, 'module')}: pass")
            classes.append((self._names[Namespace], list(self.snapshot.namespaces)))
        return classes

    def _class(self, family: Family) -> str:
        """Lowering compares no dataclass, and reads only attributes of a class with `__bool__`."""
        name = self._name(family, _identifier(family.original))
        lines = ["__bool__ = None"] if family.defines(*CONTAINMENT) else ["pass"]
        for attribute, method in family.methods.items():
            function = self._names[id(getattr(method, "__func__", method))]
            if function != attribute and function in family.methods:
                # In the class's body, that name may by now mean the method.
                alias = self._name((family, attribute), function)
                self._footer.append(f"{alias} = {function}")
                function = alias
            is_static = isinstance(method, staticmethod)
            lines.append(f"{attribute} = {f'staticmethod({function})' if is_static else function}")
        if family.defines(*EQUALITY):
            self._footer.append("from dataclasses import dataclass\n@dataclass")
        self._footer.append("\n    ".join([f"class {name}:", *lines]))
        return name


def _is_routine(value: Any) -> bool:
    return callable(value) and not isinstance(value, Namespace)


def _identifier(kind: type) -> str:
    return kind.__name__ if kind.__name__.isidentifier() else "Class"


def _printed(tree: ast.stmt) -> Lines:
    from ast import unparse

    text = unparse(tree).strip()
    pairs = zip(_statements(parse(text).body[0]), _statements(tree))
    wanted = {new.lineno: old.lineno for new, old in pairs}
    return [(wanted.get(number), line) for number, line in enumerate(text.split("\n"), 1)]


def _statements(node: ast.AST) -> list[ast.stmt]:
    return [inner for inner in walk(node) if isinstance(inner, ast.stmt)]
