"""Runs calls on a snapshot's own copy of the program, to learn what Python's memos would hold."""

from __future__ import annotations

from time import perf_counter

from ._errors import UnsupportedError
from ._keys import Pinned, are_plain, call_each, parts
from ._snapshot import Replica

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from ._cached import Cached
    from ._plan import Plan

    Entries = dict[Cached[Any], dict[Any, Any]]
    Earlier = dict[Cached[Any], "Reachable"]
    Log = list[tuple[Cached[Any], Iterable[Any] | "Clearing"]]
    """Calls by their copied keys, and calls of `cache_clear`."""


class Disagreement(Exception):
    """The data leads to a state that the cache lacks."""


class Overdue(Exception):
    """A replay has had its time."""


class Clearing:
    """A call of one member's `cache_clear`."""

    def __init__(self, plan: Plan, cleared: Cached[Any]) -> None:
        self.kept = {it: it._entries.copy() for it in plan.members if it is not cleared}
        """Later calls stop at these, and so don't make again the entries that were below them."""


def replay(plan: Plan, log: Log, seconds: float | None = None) -> Entries:
    """The entries that making these calls in Python would have left."""
    replicas = _fresh_replicas(plan)
    try:
        if seconds is not None:
            _limit_time(replicas, perf_counter() + seconds)
        for cached, event in log:
            if isinstance(event, Clearing):
                replicas[cached]._entries.clear()
                for member, entries in event.kept.items():
                    replicas[member]._entries.update(Reachable(plan, entries).for_replica())
            else:
                list(call_each(replicas[cached], list(event)))
        return {cached: _as_live(plan, it._entries) for cached, it in replicas.items()}
    finally:
        _fresh_replicas(plan)


def _as_live(plan: Plan, entries: dict[Any, Any]) -> dict[Any, Any]:
    if are_plain(list(entries)):
        return entries.copy()
    return {plan.snapshot.original_of(key): value for key, value in entries.items()}


def _limit_time(replicas: dict[Cached[Any], Replica], deadline: float) -> None:
    def check(_: Any) -> None:
        if perf_counter() > deadline:
            raise Overdue

    for replica in replicas.values():
        replica._consult = check
        replica._set_consults(True)


class Reachable:
    """Of a live cache's entries, those that the plan's calls could hit."""

    def __init__(self, plan: Plan, entries: dict[Any, Any]) -> None:
        self.entries = entries
        self.copies = list(entries)
        """The copy of each one's key, which may hold a list."""
        self.strangers: list[Any] = []
        """The keys that have no copy."""
        if not are_plain(self.copies):
            self.entries, self.copies = {}, []
            for key, value in entries.items():
                try:
                    self.copies.append(plan.snapshot.copy_of(key))
                    self.entries[key] = value
                except KeyError:
                    self.strangers.append(key)

    def for_replica(self) -> Iterator[tuple[Any, Any]]:
        for (key, value), copy in zip(self.entries.items(), self.copies):
            if copy is not key and type(key) is tuple:
                copy = tuple([it if type(it) is Pinned else twin for it, twin in zip(key, copy)])
            yield copy, value


def reachable(plan: Plan, entries: dict[Any, Any], is_anchored: bool) -> Reachable:
    """Raises `UnsupportedError` if any that it leaves out might be hit after all."""
    found = Reachable(plan, entries)
    if not all(is_out_of_reach(plan, key, is_anchored) for key in found.strangers):
        raise UnsupportedError("its cache has entries for other kinds of argument")
    return found


def verify(plan: Plan, doubted: Earlier, trusted: Earlier) -> None:
    """Check that entries from earlier calls are what the present data gives.

    The engine knows nothing of them, so it would miss a stale one that Python would use.
    """
    replicas = _fresh_replicas(plan)
    try:
        for cached, replica in replicas.items():
            replica._entries.update(trusted[cached].for_replica())
            replica._consult = _keep_within(plan, cached)
            replica._set_consults(True)
        for cached, earlier in doubted.items():
            if not _agrees(replicas[cached], earlier):
                raise UnsupportedError(
                    f"data has changed under the cache of `{cached.__name__}`, which keeps its "
                    "old results; call `cache_clear()` after a change"
                )
    finally:
        _fresh_replicas(plan)


def _fresh_replicas(plan: Plan) -> dict[Cached[Any], Replica]:
    replicas = {}
    for cached, routine in plan.members.items():
        replica = routine.scope.function.copy
        assert isinstance(replica, Replica)
        replica._entries.clear()
        replica._set_consults(False)
        replicas[cached] = replica
    return replicas


def _keep_within(plan: Plan, cached: Cached[Any]) -> Callable[[Any], None]:
    entries = cached._entries

    def check(key: Any) -> None:
        if key not in entries and plan.snapshot.original_of(key) not in entries:
            raise Disagreement

    return check


def _agrees(replica: Replica, earlier: Reachable) -> bool:
    try:
        return all(map(_is_same, call_each(replica, earlier.copies), earlier.entries.values()))
    except Exception:
        return False


def _is_same(left: Any, right: Any) -> bool:
    if type(left) is not type(right):
        return False
    if type(left) is tuple:
        return len(left) == len(right) and all(map(_is_same, left, right))
    return left.hex() == right.hex() if isinstance(left, float) else bool(left == right)


def _is_only_itself(value: object) -> bool:
    return not any("__eq__" in vars(base) for base in type(value).__mro__[:-1])


def is_out_of_reach(plan: Plan, key: Any, is_anchored: bool) -> bool:
    """Whether a key holds an object that none of the plan's can equal."""
    for part in parts(key):
        try:
            plan.snapshot.copy_of(part)
        except KeyError:
            if type(part) is tuple and is_out_of_reach(plan, part, is_anchored):
                return True
            if _is_only_itself(part) or type(part) is Pinned and is_anchored:
                return True
    return False
