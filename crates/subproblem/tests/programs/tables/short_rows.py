"""A reduction down the columns of a table whose rows are so short that they are written out.

>>> [cheapest(cuts, 60) for cuts in (1, 2, 3)]
[412, 412, 412]
>>> [richest(stops, 44) for stops in (1, 2, 3)]
[(0, 426), (0, 923), (0, 924)]
"""

# strategy: cost = table
# strategy: gain = table

from functools import cache

HEIGHTS = [i * i * 37 % 1009 - 500 for i in range(70)]


def cheapest(cuts, size):
    @cache
    def cost(left, end):
        if left == 0 or end == 0:
            return HEIGHTS[end] + 900
        return min(cost(left - 1, start) + HEIGHTS[end] - HEIGHTS[start] for start in range(end))

    return cost(cuts, size)


def richest(stops, size):
    @cache
    def gain(made, at):
        if made >= stops or at == size:
            return HEIGHTS[at]
        best = -1
        for after in range(at + 1, size + 1):
            best = max(best, HEIGHTS[at] - HEIGHTS[after] + gain(made + 1, after))
        return 1 + best

    return gain(0, 0), gain(0, 5)
