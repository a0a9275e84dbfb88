"""Runs calls on a snapshot's own copy of the program, to learn what Python's memos would hold."""

from __future__ import annotations

from time import perf_counter

from ._errors import UnsupportedError
from ._keys import Pinned, call, parts
from ._snapshot import Replica

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any

    from ._cached import Cached
    from ._plan import Plan

    Entries = dict[Cached[Any], dict[Any, Any]]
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
                    replicas[member]._entries.update(_copied(plan, entries))
            else:
                for key in event:
                    call(replicas[cached], key)
        original_of = plan.snapshot.original_of
        return {
            cached: {original_of(key): value for key, value in replica._entries.items()}
            for cached, replica in replicas.items()
        }
    finally:
        _fresh_replicas(plan)


def _limit_time(replicas: dict[Cached[Any], Replica], deadline: float) -> None:
    def check(_: Any) -> None:
        if perf_counter() > deadline:
            raise Overdue

    for replica in replicas.values():
        replica._consult = check
        replica._set_consults(True)


def _copied(plan: Plan, entries: dict[Any, Any]) -> Iterator[tuple[Any, Any]]:
    """The entries as a replica would key them, without those that it can't be asked for."""
    for key, value in entries.items():
        try:
            yield Key(key, plan.snapshot.copy_of(key)).hashable(), value
        except KeyError:
            pass


def reachable(plan: Plan, entries: dict[Any, Any], is_anchored: bool) -> dict[Key, Any]:
    """Of a cache's entries, those that the plan's calls could hit, by their copied keys."""
    found = {}
    for key, value in entries.items():
        try:
            found[Key(key, plan.snapshot.copy_of(key))] = value
        except KeyError:
            if not is_out_of_reach(plan, key, is_anchored):
                raise UnsupportedError(
                    "its cache has entries for other kinds of argument"
                ) from None
    return found


def verify(plan: Plan, doubted: Entries, trusted: Entries) -> None:
    """Check that entries from earlier calls are what the present data gives.

    The engine knows nothing of them, so it would miss a stale one that Python would use.
    """
    replicas = _fresh_replicas(plan)
    try:
        for cached, replica in replicas.items():
            replica._entries.update({it.hashable(): v for it, v in trusted[cached].items()})
            replica._consult = _keep_within(plan, cached)
            replica._set_consults(True)
        for cached, entries in doubted.items():
            if not _agrees(replicas[cached], entries):
                raise UnsupportedError(
                    f"data has changed under the cache of `{cached.__name__}`, which keeps its "
                    "old results; call `cache_clear()` after a change"
                )
    finally:
        _fresh_replicas(plan)


class Key:
    """A key of a live cache, and its copy, which may hold a list."""

    def __init__(self, original: Any, copy: Any) -> None:
        self.original = original
        self.copy = copy

    def hashable(self) -> Any:
        if type(self.original) is not tuple:
            return self.copy
        pairs = zip(self.original, self.copy)
        return tuple([original if type(original) is Pinned else copy for original, copy in pairs])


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
    def check(key: Any) -> None:
        if plan.snapshot.original_of(key) not in cached._entries:
            raise Disagreement

    return check


def _agrees(replica: Replica, entries: dict[Key, Any]) -> bool:
    try:
        return all(_is_same(call(replica, key.copy), value) for key, value in entries.items())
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
