"""Lists whose items have effects, which must come before whatever follows the list.

>>> [repeat(step) for step in (summed_later, joined, collected, defaulted, keyed, fallen_back)]
[2010, 2088, 383, 770, 810, 135]
>>> counted_keys()
21
>>> [in_a_recursion(n) for n in (3, 9)]
[147, 211]
>>> kept_nan()
(True, True)
>>> empty_ranges(4)
range(3, 1)
"""

from collections import defaultdict
from functools import cache


def repeat(step):
    stack, total = [k * k % 31 for k in range(60)], 0
    for turn in range(9):
        total += (turn + 1) * step(stack)
    return total


def summed_later(stack):
    taken = [stack.pop() for _ in range(2)]
    return stack[-1] + sum(taken)


def joined(stack):
    return sum([stack[-j] for j in range(1, 3)] + [stack.pop()])


def collected(stack):
    options = [stack[-j] for j in range(1, 3)] + [stack.pop() + 99]
    return min(options)


def defaulted(stack):
    return max([stack.pop() for _ in range(2)], default=stack.pop())


def keyed(stack):
    def rank(item):
        stack[0] += 1
        return item

    return max([stack[0] + j for j in range(3)], key=rank)


def fallen_back(stack):
    least = 0

    def fails():
        nonlocal least
        least += 1
        return stack[0] < 0

    return max([1 for _ in range(3) if fails()] or [least])


def counted_keys():
    seen, total = defaultdict(int), 0
    for _ in range(3):
        total += max([len(seen) + j for j in range(4)], key=lambda item: seen[item] + item)
    return total


@cache
def in_a_recursion(n):
    stack = [k * k for k in range(n + 4)]
    return joined(stack) + summed_later(stack) if n < 5 else in_a_recursion(n - 5)


def kept_nan():
    missing = float("nan")
    items = [missing, 1.0]
    copy = list(items)
    for _ in range(9):
        items[1] = 1.0
    return items == copy, missing in items


def empty_ranges(count):
    for start in range(count):
        part = range(10)[start:1]
    return part
