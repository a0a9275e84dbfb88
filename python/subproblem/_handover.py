"""Hands a running call to the engine, or says why it stays in Python."""

from __future__ import annotations

import warnings

from ._cached import BUDGET, MIDDLING, MIDDLING_BUDGET
from ._errors import CycleError, FallbackWarning, UnsupportedError, locate
from ._ledger import Ledger
from ._native import EngineError
from ._plan import Plan
from ._program import takes_list
from ._replay import reachable, verify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

    from ._cached import Cached
    from ._replay import Earlier

# Each refusal multiplies the work that Python does before the engine is tried again.
BACKOFF = 4

_warned: set[object] = set()


def hand_over(
    cached: Cached[Any], key: Any, mark: object, calls_per_root: float
) -> tuple[Any] | None:
    """The engine's answer to a running call, which began at `mark`.

    The proof of purity covers the part of the call that has run, so it may be run again. If the
    call raises, there is no answer, and Python goes on to raise its own exception.
    """
    size = len(cached._entries)
    newer = dict(cached._entries_since(mark))
    plan = Plan(cached, key)
    try:
        earlier = _check_earlier_entries(plan, cached, key, newer)
    except UnsupportedError:
        # Another thread's entries arrived during the check, so its failure proves nothing.
        if len(cached._entries) != size:
            return None
        raise
    ledger = Ledger(plan, plan.anchor(key), earlier, calls_per_root)
    try:
        value = ledger.ask(cached, key, plan.key)
    except EngineError as error:
        kind, message, _ = error.args
        if kind == "cycle" and not any(earlier.values()):
            raise CycleError(message) from None
        if kind in ("raised", "cycle"):
            return None
        raise plan.refusal(error) from None
    ledger.open(cached, newer)
    code = plan.root.scope.function.original.__code__
    if ledger.states(cached) < MIDDLING_BUDGET:
        MIDDLING[id(code)] = code
    else:
        MIDDLING.pop(id(code), None)
    return (value,)


def _check_earlier_entries(
    plan: Plan, root: Cached[Any], key: Any, newer: dict[Any, Any]
) -> dict[Cached[Any], list[Any]]:
    """Verify the entries that the call didn't make itself, and return their keys."""
    doubted: Earlier = {}
    trusted: Earlier = {}
    is_anchored = plan.anchor(key) is not None
    # Admitting the keys of one function may bring another within reach.
    while pending := [cached for cached in plan.members if cached not in doubted]:
        for cached in pending:
            vouched = _review_ledgers(cached, key if is_anchored else None)
            known = vouched | newer if cached is root else vouched
            others = {it: value for it, value in cached._entries.copy().items() if it not in known}
            trusted[cached] = reachable(plan, vouched, is_anchored)
            doubted[cached] = reachable(plan, others, is_anchored)
            plan.admit(plan.members[cached], trusted[cached].copies + doubted[cached].copies)
    earlier = {it: [*doubted[it].entries, *trusted[it].entries] for it in doubted}
    if any(earlier.values()) or any(map(takes_list, plan.members.values())):
        if plan.mixes_types():
            raise UnsupportedError("its cache mixes equal keys of unlike types, such as 1 and True")
    if plan.mixes_equal_keys():
        # Another ledger may hold any state.
        has_ledger = any(it.entries for it in trusted.values())
        if has_ledger or any(_has_zero(tuple(keys)) for keys in earlier.values()):
            raise UnsupportedError("its cache may have an entry for `0.0`, which `-0.0` would find")
    verify(plan, doubted, trusted)
    return earlier


def _has_zero(key: object) -> bool:
    return (
        any(map(_has_zero, key)) if isinstance(key, tuple) else isinstance(key, float) and not key
    )


def _review_ledgers(cached: Cached[Any], anchored_key: Any) -> dict[Any, Any]:
    """Settle the ledgers that can't stand beside a new one. Return the entries of the rest."""
    history = cached._past()
    ledgers = history.ledgers_for(anchored_key) if anchored_key else history.all_ledgers()
    vouched: dict[Any, Any] = {}
    for ledger in ledgers:
        if ledger.has_seen_clear:
            ledger.settle()
        elif ledger.review():
            vouched |= ledger.entries_of(cached)
    return vouched


def step_aside(cached: Cached[Any], error: UnsupportedError) -> None:
    """Warn, once for each definition, or raise if the function is strict."""
    function = cached._function
    code = getattr(function, "__code__", None)
    place = (code.co_filename, code.co_firstlineno) if code else ("<unknown>", 1)
    locate(error, *place)
    if cached._settings.strict:
        raise UnsupportedError(error.reason, error.filename, error.line)
    cached._past().reason = error.reason
    cached._refuel(min(max(cached._allowance() * BACKOFF, BUDGET), 1 << 60))
    name = getattr(cached, "__name__", type(function).__name__)
    if (*place, name) not in _warned:
        _warned.add((*place, name))
        message = f"`{name}` is memoised in Python: {error.reason}"
        warnings.warn_explicit(
            FallbackWarning(message),
            FallbackWarning,
            error.filename or place[0],
            error.line or place[1],
            module=getattr(function, "__module__", None) or "<unknown>",
        )
