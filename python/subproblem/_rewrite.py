"""Gives a function's tree the program's names, and takes out what the engine has no use for."""

from __future__ import annotations

import _ast as ast

from ._errors import UnsupportedError, locate
from ._keys import SCALARS
from ._source import ANNOTATIONS, with_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ._program import Program
    from ._copies import Function

# Python may refuse to print an int of over 640 digits.
MOST_BITS = 2048


class Rewriter:
    """Whatever needs no change is shared with the original, so no node may be changed in place."""

    def __init__(self, program: Program, function: Function) -> None:
        self.program = program
        self.source = function
        self.definition = function.definition
        self.line = function.definition.node.lineno

    def function(self) -> ast.FunctionDef:
        try:
            return self._function()
        except UnsupportedError as error:
            raise locate(error, self.definition.filename, self.line) from None

    def _function(self) -> ast.FunctionDef:
        node, body = self.definition.node, self.source.body
        keywords = body.__kwdefaults__ or {}
        defaults = [_literal(value) for value in body.__defaults__ or ()]
        kw_defaults = [
            _literal(keywords[it.arg]) if it.arg in keywords else None
            for it in node.args.kwonlyargs
        ]
        tree: ast.FunctionDef = with_fields(
            node,
            name=self.program.name_of(self.source.copy),
            args=with_fields(
                node.args,
                defaults=_unless_same(defaults, node.args.defaults),
                kw_defaults=_unless_same(kw_defaults, node.args.kw_defaults),
            ),
            body=self._copy(node.body),
            **_without_type_parameters(node),
        )
        return tree

    def _children(self, node: Any) -> Any:
        fields = [it for it in node._fields if it not in ANNOTATIONS]
        changes = {field: self._copy(getattr(node, field)) for field in fields}
        return with_fields(node, **changes, **_without_type_parameters(node))

    def _copy(self, node: Any) -> Any:
        if isinstance(node, list):
            return [self._copy(item) for item in node]
        if not isinstance(node, ast.AST):
            return node
        if not isinstance(node, ast.stmt):
            return self._expression(node)
        self.line = node.lineno
        statement = self._statement(node)
        statement.lineno = node.lineno
        return statement

    def _statement(self, node: ast.stmt) -> Any:
        match node:
            case ast.Raise() if not self.definition.catches:
                return ast.Assert(ast.Constant(False))
            case ast.Assert() if not __debug__:
                return ast.Pass()
            case ast.Assert(test) if not self.definition.catches:
                return with_fields(node, test=self._copy(test), msg=None)
            case ast.Global(names) | ast.Nonlocal(names) if self.definition.is_outer(names):
                return ast.Global([self._variable(name) for name in names])
        return self._children(node)

    def _expression(self, node: ast.AST) -> Any:
        match node:
            case ast.Name(name):
                return with_fields(node, id=self._variable(name))
            case ast.Attribute(value, name):
                return with_fields(node, value=self._copy(value), attr=self.definition.mangle(name))
        return self._children(node)

    def _variable(self, name: str) -> str:
        spelled = self.definition.mangle(name)
        if spelled not in self.source.variables:
            return name
        renamed = self.program.name_for(self.source.variables[spelled], spelled)
        if renamed != spelled and spelled in self.definition.bound:
            raise UnsupportedError(f"it uses the name `{name}` for two things")
        return renamed


def _without_type_parameters(node: ast.AST) -> dict[str, Any]:
    return {"type_params": []} if hasattr(node, "type_params") else {}


def _unless_same(literals: Sequence[Any], written: Sequence[Any]) -> Sequence[Any]:
    def shown(nodes: Sequence[Any]) -> list[object]:
        return [repr(it.value) if type(it) is ast.Constant else it for it in nodes]

    return written if shown(literals) == shown(written) else literals


def _literal(value: Any) -> ast.expr:
    if type(value) is tuple:
        return ast.Tuple([_literal(item) for item in value])
    if type(value) not in SCALARS:
        raise UnsupportedError(f"a parameter's default is a `{type(value).__name__}`")
    if type(value) is int and value.bit_length() > MOST_BITS:
        raise UnsupportedError("a parameter's default is too large")
    return ast.Constant(value)
