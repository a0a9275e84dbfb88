"""`abs` of floats, of both zeros, and of values that may be ints or floats.

>>> warp([i * 37 % 101 / 7 for i in range(60)], [i * 53 % 97 / 9 for i in range(70)])
159.3333333333333
>>> [last([0.0] * 40 + [x]) for x in (-0.0, 0.0, -2.5, -inf)]
[0.0, 0.0, 2.5, inf]
>>> drift(50, 0), drift(50, 0.5), drift(0, 0.5)
(0, 1.5, -20)
"""

# strategy: distance = table
# strategy: size = table

from functools import cache
from math import inf


def warp(x, y):
    @cache
    def distance(i, j):
        if i == 0 and j == 0:
            return 0.0
        if i == 0 or j == 0:
            return inf
        nearest = min(distance(i - 1, j), distance(i, j - 1), distance(i - 1, j - 1))
        return abs(x[i - 1] - y[j - 1]) + nearest

    return distance(len(x), len(y))


def last(row):
    @cache
    def size(layer, i):
        return size(layer - 1, i) if layer else abs(row[i])

    return size(30, len(row) - 1)


def drift(steps, wind):
    @cache
    def gap(left, lane):
        if left == 0 or lane == 0:
            return -lane
        return abs(gap(left - 1, lane) - gap(left - 1, lane - 1) - wind)

    return gap(steps, 20)
