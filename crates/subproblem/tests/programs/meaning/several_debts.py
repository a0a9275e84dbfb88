"""A cache may be owed entries by several compiled runs when its data changes.

>>> shared_callee()
([9, 9], 401, 6)
>>> cleared_between()
([45, 46], 22)
"""

from functools import cache


def pair(row, start):
    @cache
    def highest(i):
        return max(highest(i - 1), row[i]) if i else 0

    @cache
    def total(i):
        if i == 9:
            return highest(3)
        return total(i - 1) + row[i] if i else start[0]

    return highest, total


def shared_callee():
    row = [1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3]
    highest, total = pair(row, [1])
    results = [total(11), highest(9)]
    row[:] = [100] * 12
    return results, total(4), highest(5)


def cleared_between():
    start = [1]
    _, total = pair([1, 2, 3, 4, 5, 6, 7, 8, 9, 1, 2, 3], start)
    results = [total(8)]
    total.cache_clear()
    start[0] = 2
    results.append(total(8))
    start[0] = 3
    return results, total(5)
