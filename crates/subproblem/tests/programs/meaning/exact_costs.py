"""Exact integers get the strategy that is quickest, which is not always the highest.

A driver that keeps leaving its table behind is interpreted, not given one table after another.

>>> binomial(500, 250) % 7, sum(binomial(n, k) for n in (501, 502) for k in range(0, n, 25)) % 1009
(0, 1006)

The powers of a wide step take longer than its table.

>>> walks(2100, 0) % 1009
875
"""

# auto: binomial = interpret
# auto: walks = table

from functools import cache


@cache
def binomial(n, k):
    return 1 if k in (0, n) else binomial(n - 1, k - 1) + binomial(n - 1, k)


@cache
def walks(left, place):
    if not 0 <= place < 70:
        return 0
    return walks(left - 1, place - 1) + walks(left - 1, place + 1) if left else 1
