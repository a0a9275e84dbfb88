"""Loads that a vector makes on behalf of cells that never would, far outside the data.

In `masked`, no cell takes the branch once `i` is large. In `hoisted`, `a[i]` is safe only because
`a[j]` did not raise, and the region holds rows where it always does.

>>> masked(24, 300, 256)
7
>>> hoisted(70, 4)
3
"""

# strategy: f = table
# strategy: g = table

from functools import cache


def masked(n, m, size):
    big = [10**12 + k for k in range(size)]
    a = [k % 5 for k in range(m)]

    @cache
    def f(i, j):
        if i == 0:
            return a[j]
        if j < 50:
            return 0
        if a[j] > i:
            return 7 if big[i * 60] % 7 > 3 else 6
        return max(f(i - 1, j), f(i - 1, j - 50), f(i - 1, j - 1))

    return f(n, m - 1)


def hoisted(n, size):
    a = [10**12 + k for k in range(size)]
    kind = [0, 0, 0, 1] + [2 * (k % 2) for k in range(n)]

    @cache
    def g(i, j):
        if i == n or kind[i] == 1:
            return 3
        if kind[i] == 0:
            return max(g(i + 1, j), g(i + 1, j + 3))
        if j < i:
            return 0
        return a[j] - a[i]

    return g(0, 0)
