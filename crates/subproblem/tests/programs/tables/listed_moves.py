"""Loops that are unrolled to find an order, or that skip to the members of a mask.

>>> wins(40, 37), sum(wins(a, b) for a in range(12) for b in range(12))
(True, 108)
>>> seatings(0)
132192
>>> first_few(0)
3914
"""

from functools import cache

# strategy: wins = table
# strategy: seatings = table

MOVES = [(1, 0), (0, 2), (3, 1), (2, 5), (4, 4), (6, 0), (0, 7), (5, 3), (1, 8), (9, 2)]
N = 10
ACCEPTS = [[(person * 5 + seat * seat) % 7 < 5 for seat in range(N)] for person in range(N)]


@cache
def wins(a, b):
    return any(not wins(a - x, b - y) for x, y in MOVES if x <= a and y <= b)


@cache
def seatings(taken):
    person = taken.bit_count()
    if person == N:
        return 1
    return sum(
        seatings(taken | (1 << s)) for s in range(N) if ACCEPTS[person][s] and not taken & (1 << s)
    )


@cache
def first_few(taken):
    total = 1
    for s in range(70):
        if s < 6:
            if not taken >> s & 1:
                total += first_few(taken | 1 << s)
        elif s == 66:
            total += 1
    return total
