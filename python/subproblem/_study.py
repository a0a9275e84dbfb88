"""Explanations, solutions and tables of a call, from a fresh run of the engine on the present data."""

from __future__ import annotations

import inspect
import os
import re
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from . import _native
from ._errors import NotCompiled, UnsupportedError
from ._keys import SCALARS, call, split
from ._plan import Plan
from ._results import Explanation, Step

if TYPE_CHECKING:
    from ._cached import Cached

T = TypeVar("T")

# A longer argument is shown by its parameter's name.
LONGEST_LITERAL = 60

# What the engine calls the program, as it is written in text, in markup and in a script.
PROGRAM = r"<cached>|&lt;cached&gt;|\\u003ccached(?:>|\\u003e)"


class Study:
    """A call that the interpreter may run, since lowering finds that it would do as Python does."""

    def __init__(self, cached: Cached[Any], key: Any) -> None:
        _check_arguments(cached, key)
        self.cached, self.plan = cached, Plan(cached, key)
        try:
            # Only compiled code notices when NumPy's ints wrap around.
            if self.plan.admit({cached: [key]}):
                self.plan.solve(cached, key)
        except (NotCompiled, _native.EngineError) as error:
            if self.plan.snapshot.has_numpy:
                reason = "only compiled code knows NumPy's numbers, and it has no answer"
                raise UnsupportedError(f"{reason}; use `.tolist()`") from error
            self.plan.snapshot.require_plain_objects()
        self.plan.close_engine()

    def explain(self) -> Explanation:
        value, *forms = self.run(_native.explain)
        # The program's lines are numbered as in the function's file, whose name is shown if plain.
        file = re.sub(r"[^\w.-]", "_", os.path.basename(self.plan.root.definition.filename))
        return Explanation(value, *(re.sub(PROGRAM, file, form) for form in forms))

    def solutions(self, limit: int, best: bool = False, seed: Any = None) -> list[list[Step]]:
        if type(limit) is not int or limit < 1:
            raise ValueError(f"limit must be a whole number above 0, not {limit!r}")
        if seed is not None and (type(seed) is not int or not 0 <= seed < 2**64):
            raise ValueError(f"seed must be a whole number from 0 to 2**64 - 1, not {seed!r}")
        return self.run(_native.solutions, limit, best, seed)

    def run(self, work: Callable[..., T], *options: Any) -> T:
        plan, text = self.plan, _call_text(self.plan)
        try:
            return work(plan.program.script(), text, plan.settings, *options)
        except _native.EngineError as error:
            failure = error
        kind, message, _ = failure.args
        if kind in ("cycle", "memory"):
            raise (RecursionError if kind == "cycle" else MemoryError)(message)
        if kind == "raised":
            # The snapshot's copy raises Python's own exception.
            call(plan.snapshot.replicate(sys.maxsize, keeps_bounds=False)[self.cached], plan.key)
        raise plan.refusal(failure)


def _check_arguments(cached: Cached[Any], key: Any) -> None:
    args, keywords = split(key)
    signature = inspect.signature(cached._function, follow_wrapped=False)
    try:
        signature.bind(*args, **dict(keywords))
    except TypeError as error:
        if next(iter(signature.parameters), None) == "self":
            error.add_note("a method's `explain`, `solutions` and the like take the instance first")
        raise


def _call_text(plan: Plan) -> str:
    """The call as Python, with a global for each argument that is not a short literal."""
    args, keywords = split(plan.key)
    parameters = plan.root.definition.node.args
    names = [it.arg for it in (*parameters.posonlyargs, *parameters.args)]
    names += ["argument"] * len(args)
    shown = [_show(plan, name, value) for name, value in zip(names, args)]
    shown += [f"{name}={_show(plan, name, value)}" for name, value in keywords]
    return f"{plan.program.name_of(plan.root.copy)}({', '.join(shown)})"


def _show(plan: Plan, name: str, value: Any) -> str:
    if _is_literal(value) and len(repr(value)) <= LONGEST_LITERAL:
        return repr(value)
    return plan.program.name_for(value, name)


def _is_literal(value: Any) -> bool:
    if type(value) is tuple:
        return all(map(_is_literal, value))
    if type(value) in (int, float):
        return bool(abs(value) < 10**LONGEST_LITERAL)
    return type(value) in SCALARS
