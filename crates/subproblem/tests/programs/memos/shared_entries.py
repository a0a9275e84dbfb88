"""Keys that share an entry although they differ: the first one decides it."""

import sys
from collections import namedtuple
from functools import cache

sys.setrecursionlimit(10**6)
Pair = namedtuple("Pair", "first second")
SETS = [frozenset([1]), frozenset([1.0])]


def named_and_plain_tuples():
    """
    >>> named_and_plain_tuples()
    ((1, 2), (1, 2), Pair(first='a', second='b'), Pair(first='a', second='b'))
    """

    @cache
    def echo(n, pair):
        return echo(n - 1, pair) if n else pair

    return echo(5000, (1, 2)), echo(6000, Pair(1, 2)), echo(5000, Pair("a", "b")), echo(9000, ("a", "b"))


def sets_of_unlike_numbers():
    """
    >>> sets_of_unlike_numbers()
    (1, 1, 2)
    """

    @cache
    def total(n, numbers):
        return total(n - 1, numbers) if n else sum(numbers)

    @cache
    def picked(numbers):
        return sum(numbers)

    @cache
    def both(n):
        return both(n - 1) if n > 1 else picked(SETS[n]) + picked(SETS[1 - n]) if n < 1 else both(0)

    return total(5000, SETS[0]), total(12000, SETS[1]), both(5000)


def the_far_end_of_a_list(first, second):
    """`memo[-1]` is the last entry, whichever is made first.

    >>> the_far_end_of_a_list(20000, 19999), the_far_end_of_a_list(-1, 20000)
    ((10000, 20000), (1, 1))
    """
    memo = [None] * 20001

    def halves(n):
        if memo[n] is not None:
            return memo[n]
        if n == 0 or n < -1:
            return 0
        memo[n] = halves(n - 2) + 1
        return memo[n]

    return halves(first), halves(second)


def a_cleared_callee():
    """Its callers keep what it gave them, and it starts afresh.

    >>> a_cleared_callee()
    (5000, 5700, 7)
    """
    rate = [1]

    @cache
    def cost(i):
        return rate[0]

    @cache
    def total(n):
        return total(n - 1) + cost(n) if n else 0

    first = total(5000)
    cost.cache_clear()
    rate[0] = 7
    return first, total(5100), cost(3)
