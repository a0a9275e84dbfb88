"""Proves that the engine would do what Python does, by finding the kinds of every expression.

It ignores the order of statements, so a variable has every kind that is ever assigned to it. A
function passes if it changes only what it made, and does nothing in which the engine differs from
CPython: the order of a set, `is`, a class's special methods, NumPy's narrow arithmetic.
"""

from __future__ import annotations

import _ast as ast

from ._domain import Arguments, Domain
from ._errors import UnsupportedError, locate
from ._kinds import (
    BOOL,
    INT,
    NONE,
    STR,
    Box,
    Builtin,
    Constant,
    Module,
    Record,
    Routine,
    Scalar,
    boxes,
    check_comparable,
    check_printable,
    check_truth,
    compared,
    has_numpy,
    iterated,
    refuse,
    scalars,
    within,
)
from ._library import call, call_method, check_indexes, is_known
from ._tree import unparse

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ._kinds import Kind, Kinds

CONSTRUCTS = {
    "Global": "`global`",
    "Try": "`try`",
    "TryStar": "`try`",
    "With": "`with`",
    "Match": "`match`",
    "Import": "`import`",
    "ImportFrom": "`import`",
    "ClassDef": "`class`",
    "Yield": "`yield`",
    "YieldFrom": "`yield`",
}


class Flow(Domain):
    """The analysis of all the functions that some calls reach."""

    owners: dict[ast.AST, Kinds]
    """For each attribute and subscript, the kinds of what it is taken from."""

    def run(self) -> None:
        self.has_grown = True
        while self.has_grown:
            self.has_grown = False
            self.owners = {}
            for routine in self.routines:
                Walker(self, routine).walk()


class Walker:
    """One pass over one function."""

    def __init__(self, flow: Flow, routine: Routine) -> None:
        self.flow = flow
        self.routine = routine
        self.scope = routine.scope
        self.line = routine.node.lineno

    def walk(self) -> None:
        try:
            self._walk()
        except UnsupportedError as error:
            raise locate(error, self.scope.definition.filename, self.line) from None

    def _walk(self) -> None:
        routine = self.routine
        for name, kinds in routine.parameters.items():
            if routine.cached:
                _check_state(kinds)
            self.flow.add(self.scope.variable(name), kinds)
        if isinstance(routine.node, ast.Lambda):
            self._return(self.value(routine.node.body))
        else:
            self.block(routine.node.body)
            self._return({NONE})

    def _return(self, kinds: Kinds) -> None:
        if self.routine.cached:
            _check_result(kinds)
        self.flow.add(self.routine.results, kinds)

    def block(self, statements: list[ast.stmt]) -> None:
        for statement in statements:
            self.line = statement.lineno
            self.statement(statement)

    def statement(self, node: ast.stmt) -> None:
        match node:
            case ast.Return(value):
                self._return(self.value(value) if value else {NONE})
            case ast.Assign(targets, value):
                kinds = self.value(value)
                for target in targets:
                    self.assign(target, kinds)
            case ast.AnnAssign(target=target, value=value):
                self.assign(target, self.value(value) if value else set())
            case ast.AugAssign():
                self._update(node)
            case ast.If(test, body, orelse) | ast.While(test, body, orelse):
                check_truth(self.value(test))
                self.block(body + orelse)
            case ast.For(target, items, body, orelse):
                self.assign(target, iterated(self.value(items)))
                self.block(body + orelse)
            case ast.Expr(value):
                self.value(value)
            case ast.Assert(test):
                check_truth(self.value(test))
            case ast.Delete(targets):
                for target in targets:
                    self.assign(target, set())
            case ast.FunctionDef(name=name, decorator_list=[]):
                self.flow.add(self.scope.variable(name), self._define(node))
            case ast.FunctionDef():
                raise UnsupportedError("it defines a decorated function")
            case ast.Nonlocal(names):
                if self.scope.definition.free.intersection(
                    map(self.scope.definition.mangle, names)
                ):
                    raise UnsupportedError("it assigns to a variable that outlives the call")
            # Python itself runs any call that raises, so what is raised doesn't matter.
            case ast.Pass() | ast.Break() | ast.Continue() | ast.Raise():
                pass
            case _:
                raise _unknown(node)

    def _update(self, node: ast.AugAssign) -> None:
        old, operand = self.value(node.target), self.value(node.value)
        lists: Kinds = set(boxes(old, "list"))
        if lists and (has_numpy(operand) or boxes(operand, "array")):
            raise UnsupportedError("it does NumPy's arithmetic on a list")
        if lists:
            self.flow.change(lists, iterated(operand))
        new = self.flow.binary(node, type(node.op), old - lists, operand)
        self.assign(node.target, new | lists)

    def assign(self, target: ast.expr, kinds: Kinds) -> None:
        match target:
            case ast.Name(name):
                self.flow.add(self.scope.variable(name), kinds)
            case ast.Tuple(targets) | ast.List(targets):
                self._unpack(targets, kinds)
            case ast.Subscript(owner, ast.Slice() as bounds):
                self._bounds(bounds)
                self.flow.change(self.value(owner), iterated(kinds))
            case ast.Subscript(owner, index):
                self.flow.change(self.value(owner), kinds, self.value(index))
            case _:
                raise UnsupportedError("it assigns to an attribute")

    def _unpack(self, targets: list[ast.expr], kinds: Kinds) -> None:
        is_exact = not any(isinstance(target, ast.Starred) for target in targets)
        matching = [box for box in boxes(kinds) if is_exact and len(box.fields) == len(targets)]
        items = iterated(kinds.difference(matching))
        for position, target in enumerate(targets):
            if isinstance(target, ast.Starred):
                self.assign(target.value, self.flow.box(target, "list", items))
            else:
                self.assign(target, items.union(*(box.fields[position] for box in matching)))

    def _define(self, node: ast.FunctionDef | ast.Lambda) -> Kinds:
        routine = self.flow.intern((self.scope, node), lambda: Routine(self.scope, node))
        defaults = [*zip(routine.positional[::-1], node.args.defaults[::-1])]
        keywords = zip(node.args.kwonlyargs, node.args.kw_defaults)
        for name, default in defaults + [(it.arg, value) for it, value in keywords if value]:
            self.flow.add(routine.parameters[name], self.value(default))
        return {routine}

    def value(self, node: ast.expr) -> Kinds:
        """The kinds of an expression, in a set that the caller may keep."""
        match node:
            case ast.Name(name):
                return self._name(name)
            case ast.Constant(value):
                return self.flow.constant(value)
            case ast.BinOp(left, operator, right):
                return self.flow.binary(node, type(operator), self.value(left), self.value(right))
            case ast.UnaryOp():
                return self._unary(node)
            case ast.Compare():
                return self._compare(node)
            case ast.BoolOp(_, operands):
                kinds: Kinds = set().union(*map(self.value, operands))
                check_truth(kinds)
                return kinds
            case ast.IfExp(test, body, orelse):
                check_truth(self.value(test))
                return self.value(body) | self.value(orelse)
            case ast.NamedExpr(target, value):
                self.assign(target, kinds := self.value(value))
                return kinds
            case ast.Call():
                return self._call(node)
            case ast.Subscript():
                return self._subscript(node)
            case ast.Attribute(owner):
                return self._attribute(node, self.value(owner))
            case ast.Lambda():
                return self._define(node)
            case ast.JoinedStr(pieces):
                check_printable(set().union(*map(self.value, pieces)))
                return {STR}
            case ast.FormattedValue(value, _, specification):
                return self.value(value) | (self.value(specification) if specification else set())
        return self._display(node)

    def _display(self, node: ast.expr) -> Kinds:
        for clause in getattr(node, "generators", ()):
            self.assign(clause.target, iterated(self.value(clause.iter)))
            for test in clause.ifs:
                check_truth(self.value(test))
        match node:
            case ast.Tuple(items) if not any(isinstance(it, ast.Starred) for it in items):
                return self.flow.fields(node, [self.value(item) for item in items])
            case ast.Tuple(items) | ast.List(items) | ast.Set(items):
                kinds: Kinds = set().union(*map(self._item, items))
                return self.flow.box(node, type(node).__name__.lower(), kinds)
            case ast.ListComp(item):
                return self.flow.box(node, "list", self.value(item))
            case ast.SetComp(item):
                return self.flow.box(node, "set", self.value(item))
            case ast.GeneratorExp(item):
                return self.flow.box(node, "iterator", self.value(item))
            case ast.DictComp(key, value):
                return self.flow.box(node, "dict", self.value(value), self.value(key))
            case ast.Dict(keys, values) if all(keys):
                known: Kinds = set().union(*(self.value(key) for key in keys if key))
                return self.flow.box(node, "dict", set().union(*map(self.value, values)), known)
        raise _unknown(node)

    def _item(self, node: ast.expr) -> Kinds:
        if isinstance(node, ast.Starred):
            return iterated(self.value(node.value))
        return self.value(node)

    def _name(self, name: str) -> Kinds:
        kinds = set(self.scope.variable(name))
        name = self.scope.definition.mangle(name)
        if name in self.scope.definition.free:
            kinds |= self._outer(self.flow.snapshot.variable(self.scope.function, name))
        return kinds

    def _outer(self, value: object) -> Kinds:
        kinds = self.flow.of_value(value)
        for kind in kinds:
            if isinstance(kind, Builtin) and not is_known(kind):
                raise UnsupportedError(f"it uses `{kind.name}`")
        return kinds

    def _unary(self, node: ast.UnaryOp) -> Kinds:
        operand = self.value(node.operand)
        if isinstance(node.op, ast.Not):
            check_truth(operand)
            return {BOOL}
        constants = [it for it in operand if isinstance(it, Constant) and type(node.op) is ast.USub]
        negated = [self.flow.constant(-constant.value) for constant in constants]
        return self.flow.signed(node, operand.difference(constants)).union(*negated)

    def _compare(self, node: ast.Compare) -> Kinds:
        nodes = [node.left, *node.comparators]
        operands = [self.value(operand) for operand in nodes]
        results: Kinds = set()
        for at, operator in enumerate(node.ops):
            left, right = operands[at : at + 2]
            if isinstance(operator, ast.Is | ast.IsNot):
                _check_identity(nodes[at : at + 2], left, right)
                results.add(BOOL)
            elif isinstance(operator, ast.In | ast.NotIn):
                check_comparable(left | iterated(right, in_order=False))
                results.add(BOOL)
            else:
                check_comparable(left | right)
                results |= compared(type(operator), left, right)
        return results

    def _call(self, node: ast.Call) -> Kinds:
        arguments = Arguments(node)
        is_spread = False
        for argument in node.args:
            is_spread |= isinstance(argument, ast.Starred)
            if is_spread:
                arguments.rest |= self._item(argument)
            else:
                arguments.positional.append(self.value(argument))
        for keyword in node.keywords:
            if keyword.arg is None:
                raise UnsupportedError("it passes `**` arguments")
            arguments.keywords[keyword.arg] = self.value(keyword.value)
        if not isinstance(node.func, ast.Attribute):
            return call(self.flow, self.value(node.func), arguments)
        owners = self.value(node.func.value)
        plain: Kinds = {owner for owner in owners if isinstance(owner, Scalar | Box)}
        results = call(self.flow, self._attribute(node.func, owners - plain), arguments)
        self._note(node.func, plain)
        for owner in plain:
            results |= call_method(self.flow, owner, node.func.attr, arguments)
        return results

    def _note(self, node: ast.AST, owners: Kinds) -> None:
        self.flow.owners.setdefault(node, set()).update(owners - {NONE})

    def _attribute(self, node: ast.Attribute, owners: Kinds) -> Kinds:
        self._note(node, owners)
        name = self.scope.definition.mangle(node.attr)
        return set().union(*(self._attribute_of(node, owner, name) for owner in owners - {NONE}))

    def _attribute_of(self, node: ast.AST, owner: Kind, name: str) -> Kinds:
        match owner:
            case Record():
                return self.flow.attribute(owner, name)
            case Module():
                return self._outer(self.flow.snapshot.member(owner.namespace, name))
            case Box() if name in owner.names:
                return owner.fields[owner.names.index(name)]
            case Box(form="array") if name == "shape":
                return self.flow.box(node, "tuple", {INT})
        raise refuse(f"reads `{name}` of", owner)

    def _bounds(self, node: ast.Slice) -> None:
        for bound in node.lower, node.upper, node.step:
            check_indexes(self.value(bound) if bound else set())

    def _subscript(self, node: ast.Subscript) -> Kinds:
        owners = self.value(node.value)
        self._note(node, owners)
        for owner in owners:
            if not isinstance(owner, Scalar | Box) or has_numpy([owner]):
                raise refuse("takes a subscript of", owner)
        if isinstance(node.slice, ast.Slice):
            self._bounds(node.slice)
            return set().union(*(self._slice(node, owner) for owner in owners))
        path = [node.slice]
        if isinstance(node.slice, ast.Tuple) and boxes(owners, "array"):
            path = node.slice.elts
        for index in path:
            kinds = self.value(index)
            owners = set().union(*(_item_of(owner, index, kinds) for owner in owners))
        return owners

    def _slice(self, node: ast.AST, owner: Kind) -> Kinds:
        if isinstance(owner, Box) and owner.form != "array":
            return self.flow.box(node, owner.form, set(owner.items))
        return {owner}


def _item_of(owner: Kind, node: ast.expr, index: Kinds) -> Kinds:
    if not isinstance(owner, Box):
        if has_numpy([owner]):
            raise refuse("takes a subscript of", owner)
        check_indexes(index)
        return {STR} if owner is STR else set()
    if owner.form == "dict":
        check_comparable(index, "hashes")
        return owner.items
    check_indexes(index)
    if owner.form == "array" and any(it.plain is not int for it in scalars(index)):
        raise UnsupportedError("it indexes an array with something other than an integer")
    match node:
        case ast.Constant(int(position)) if position < len(owner.fields):
            return owner.fields[position]
    return owner.items


def _check_identity(nodes: list[ast.expr], left: Kinds, right: Kinds) -> None:
    """`is` is safe with a singleton, or between instances."""
    singletons = [node.value for node in nodes if isinstance(node, ast.Constant)]
    if any(value is None for value in singletons):
        return
    if any(type(value) is bool for value in singletons) and not has_numpy(left | right):
        return
    if not any(
        all(kind is NONE or isinstance(kind, Record) for kind in it) for it in (left, right)
    ):
        raise UnsupportedError("it compares with `is`")


def _check_state(kinds: Kinds) -> None:
    """A list of the data may be an argument too, though not inside a tuple."""
    for kind in kinds:
        if isinstance(kind, Box) and kind.is_data and kind.form in ("list", "array"):
            continue
        check_comparable({kind}, "is called with")
        for box in boxes(within([kind]), "list", "dict", "set"):
            if box.form != "set":
                raise UnsupportedError(
                    f"it is called with a {box.form} that isn't passed down as is"
                )
            if box.is_data:
                raise refuse("is called with", box)


def _check_result(kinds: Kinds) -> None:
    """Python shares a cached result among its callers, so it must be immutable."""
    for kind in within(kinds):
        if not (isinstance(kind, Scalar) or boxes([kind], "tuple")):
            raise refuse("returns", kind)
        if isinstance(kind, Box) and kind.names:
            raise UnsupportedError("it returns a named tuple")


def _unknown(node: ast.AST) -> UnsupportedError:
    construct = CONSTRUCTS.get(type(node).__name__) or f"`{unparse(node).splitlines()[0]}`"
    return UnsupportedError(f"it uses {construct}")
