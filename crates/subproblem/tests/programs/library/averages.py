"""`statistics` and `time`.

>>> mean([1, 2, 3]), mean([1, 2]), mean([0.1] * 3), mean([1e30, 1, -1e30]), mean([True, False])
(2, 1.5, 0.1, 0.3333333333333333, 0.5)
>>> mean([Fraction(1, 3), 1]), mean([Fraction(1, 3), 0.5]), mean([1, inf]), mean(k for k in [2.0])
(Fraction(2, 3), 0.4166666666666667, inf, 2.0)
>>> mean([10**30, 10**30 + 2]), fmean([1, 2, 4]), median([5, 1, 3]), median([4, 1, 3, 2])
(1000000000000000000000000000001, 2.3333333333333335, 3, 2.5)
>>> try:
...     mean([])
... except ValueError as error:
...     type(error).__name__, str(error)
('StatisticsError', 'mean requires at least one data point')
>>> started = time.perf_counter()
>>> 0 <= time.perf_counter() - started, time.time() > 1e9, type(time.monotonic_ns())
(True, True, <class 'int'>)
>>> clocked(3) < clocked(3)
True
"""

import time
from fractions import Fraction  # noqa: F401
from math import inf  # noqa: F401
from statistics import fmean, mean, median  # noqa: F401


def clocked(n):
    """It is recursive, but no result of it may be remembered."""
    if n > 0:
        return clocked(n - 1)
    first = time.perf_counter_ns()
    while (now := time.perf_counter_ns()) == first:
        pass
    return now
