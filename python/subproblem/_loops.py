"""Foresees the calls of a driver such as `max(best(i) for i in range(n))`.

No other code runs between those calls, so the data can't change and need be checked only once.
"""

from __future__ import annotations

import _ast as ast
import builtins
import functools
from itertools import repeat

from ._keys import parts
from ._source import statement_of
from ._tree import walk

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import CodeType, FrameType
    from typing import Any

# These take every item, and change nothing on the way.
CONSUMERS = {name: vars(builtins)[name] for name in ("max", "min", "sum", "list", "tuple")}

COMPREHENSIONS = {"<genexpr>": ast.GeneratorExp, "<listcomp>": ast.ListComp}
RANGE_ITERATOR = type(iter(range(0)))
MOST_KEYS = 1 << 20


class Loop:
    """A comprehension whose item is one call, of which some arguments are its variable."""

    def __init__(
        self, callee: str, is_variable: list[bool], items: ast.expr, consumer: str | None
    ) -> None:
        self.callee = callee
        self.items = items
        self.is_variable = is_variable
        self.consumer = consumer


class Keys:
    """The keys of the calls that a loop over a range makes."""

    def __init__(self, template: tuple[int | None, ...], values: range) -> None:
        self.template = template
        """The arguments, with `None` for the loop's variable."""
        self.range = values

    def __iter__(self) -> Iterator[Any]:
        if len(self.template) == 1:
            return iter(self.range)
        return zip(*[self.range if it is None else repeat(it) for it in self.template])


class Ahead:
    """The calls that a running loop will make unless it is ended. Iterating gives those made."""

    def __init__(self, template: tuple[int | None, ...], source: Any) -> None:
        _, (whole,), position = source.__reduce__()
        self.keys = Keys(template, whole[position:][:MOST_KEYS])
        self._left = source.__length_hint__
        self._length: int = self._left()

    def __iter__(self) -> Iterator[Any]:
        made = self.keys.range[: self._length - self._left()]
        return iter(Keys(self.keys.template, made))


def calls_ahead(cached: object, key: Any, caller: FrameType) -> Ahead | None:
    """The calls that follow this one, if there are any and their arguments are all numbers."""
    loop = _loop_of(caller.f_code, caller.f_code.co_filename)
    if loop is None or _look_up(caller, loop.callee) is not cached:
        return None
    if loop.consumer and _look_up(caller.f_back, loop.consumer) is not CONSUMERS[loop.consumer]:
        return None
    if not _is_private(loop.items, caller.f_back):
        return None
    source = caller.f_locals.get(".0")
    args = parts(key)
    is_numeric = len(args) == len(loop.is_variable) and all(type(it) in (int, bool) for it in args)
    if not is_numeric or type(source) is not RANGE_ITERATOR:
        return None
    template = tuple(None if varies else it for it, varies in zip(args, loop.is_variable))
    ahead = Ahead(template, source)
    return ahead if ahead.keys.range else None


@functools.lru_cache(maxsize=256)
def _loop_of(code: CodeType, _filename: str) -> Loop | None:
    kind = COMPREHENSIONS.get(code.co_name)
    found = statement_of(code) if kind else None
    if kind is None or found is None:
        return None
    statement, _ = found
    nodes = [it for it in walk(statement) if type(it) is kind]
    match [it for it in nodes if getattr(it, "lineno", None) == code.co_firstlineno]:
        case [ast.ListComp() as node]:
            return _simple(node, None)
        case [ast.GeneratorExp() as node] if consumer := _consumer(statement, node):
            return _simple(node, consumer)
    return None


def _simple(node: ast.ListComp | ast.GeneratorExp, consumer: str | None) -> Loop | None:
    match node.elt, node.generators:
        case ast.Call(ast.Name(callee), args, []), [
            ast.comprehension(ast.Name(name), items, [], 0)
        ]:
            is_variable = [isinstance(it, ast.Name) and it.id == name for it in args]
            if any(is_variable) and all(isinstance(it, ast.Name | ast.Constant) for it in args):
                return Loop(callee, is_variable, items, consumer)
    return None


def _consumer(statement: ast.stmt, generator: ast.GeneratorExp) -> str | None:
    for node in walk(statement):
        match node:
            case ast.Call(ast.Name(name), [only], keywords) if only is generator:
                is_plain = all(keyword.arg == "default" for keyword in keywords)
                return name if is_plain and name in CONSUMERS else None
    return None


def _is_private(items: ast.expr, frame: FrameType | None) -> bool:
    """Whether nothing but the loop can advance its iterator."""
    match items:
        case ast.Name(name):
            return type(_look_up(frame, name)) is range
        case ast.Call(ast.Name(name)):
            return any(_look_up(frame, name) is it for it in (range, reversed))
    return False


def _look_up(frame: FrameType | None, name: str) -> object:
    scopes = (frame.f_locals, frame.f_globals, frame.f_builtins) if frame else ()
    return next((scope[name] for scope in scopes if name in scope), None)
