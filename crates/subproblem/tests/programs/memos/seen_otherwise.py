"""Hand-made memos that look like caches, but that the program can tell from one.

>>> stored_in_part()
(2831, [(1, 271), (2, 879), (3, 1247), (4, 1825), (5, 2831)], 2831)
>>> fetches_the_test(20)
19
>>> called_back(15), overridden()
(987, 25175)
>>> another_owner()
6
>>> order_of_entries()
[1, 2, 3, 100000000000000000001, 100000000000000000002, 11, 12]
>>> copied_whole(), compared_whole()
(30, (False, 'Solver(memo={1: 2, 2: 3, 3: 5})'))
>>> float_index()
'no such index'
"""

import copy
from dataclasses import dataclass
from functools import cache


@cache
def paths(rows, cols):
    return 1 if rows == 0 or cols == 0 else (paths(rows - 1, cols) + paths(rows, cols - 1)) % 1009


def stored_in_part():
    memo = {}

    def total(n):
        if n == 0:
            return 0
        if n in memo:
            return memo[n]
        memo[n] = total(n - 1)
        memo[n] += paths(n * 30, n * 30)
        return memo[n]

    return total(5), sorted(memo.items()), total(5)


FETCHED = {}


def fetches_the_test(n):
    if found := FETCHED.get(n) is not None:
        return found
    FETCHED[n] = n if n < 2 else fetches_the_test(n - 1) + fetches_the_test(n - 2)
    return FETCHED[n]


CALLED_BACK = {}


class Stepper:
    def step(self, n, depth):
        return called_back(n - 2, depth + 1)


stepper = Stepper()


def called_back(n, depth=0):
    if n <= 0:
        return depth
    if n in CALLED_BACK:
        return CALLED_BACK[n]
    CALLED_BACK[n] = called_back(n - 1, depth) + stepper.step(n, depth)
    return CALLED_BACK[n]


@dataclass
class Solver:
    memo: dict

    def ways(self, n, depth):
        if n <= 0:
            return depth
        if n in self.memo:
            return self.memo[n]
        self.memo[n] = self.ways(n - 1, depth) + self.ways(n - 2, depth)
        return self.memo[n]


class Deeper(Solver):
    def ways(self, n, depth):
        return Solver.ways(self, n, depth + 1)


def overridden():
    return Deeper({}).ways(15, 0)


def copied_whole():
    solver = Solver({})
    solver.ways(30, 1)
    return len(copy.deepcopy(solver).memo)


def compared_whole():
    first, second = Solver({}), Solver({})
    first.ways(4, 1)
    is_same = first == Solver({})
    second.ways(3, 1)
    return is_same, repr(second)


def another_owner():
    other = Solver({})

    def length(owner, n):
        if n in owner.memo:
            return owner.memo[n]
        if n <= 0:
            return 1
        owner.memo[n] = length(other, n - 1) + 1
        return owner.memo[n]

    return length(Solver({2: 100}), 5)


def order_of_entries():
    memo = {}

    def product(n):
        if n in memo:
            return memo[n]
        if n % 10 == 0:
            return 1
        memo[n] = product(n - 1) * n
        return memo[n]

    product(3), product(10**20 + 2), product(12)
    return list(memo)


def float_index():
    memo = [-1] * 30

    def ways(n):
        if n < 2:
            return 1
        if memo[n] != -1:
            return memo[n]
        memo[n] = ways(n - 1) + ways(n - 2)
        return memo[n]

    try:
        return ways(40 / 2)
    except TypeError:
        return "no such index"
