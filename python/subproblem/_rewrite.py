"""Rewrites a function's tree for the engine."""

from __future__ import annotations

import _ast as ast
import functools

from ._errors import UnsupportedError, locate
from ._helpers import EXACT_IN_FLOAT, INT64, SUM_OF_FLOATS, SUM_OF_NUMBERS
from ._keys import SCALARS
from ._kinds import Box, Constant, Module, Routine, boxes, scalars
from ._tree import with_fields

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ._program import Program

# Python may refuse to print an int of over 640 digits.
MOST_BITS = 2048

# The engine ignores the first two, so they stay as they are.
ANNOTATIONS = "annotation", "returns", "type_params"


class Rewriter:
    """Gives a function's tree the program's names, and takes out what the engine lacks.

    Whatever needs no change is shared with the original, up to the whole tree, so no node may be
    changed in place.
    """

    def __init__(self, program: Program, routine: Routine) -> None:
        self.program = program
        self.flow = program.flow
        self.routine = routine
        self.definition = routine.scope.definition
        self.line = routine.node.lineno

    def function(self) -> ast.FunctionDef:
        try:
            return self._function()
        except UnsupportedError as error:
            raise locate(error, self.definition.filename, self.line) from None

    def _function(self) -> ast.FunctionDef:
        node, body = self.definition.node, self.routine.scope.function.body
        keywords = body.__kwdefaults__ or {}
        defaults = [_literal(value) for value in body.__defaults__ or ()]
        kw_defaults = [
            _literal(keywords[it.arg]) if it.arg in keywords else None
            for it in node.args.kwonlyargs
        ]
        tree: ast.FunctionDef = with_fields(
            node,
            name=self.program.name_of(self.routine),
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
            case ast.Raise():
                return ast.Assert(ast.Constant(False))
            case ast.Assert(test):
                return (
                    with_fields(node, test=self._copy(test), msg=None) if __debug__ else ast.Pass()
                )
            case ast.AugAssign(ast.Name() as target, operator, value) if self._may_wrap(node):
                product = ast.BinOp(self._copy(target), operator, self._copy(value))
                return ast.Assign([self._copy(target)], self._checked(product))
            case ast.AugAssign() if node in self.flow.int64_quotients:
                raise UnsupportedError("it uses `/=` on NumPy's integers")
            case ast.AugAssign() if self._may_wrap(node):
                raise UnsupportedError("its int64 product may wrap around")
        return self._children(node)

    def _expression(self, node: ast.AST) -> Any:
        match node:
            case ast.Name(name):
                return with_fields(node, id=self._variable(name))
            case ast.Attribute():
                return self._attribute(node)
            case ast.Subscript(owner, ast.Tuple(path)) if self._is_of_array(node):
                return functools.reduce(ast.Subscript, map(self._copy, path), self._copy(owner))
            case ast.BinOp(left, operator, right) if node in self.flow.int64_quotients:
                exact = ast.Name(self.program.helper(EXACT_IN_FLOAT, "exact"))
                left, right = (ast.Call(exact, [self._copy(it)], []) for it in (left, right))
                return ast.BinOp(left, operator, right)
            case ast.BinOp() if self._may_wrap(node):
                return self._checked(self._children(node))
            case ast.Call() if self._may_wrap(node):
                raise UnsupportedError("its int64 product may wrap around")
            case ast.Call() if node in self.flow.float_sums:
                return self._compensated(node)
        return self._children(node)

    def _compensated(self, node: ast.Call) -> ast.expr:
        name = self.definition.mangle(getattr(node.func, "id", ""))
        if (
            self.routine.scope.function.variables.get(name) is not sum
            or name in self.definition.bound
        ):
            raise UnsupportedError("it passes `sum` around, and may `sum` floats")
        ints = [it for it in scalars(self.flow.float_sums[node]) if it.plain in (int, bool)]
        has_only_zeros = all(isinstance(it, Constant) and it.value == 0 for it in ints)
        text = SUM_OF_FLOATS if has_only_zeros else SUM_OF_NUMBERS
        helper = ast.Name(self.program.helper(text, "compensated_sum"))
        call: ast.Call = with_fields(self._children(node), func=helper)
        return call

    def _may_wrap(self, node: ast.AST) -> bool:
        return node in self.flow.wrapping_products and self.program.has_modulus

    def _checked(self, product: ast.expr) -> ast.expr:
        return ast.Call(ast.Name(self.program.helper(INT64, "int64")), [product], [])

    def _is_of_array(self, node: ast.AST) -> bool:
        owners = self.flow.owners.get(node, set())
        arrays = boxes(owners, "array")
        if arrays and len(arrays) < len(owners):
            raise UnsupportedError("it treats arrays and other containers alike")
        return bool(arrays)

    def _variable(self, name: str) -> str:
        variables = self.routine.scope.function.variables
        spelled = self.definition.mangle(name)
        if spelled not in variables:
            return name
        renamed = self.program.name_for(variables[spelled], spelled, is_own=True)
        if renamed != spelled and spelled in self.definition.bound:
            raise UnsupportedError(f"it uses the name `{name}` for two things")
        return renamed

    def _attribute(self, node: ast.Attribute) -> ast.expr:
        name = self.definition.mangle(node.attr)
        owners = self.flow.owners.get(node, set())
        meanings = {_meaning(owner, name) for owner in owners}
        if len(meanings) > 1:
            raise UnsupportedError(f"it reads `{name}` of unlike things")
        match meanings.pop() if meanings else None:
            case Module(namespace=namespace) if _is_path(node.value):
                return ast.Name(self.program.name_for(vars(namespace)[name], name))
            case ("field", int(position)):
                return ast.Subscript(self._copy(node.value), ast.Constant(position))
            case ("shape", int(dimensions)):
                return self._shape(self._copy(node.value), dimensions)
        attribute: ast.expr = with_fields(node, value=self._copy(node.value), attr=name)
        return attribute

    def _shape(self, array: ast.expr, dimensions: int) -> ast.expr:
        lengths: list[ast.expr] = []
        for _ in range(dimensions):
            lengths.append(ast.Call(ast.Name(self.program.name_for(len, "len")), [array], []))
            array = ast.Subscript(array, ast.Constant(0))
        return ast.Tuple(lengths)


def _without_type_parameters(node: ast.AST) -> dict[str, Any]:
    return {"type_params": []} if hasattr(node, "type_params") else {}


def _unless_same(literals: Sequence[Any], written: Sequence[Any]) -> Sequence[Any]:
    def shown(nodes: Sequence[Any]) -> list[object]:
        return [repr(it.value) if type(it) is ast.Constant else it for it in nodes]

    return written if shown(literals) == shown(written) else literals


def _meaning(owner: object, name: str) -> object:
    """What an attribute must be written as, if not as itself."""
    if isinstance(owner, Box) and name in owner.names:
        return "field", owner.names.index(name)
    if isinstance(owner, Box) and owner.form == "array":
        rows = boxes(owner.items)
        match _meaning(rows[0], name) if rows else ("shape", 0):
            case (_, int(inner)):
                return "shape", inner + 1
    return owner if isinstance(owner, Module) else None


def _is_path(node: ast.expr) -> bool:
    return isinstance(node, ast.Name) or isinstance(node, ast.Attribute) and _is_path(node.value)


def _literal(value: Any) -> ast.expr:
    if type(value) is tuple:
        return ast.Tuple([_literal(item) for item in value])
    if type(value) not in SCALARS:
        raise UnsupportedError(f"a parameter's default is a `{type(value).__name__}`")
    if type(value) is int and value.bit_length() > MOST_BITS:
        raise UnsupportedError("a parameter's default is too large")
    return ast.Constant(value)
