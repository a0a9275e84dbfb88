"""An entry that was made from a stale one stays when the stale cache is cleared.

>>> story(False)
(59, 79)
>>> story(True)
(59, 83)
>>> changed_list()
(30, 1050)
"""

from functools import cache


def story(clears_middle):
    worth = [1]

    @cache
    def bottom(n):
        return bottom(n - 1) if n else worth[0]

    @cache
    def middle(n):
        return bottom(n) if n < 3 else middle(n - 1) + 1

    @cache
    def top(n):
        return middle(n) if n < 5 else top(n - 1) + 1

    bottom(2)
    worth[0] = 5
    middle(5)
    bottom.cache_clear()
    top(6)
    if clears_middle:
        middle.cache_clear()
    return top(60), middle(80)


def changed_list():
    @cache
    def pair(n):
        return [n, n + 1]

    @cache
    def total(n):
        return total(n - 1) + pair(n % 3)[0] if n else 0

    first = total(30)
    pair(1)[0] = 100
    return first, total(60)
