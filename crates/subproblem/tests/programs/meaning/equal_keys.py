"""Equal keys of unlike types share an entry, wherever in the key the number is.

>>> first(3, (1.0, 2)), first(50, (1, 2)), first(60, (1, 3))
(1.0, 1.0, 1)
>>> first(3, ((2, True), 0)), first(50, ((2, 1), 0))
((2, True), (2, True))
>>> rest(3, 1.0), rest(5, 1)
(1.0, 1.0)
>>> plain(3, 2.0**70), plain(5, 2**70), plain(3, 2**71), plain(5, 2.0**71)
(1.1805916207174113e+21, 1.1805916207174113e+21, 2361183241434822606848, 2361183241434822606848)
>>> defaulted(3, None), defaulted(50, 1)
(1.0, 1.0)
>>> through_a_caller(1, 3.0), through_a_caller(1.0, 3)
((6.0, 30.0, 8), (6, 30.0, 8.0))
>>> called_later()
(15, 2)
>>> plain(3, 7 + 0j), plain(5, 7), plain(5, 8), plain(3, 8 + 0j)
((7+0j), (7+0j), 8, 8)
"""

from functools import cache


@cache
def first(n, pair):
    return first(n - 1, pair) if n else pair[0]


@cache
def rest(n, *others):
    return rest(n - 1, others[0]) if n else others[0]


@cache
def plain(n, x):
    return plain(n - 1, x) if n else x


@cache
def defaulted(n, x):
    if x is None:
        return defaulted(n, 1.0)
    return defaulted(n - 1, x) if n else x


def through_a_caller(unit, own):
    @cache
    def double(pair):
        return 2 * pair[0]

    @cache
    def total(n):
        return total(n - 1) + double((n * unit, 1)) if n else 0

    return double((own, 1)), total(5), double((4 + 0 * own, 1))


def called_later():
    @cache
    def scaled(x, k):
        return scaled(2.0, 1) if x is None else x * k

    @cache
    def total(n):
        return total(n - 1) + scaled(n, 1) if n else 0

    return total(5), scaled(None, 1)
