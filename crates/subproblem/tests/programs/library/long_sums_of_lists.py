"""A long list plus a short one has the items that they had at that moment.

>>> after_changes()
([(123, [-1, 0, 1], [57, 58, 59]), (60, [0, 1, 2], [57, 58, 59]), (63, [-2, 0, 1], [59, -1, -3]), (61, [99, 1, 2], [58, 99, 5]), (62, [8, -1, 0], [57, 58, 59])], True)
>>> chain(30_000)
((30050, [29999, 29998, 29996], [29991, 29994, 29997]), 30050)
>>> shortest(900)
((100, [9, 9, 9], [9, 9, 9]), (101, [1, 7, 9], [9, 9, 9]))
>>> through_a_cache()
(1770, 820, 1771, 2741)
"""

from functools import cache


def ends(items):
    return len(items), items[:3], items[-3:]


def after_changes():
    base, extra = list(range(60)), [-1]
    first, second = extra + base, base + extra
    third = [-2] + second + [-3]
    extra.append(7)
    base[0] = base[-1] = 99
    fourth = base + [5]
    second.pop()
    base.extend(fourth)
    fifth = [8] + first
    first += fifth
    base.clear()
    return [ends(items) for items in (first, second, third, fourth, fifth)], third + [] == third


def chain(n):
    items = unread = [0] * 50
    for k in range(n):
        items = [k] + items if k % 3 else items + [k]
        unread = unread + [k]
    return ends(items), len(unread)


@cache
def coins(amount):
    if amount == 0:
        return []
    return min(([coin] + coins(amount - coin) for coin in (1, 7, 9) if coin <= amount), key=len)


def shortest(amount):
    for smaller in range(amount):
        coins(smaller)
    coins(amount - 9).reverse()
    return ends(coins(amount)), ends(coins(amount - 1))


def through_a_cache():
    weights = list(range(60))

    @cache
    def total(i):
        return weights[i] + (total(i - 1) if i else 0)

    before = total(59)
    longer = weights + [1]
    weights[30] = 1000
    return before, total(40), sum(longer), sum(weights + [1])
