"""What a run of the engine owes to Python's memos.

`crates/interpreter/src/life.rs` decides when a debt is paid. This is
the debt itself: the calls that the engine has answered from one snapshot.
"""

from __future__ import annotations

import sys
from _thread import RLock

from ._cached import BUDGET
from ._errors import EngineError, UnsupportedError
from ._keys import subjects_of
from ._native import Overdue, is_same
from ._replay import NO_VALUE, replay

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._cached import Cached
    from ._plan import Plan
    from ._replay import Entries, Log, Replayed
    from ._results import Report

# Costs are counted in calls through a Python memo: that of asking the engine, and the items of a
# list that can be checked in the time of one.
ASKING = 40
ITEMS_PER_CALL = 100

# Checks of this many items may send a loop to Python even if a strategy was named.
COSTLY_CHECK = 50_000

# A debt is paid once serving it has cost this part of what Python needs for the same states, or
# twice that if compiled code may be able to pay it.
PATIENCE = 0.08

# If paying turns out dearer, each later try may cost this part of what serving has.
RETRY_SHARE = 0.25


class Debt:
    def __init__(self, plan: Plan, base: Entries, calls_per_state: float) -> None:
        self.plan = plan
        self.is_ordered = any(member._bound for member in plan.members)
        self._base = base
        """What the memos held before the first logged call, as far as a replay needs it."""
        self._log: Log = []
        self._answers: Entries = {member: {} for member in plan.members}
        self._generations = {member: member._generation() for member in plan.members}
        self._lock = RLock()
        self._is_paid = False
        self._calls_per_state = calls_per_state
        self._spent = self._next_weighing = 0.0
        self._has_tried_paying = False
        self._set_cost(plan.snapshot.guard.cost)

    def _set_cost(self, items: int) -> None:
        self._cost_of_asking = ASKING + items / ITEMS_PER_CALL
        # Without a bound, no state is asked for twice.
        is_dearer = self.is_ordered or self._cost_of_asking > self._calls_per_state
        is_costly = items > COSTLY_CHECK and not self.plan.settings.strict
        self._may_be_wasteful = is_dearer and (self.plan.settings.waits or is_costly)

    def open(self, cached: Cached[Any], key: Any, value: Any, has_whole_base: bool) -> None:
        """Enter the first answer, and become a debt of every member."""
        self._record(cached, key, value)
        # Compiled code can't stop at an entry, so the base must have every state below its own.
        self._is_plain = has_whole_base and not (self.is_ordered or self.plan.snapshot.has_numpy)
        for member in self.plan.members:
            member._past().strangers = ()
            member._owe(self)
            if member._bound:
                # Even a hit changes the order, so every call must come here.
                member._entries.clear()

    def standing(self, subjects: tuple[Any, ...], asks: bool) -> tuple[bool, bool, bool] | None:
        """Whether it is intact, ordered and shared, unless it can't hold a key with these objects."""
        if self._is_paid or not (self.is_ordered or self.plan.snapshot.knows(subjects)):
            return None
        guard, creditors = self.plan.snapshot.guard, len(self._creditors())
        is_checked_later = asks and self.plan.notes_reads
        is_intact = creditors == len(self._generations) and guard.holds(not is_checked_later)
        return is_intact, self.is_ordered, creditors > 1

    def serve(self, cached: Cached[Any], key: Any) -> tuple[Any] | None:
        """The answer to a miss, unless Python is to find it."""
        with self._lock:
            # Calls that were running when the engine took over make only a few more.
            if self._may_be_wasteful and not cached._is_running():
                self._spent += self._cost_of_asking
                if self._spent > self._next_weighing:
                    self._pay_if_cheaper()
            value = self._answers[cached].get(key, NO_VALUE)
            if value is NO_VALUE:
                value = self._ask(cached, key)
            if value is NO_VALUE or self._is_paid:
                return None
            self._record(cached, key, value)
            return (value,)

    def confirm(self, cached: Cached[Any], key: Any, value: Any) -> bool:
        """Whether an entry that Python is about to make agrees with the snapshot."""
        with self._lock:
            agrees = is_same(self._ask(cached, key), value)
            if agrees:
                self._answers[cached][key] = value
                self._log.append((cached, key, value))
            return agrees

    def _ask(self, cached: Cached[Any], key: Any) -> Any:
        plan = self.plan
        if self._is_paid:
            return NO_VALUE
        try:
            if plan.has_closed_engine:
                plan.admit({it: [*self._base[it], *self._answers[it]] for it in plan.members})
            loose = plan.loose
            value = plan.solve(cached, key)
        except (EngineError, KeyError, UnsupportedError):
            return NO_VALUE
        is_new_risk = any(len(member._debts()) > 1 for member in plan.loose - loose)
        return NO_VALUE if is_new_risk else value

    def _record(self, cached: Cached[Any], key: Any, value: Any) -> None:
        self._answers[cached][key] = value
        self._log.append((cached, key, NO_VALUE))

    def known_entries(self, cached: Cached[Any]) -> dict[Any, Any]:
        """The entries that are known to agree with its snapshot."""
        with self._lock:
            return self._base[cached] | self._answers[cached]

    def pay(self, calls: int = sys.maxsize) -> None:
        """Give Python's memos the entries that they would have had.

        If that takes more than so many calls, it raises `Overdue` and the debt still stands.
        """
        with self._lock:
            if self._is_paid:
                return
            if calls == sys.maxsize:
                self.plan.close_engine()
            replayed = self._replay(calls)
            for member in self._creditors():
                (entries, hits), size = replayed[member], len(member._entries)
                entries.update(member._entries)
                member._entries.update(entries)
                member._add_counts(hits, len(member._entries) - size)
                member._strike(self)
            self._is_paid = True
            self.plan.close_engine()

    def _replay(self, calls: int) -> Replayed:
        root, found = self._log[0][0], None
        keys = [key for cached, key, value in self._log if cached is root and value is NO_VALUE]
        if self._is_plain and len(keys) == len(self._log) and self._expected_replay() > BUDGET:
            found = self.plan.replay(root, keys, calls)
        return found or replay(self.plan.snapshot, self._base, self._log, calls)

    def _creditors(self) -> list[Cached[Any]]:
        return [it for it, born in self._generations.items() if it._generation() == born]

    def _expected_replay(self) -> float:
        reports = self.plan.reports().values()
        if any(report.strategy == "jump" for report in reports):
            return float("inf")
        return sum(report.states for report in reports) * self._calls_per_state

    def _pay_if_cheaper(self) -> None:
        """Hand a loop of cheap calls back to Python, which then asks the engine less readily.

        If most of their cost is the check of arrays, first try checking only what each call reads.
        """
        expected = self._expected_replay()
        patience = PATIENCE * expected * (2 if self._is_plain else 1)
        self._next_weighing = max(1.5 * self._spent, patience)
        calls = RETRY_SHARE * self._spent if self._has_tried_paying else 2 * expected
        if self._spent < patience or calls < expected:
            return
        plan, guard = self.plan, self.plan.snapshot.guard
        is_for_arrays = guard.array_cost > ITEMS_PER_CALL * self._cost_of_asking / 2
        if is_for_arrays and not (self.is_ordered or plan.notes_reads):
            with plan.lock:
                plan.close_engine()
                plan.notes_reads, self._spent = plan.engine is None, 0
            return self._set_cost(guard.cost - guard.array_cost)
        self._has_tried_paying = True
        try:
            self.pay(int(calls) + len(self._log))
        except Overdue:
            return
        for member in self.plan.members:
            history = member._past()
            history.calls_per_asking *= 4
            history.reason = "a loop of so many small calls is quicker in Python; try `@compiled`"
            member._refuel(max(BUDGET, 4 * int(expected)))

    def report(self, cached: Cached[Any]) -> Report | None:
        with self._lock:
            return self.plan.reports().get(cached)

    def states_held(self, cached: Cached[Any]) -> int:
        """The states that the engine has solved and Python's memo doesn't list."""
        report = self.report(cached)
        listed = 0 if cached._bound else len(self.known_entries(cached))
        return max(report.states - listed, 0) if report else 0


def consult(cached: Cached[Any], key: Any) -> tuple[Any] | None:
    """Answer a miss from a debt, or else pay the debts that may hold its entry."""
    subjects = subjects_of(key)
    standing = cached._meet("ask", subjects)
    if key in cached._entries:
        return None
    if not standing:
        cached._past().strangers = subjects
    elif answer := standing[-1].serve(cached, key):
        return answer
    else:
        cached._meet("read", subjects)
    return None


def confirm(cached: Cached[Any], key: Any, value: Any) -> None:
    """A call that began before a debt may have seen other data. If so, the debt can't stand."""
    subjects = subjects_of(key)
    if not all(debt.confirm(cached, key, value) for debt in cached._meet("ask", subjects)):
        cached._meet("read", subjects)
