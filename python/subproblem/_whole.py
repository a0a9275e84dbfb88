"""The decorator `compiled`. The engine is imported only at the first call."""

from __future__ import annotations

import functools

from ._cached import MEMORY_LIMIT, Settings
from ._native import KEYWORDS

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

# Starting the engine takes a millisecond. So after a call that was too small to compile anything,
# Python gets those whose arguments are at most this many times as large.
GROWTH = 2


def compiled(
    function: Any = None,
    /,
    *,
    strict: bool = False,
    strategy: str = "auto",
    threads: int | None = None,
    memory_limit: int = MEMORY_LIMIT,
    floats: str = "exact",
) -> Any:
    """Run a whole function on the engine, with its loops and the `@cache` functions inside it.

    It caches nothing. The options are those of `cache`.
    """
    settings = Settings(strict, strategy, threads, memory_limit, floats)
    if function is None:
        return lambda function: _wrap(function, settings)
    return _wrap(function, settings)


def _wrap(function: Callable[..., Any], settings: Settings) -> Callable[..., Any]:
    if not callable(function):
        raise TypeError("the first argument must be callable")
    largest_small, is_refused = -1.0, False

    @functools.wraps(function)
    def wrapper(*args: Any, **keywords: Any) -> Any:
        nonlocal largest_small, is_refused
        size = sum(map(_size, (*args, *keywords.values())))
        if is_refused or 0 < size <= GROWTH * largest_small:
            return function(*args, **keywords)
        from ._compiled import Raised, run
        from ._handover import step_aside

        key = (*args, KEYWORDS, *[part for pair in keywords.items() for part in pair])
        try:
            answer = run(function, key, settings)
        except Raised as raised:
            refusal = raised.refusal
        else:
            is_refused = answer is None
            if answer is None:
                return function(*args, **keywords)
            if settings.waits and not answer[1]:
                largest_small = size
            return answer[0]
        value = function(*args, **keywords)
        step_aside(function, settings, refusal, "runs")
        is_refused = True
        return value

    vars(wrapper)["_compiles"] = function
    return wrapper


def _size(argument: Any) -> float:
    if type(argument) is int:
        return min(abs(argument), 1 << 64)
    return len(argument) if type(argument) in (list, tuple, str, dict, set) else 0
