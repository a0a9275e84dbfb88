"""Which object a value is shows in `is`, and for a NaN in `in` and the comparison of containers.

>>> nan in [nan], float("nan") in [float("nan")], nan + 1 in [nan], -nan in [-nan], +nan in [nan]
(True, False, False, False, True)
>>> len({float("nan"), float("nan")}), len({nan, nan}), [nan] == [nan], (nan, 1) < (nan, 2)
(2, 1, True, True)
>>> found(5000), counted(5000), compared(5000), recomputed(5000)
(2500, 10001, 1667, 1667)
>>> passed(5000) in [nan], made(5000) in [made(4000)], made(5000) in [nan]
(True, True, False)
>>> uncached(5) is uncached(5), constant() is constant(), () is tuple([])
(False, True, True)
"""

from functools import cache
from math import inf, nan

ODD = [nan, 1.0, float("nan")]


@cache
def found(n):
    return 0 if n == 0 else found(n - 1) + (ODD[n % 3] in ODD[: n % 2 + 1])


@cache
def counted(n):
    return 0 if n == 0 else counted(n - 1) + ODD.count(ODD[n % 3]) + ODD.index(ODD[n % 3])


@cache
def compared(n):
    return 0 if n == 0 else compared(n - 1) + ((ODD[n % 3], n) <= (ODD[n % 2], n))


@cache
def recomputed(n):
    return 0 if n == 0 else recomputed(n - 1) + (ODD[n % 3] * 1.0 in ODD)


@cache
def passed(n):
    return nan if n == 0 else passed(n - 1)


@cache
def made(n):
    return inf - inf + n if n == 0 else made(n - 1)


def uncached(n):
    return (n, n) if n == 0 else uncached(n - 1)


def constant():
    return (1, (2, -3))
