"""A call made ready for the engine: its snapshot, its program, and the engine that has them."""

from __future__ import annotations

import gc
import os
import sys
from _thread import RLock
from _weakref import ref

from ._errors import EngineError, NotCompiled, UnsupportedError, locate
from ._keys import parts, split
from ._native import Engine, are_plain, has_mapping_limit
from ._program import Program
from ._results import Report
from ._snapshot import Snapshot

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, TypeVar

    from ._cached import Cached
    from ._replay import Replayed

    T = TypeVar("T")

# Each live engine has a thread and its tables. An older one is closed, and reopened if need be.
MOST_ENGINES = 8

# A nested function refers to itself, so only the collector frees its engine. After the engines have
# solved this many states, a collection costs little in comparison, and there may be much to free.
STATES_BETWEEN_COLLECTIONS = 1 << 26


class Engines:
    """The plans whose engines are live, oldest first."""

    def __init__(self) -> None:
        self._plans: list[ref[Plan]] = []
        self.states = 0

    def make_room(self, newcomer: Plan, most: int) -> None:
        if self.states > STATES_BETWEEN_COLLECTIONS:
            self.states = 0
            gc.collect()
        live = self._live()
        for plan in live[: max(len(live) + 1 - most, 0)]:
            plan.close_engine(waits=False)
        self._plans = [ref(plan) for plan in (*live, newcomer)]

    def abandon(self) -> None:
        """A child process has none of its parent's threads."""
        for plan in self._live():
            plan.lock, plan.engine, plan.is_busy = RLock(), None, False

    def _live(self) -> list[Plan]:
        return [plan for it in self._plans if (plan := it()) and plan.engine]


ENGINES = Engines()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=ENGINES.abandon)


class Plan:
    """Raises `UnsupportedError` unless the call's code and data can be given to the engine."""

    def __init__(self, cached: Cached[Any], key: Any, most_rows: int = sys.maxsize) -> None:
        self.snapshot = Snapshot(most_rows)
        self.root = self.snapshot.function_of(cached)
        self.key = self.snapshot.freeze(key)
        self.snapshot.complete()
        self.members = {it.cached: it for it in self.snapshot.functions.values() if it.cached}
        """The cached functions that it reaches."""
        # A function that must be exact makes its whole group so.
        exact = [it._settings for it in self.members if it._settings.floats == "exact"]
        own = cached._settings
        self.settings = exact[0] if exact and own.floats == "close" else own
        if exact and (name := self.snapshot.inexact):
            raise UnsupportedError(f'it uses `numpy.{name}`, which here needs `floats="close"`')
        self.program = Program(self.snapshot, self.key, is_close=not exact)
        self.loose: set[Cached[Any]] = set()
        """The members that have had keys with numbers other than ints."""
        self.setback: UnsupportedError | None = None
        """Why a long run has had no table."""
        self.lock = RLock()
        self.engine: Engine | None = None
        self.is_busy = self.notes_reads = False
        self._has_started = False
        self._reports: dict[Cached[Any], Report] = {}

    @property
    def has_closed_engine(self) -> bool:
        return self._has_started and self.engine is None

    def admit(self, keys: dict[Cached[Any], list[Any]]) -> bool:
        """Prove these calls pure, and allow for their entries. Say whether an int may wrap."""
        may_wrap = False
        for member, own in keys.items():
            if own:
                calls = [split(self.snapshot.copy_of(key)) for key in _one_of_each_kind(own)]
                may_wrap |= self._ask(lambda it, name: it.prove(self.program, name, calls), member)
        return may_wrap

    def solve(self, member: Cached[Any], key: Any, is_running: bool = False) -> Any:
        """Raises `EngineError` if this call has no answer, and `UnsupportedError` if none has."""
        call = split(self.snapshot.copy_of(key))

        def solve(engine: Engine, name: str) -> Any:
            value = engine.solve(self.program, name, call, is_running)
            if self.notes_reads and not self.snapshot.guard.holds_where_read(engine):
                raise UnsupportedError("its data has changed")
            return value

        return self._ask(solve, member)

    def replay(self, member: Cached[Any], keys: list[Any], calls: int) -> Replayed | None:
        """All the entries that some calls lead to, if compiled code can list them."""
        was_closed = self.engine is None
        try:
            found = self._ask(lambda it, name: it.replay(name, keys, calls), member)
        except (EngineError, UnsupportedError):
            found = None
        if was_closed:
            self.close_engine()
        return {it: (found[self._name(it)], 0) for it in self.members} if found else None

    def _ask(self, ask: Callable[[Engine, str], T], member: Cached[Any]) -> T:
        with self.lock:
            if self.is_busy:
                raise NotCompiled("it was called by a signal's handler while the engine had it")
            self.is_busy = True
            try:
                engine = self.engine or self._start_engine()
                answer = ask(engine, self._name(member))
                if loose := engine.loose():
                    self.loose = self.loose | {it for it in self.members if self._name(it) in loose}
                return answer
            except BaseException as error:
                # A halt ends an engine for good, and a failed copy leaves its twins out of step.
                if not isinstance(error, EngineError) or error.args[0] in ("memory", "failed"):
                    self.engine = None
                raise self.refusal(error) from None
            finally:
                self.is_busy = False

    def _name(self, member: Cached[Any]) -> str:
        return self.program.name_of(self.members[member].copy)

    def _start_engine(self) -> Engine:
        ENGINES.make_room(self, 1 if has_mapping_limit() else MOST_ENGINES)
        self.engine = Engine(self.program.script(), self.settings, False, self.notes_reads)
        self._has_started = True
        return self.engine

    def close_engine(self, waits: bool = True) -> None:
        if self.lock.acquire(blocking=waits):
            try:
                if not self.is_busy:
                    self.reports()
                    self.engine = None
            finally:
                self.lock.release()

    def reports(self) -> dict[Cached[Any], Report]:
        """For each member, the work of the code that solved most of its states."""
        with self.lock:
            if self.engine and not self.is_busy:
                members = {self._name(member): member for member in self.members}
                for name, strategy, states, reason, shortcuts, is_slow in self.engine.reports():
                    member = members.get(name)
                    known = self._reports[member].states if member in self._reports else 0
                    if member and states >= known:
                        ENGINES.states += states - known
                        reason, place = self.program.relocated(reason)
                        if is_slow and reason:
                            self.setback = UnsupportedError(reason, *place)
                        reason = f"{reason} ({place[0]}:{place[1]})" if place else reason
                        shortcuts = self.program.relocated_shortcuts(shortcuts)
                        self._reports[member] = Report(strategy, states, reason, shortcuts)
            return self._reports

    def refusal(self, error: BaseException) -> BaseException:
        """What to raise for an error of the engine's."""
        if not isinstance(error, EngineError):
            return error
        kind, message, line = error.args
        if kind in ("fault", "cycle", "hidden effect"):
            return error
        refusal = NotCompiled(message) if kind == "not compiled" else UnsupportedError(message)
        definition = self.root.definition
        place = self.program.origins.get(line, (definition.filename, definition.node.lineno))
        return locate(refusal, *place)


def _one_of_each_kind(keys: list[Any]) -> list[Any]:
    """Keys that stand for all these. The engine knows a number by its type alone, but for zero."""
    if not are_plain(keys):
        return keys

    def kind(part: Any) -> object:
        is_general = type(part) in (int, bool) or type(part) is float and part != 0
        return type(part) if is_general else repr(part)

    return [*{tuple(map(kind, parts(key))): key for key in keys}.values()]
