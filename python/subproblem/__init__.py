"""Write the recursion, get the dynamic program.

`cache` is `functools.cache` with no recursion limit, and with native speed for pure recursions:

>>> from subproblem import cache
>>> @cache
... def paths(rows, cols):
...     if rows == 1 or cols == 1:
...         return 1
...     return (paths(rows - 1, cols) + paths(rows, cols - 1)) % 1_000_000_007
>>> paths(2000, 2000)
676801527

`compiled` runs a whole function on the engine, loops included. `subproblem.classics` has tuned
solvers for the classic problems.
"""

from ._cached import Cached, cache, compiled, lru_cache
from ._errors import FallbackWarning, UnsupportedError
from ._native import __version__ as __version__
from ._native import Progress, Table
from ._results import CacheInfo, Explanation, Report, Step

__all__ = [
    "CacheInfo",
    "Cached",
    "Explanation",
    "FallbackWarning",
    "Progress",
    "Report",
    "Step",
    "Table",
    "UnsupportedError",
    "cache",
    "compiled",
    "lru_cache",
]
