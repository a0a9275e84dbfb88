"""Entries that a replay makes outlive the call during which it ran.

>>> history()
[21, 9, 8]

A state that such a call is working on is no cycle to the replay.

>>> interrupted()
(2856, 2376)
"""

import sys
from functools import cache, lru_cache

sys.setrecursionlimit(10**5)


def history():
    row, unit = [1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3], 1

    @cache
    def total(i, x):
        if i <= 0:
            return unit
        return best(3, 1) if i == 9 else best(i - 1, x) + 12 // row[i % 12]

    @cache
    def best(i, x):
        return max(best(i - 1, x), row[i % 12]) if i > 0 else 1

    seen = [total(4788, 1)]
    unit += 1
    seen.append(best(4788, 3))
    row[:] = [item + 100 for item in row]
    return [*seen, best(7, 1)]


def interrupted():
    row = [1, 2, 3]

    @cache
    def leaf(i):
        return row[i % 3]

    @cache
    def grid(i, j):
        if i == 0 or j == 0:
            return leaf(i + j)
        return max(grid(i - 1, j), grid(i, j - 1)) + leaf(i) + leaf(j) + leaf(0)

    @lru_cache
    def bonus(i):
        return i % 5

    @cache
    def first(n):
        return grid(n, n) + (first(n - 1) if n > 119 else 0)

    @cache
    def second(n):
        return grid(n, n) + bonus(n) + (second(n - 1) if n > 99 else 0)

    return first(120), second(100)
