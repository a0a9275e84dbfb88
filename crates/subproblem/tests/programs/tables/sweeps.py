"""The least or the greatest result over a box of states.

>>> local_alignment("GATTACAGATTCCAGTGACCA" * 6, "TTGACGCATTACGATCCAGTA" * 5)
(16000, 7000)
>>> largest_square(70, 90)
14
>>> cheapest_corner(40), deepest(9)
((-197.25, inf), -21)
>>> signed_zero()
-0.0
>>> after_a_change()
(92, 87, 5, 10, 187, 600, 600)
>>> shadowed()
(41, 20)
>>> out_of_range()
Traceback (most recent call last):
IndexError: list index out of range
"""

from functools import cache
from math import inf


def local_alignment(a, b):
    @cache
    def h(i, j):
        if i == 0 or j == 0:
            return 0
        score = 2000 if a[i - 1] == b[j - 1] else -3000
        return max(0, h(i - 1, j - 1) + score, h(i - 1, j) - 5000, h(i, j - 1) - 5000)

    whole = max(h(i, j) for i in range(len(a) + 1) for j in range(len(b) + 1))
    return whole, max(h(i, j) for j in range(3, 9) for i in range(20, 31))


def largest_square(rows, columns):
    grid = [[(i * i + 7 * j) % 41 > 0 for j in range(columns)] for i in range(rows)]

    @cache
    def side(i, j):
        if i == rows or j == columns or not grid[i][j]:
            return 0
        return 1 + min(side(i + 1, j), side(i, j + 1), side(i + 1, j + 1))

    return max(side(i, j) for i in range(len(grid)) for j in range(len(grid[0])))


def cheapest_corner(n):
    @cache
    def cost(i, j):
        if i == 0 or j == 0:
            return 0.5 if i == j else inf
        return (i * j % 7 - 3.25) + min(cost(i - 1, j), cost(i, j - 1), cost(i - 1, j - 1))

    least = min(cost(i, j) for i in range(n) for j in range(n - 9))
    return least, max(cost(i, j) for i in range(n) for j in range(n))


def deepest(n):
    @cache
    def f(step, i, j, k):
        if i == 0 or j == 0 or k == 0:
            return i - j + k
        return min(f(step, i - 1, j, k), f(step, i, j - 1, k) + step, f(step, i, j, k - 1)) + i % 3 - 1

    return min(f(-1, i, j, k) for k in range(1, n) for i in range(2, n + 3) for j in range(n))


def signed_zero():
    @cache
    def f(i, j):
        return (-0.0 if j == 5 else 0.0) if i == 0 else f(i - 1, j) * 1.0

    return max(f(i, j) for j in range(5, 30) for i in range(30))


def after_a_change():
    """The entries of the whole box outlive their data."""
    weights = [k * k % 11 for k in range(30)]

    @cache
    def f(i, j):
        return weights[j] if i == 0 else f(i - 1, j) + weights[i]

    best = max(f(i, j) for i in range(1, 20) for j in range(2, 25))
    weights[:] = [100] * 30
    return best, f(19, 24), f(1, 2), f(1, 3), f(20, 24), f(5, 25), f(5, 1)


def shadowed():
    sizes = []

    def len(_):
        sizes.append(1)
        return 3 + sum(sizes)

    @cache
    def f(i, j):
        return j if i == 0 else f(i - 1, j) + 1

    return max(f(i, j) for i in range(20) for j in range(len("ab"))), sum(sizes)


def out_of_range():
    items = list(range(25))

    @cache
    def f(i, j):
        return items[j] if i == 0 else f(i - 1, j) + 1

    return max(f(i, j) for i in range(30) for j in range(26))
