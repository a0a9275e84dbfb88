"""What a cache returns is data too, for the undecorated recursion that gets it.

>>> changed_between_calls(), changed_under_another()
((15, 112), (6, 6, 103))
>>> counts_in_entry(), draws_from_entry(), calls_entry()
((55, 177), 28, 36)
>>> changed_in_a_sort_key(), changed_under_a_cache()
((True, False), (1, 2))
"""

from functools import cache, cmp_to_key


def changed_between_calls():
    @cache
    def row(i):
        return [i, i]

    def total(n):
        return 0 if n == 0 else row(n)[0] + total(n - 1)

    before = total(5)
    row(3)[0] = 100
    return before, total(5)


def changed_under_another():
    """`outer` finds `total(3)` remembered, and so never calls `row`."""

    @cache
    def row(i):
        return [i]

    def total(n):
        return 0 if n == 0 else row(n)[0] + total(n - 1)

    def outer(n):
        return total(3) if n == 0 else outer(n - 1)

    first, second = total(3), outer(2)
    row(3)[0] = 100
    return first, second, outer(2)


def counts_in_entry():
    @cache
    def statistics():
        return {"calls": 0}

    def fib(n):
        statistics()["calls"] += 1
        return n if n < 2 else fib(n - 1) + fib(n - 2)

    return fib(10), statistics()["calls"]


def draws_from_entry():
    @cache
    def numbers():
        return iter(range(100))

    def draw(n):
        return next(numbers()) if n == 0 else draw(n - 1) + draw(n - 1)

    return draw(3)


def calls_entry():
    @cache
    def counter():
        count = 0

        def advance():
            nonlocal count
            count += 1
            return count

        return advance

    def draw(n):
        return counter()() if n == 0 else draw(n - 1) + draw(n - 1)

    return draw(3)


def changed_in_a_sort_key():
    items, by_length = [1], cmp_to_key(lambda a, b: len(a) - len(b))
    first, second = by_length(items), by_length([1, 2])

    def is_shorter(n):
        return first < second if n == 0 else is_shorter(n - 1)

    before = is_shorter(2)
    items.extend([1, 1])
    return before, is_shorter(2)


def changed_under_a_cache():
    @cache
    def owner():
        return 0

    def weight(n):
        return owner.__wrapped__.weight if n == 0 else weight(n - 1)

    owner.__wrapped__.weight = 1
    before = weight(2)
    owner.__wrapped__.weight = 2
    return before, weight(2)
