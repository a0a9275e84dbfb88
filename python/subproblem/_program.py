"""Writes the functions of a snapshot as one flat module for the engine."""

from __future__ import annotations

import _ast as ast
import builtins
import functools

from ._errors import UnsupportedError
from ._keys import is_array
from ._kinds import Routine, boxes
from ._native import Script
from ._rewrite import Rewriter
from ._snapshot import Instance, Namespace, numpy_kind
from ._tree import parse, unparse, walk, with_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._flow import Flow
    from ._snapshot import Family

    Lines = list[tuple[int | None, str]]
    """Each with its number in the user's file, if it has one."""


class Program:
    """The text, and the globals that must be set once it has run."""

    def __init__(self, flow: Flow) -> None:
        self.flow = flow
        self.routines = [routine for routine in flow.routines if routine.is_outer]
        self.routines.sort(key=lambda routine: routine.node.lineno)
        self.globals: dict[str, Any] = {}
        self.origins: dict[int, tuple[str, int]] = {}
        """The file and the line that each statement of the text came from."""
        self._footer: list[str] = []
        self._taken = {"cache", *vars(builtins)}
        self._names: dict[object, str] = {}
        definitions = [routine.scope.definition for routine in self.routines]
        self._bound: set[str] = set().union(*(it.bound for it in definitions))
        for routine in self.routines:
            function = routine.scope.function
            definition = routine.scope.definition
            self._name(id(function.copy), definition.mangle(definition.node.name))
        self._trees = [Rewriter(self, routine).function() for routine in self.routines]
        classes = [self._class(family) for family in flow.snapshot.families.values()]
        self._footer += classes
        self._lines: list[str] = []
        for routine, tree in zip(self.routines, self._trees):
            self._write(routine, tree)

    @property
    def text(self) -> str:
        return "\n".join([*self._lines, *self._footer, ""])

    def _write(self, routine: Routine, tree: ast.FunctionDef) -> None:
        """Put each statement on the line that it has in its file, where there is room."""
        definition = routine.scope.definition
        if routine.cached and takes_list(routine) and self._is_method(routine):
            # The engine's `cache` refuses a list. It memoises a pure recursion without one, but
            # sees that `self.f` is a recursion only if `f` is defined in a class.
            holder = parse(f"class {self._name(tree, 'Holder')}: pass").body[0]
            vars(holder).update(body=[with_fields(tree, decorator_list=[])], lineno=tree.lineno - 1)
            self._footer.insert(0, f"{tree.name} = {self._names[tree]}.{tree.name}")
            lines = _printed(holder)
        elif tree is definition.node and definition.as_typed:
            lines = [*enumerate(definition.as_typed, tree.lineno)]
        else:
            lines = _printed(with_fields(tree, decorator_list=[]))
        if routine.cached and not takes_list(routine):
            lines.insert(0, (tree.lineno - 1, "@cache"))
        for number, line in lines:
            if number is not None:
                self._lines += [""] * (number - 1 - len(self._lines))
                self.origins[len(self._lines) + 1] = definition.filename, number
            self._lines.append(line)

    @functools.cached_property
    def has_modulus(self) -> bool:
        return any(type(node) is ast.Mod for it in self.routines for node in walk(it.node))

    def _is_method(self, routine: Routine) -> bool:
        families = self.flow.snapshot.families.values()
        methods = (method for family in families for method in family.methods.values())
        return any(getattr(it, "__func__", it) is routine.scope.function.copy for it in methods)

    def script(self) -> Script:
        instances = [
            (_instance_name(copy), self._names[family], list(vars(copy).items()))
            for family in self.flow.snapshot.families.values()
            for _, copy in family.members
        ]
        try:
            return Script(self.text, list(self.globals.items()), instances, self.translate)
        except ValueError as error:
            raise UnsupportedError(f"its data can't be copied: {error}") from None

    def translate(self, value: Any) -> Any:
        """What the engine is given for a value that isn't plain: a global's name, or data."""
        if isinstance(value, Instance):
            return _instance_name(value)
        if is_array(value) or numpy_kind(type(value)):
            return value.tolist()
        if id(value) not in self._names:
            raise UnsupportedError("its data holds a builtin, a module or an uncalled function")
        return self._names[id(value)]

    def name_of(self, routine: Routine) -> str:
        return self._names[id(routine.scope.function.copy)]

    def name_for(self, value: Any, preferred: str, is_own: bool = False) -> str:
        """The global for a value. `is_own` says that a function already reads it by that name."""
        if id(value) in self.flow.snapshot.functions:
            if id(value) not in self._names:
                raise UnsupportedError(f"it reads the function `{preferred}` but never calls it")
            return self._names[id(value)]
        if isinstance(value, Namespace):
            raise UnsupportedError(f"it passes `{preferred}` around")
        own = getattr(value, "__name__", None) if callable(value) else None
        if (
            own == preferred
            and value.__module__ == "builtins"
            and (is_own or own not in self._bound)
        ):
            return preferred
        # A name that some function binds may serve only where the user wrote it.
        key = preferred, id(value), is_own and preferred in self._bound
        if key not in self._names:
            name = self._name(key, preferred, is_own)
            if callable(value):
                self._import(value, name)
            else:
                self.globals[name] = value
        return self._names[key]

    def helper(self, text: str, preferred: str) -> str:
        """The name of a definition, such as one of `_helpers`, which is added to the program."""
        if text not in self._names:
            self._footer.append(text.format(name=self._name(text, preferred)))
        return self._names[text]

    def _import(self, value: Any, name: str) -> None:
        module, own = value.__module__.lstrip("_"), value.__name__
        is_builtin = module == "builtins"
        self._footer.append(
            f"{name} = {own}" if is_builtin else f"from {module} import {own} as {name}"
        )

    def _name(self, key: object, preferred: str, is_own: bool = False) -> str:
        name, count = preferred, 1
        while name in self._taken or name in self._bound and not (is_own and count == 1):
            count += 1
            name = f"{preferred}_{count}"
        self._taken.add(name)
        self._names[key] = name
        return name

    def _class(self, family: Family) -> str:
        name = family.original.__name__
        lines = [f"class {self._name(family, name if name.isidentifier() else 'Class')}:"]
        for attribute, method in family.methods.items():
            function = self._names.get(id(getattr(method, "__func__", method)))
            if function is None:
                raise UnsupportedError(f"it reads the method `{attribute}` but never calls it")
            if function != attribute and function in family.methods:
                # In the class's body, that name may by now mean the method.
                function = self.helper(f"{{name}} = {function}", function)
            is_static = isinstance(method, staticmethod)
            lines.append(f"{attribute} = {f'staticmethod({function})' if is_static else function}")
        return "\n    ".join(lines if family.methods else [*lines, "pass"])


def _instance_name(copy: Instance) -> str:
    return f"<{id(copy)}>"


def takes_list(routine: Routine) -> bool:
    return any(boxes(kinds, "list", "array") for kinds in routine.parameters.values())


def _printed(tree: ast.stmt) -> Lines:
    text = unparse(tree).strip()
    pairs = zip(_statements(parse(text).body[0]), _statements(tree))
    wanted = {new.lineno: old.lineno for new, old in pairs}
    return [(wanted.get(number), line) for number, line in enumerate(text.split("\n"), 1)]


def _statements(node: ast.AST) -> list[ast.stmt]:
    return [inner for inner in walk(node) if isinstance(inner, ast.stmt)]
