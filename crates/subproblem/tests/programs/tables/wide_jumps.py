"""Jumps over many states, from many roots, which share the powers of their steps.

The second graph has places that the first root never reaches, and one that raises.

>>> all_walks(12, 2100, 10**9 + 7), all_walks(5, 2100, 2**32), all_walks(5, 2100, 2**62 + 135)
(703699529, 8, 8)
>>> queries([(1, 2300), (0, 2200), (2, 2500), (3, 2250), (1, 2301), (2, 2400), (3, 2600)])
[828586, 484919, 706167, 406291, 807187, 598618, 439982]
>>> queries([(1, 2300), (4, 2200)])
Traceback (most recent call last):
ZeroDivisionError: integer division or modulo by zero
"""

from functools import cache


def all_walks(size, length, modulus):
    edge = [[(v * 7 + u * u + v * u) % 3 > 0 for u in range(size)] for v in range(size)]

    @cache
    def walks(v, steps):
        if steps == 0:
            return v + 1
        return sum(walks(u, steps - 1) * (u - 2) for u in range(size) if edge[v][u]) % modulus

    return [walks(v, length) for v in range(size)][-1]


def queries(roots):
    @cache
    def f(v, n):
        if n == 0:
            return 60 // (4 - v)
        if n < 100:
            return (f(v, n - 1) + 1) % 1_000_003
        return (3 * f(v, n - 1) + f(v // 2, n - 2) - 5) % 1_000_003

    return [f(v, n) for v, n in roots]
