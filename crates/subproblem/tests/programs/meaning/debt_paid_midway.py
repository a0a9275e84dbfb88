"""Entries that a replay makes outlive the call during which it ran.

>>> history()
[21, 9, 8]
"""

import sys
from functools import cache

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
