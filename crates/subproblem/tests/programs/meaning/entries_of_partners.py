"""A replay leaves the entries that Python has, where caches stop each other's calls.

>>> overtaken_beneath_a_partner()
[734, 9, 4, 3, 6]
>>> cleared_with_unlike_keys()
[20348, 20315, 21140]
>>> picked_with_unlike_types(False), picked_with_unlike_types(True)
([2.0, 2.0], [2, 2])
>>> overtaken_within_a_partner()
[439, 9, 4, 3, 6]
>>> overtaken_twice()
[32400, 32521, 1596]
"""

import sys
from functools import cache, lru_cache

sys.setrecursionlimit(10**5)


def overtaken_beneath_a_partner():
    row = [1, 2, 3]

    @cache
    def mine(i, j):
        if i == 0 or j == 0:
            return row[(i + j) % 3]
        return max(yours(i - 1, j), yours(i, j - 1)) + row[i % 3]

    @cache
    def yours(i, j):
        if i == 0 or j == 0:
            return row[(i + j) % 3]
        return min(mine(i - 1, j), mine(i, j - 1)) + row[j % 3]

    first = mine(200, 200)
    row[:] = [100, 200, 300]
    return [first, mine(2, 2), mine(1, 1), mine(0, 2), yours(1, 2)]


def cleared_with_unlike_keys():
    row = [1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3]

    @lru_cache(None, typed=True)
    def leaf(i, x):
        return row[i % 12]

    @cache
    def total(i, x):
        if i <= 0:
            return 0
        return total(3, 1) if i == 9 else total(i - 1, x) + leaf(i, x)

    @cache
    def best(i, x):
        return max(best(i - 1, x), total(i - 2, True)) if i > 0 else 1

    seen = [total(4795, 0.0), best(4791, 1)]
    total.cache_clear()
    row[:] = [item + 100 for item in row]
    return [*seen, best(4796, 2.0)]


def overtaken_within_a_partner():
    row = [1, 2, 3]

    @cache
    def mine(i, j):
        if i == 0 or j == 0:
            return row[(i + j) % 3]
        return max(yours(i - 1, j), yours(i, j - 1)) + row[i % 3]

    @cache
    def yours(i, j):
        if i > 10**6:
            return mine(120, 120)
        if i == 0 or j == 0:
            return row[(i + j) % 3]
        return min(mine(i - 1, j), mine(i, j - 1)) + row[j % 3]

    first = yours(10**30, 0)
    row[:] = [100, 200, 300]
    return [first, mine(2, 2), mine(1, 1), mine(0, 2), yours(1, 2)]


def overtaken_twice():
    row = [1, 2, 3]

    @cache
    def leaf(i):
        return i % 3

    @cache
    def line(i, j):
        if j == 0:
            return line(i - 1, 0) + line(i, 20) if i else 0
        return row[i % 3] + leaf(i) + leaf(j) + leaf(0) + (line(i, j - 1) if j > 1 else 0)

    @cache
    def top(n):
        return line(n, 0) + (top(n - 1) if n > 400 else 0)

    seen = [top(400), leaf(0) + line(401, 0)]
    row[:] = [100, 200, 300]
    return [*seen, sum(line(i, 1) for i in range(1, 400))]


def picked_with_unlike_types(ints_come_first):
    zero, real, whole = frozenset([0]), frozenset([2.0]), frozenset([2])

    @cache
    def total(i, members):
        return sum(members) if i == 0 else total(i - 1, members) + total(i - 1, real)

    if ints_come_first:
        first = total(0, whole)
        return [first, total(1, zero)]
    return [total(1, zero), total(0, whole)]
