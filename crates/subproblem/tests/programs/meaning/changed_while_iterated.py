"""An iterator sees the changes to its container, and is advanced no further than CPython's.

>>> suffix_sums({1: 1, 2: 2, 3: 3})
[3, 5, 6]
>>> counts = Counter("aab")
>>> [counts.update("b") or letter for letter in counts.elements()]
['a', 'a', 'b', 'b', 'b']
>>> swapped_member(), refilled(4), rotated(2), grown_first(4), mapped_first(4)
([1, 2, 17, 7, 40, 9], 121, 'mutated', 'resized', 'resized')
>>> recent = OrderedDict.fromkeys("abc")
>>> [recent.move_to_end("c") or key for key in recent], [key == "c" and recent.pop(key) for key in recent]
(['a', 'b', 'c'], [False, False, None])
>>> [recent.move_to_end(key) for key in recent]
Traceback (most recent call last):
RuntimeError: OrderedDict mutated during iteration
>>> queue = deque([1, 2, 3])
>>> [queue.reverse() or item for item in queue]
[1, 2, 3]
>>> [queue.rotate() for _ in reversed(queue)]
Traceback (most recent call last):
RuntimeError: deque mutated during iteration
>>> items = iter(queue)
>>> del queue[0]
>>> next(items)
Traceback (most recent call last):
RuntimeError: deque mutated during iteration
>>> taken(4)
(False, False, 1, 5)
>>> overwritten(4)
(7, 15, 44)
"""

# strategy: taken = table
# strategy: overwritten = memo

from collections import Counter, OrderedDict, deque  # noqa: F401
from functools import cache
from itertools import accumulate, pairwise


def suffix_sums(table):
    sums = []
    for key, total in reversed(table.items()):
        sums.append(total)
        if key > 1:
            table[key - 1] += total
    return sums


def swapped_member():
    members, seen = {1, 2, 9, 17, 40}, []
    for member in members:
        if len(seen) == 1:
            members.remove(1)
            members.add(7)
        seen.append(member)
    return seen


@cache
def refilled(n):
    if n > 3:
        return refilled(n - 1)
    members, total = {n, 1}, 0
    for member in members:
        members.clear()
        members.add(member + 8)
        members.add(member + 20)
        total = total * 100 + member
    return total


def rotated(times):
    queue = deque([1, 1])
    items = iter(queue)
    for _ in range(times):
        queue.append(queue.popleft())
    try:
        return next(items)
    except RuntimeError:
        return "mutated"


def grown_first(n):
    @cache
    def total(n):
        if n > 3:
            return total(n - 1)
        members = {n, 8}
        items = (member for member in members)
        members.add(1)
        return sum(items)

    return unless_resized(total, n)


def mapped_first(n):
    @cache
    def total(n):
        if n > 3:
            return total(n - 1)
        table = {n: 1}
        items = map(abs, table)
        table[9] = 1
        return sum(items)

    return unless_resized(total, n)


def unless_resized(function, n):
    try:
        return function(n)
    except RuntimeError:
        return "resized"


@cache
def taken(n):
    if n > 3:
        return taken(n - 1)
    members, count = frozenset([n]), 0

    def counted(item):
        nonlocal count
        count += 1
        return item

    is_disjoint = members.isdisjoint(counted(item) for item in range(2, 9))
    is_superset = members.issuperset(counted(item) for item in range(2, 9))
    common = members.intersection(counted(item) for item in range(2, 9))
    return is_disjoint, is_superset, len(common), count


@cache
def overwritten(n):
    if n > 3:
        return overwritten(n - 1)
    sums, totals, scale = [1, 2, n, 4], [1, 2, n, 4], 1
    for i, (left, right) in enumerate(pairwise(sums)):
        sums[i + 1] = left + right
    for i, total in enumerate(accumulate(totals)):
        if i < 3:
            totals[i + 1] += total
    scaled = accumulate((k * scale for k in range(n)), initial=1)
    scale = 10
    return sums[-1], totals[-1], sum(scaled)
