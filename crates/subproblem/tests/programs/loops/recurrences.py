"""Loops that call recurrences.

>>> every_cell(30)
73741816
>>> changing_data(12)
[0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55, 66]
>>> changing_unused_data(12)
[0, 0, 1, 3, 6, 10, 15, 21, 28, 36, 45, 55]
>>> results_of_two_types(6)
[0, 1, 2, 3.5, 4.5, 5.5]
>>> raising(9)
(5, [12, 27, 47, 77, 137])
"""

from functools import cache

MOD = 10**9 + 7


@cache
def choose(n, k):
    return 1 if k in (0, n) else (choose(n - 1, k - 1) + choose(n - 1, k)) % MOD


def every_cell(size):
    total = 0
    for n in range(size):
        for k in range(n + 1):
            total = (total + choose(n, k)) % MOD
    return total


def changing_data(n):
    costs, totals = [0] * n, []

    @cache
    def prefix(i):
        return 0 if i < 0 else costs[i] + prefix(i - 1)

    for i in range(n):
        costs[i] = i
        totals.append(prefix(i))
    return totals


def changing_unused_data(n):
    costs, totals = list(range(n)), []

    @cache
    def prefix(i):
        return 0 if i < 0 else costs[i] + prefix(i - 1)

    for i in range(n):
        totals.append(prefix(i - 1))
    return totals


def results_of_two_types(n):
    @cache
    def level(i):
        return 0 if i == 0 else level(i - 1) + (1.5 if i == 3 else 1)

    return [level(i) for i in range(n)]


def raising(n):
    @cache
    def harmonic(i):
        return 0 if i < 0 else 60 // (5 - i) + harmonic(i - 1)

    found = []
    try:
        for i in range(n):
            found.append(harmonic(i))
    except ZeroDivisionError:
        return i, found
