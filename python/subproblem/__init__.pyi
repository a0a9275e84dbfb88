from collections.abc import Callable
from functools import _lru_cache_wrapper
from typing import Literal, TypedDict, TypeVar, Unpack, overload

from ._cached import Cached as Cached
from ._errors import FallbackWarning as FallbackWarning
from ._errors import UnsupportedError as UnsupportedError
from ._native import Progress as Progress
from ._native import Table as Table
from ._results import CacheInfo as CacheInfo
from ._results import Explanation as Explanation
from ._results import Report as Report
from ._results import Step as Step

__version__: str

_T = TypeVar("_T")
_F = TypeVar("_F", bound=Callable[..., object])

class _Options(TypedDict, total=False):
    strict: bool
    strategy: Literal["auto", "interpret", "memo", "table"]
    floats: Literal["exact", "close"]
    threads: int | None
    memory_limit: int
    progress: bool | Callable[[Progress], object]

@overload
def cache(function: Callable[..., _T], /, **options: Unpack[_Options]) -> Cached[_T]: ...
@overload
def cache(**options: Unpack[_Options]) -> Callable[[Callable[..., _T]], Cached[_T]]: ...
@overload
def compiled(function: _F, /, **options: Unpack[_Options]) -> _F: ...
@overload
def compiled(**options: Unpack[_Options]) -> Callable[[_F], _F]: ...
@overload
def lru_cache(maxsize: int | None = 128) -> Callable[[Callable[..., _T]], Cached[_T]]: ...
@overload
def lru_cache(
    maxsize: int | None = 128, typed: bool = ...
) -> Callable[[Callable[..., _T]], _lru_cache_wrapper[_T] | Cached[_T]]: ...
@overload
def lru_cache(
    maxsize: Callable[..., _T],
) -> Cached[_T]: ...
