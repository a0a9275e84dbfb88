"""The decorators. The rest of the package is imported only once a function has real work to do."""

from __future__ import annotations

import functools
import sys

from ._keys import Pins, join, parts, subjects_of
from ._native import Memo, Table, count_solutions, table
from ._results import CacheInfo, Report

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any, Generic, TypeVar

    from ._results import Explanation, Step
    from ._study import Study

    T = TypeVar("T")

    class Base(Memo, Generic[T]):
        def __call__(self, *args: Any, **keywords: Any) -> T: ...

else:
    T = object

    class Base(Memo):
        __slots__ = ()

        def __class_getitem__(cls, _: object) -> type:
            return cls


# The calls that take Python about as long as handing a function to the engine does.
BUDGET = 16_384

# A recursion this deep is likely to be large, and `functools` would have refused it by default.
DEPTH = 512

# Asking the engine takes about as long as this many calls in Python, if there is little data.
CALLS_PER_ASKING = 32

# Definitions whose last call was hardly worth handing over. The next function that each makes gets
# a larger budget. They are found by the address of their code, which is kept alive here.
MIDDLING: dict[int, object] = {}
MIDDLING_BUDGET = 8 * BUDGET
MIDDLING_DEPTH = 20 * DEPTH

STRATEGIES = ("auto", "interpret", "memo", "table")


class Settings:
    """The decorator's options."""

    def __init__(
        self,
        strict: bool,
        strategy: str,
        threads: Any,
        memory_limit: int,
        floats: str,
        progress: Any,
    ) -> None:
        if strategy not in STRATEGIES:
            raise ValueError(f"strategy must be one of {', '.join(STRATEGIES)}, not {strategy!r}")
        if floats not in ("exact", "close"):
            raise ValueError(f"floats must be exact or close, not {floats!r}")
        for name, count in ("threads", threads), ("memory_limit", memory_limit):
            if not (name == "threads" and count is None or type(count) is int and count > 0):
                raise ValueError(f"{name} must be a whole number above 0, not {count!r}")
        if type(progress) is not bool and not callable(progress):
            raise ValueError(f"progress must be True, False or a function, not {progress!r}")
        self.strict, self.strategy, self.floats, self.progress = strict, strategy, floats, progress
        self.threads = min(threads or 0, sys.maxsize)
        self.memory_limit = min(memory_limit, sys.maxsize)
        self.waits = not strict and strategy == "auto"
        """Whether Python makes the first calls."""


DEFAULT_BOUND = 128
MEMORY_LIMIT = 2 << 30
USUAL = False, "auto", None, MEMORY_LIMIT, "exact", True
DEFAULTS = Settings(*USUAL)


class History:
    """A function's dealings with the engine since its cache was last cleared."""

    def __init__(self) -> None:
        self.calls_per_asking: float = CALLS_PER_ASKING
        self.reason: str | None = None
        self.strangers: tuple[Any, ...] = ()
        """The objects in the last key that none of its debts knew."""


class Cached(Base[T]):
    """A function under `cache`."""

    __module__ = "subproblem"
    # Slots stay behind when another decorator copies `__dict__`.
    __slots__ = ("__dict__", "__weakref__", "_history", "_pins", "_settings")

    __wrapped__: Callable[..., T]
    __name__: str
    __qualname__: str
    _history: History | None
    _pins: Pins | None
    _settings: Settings

    def cache_clear(self) -> None:
        """Forget every result."""
        if self._history:
            self._meet("clear", ())
            for debt in self._debts():
                debt.plan.close_engine(waits=False)
            self._history.reason, self._history.strangers = None, ()
        self._pins = None
        self._forget(*_budget(self._function, self._settings))

    def cache_info(self) -> CacheInfo:
        """The engine counts no hits, and counts a table's cells as misses."""
        hits, misses = self._counts()
        held = sum(debt.states_held(self) for debt in self._debts())
        size = min(len(self._entries) + held, self._bound or sys.maxsize)
        return CacheInfo(hits, misses + held, self._bound, size)

    def cache_parameters(self) -> dict[str, Any]:
        """As for `functools.lru_cache`."""
        return {"maxsize": self._bound, "typed": False}

    def report(self) -> Report:
        """The strategy that solved the most states, and what kept it from a higher one."""
        reports = [report for debt in self._debts() if (report := debt.report(self))]
        reason = self._past().reason or "so few or such small calls are quicker in Python"
        strategy = "interpret" if self._settings.strategy == "interpret" else "python"
        in_python = Report(strategy, len(self._entries), reason)
        return max(reports, key=lambda report: report.states, default=in_python)

    def explain(self, /, *args: Any, **keywords: Any) -> Explanation:
        """Explain the recurrence behind a call. The cache is neither read nor changed."""
        return self._study(args, keywords).explain()

    def solutions(self, /, *args: Any, limit: int = 1, **keywords: Any) -> list[list[Step]]:
        """Up to `limit` ways of reaching a call's value. Each lists its states, caller first."""
        return self._study(args, keywords).solutions(limit)

    def best(self, /, *args: Any, limit: int = 1, **keywords: Any) -> list[list[Step]]:
        """The `limit` best solutions of a max or a min, best first, optimal or not."""
        return self._study(args, keywords).solutions(limit, best=True)

    def count(self, /, *args: Any, **keywords: Any) -> int:
        """The exact number of solutions that `solutions` could list."""
        return self._study(args, keywords).run(count_solutions)

    def sample(
        self, /, *args: Any, limit: int = 1, seed: int = 0, **keywords: Any
    ) -> list[list[Step]]:
        """`limit` draws among those solutions: uniform, or by weight for a probability."""
        return self._study(args, keywords).solutions(limit, seed=seed)

    def table(self, /, *args: Any, **keywords: Any) -> Table:
        """The value and the best choice of each state that a call reaches."""
        return self._study(args, keywords).run(table)

    def _study(self, args: tuple[Any, ...], keywords: dict[str, Any]) -> Study:
        from ._study import Study

        return Study(self, join(args, keywords))

    def __reduce__(self) -> str:
        return self.__qualname__

    def __copy__(self) -> Cached[T]:
        return self

    def __deepcopy__(self, _: object) -> Cached[T]:
        return self

    def __repr__(self) -> str:
        return f"<subproblem.cache of {self._function!r}>"

    def _past(self) -> History:
        if self._history is None:
            self._history = History()
        return self._history

    def _pin(self, key: Any) -> tuple[Any, ...]:
        if self._pins is None:
            self._pins = Pins()
        return self._pins.pin_all(parts(key))

    def _consult(self, key: Any) -> tuple[T] | None:
        history = self._past()
        if self._want_next_miss(False):
            answer: tuple[T] | None = self._overtake(key, None, history.calls_per_asking)
            return answer
        if history.strangers and history.strangers == subjects_of(key):
            return None
        from ._debt import consult

        return consult(self, key)

    def _confirm(self, key: Any, value: T) -> None:
        from ._debt import confirm

        confirm(self, key, value)

    def _overtake(self, key: Any, mark: Any, calls_per_root: float) -> Any:
        is_forced = self._allowance() == 0
        if not is_forced and calls_per_root < self._past().calls_per_asking:
            return None
        try:
            from ._handover import try_engine
        except RecursionError:
            return None
        return try_engine(self, key, mark)


def _budget(function: object, settings: Settings) -> tuple[int, int]:
    """The calls, and the depth, after either of which the engine is asked."""
    if not settings.waits:
        return 0, DEPTH
    if MIDDLING and id(getattr(function, "__code__", None)) in MIDDLING:
        return MIDDLING_BUDGET, MIDDLING_DEPTH
    return BUDGET, DEPTH


def _wrap(function: Callable[..., T], settings: Settings, bound: int | None = None) -> Cached[T]:
    if not callable(function):
        raise TypeError("the first argument must be callable")
    cached: Cached[T] = Cached(function, bound, *_budget(function, settings))
    cached._settings = settings
    cached._history = cached._pins = None
    functools.update_wrapper(cached, function)
    # One of these may have been copied from the function, if that is cached by `functools`.
    vars(cached).pop("cache_parameters", None)
    return cached


def cache(
    function: Any = None,
    /,
    *,
    strict: bool = False,
    strategy: str = "auto",
    threads: int | None = None,
    memory_limit: int = MEMORY_LIMIT,
    floats: str = "exact",
    progress: Any = True,
) -> Any:
    """`functools.cache`, at any depth, and in native code where that gives the same answer.

    strict: Raise `UnsupportedError` in place of a `FallbackWarning`, from the first call.
    strategy: The highest strategy allowed, which is then used however small the input.
    threads: The most threads that one call may use. The default is all cores.
    memory_limit: The bytes that the engine may use.
    floats: With "close", squares, `exp`, `log` and lengths may differ in their last bits.
    progress: Whether a long call shows a line in a terminal or a notebook, or a function to tell.
    """
    options = strict, strategy, threads, memory_limit, floats, progress
    settings = DEFAULTS if options == USUAL else Settings(*options)
    return (lambda it: _wrap(it, settings)) if function is None else _wrap(function, settings)


def compiled(function: Any = None, /, **options: Any) -> Any:
    """Run a whole function on the engine, with its loops and the `@cache` functions inside it.

    It caches nothing. The options are those of `cache`.
    """
    from ._compiled import wrap

    settings = Settings(**{**cache.__kwdefaults__, **options})  # type: ignore[dict-item]
    return (lambda it: wrap(it, settings)) if function is None else wrap(function, settings)


def lru_cache(maxsize: Any = 128, typed: bool = False) -> Any:
    """`functools.lru_cache`, with the depth and the speed of `cache` unless it is `typed`."""
    if maxsize is None and not typed:
        return cache
    if callable(maxsize) and typed is False:
        return _wrap(maxsize, DEFAULTS, DEFAULT_BOUND)
    if type(maxsize) is int and 0 < maxsize <= sys.maxsize and not typed:
        return lambda function: _wrap(function, DEFAULTS, maxsize)
    return functools.lru_cache(maxsize, typed)
