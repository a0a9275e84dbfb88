"""Tables of bools, with rows long enough to be packed into bits.

>>> reachable([3 + 7 * i * i % 61 for i in range(30)], 611)
True
>>> [reachable([2 * (i % 23) + 40 for i in range(24)], t) for t in (0, 39, 640, 641)]
[True, False, True, False]
>>> sums([5, 64, 129, 8, 255, 31, 17, 256], 700)
(235, 83937)
>>> wins(9, 530)
137577

A bit can't hold the infinity, or the large constant, that a search starts from.

>>> searched([20 * (i * 37 % 53) + 202 for i in range(14)], 6001)
(0, 1)
"""

# strategy: can = table
# strategy: made = table
# strategy: turn = table
# strategy: hits = table
# strategy: misses = table

from functools import cache
from math import inf


def reachable(parts, total):
    @cache
    def can(i, left):
        if left == 0:
            return True
        if i == len(parts) or left < 0:
            return False
        return can(i + 1, left - parts[i]) or can(i + 1, left)

    return can(0, total)


def sums(parts, most):
    @cache
    def made(i, total):
        if i == 0:
            return total == 0
        return made(i - 1, total) or (total >= parts[i - 1] and made(i - 1, total - parts[i - 1]))

    found = [total for total in range(most, -1, -1) if made(len(parts), total)]
    return len(found), sum(found)


def wins(rounds, width):
    @cache
    def turn(left, at):
        if left == 0:
            return at == 263 or at < 70
        if at < 3:
            return left % 2 == 0
        return not (turn(left - 1, at - 3) and turn(left - 1, at)) != turn(left - 1, at - 1)

    return sum(at for at in range(width, -1, -1) if turn(rounds, at))


def searched(parts, total):
    @cache
    def hits(i, left):
        if left < 0:
            return 0
        if i == 0:
            return 1 if left == 0 else 0
        best = -inf
        for taken in (0, 1):
            best = max(best, hits(i - 1, left - taken * parts[i - 1]))
        return best

    @cache
    def misses(i, left):
        if left < 0:
            return 1
        if i == 0:
            return 0 if left == 0 else 1
        best = 10**9
        for taken in (0, 1):
            best = min(best, misses(i - 1, left - taken * parts[i - 1]))
        return best

    return hits(len(parts), total), misses(len(parts), total)
