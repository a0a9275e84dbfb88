"""Runs a whole function on the engine: its loops, and the recursions that are defined inside it.

The engine works on a copy of the data, and prints to a buffer. Only when the call has succeeded are
its changes to lists and dicts made to the originals, so Python can always run it instead.
"""

from __future__ import annotations

import _ast as ast
import functools

from ._errors import EngineError, UnsupportedError, locate
from ._handover import step_aside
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

# Its streams and the names of its functions are its own too, however they are reached.
UNSHARED_MEMBERS = {"stdin", "stderr", "__name__"}

# Starting the engine takes a millisecond. So after a call that was too small to compile anything,
# Python gets those whose arguments are each at most this many times as large.
GROWTH = 2


def wrap(function: Callable[..., Any], settings: Settings) -> Callable[..., Any]:
    if not callable(function):
        raise TypeError("the first argument must be callable")
    small: list[int] = []
    is_refused = False

    @functools.wraps(function)
    def wrapper(*args: Any, **keywords: Any) -> Any:
        nonlocal small, is_refused
        sizes = [*map(_size, (*args, *keywords.values()))]
        is_alike = len(sizes) == len(small) and any(sizes)
        if is_refused or is_alike and all(new <= GROWTH * old for new, old in zip(sizes, small)):
            return function(*args, **keywords)
        try:
            value, has_compiled = _run(function, args, keywords, settings)
            small = sizes if settings.waits and not has_compiled else small
            return value
        except RecursionError:
            refusal = UnsupportedError("its code, its data or its caller is too deeply nested")
        except UnsupportedError as error:
            refusal = error.with_traceback(None)
        # If Python raises too, the engine is not to blame.
        answer = [function(*args, **keywords)] if type(refusal) is Raised else []
        step_aside(function, settings, refusal, "runs in Python")
        is_refused = True
        return answer[0] if answer else function(*args, **keywords)

    vars(wrapper)["_compiles"] = function
    return wrapper


def _size(argument: Any) -> int:
    if type(argument) is int:
        return abs(argument)
    return len(argument) if type(argument) in (list, tuple, str, dict, set) else 0


class Raised(UnsupportedError):
    """The call raised an exception in the engine."""


def _run(function: Callable[..., Any], args: Any, keywords: Any, settings: Settings) -> Any:
    snapshot = Snapshot()
    root, call = snapshot.function_of(function), snapshot.freeze((args, [*keywords.items()]))
    snapshot.complete()
    _check(snapshot)
    program = Program(snapshot, ())

    def originals() -> list[Any]:
        return [snapshot.originals.get(id(twin), twin) for twin in program.twins]

    try:
        engine = Engine(program.script(), settings, runs=True, notes_reads=False)
        name = program.name_of(root.copy)
        value, printed, contents, has_compiled = engine.run(program, name, call, originals)
    except EngineError as error:
        kind, message, line = error.args
        place = program.origins.get(line, (root.definition.filename, root.definition.node.lineno))
        raise locate((Raised if kind == "raised" else UnsupportedError)(message), *place) from None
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
        # The caller may be iterating over it, and clearing could move its keys.
        if not is_same((*content,)[: len(container)], (*container,)):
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
    catches = any(function.definition.catches for function in snapshot.functions.values())
    for function in snapshot.functions.values():
        definition = function.definition
        if cached := function.cached:
            reason = f"it calls `{cached.__name__}`, which is cached outside it; define it inside"
            raise UnsupportedError(reason)
        for node in definition.nodes:
            match node:
                case ast.Attribute(ctx=ast.Store() | ast.Del()):
                    reason = "it sets an attribute"
                case ast.Global(names) | ast.Nonlocal(names) if definition.is_outer(names):
                    reason = "it assigns to a variable that outlives the call"
                case ast.Attribute(attr=name) | ast.alias(name) if name in UNSHARED_MEMBERS:
                    reason = f"it uses `{name}`"
                case ast.Raise() | ast.Assert(msg=ast.expr()) if catches and not definition.catches:
                    reason = "it may catch what another function raises"
                case _:
                    continue
            raise UnsupportedError(reason, definition.filename, node.lineno)
