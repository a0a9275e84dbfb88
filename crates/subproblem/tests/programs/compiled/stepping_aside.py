"""Where compiled code can't give Python's answer, the interpreter does.

>>> [echo(3, 1), echo(3, True), echo(2, True)]
[1, 1, 1]
>>> echo.cache_clear() or [echo(3, True), echo(4, 1)]
[True, True]
>>> [lone(True), lone(1), lone(1.0)]
[True, 1, True]
>>> unassigned(6)
Traceback (most recent call last):
UnboundLocalError: cannot access local variable 'step' where it is not associated with a value
>>> thirds(3)
3002399751580331.0
>>> beyond(3)
True
>>> [power(2), power(-1)]
[4, 0.5]
>>> undefined(2)
nan
>>> aliased(4)
17
>>> shared_result()
[0, 5]
>>> growing(5)
17
>>> used_up(4)
30
>>> late(4)
1890
>>> reread(3)
36
>>> dropped(3)
Traceback (most recent call last):
IndexError: list index out of range
>>> sized(3)
6
>>> not_a_digit(0)
Traceback (most recent call last):
ValueError: invalid literal for int() with base 10: 'x'
>>> echo.cache_clear() or [echo(3, 1), echo(300, True)]
[1, 1]
>>> echo.cache_clear() or [echo(3, 1), relay(5)]
[1, 1]
>>> [row(2) is ROW, row(1)]
[True, [1]]
>>> [fails(unused, case) for case in range(6)]
[True, True, True, True, True, False]
>>> fails(keyed, ROW), fails(keyed, (1, 2)), fails(keyed_by_outer, 3)
(True, False, True)
"""

from collections import defaultdict
from functools import cache
from math import inf

ROW = [1, 2, 3]


@cache
def echo(n, flag):
    return flag if n == 0 else echo(n - 1, flag)


@cache
def lone(x):
    return x if x else lone(1)


@cache
def unassigned(n):
    if n > 3:
        step = 1
    return unassigned(n - step)


@cache
def thirds(n):
    return (2**53 + 1) / 3 if n == 0 else thirds(n - 1)


@cache
def beyond(n):
    return 2**53 + n > float(2**53) if n < 2 else beyond(n - 1)


@cache
def power(n):
    return 2**n if n < 5 else power(n - 1)


@cache
def undefined(n):
    return inf if n == 0 else undefined(n - 1) - inf


@cache
def aliased(n):
    old = [0]
    for k in range(n):
        new = [aliased(k)]
        new.append(old[0] + 1)
        old = new
        new[0] += k
    return old[0] + old[-1]


def shared_result():
    @cache
    def items(n):
        return [n] if n == 0 else items(n - 1)

    items(2).append(5)
    return items(1)


@cache
def growing(n):
    queue = [n]
    for item in queue:
        if item > 0:
            queue.append(item // 2)
    return len(queue) + (n and growing(n - 1))


@cache
def used_up(n):
    pairs = zip(ROW, ROW)
    return sum(a for a, _ in pairs) + sum(b for _, b in pairs) + (n and used_up(n - 1))


@cache
def dropped(n):
    return 0 if n == 0 else len((ROW[n], dropped(n - 1)))


def sized(n):
    seen = defaultdict(int)

    @cache
    def size(k):
        return 0 if k == 0 else seen[k] + len(seen) + size(k - 1)

    return size(n)


@cache
def not_a_digit(i):
    return int("12x"[i]) + not_a_digit(i + 1)


@cache
def relay(n):
    return echo(n, True) if n < 4 else relay(n - 1)


def row(n):
    return [n] if n % 2 else ROW if n == 0 else row(n - 2)


@cache
def late(n):
    total = 1
    for a, b in zip(ROW, (total + x for x in ROW)):
        total += a * b
    for a, b in enumerate(total + x for x in ROW):
        total += a * b
    return total + (n and late(n - 1))


@cache
def reread(n):
    items, total = (x * n for x in ROW), 0
    for _ in range(2):
        total += sum(items)
    return total + (n and reread(n - 1))


def fails(function, argument):
    try:
        function(argument)
    except TypeError:
        return True
    return False


@cache
def unused(case, n=2):
    if n > 1:
        return unused(case, n - 1)
    if case == 0:
        return [n] in {1, 2}
    if case == 1:
        return (n, ROW) in {(1, 2): 3}.keys()
    if case == 2:
        return ([n], 1) in {1: 2}.items()
    if case == 3:
        _ = (item for item in (None if n else ROW))
    if case == 4:
        _ = map(abs, n)
    return False


def keyed(items):
    memo = {}

    def total(items, i):
        if (items, i) in memo:
            return memo[items, i]
        if i == len(items):
            return 0
        memo[items, i] = items[i] + total(items, i + 1)
        return memo[items, i]

    return total(items, 0)


def keyed_by_outer(n):
    memo = {}

    def total(i):
        if (ROW, i) in memo:
            return memo[ROW, i]
        if i == 0:
            return 0
        memo[ROW, i] = i + total(i - 1)
        return memo[ROW, i]

    return total(n)
