"""Effects, and orders that are not total, inside a recursion.

>>> [apply(at, 4) for at in range(7)]
[30, 27, 3, 12, 3.0, (1, 2, 2, 3, 2, 1), (2, 5, 1, 4, 0, 3)]
"""

from functools import cache
from math import nan


def counted(n):
    count = 0

    def bump():
        nonlocal count
        count += 1
        return count

    return max([bump() for _ in range(n)] + [count * 10])


def in_the_order_of_a_set(n):
    total = 0
    totals = ((total := total * 2 + member) for member in frozenset([8, n]))
    return sum(totals)


def twice(*iterators):
    return sum(iterators[0]) + sum(iterators[0])


def used_up(n):
    return twice(k for k in range(n))


def numbered(n):
    rows = (iter([k, n]) for k in range(n))
    return sum(sum(pair[1]) + sum(pair[1]) for pair in enumerate(rows))


def unordered(n):
    return sorted([float(n), nan, 1.0, 2.0])[0]


def keyed_by_itself(n):
    items = [1, 2, 2, n, 2, 1]
    items.sort(key=lambda item: -items.count(item))
    return tuple(items)


def reversed_ties(n):
    return tuple(sorted(range(2 * n), key=lambda k: k % n, reverse=True))


def apply(at, n):
    steps = [counted, in_the_order_of_a_set, used_up, numbered, unordered, keyed_by_itself]
    step = [*steps, reversed_ties][at]

    @cache
    def descend(n):
        return descend(n - 1) if n > 3 else step(n)

    return descend(n)
