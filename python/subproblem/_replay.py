"""Runs calls on a snapshot's own copy of the program, to learn what Python's memos would hold."""

from __future__ import annotations

from ._errors import UnsupportedError
from ._keys import call, call_each
from ._native import Overdue, are_plain, is_same

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._cached import Cached
    from ._copies import Replica
    from ._snapshot import Snapshot

    Entries = dict[Cached[Any], dict[Any, Any]]
    Replayed = dict[Cached[Any], tuple[dict[Any, Any], int]]
    Log = list[tuple[Cached[Any], Any, Any]]
    """A call by its key, with `NO_VALUE`; or an entry that Python made, by its key and its value."""

NO_VALUE = object()


def replay(snapshot: Snapshot, base: Entries, log: Log, calls: int) -> Replayed:
    """The entries that Python would have had after a log, and its hits; or `Overdue`."""
    replicas = _replicas(snapshot, base, calls, keeps_bounds=True)
    for cached, key, value in log:
        if value is NO_VALUE:
            call(replicas[cached], snapshot.copy_of(key))
        else:
            replicas[cached]._store(snapshot.replica_key(key), value)
    snapshot.replicate(0, keeps_bounds=False)
    return {key: (_as_live(snapshot, it._entries), it._counts()[0]) for key, it in replicas.items()}


def verify(snapshot: Snapshot, doubted: Entries, trusted: Entries, calls: int) -> bool:
    """Check, within so many calls, that entries from earlier are what the present data gives.

    The engine knows nothing of them, so it would miss a stale one that Python would use. It says
    whether they include every state that they lead to.
    """
    replicas = _replicas(snapshot, trusted, calls, keeps_bounds=False)
    for cached, entries in doubted.items():
        keys = list(entries)
        keys = keys if are_plain(keys) else [snapshot.copy_of(key) for key in keys]
        try:
            agrees = all(map(is_same, call_each(replicas[cached], keys), entries.values()))
        except Overdue:
            raise UnsupportedError("checking its cache's old results would take too long") from None
        except Exception:
            agrees = False
        if not agrees:
            raise UnsupportedError(
                f"data has changed under the cache of `{cached.__name__}`, which keeps its "
                "old results; call `cache_clear()` after a change"
            )
    snapshot.replicate(0, keeps_bounds=False)
    return all(len(replicas[cached]._entries) == len(own) for cached, own in doubted.items())


def _replicas(
    snapshot: Snapshot, entries: Entries, calls: int, keeps_bounds: bool
) -> dict[Cached[Any], Replica]:
    replicas = snapshot.replicate(calls, keeps_bounds)
    for cached, own in entries.items():
        if not are_plain(own):
            own = {snapshot.replica_key(key): value for key, value in own.items()}
        replicas[cached]._entries.update(own)
    return replicas


def _as_live(snapshot: Snapshot, entries: dict[Any, Any]) -> dict[Any, Any]:
    if are_plain(entries):
        return entries
    return {snapshot.original_of(key): value for key, value in entries.items()}
