"""Infinities that are added to, in integer lanes of each width, on one side and on both.

>>> [cheapest(scale, 170) for scale in (1, 10**4, 10**7, 10**16)]
[73, 730000, 730000000, 730000000000000000]
>>> cheapest(1, 10**3)
inf
>>> [trades(scale) for scale in (1, 10**6, 10**15)]
[601, 601000000, 601000000000000000]
>>> [duel(total) for total in (99, 100, 101)]
[inf, inf, inf]
>>> flags(90)
[1, 1, inf, 1, 1, 1]

A large constant that wins a choice is still an int.

>>> [blocked(sign * 10**power) for sign in (1, -1) for power in (9, 18)]
[1000000, 1000000000000000, -1000000, -1000000000000000]
"""

# strategy: cost = table
# strategy: profit = table
# strategy: lead = table
# strategy: mark = table
# strategy: worst = table

from functools import cache
from math import inf


def cheapest(scale, need):
    sizes = [3 + 7 * k * k % 31 for k in range(14)]

    @cache
    def cost(i, left):
        if left == 0:
            return 0
        if i == len(sizes) or left < 0:
            return inf
        return min(cost(i + 1, left), (i + 1) * scale + cost(i + 1, left - sizes[i]))

    return cost(0, need)


def trades(scale):
    prices = [scale * (5 + 11 * k * k % 37) for k in range(90)]

    @cache
    def profit(day, left, holding):
        if left < 0:
            return -inf
        if day < 0:
            return -inf if holding else 0
        if holding:
            return max(profit(day - 1, left, 1), profit(day - 1, left - 1, 0) - prices[day])
        return max(profit(day - 1, left, 0), profit(day - 1, left, 1) + prices[day])

    return profit(len(prices) - 1, 40, 0)


def duel(total):
    @cache
    def lead(turns, left):
        if left < 0:
            return inf if left == -1 else -inf
        if turns == 0:
            return left % 7
        return max(2 - lead(turns - 1, left - 9), 5 - lead(turns - 1, left - 14))

    return lead(9, total)


def flags(width):
    @cache
    def mark(i, j):
        if i == 0:
            return inf if j % 3 == 0 else j % 2
        if j == 0:
            return 0
        return 1 if mark(i - 1, j) else mark(i - 1, j - 1)

    return [mark(1, j) for j in range(width, width - 6, -1)]


def blocked(large):
    walls = [k * k % 23 > 15 for k in range(131)]
    choose = max if large > 0 else min

    @cache
    def worst(i, j):
        if i == 0:
            return j % 7
        return choose(large if walls[k] else worst(i - 1, k) for k in range(j + 1)) // 1000

    return worst(4, 130)
