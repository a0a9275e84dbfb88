"""The `min` or `max` of a recurrence over one range, which is read from its table.

>>> longest_rise(ITEMS), longest_fall(ITEMS)
(15, (13, 3))
>>> cheapest_end(ITEMS, 0), cheapest_end(ITEMS, 0.25)
((200, 315), (200.25, 315.25))
>>> first_of_equals(60)
[(1, 0.0), (1.0, -0.0)]
>>> beyond(ITEMS)
'list index out of range'
>>> after_a_change()
(851, 572, 2650)
"""

from functools import cache

ITEMS = [k * k % 47 for k in range(90)]


def longest_rise(items):
    @cache
    def ending(i):
        return 1 + max((ending(j) for j in range(i) if items[j] < items[i]), default=0)

    return max(ending(i) for i in range(len(items)))


def longest_fall(items):
    @cache
    def starting(i):
        later = (starting(j) for j in range(i + 1, len(items)) if items[j] < items[i])
        return 1 + max(later, default=0)

    return max(starting(i) for i in range(len(items))), min(starting(i) for i in range(3, 40))


def cheapest_end(items, start):
    @cache
    def cost(row, column):
        if not 0 <= column < 30:
            return float("inf")
        if row == 0:
            return start
        return items[row + column] + min(cost(row - 1, column - 1), cost(row - 1, column + 1))

    return min(cost(40, column) for column in range(30)), max(cost(row, 7) for row in range(41))


def first_of_equals(n):
    @cache
    def mixed(i):
        return (1.0 if i else 1) if i < 2 else mixed(i - 2)

    @cache
    def zero(i):
        return (-0.0 if i else 0.0) if i < 2 else zero(i - 2)

    return [(max(mixed(i) for i in range(k, n)), min(zero(i) for i in range(k, n))) for k in (0, 1)]


def beyond(items):
    @cache
    def total(i):
        return items[i] + (total(i - 1) if i else 0)

    try:
        return max(total(i) for i in range(len(items) + 1))
    except IndexError as error:
        return str(error)


def after_a_change():
    items = ITEMS[:]

    @cache
    def total(i):
        return items[i] + (total(i - 1) if i else 0)

    before = max(total(i) for i in range(50))
    items[20] = items[70] = 1000
    return before, total(30), max(total(i) for i in range(90))
