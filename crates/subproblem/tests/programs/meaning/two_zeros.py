"""`0.0` and `-0.0` share an entry, so the first of them decides.

>>> echo(300, 0.0), echo(200, -0.0), echo(400, -0.0)
(0.0, 0.0, 0.0)
>>> echo.cache_clear()
>>> echo(200, -0.0), echo(300, 0.0)
(-0.0, -0.0)
>>> flip(3, 0.0), flip(9, 0.0), flip(20, 0.0)
(0.0, 0.0, 0.0)
>>> inner(3, (0.0, 1)), inner(9, (0.0, 1))
(0.0, 0.0)
>>> by_hand(30, 0.0), by_hand(20, -0.0)
(0.0, 0.0)
"""

from functools import cache

known = {}


@cache
def echo(n, x):
    return echo(n - 1, x) if n else x


@cache
def flip(n, x):
    return flip(n - 1, -x if n == 5 else x) if n else x


@cache
def inner(n, pair):
    return inner(n - 1, (-pair[0], 1) if n == 5 else pair) if n else pair[0]


def by_hand(n, x):
    if (n, x) not in known:
        known[n, x] = by_hand(n - 1, x) if n else x
    return known[n, x]
