"""The life of the entries that the engine holds in place of Python's memos.

Python keeps an entry after the data under it changes, so later answers depend on exactly which
states were reached. A table has other states than those. So a ledger logs the calls that the engine
answered. If the data changes, it is *settled*: the log is replayed in Python on the snapshot, and
the memos carry on from those exact entries.
"""

from __future__ import annotations

import gc
import os
from _thread import RLock, get_ident
from _weakref import ref
from itertools import chain
from time import perf_counter

from ._cached import BUDGET
from ._errors import UnsupportedError
from ._keys import call
from ._native import Engine, EngineError
from ._replay import Clearing, Overdue, is_out_of_reach, replay
from ._results import Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from types import CodeType, FrameType
    from typing import Any

    from ._cached import Cached
    from ._plan import Plan
    from ._replay import Log

# Roughly what one call through the Python memo takes.
CALL_SECONDS = 1.5e-7

# The part of the time spent on asking that a replay is given, to show that Python is quicker.
REPLAY_SHARE = 0.25

# The least by which compiled code is taken to be faster than Python.
SPEED_UP = 10

# Looking at a caller's source for a loop takes about as long as asking the engine this many times.
ASKINGS_PER_LOOK = 16

# Each live engine has a thread and its tables. An older one is closed, and reopened if need be.
MOST_ENGINES = 16

# A nested function refers to itself, so only the collector frees its engine. After this much of
# the engines' time, a collection costs little in comparison, and there may be much to free.
SECONDS_BETWEEN_COLLECTIONS = 0.5


class Engines:
    """The ledgers whose engines are live, oldest first."""

    def __init__(self) -> None:
        self._ledgers: list[ref[Ledger]] = []
        self.seconds = 0.0

    def make_room(self, newcomer: Ledger) -> None:
        if self.seconds > SECONDS_BETWEEN_COLLECTIONS:
            self.seconds = 0.0
            gc.collect()
        live = self._live()
        for ledger in live[: 1 - MOST_ENGINES]:
            ledger.close_engine_if_idle()
        self._ledgers = [ref(ledger) for ledger in (*live, newcomer)]

    def abandon(self) -> None:
        """A child process has none of its parent's threads."""
        for ledger in self._live():
            ledger.lock, ledger.engine, ledger.is_busy = RLock(), None, False

    def _live(self) -> list[Ledger]:
        return [ledger for it in self._ledgers if (ledger := it()) and ledger.engine]


ENGINES = Engines()
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=ENGINES.abandon)


class Ledger:
    """The calls that the engine has answered from one snapshot."""

    def __init__(
        self,
        plan: Plan,
        anchor: object,
        listed: dict[Cached[Any], list[Any]],
        calls_per_root: float,
    ) -> None:
        self.plan = plan
        self._listed: dict[Cached[Any], list[Iterable[Any]]] = {it: [listed[it]] for it in listed}
        """The keys that Python's memos have too, in groups."""
        self.lock = RLock()
        self.engine: Engine | None = None
        self.is_busy = False
        self.has_seen_clear = False
        self._anchor = anchor
        self._is_open = False
        self._withdrawn: dict[Cached[Any], dict[Any, Any]] = {}
        self._log: Log = []
        self._in_debt: set[Cached[Any]] = set()
        """The members that have not been cleared since the last answer."""
        self._reports: dict[str, Report] = {}
        self._cleared_states: dict[Cached[Any], int] = {}
        self._plain_caller: CodeType | None = None
        """The code that last called, if it is no loop whose calls can be foreseen."""
        self._in_python: set[int] = set()
        """The threads that are making a call which the engine could not answer."""
        is_loop = calls_per_root < BUDGET / 8
        self._worth_of_call = calls_per_root * CALL_SECONDS if is_loop else 0.0
        self._worked = self._spent = self._allowed = 0.0
        """The seconds of the engine, those of asking it, and those after which to weigh the two."""

    def open(self, root: Cached[Any], overtaken: dict[Any, Any]) -> None:
        """From now on, the members consult it before each miss.

        `overtaken` are the entries that Python made in the call that the engine then answered.
        """
        self._is_open = True
        for cached in self.plan.members:
            cached._past().ledgers.setdefault(self._anchor, []).append(self)
            cached._set_consults(True)
        if self._anchor is None:
            self._listed[root].append(list(overtaken))
            return
        # Left in the memo, they would have to be searched each time another instance came.
        self._withdrawn[root] = overtaken
        for key in overtaken:
            root._entries.pop(key, None)

    def entries_of(self, cached: Cached[Any]) -> dict[Any, Any]:
        """The entries that are known to agree with its snapshot."""
        entries = cached._entries.copy()
        listed = {key: entries[key] for key in chain(*self._listed[cached]) if key in entries}
        return self._withdrawn.get(cached, {}) | listed

    def review(self) -> bool:
        """Whether it still stands. If not, it is settled."""
        started = perf_counter()
        holds = self.plan.snapshot.guard.holds()
        self._spent += perf_counter() - started
        if not holds:
            self.settle()
        elif self._spent > self._allowed:
            self._settle_if_wasteful()
        return self._is_open

    def serve(self, cached: Cached[Any], key: Any, caller: FrameType | None) -> tuple[Any] | None:
        """The answer to a miss, unless it is for Python to find.

        Python may solve a state that the engine holds only if it is sure to get the same value.
        """
        started = perf_counter()
        plan, routine = self.plan, self.plan.members[cached]
        try:
            copy = plan.snapshot.copy_of(key)
        except KeyError:
            if not is_out_of_reach(plan, key, is_anchored=True):
                self.settle()
            return None
        if not plan.covers(routine, copy):
            if plan.may_share_entry(routine, copy):
                self.settle()
            return None
        if get_ident() in self._in_python:
            return None
        try:
            with self.lock:
                # A new engine would not know which of two equal keys came first.
                if self.engine is None and plan.mixes_equal_keys():
                    self.settle()
                if not self._is_open or self.is_busy:
                    return None
                value = self.ask(cached, key, copy, started)
                is_asked_often = len(self._log) > ASKINGS_PER_LOOK
                if is_asked_often and caller and caller.f_code is not self._plain_caller:
                    self._answer_loop(cached, key, caller)
                return (value,)
        except (EngineError, UnsupportedError):
            pass
        if plan.mixes_equal_keys():
            self.settle()
            return None
        return (self._run_in_python(cached, key),)

    def _answer_loop(self, cached: Cached[Any], key: Any, caller: FrameType) -> None:
        """Answer at once all the calls that a loop is about to make, with one check of the data."""
        from ._loops import calls_ahead

        self._plain_caller = caller.f_code
        if not self.plan.mixes_equal_keys() and (ahead := calls_ahead(cached, key, caller)):
            try:
                values = self._solve(cached, ahead.keys)
            except (EngineError, UnsupportedError):
                return
            self._record(cached, ahead, ahead)
            cached._expect(ahead, values, caller)
            self._plain_caller = None

    def ask(self, cached: Cached[Any], key: Any, copy: Any, started: float = 0.0) -> Any:
        """Have the engine answer a call, and log it."""
        (value,) = self._solve(cached, [copy], started)
        self._record(cached, [key], [copy])
        return value

    def _record(self, cached: Cached[Any], keys: Iterable[Any], copies: Iterable[Any]) -> None:
        self._log.append((cached, copies))
        self._in_debt.update(self.plan.members)
        self._listed[cached].append(keys)

    def _solve(self, cached: Cached[Any], copies: Iterable[Any], started: float = 0.0) -> list[Any]:
        plan, routine = self.plan, self.plan.members[cached]
        self.is_busy = True
        try:
            engine = self.engine or self._start_engine()
            values, seconds = plan.solve(engine, routine, copies)
        except BaseException as error:
            is_harmless = isinstance(error, EngineError) and error.args[0] in ("raised", "cycle")
            if not (is_harmless or isinstance(error, UnsupportedError)):
                self.engine = None
            raise
        finally:
            self.is_busy = False
        ENGINES.seconds += seconds
        self._worked += seconds
        self._allowed += seconds + self._worth_of_call
        if started:
            self._spent += perf_counter() - started - seconds
        return values

    def settle(self, seconds: float | None = None) -> None:
        """Give Python's memos the entries that they would have had, and close.

        If that takes more than `seconds`, it raises `Overdue` and the ledger still stands.
        """
        with self.lock:
            if not self._is_open:
                return
            if seconds is None:
                self.engine = None
            for cached, entries in replay(self.plan, self._log, seconds).items():
                cached._past().replayed += cached._adopt(entries)
            self._close()

    def note_clear(self, cached: Cached[Any]) -> None:
        """A member's cache is about to be cleared."""
        with self.lock:
            self._in_debt.discard(cached)
            if not self._in_debt:
                self._close()
            elif len(cached._past().ledgers_beside(self._anchor)) > 1:
                # Two logs can't be replayed as one.
                self.settle()
            else:
                self._log.append((cached, Clearing(self.plan, cached)))
                self.has_seen_clear = True
                self._listed[cached].clear()
                self._cleared_states[cached] = self.states(cached)

    def report(self, cached: Cached[Any]) -> Report | None:
        with self.lock:
            self._update_reports()
        return self._reports.get(self.plan.program.name_of(self.plan.members[cached]))

    def states(self, cached: Cached[Any]) -> int:
        report = self.report(cached)
        return report.states if report else 0

    def states_held(self, cached: Cached[Any]) -> int:
        """The states that the engine has solved and Python's memo doesn't list."""
        unlisted = self.states(cached) - len(set(chain(*self._listed[cached])))
        return max(unlisted - self._cleared_states.get(cached, 0), 0)

    def close_engine_if_idle(self) -> None:
        if self.lock.acquire(blocking=False):
            try:
                if self._is_open and not self.is_busy:
                    self._update_reports()
                    self.engine = None
            finally:
                self.lock.release()

    def _start_engine(self) -> Engine:
        ENGINES.make_room(self)
        self.engine = Engine(
            self.plan.program.script(), self.plan.settings, self.plan.flow.may_wrap
        )
        return self.engine

    def _run_in_python(self, cached: Cached[Any], key: Any) -> Any:
        """The calls inside it would fail in the engine too, one after another."""
        self._in_python.add(get_ident())
        try:
            return call(cached._function, key)
        finally:
            self._in_python.discard(get_ident())

    def _update_reports(self) -> None:
        if self.engine and not self.is_busy:
            for name, strategy, states, reason in self.engine.reports():
                self._reports[name] = Report(strategy, states, self.plan.relocated(reason))

    def _settle_if_wasteful(self) -> None:
        """Settle if asking has cost far more than replaying. The members then ask less readily.

        Only replaying shows what it costs, since one state may take any time.
        """
        self._allowed = 2 * self._spent
        seconds = self._spent * REPLAY_SHARE
        reports = [report for it in self.plan.members if (report := self.report(it))]
        least = sum(report.states for report in reports) * CALL_SECONDS
        strategies = {report.strategy for report in reports}
        has_paid = "interpret" not in strategies and self._spent < self._worked * SPEED_UP
        is_forced = self.plan.settings.strategy != "auto"
        if is_forced or has_paid or seconds < least or "jump" in strategies:
            return
        try:
            self.settle(seconds)
        except Overdue:
            return
        for cached in self.plan.members:
            cached._past().calls_per_asking *= 4
            cached._refuel(BUDGET)

    def _close(self) -> None:
        if not self._is_open:
            return
        self._is_open, self.engine = False, None
        for cached in self.plan.members:
            ledgers = cached._past().ledgers
            ledgers[self._anchor].remove(self)
            if not ledgers[self._anchor]:
                del ledgers[self._anchor]
            cached._set_consults(bool(ledgers))
