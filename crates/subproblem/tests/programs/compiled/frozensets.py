"""Frozensets of small ints are bits, wherever their order can't matter.

>>> tour(0, frozenset(range(1, N))), visit(0, frozenset([0])), spread(0, frozenset(range(1, N)))
(12, 12, 6.620409892261057)
>>> assign(frozenset(range(N))), orders(frozenset(range(N))), covers(0, frozenset())
(56, 4, 404606)
>>> first_best(frozenset({8, 0, 16, 3})), rounded(frozenset({8, 0, 16, 3, 24})), tied(frozenset({8, 0}))
(8, 35.6957671957672, 1.0)
>>> shrunk(frozenset({8, 0, 16, 3})), far(60, frozenset()), flags(3, frozenset())
(frozenset({8, 0, 16}), 11, True)
"""

from functools import cache
from math import inf

# strategy: tour = memo
# strategy: visit = table
# strategy: spread = memo
# strategy: assign = memo
# strategy: orders = memo
# strategy: covers = memo
N, MOD = 6, 1009
COST = [[(i * 7 + j * j * 3) % 11 + 1 for j in range(N)] for i in range(N)]
ALL = frozenset(range(N))
GROUPS = [{0, 1}, {1, 2, 3}, {4}, {3, 4, 5}, {0, 5}, {2}]


@cache
def tour(city, left):
    if not left:
        return COST[city][0]
    return min(COST[city][other] + tour(other, left - {other}) for other in left)


@cache
def visit(city, seen):
    if len(seen) == N:
        return COST[city][0]
    best = inf
    for other in range(N):
        if other not in seen:
            best = min(best, COST[city][other] + visit(other, seen.union([other])))
    return best


def spread(city, left):
    if not left:
        return 0.0
    best = inf
    for other in left:
        length = (COST[city][other] + 0.1) ** 0.5 + spread(other, left.difference({other}))
        if length < best:
            best = length
    return best


@cache
def assign(free):
    best = 0
    for job in free:
        if job == len(free):
            continue
        best = max(COST[len(free) - 1][job] + assign(free ^ frozenset([job])), best)
    return best


@cache
def orders(left):
    total = 0 if left else 1
    for task in left:
        if left.isdisjoint(GROUPS[task]) or task == min(left):
            total = (total + orders(left - {task})) % MOD
    return total


@cache
def covers(i, covered):
    if i == len(GROUPS):
        return (covered == ALL) + (covered < ALL) * 100 + (covered >= {0, 1}) * 10_000
    return covers(i + 1, covered) + covers(i + 1, covered | GROUPS[i]) + sum(covered & {2, 3})


@cache
def first_best(left):
    best, choice = -1, 0
    for member in left:
        value = first_best(left - {member}) % 2
        if value > best:
            best, choice = value, member
    return choice


@cache
def rounded(left):
    return sum((member + 0.1) / 7 + rounded(left - {member}) / 3 for member in left)


@cache
def tied(left):
    return max((tied(left - {x}) * 0 + (1.0 if x else 1) for x in left), default=0)


@cache
def shrunk(left):
    return left if len(left) < 4 else shrunk(left - {3})


@cache
def far(n, seen):
    return len(seen) if n > 70 else far(n + 1, seen | {n})


@cache
def flags(n, seen):
    return max(seen) if n == 0 else flags(n - 1, seen | {n > 0})
