"""Hands a call to the engine, or says why it stays in Python."""

from __future__ import annotations

import sys
import warnings
from itertools import islice

from ._cached import BUDGET, MIDDLING, MIDDLING_BUDGET
from ._debt import Debt
from ._errors import EngineError, FallbackWarning, NotCompiled, TooEarly, UnsupportedError, locate
from ._keys import parts, subjects_of
from ._native import are_plain
from ._plan import Plan
from ._replay import verify

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from ._cached import Cached, Settings
    from ._replay import Entries

    Mark = tuple[int, int]
    """A running root's place in the order of all roots, and its memo's size when it began."""

# Each refusal multiplies the work that Python does before the engine is tried again.
BACKOFF = 4

# Copying a row of the data takes about as long as twice this many calls. So beyond a few thousand
# rows, Python first makes that many calls for each.
CALLS_PER_ROW = 4
FREE_ROWS = 8192

_warned: set[object] = set()


class CannotRestart(Exception):
    """What a running call has done so far can't be undone. Its next miss can be handed over."""


def try_engine(cached: Cached[Any], key: Any, mark: Mark | None) -> Any:
    """The engine's answer to a call that is about to run, or that has been running since `mark`."""
    try:
        return (_hand_over(cached, key, mark),)
    except TooEarly as early:
        cached._refuel(CALLS_PER_ROW * early.args[0])
        return NotImplemented if mark else None
    except CannotRestart:
        cached._want_next_miss(True)
        return None
    except EngineError as error:
        kind, message, _ = error.args
        if kind == "cycle":
            raise RecursionError(message) from None
        # Python goes on to raise its own exception, or to find a number beyond 64 bits.
        cached._past().reason = message
        cached._refuel(cached._allowance() * BACKOFF or BUDGET)
        return None
    except RecursionError:
        refusal = UnsupportedError("its code, its data or its caller is too deeply nested")
    except UnsupportedError as error:
        refusal = error.with_traceback(None)
    fate = "is memoised in Python"
    cached._past().reason = step_aside(cached._function, cached._settings, refusal, fate)
    cached._refuel(min(max(cached._allowance() * BACKOFF, BUDGET), 1 << 60))
    return None


def _hand_over(cached: Cached[Any], key: Any, mark: Mark | None) -> Any:
    most_rows = FREE_ROWS + sum(cached._counts()) // CALLS_PER_ROW
    plan = Plan(cached, key, most_rows if cached._settings.waits else sys.maxsize)
    if cached._settings.strategy == "interpret":
        plan.admit({cached: [key]})
        raise NotCompiled("the strategy is `interpret`")
    known = cached._debts()
    trusted = _meet_debts(plan, cached, key)
    counts = _counts_before(plan, cached, mark)
    kept = {it: dict(islice(it._entries.copy().items(), counts.get(it))) for it in plan.members}
    earlier = {member: _within_reach(plan, member, kept[member]) for member in plan.members}
    plan.admit({member: [*earlier[member], *trusted[member]] for member in plan.members})
    hits, misses = map(sum, zip(*[member._counts() for member in plan.members]))
    doubted = {
        member: {key: value for key, value in entries.items() if key not in trusted[member]}
        for member, entries in earlier.items()
    }
    try:
        calls = 2 * (hits + misses)
        is_whole = not any(doubted.values()) or verify(plan.snapshot, doubted, trusted, calls)
    except UnsupportedError:
        # The failure proves nothing if another thread's answers have come in the meantime.
        if any(debt not in known for debt in cached._debts()):
            raise CannotRestart from None
        raise
    try:
        value = plan.solve(cached, key, is_running=mark is not None)
    except EngineError as error:
        raise CannotRestart if error.args[0] == "hidden effect" else error from None
    if counts == _counts_before(plan, cached, mark):
        _drop_entries(counts)
    base = {it: kept[it] if it._bound else trusted[it] | earlier[it] for it in plan.members}
    debt = Debt(plan, base, max((hits + misses) / (misses + 1), plan.root.definition.calls, 1))
    debt.open(cached, key, value, is_whole and not any(trusted.values()))
    code = cached._function.__code__
    report = debt.report(cached)
    if plan.setback and cached._settings.waits:
        step_aside(cached._function, cached._settings, plan.setback, "has no table")
    if report and report.states < MIDDLING_BUDGET:
        MIDDLING[id(code)] = code
    else:
        MIDDLING.pop(id(code), None)
    return value


def _meet_debts(plan: Plan, root: Cached[Any], key: Any) -> Entries:
    """Pay the debts that can't stand beside a new one. Return the entries that the rest vouch for."""
    event = "compile ordered" if any(member._bound for member in plan.members) else "compile"
    owner = plan.snapshot.only_instance
    trusted: Entries = {}
    for member in plan.members:
        is_method = owner is not None and getattr(type(owner), member.__name__, None) is member
        subjects = (owner,) if is_method else ()
        standing = member._meet(event, subjects)
        if standing:
            # Two runs know nothing of each other's keys, so none may equal one of another type.
            plan.admit({root: [key]})
            if any(member in it.loose for it in (plan, *[debt.plan for debt in standing])):
                standing = member._meet("read", subjects)
        trusted[member] = {}
        for debt in standing:
            trusted[member] |= _within_reach(plan, member, debt.known_entries(member))
    return trusted


def _counts_before(plan: Plan, root: Cached[Any], mark: Mark | None) -> dict[Cached[Any], int]:
    """How many entries each member had before a running call, which is to be started again.

    Its own entries are dropped from all the members or from none, since a replay stops at any that
    is kept. Keeping them is harmless, but for the order of a bounded cache.
    """
    counts = {}
    for member in plan.members if mark else ():
        count = mark and member._entries_before(mark[0], mark[1] if member is root else None)
        if count is None and any(other._bound for other in plan.members):
            raise CannotRestart
        if count is None:
            return {}
        counts[member] = count
    return counts


def _drop_entries(counts: dict[Cached[Any], int]) -> None:
    """The debt covers them. Left in a method's memo, they would be searched for each instance."""
    for member, count in counts.items():
        member._add_counts(0, count - len(member._entries))
        while len(member._entries) > count:
            member._entries.popitem()


def _within_reach(plan: Plan, member: Cached[Any], entries: dict[Any, Any]) -> dict[Any, Any]:
    """Those that the plan's calls could hit. It refuses if that can't be told."""
    if are_plain(entries):
        return entries
    snapshot = plan.snapshot
    found = {key: value for key, value in entries.items() if snapshot.knows(subjects_of(key))}
    if not all(snapshot.has_copy_of(parts(key)) for key in found):
        raise UnsupportedError(f"the cache of `{member.__name__}` has other kinds of argument")
    return found


def step_aside(
    function: Callable[..., Any], settings: Settings, error: UnsupportedError, fate: str
) -> str:
    """Warn, once for each definition, or raise if the function is strict. Return the reason.

    A pure function that merely has no compiled form is no error. It is told of only if it was left to
    us to choose the engine, which means that the call is large.
    """
    code = getattr(function, "__code__", None)
    place = (code.co_filename, code.co_firstlineno) if code else ("<unknown>", 1)
    locate(error, *place)
    is_mild = isinstance(error, NotCompiled)
    if settings.strict and not is_mild:
        raise UnsupportedError(error.reason, error.filename, error.line)
    name = getattr(function, "__name__", type(function).__name__)
    if (settings.waits or not is_mild) and (*place, name) not in _warned:
        _warned.add((*place, name))
        warnings.warn_explicit(
            FallbackWarning(f"`{name}` {fate}: {error.reason}"),
            FallbackWarning,
            error.filename or place[0],
            error.line or place[1],
            module=getattr(function, "__module__", None) or "<unknown>",
        )
    return f"{error.reason} ({error.filename}:{error.line})" if is_mild else error.reason
