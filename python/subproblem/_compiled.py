"""Runs a whole function on the engine: its loops, and the recursions that are defined inside it.

The engine works on a copy of the data, and prints to a buffer. Only when the call has succeeded are
its changes to lists and dicts made to the originals, so Python can always run it instead.
"""

from __future__ import annotations

import _ast as ast

from ._errors import EngineError, UnsupportedError, locate
from ._handover import step_aside
from ._keys import split
from ._native import Engine, is_same
from ._program import Program
from ._snapshot import Snapshot
from ._values import FrozenSet

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._cached import Settings

# The interpreter has these, but not on Python's own streams and objects.
UNSHARED = {"input", "open", "exit", "quit", "id", "hash"}


def run(function: Callable[..., Any], key: Any, settings: Settings) -> tuple[Any, bool] | None:
    """A call's value and whether anything was compiled for it, unless Python is to run it."""
    try:
        return _run(function, key, settings)
    except RecursionError:
        refusal = UnsupportedError("its code, its data or its caller is too deeply nested")
    except UnsupportedError as error:
        refusal = error.with_traceback(None)
    step_aside(function, settings, refusal, "runs")
    return None


class Raised(Exception):
    """The call raised in the engine. If it does so in Python too, the engine is not to blame."""

    def __init__(self, refusal: UnsupportedError) -> None:
        self.refusal = refusal


def _run(function: Callable[..., Any], key: Any, settings: Settings) -> tuple[Any, bool]:
    snapshot = Snapshot()
    root, copy = snapshot.function_of(function), snapshot.freeze(key)
    snapshot.complete()
    _check(snapshot)
    program = Program(snapshot, ())

    def originals() -> list[Any]:
        return [snapshot.originals.get(id(twin), twin) for twin in program.twins]

    try:
        engine = Engine(program.script(), settings, True)
        name = program.name_of(root.copy)
        value, printed, contents, has_compiled = engine.run(program, name, split(copy), originals)
    except ValueError as error:
        raise UnsupportedError(f"an argument can't be copied: {error}") from None
    except EngineError as error:
        kind, message, line = error.args
        place = program.origins.get(line, (root.definition.filename, root.definition.node.lineno))
        refusal = locate(UnsupportedError(message), *place)
        raise Raised(refusal) if kind == "raised" else refusal from None
    if any(isinstance(old, set) and old != new for old, new in contents):
        raise UnsupportedError("it changes a set that outlives the call")
    for old, new in contents:
        _update(old, new)
    print(printed, end="")
    return value, has_compiled


def _update(container: Any, content: Any) -> None:
    if type(container) is list:
        if not is_same(tuple(content), tuple(container)):
            container[:] = content
    elif isinstance(container, dict) and not is_same((*content.items(),), (*container.items(),)):
        container.clear()
        dict.update(container, content)


def _check(snapshot: Snapshot) -> None:
    """Refuse what the interpreter would do otherwise than Python, or could not carry back."""
    snapshot.require_plain_objects()
    if snapshot.has_numpy:
        raise UnsupportedError("it reads NumPy's arrays or numbers; use `.tolist()`")
    if used := {name for _, name in snapshot.imports.values()} & UNSHARED:
        raise UnsupportedError(f"it uses `{min(used)}`")
    for copy in snapshot.copies.values():
        if isinstance(copy, FrozenSet) and not copy.can_be_rebuilt():
            raise UnsupportedError("it reads a set whose order can't be copied; use a sorted list")
    for function in snapshot.functions.values():
        definition = function.definition
        if function.cached:
            name = function.cached.__name__
            raise UnsupportedError(
                f"it calls `{name}`, which is cached outside it; define it inside"
            )
        for node in definition.nodes:
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    reason = "it sets an attribute"
                case ast.Global(names) | ast.Nonlocal(names) if definition.is_outer(names):
                    reason = "it assigns to a variable that outlives the call"
                case _:
                    continue
            raise UnsupportedError(reason, definition.filename, node.lineno)
