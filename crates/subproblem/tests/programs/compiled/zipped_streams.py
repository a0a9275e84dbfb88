"""`zip` and `map` take the items of `accumulate` and `pairwise` one at a time.

>>> weighted(6), overwritten(6), taken(6)
(94, 15, 504)
"""

# all compiled

from functools import cache
from itertools import accumulate, pairwise

WEIGHTS = [3, 1, 4]


@cache
def weighted(n):
    if n == 0:
        return 0
    row = [1, 2, n, 4]
    row[0] = weighted(n - 1) % 7
    first = sum(total * weight for total, weight in zip(accumulate(row), WEIGHTS))
    last = sum(weight * (b - a) for weight, (a, b) in zip(WEIGHTS, pairwise(row)))
    return first + last + sum(map(max, accumulate(row), range(9)))


@cache
def overwritten(n):
    if n > 3:
        return overwritten(n - 1)
    row = [1, 2, n, 4]
    for i, total in zip(range(3), accumulate(row)):
        row[i + 1] += total
    return row[-1]


@cache
def taken(n):
    if n > 3:
        return taken(n - 1)
    count = 0

    def counted(item):
        nonlocal count
        count += 1
        return item

    total = sum(a * b for a, b in zip((counted(k) for k in range(9)), range(n)))
    return total * 100 + count
