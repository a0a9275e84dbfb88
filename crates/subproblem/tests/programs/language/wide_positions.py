"""Ints beyond 32 bits as positions, counts and states, which WebAssembly must not cut short.

>>> [low_bits(n) for n in (1, 2**32 + 1, 2**33 + 1)]
[1, 2, 2]
>>> [item_or_none([7, 8], at) for at in (1, 2**32, 2**32 + 1, -(2**32) - 1, -1)]
[8, None, None, None, 8]
>>> [sum_or_none((7, 8), at) for at in (1, 2**32, -(2**32) - 2)]
[9, None, None]
>>> next(n for n in range(2**32 + 1) if n * n > 50)
8
>>> range(2**32 + 2) == range(2), range(2**40) == range(2**41), bool(range(2**32))
(False, False, True)
>>> wide = range(5, 2**40, 2)
>>> len(wide), wide[2**32], wide[-1], item_or_none(wide, 2**39), item_or_none(wide, -(2**39))
(549755813886, 8589934597, 1099511627775, None, None)
>>> list(islice(repeat("a", 2**32 + 1), 3)), nsmallest(2**32, [2, 1])
(['a', 'a', 'a'], [1, 2])
>>> "a b c".split(" ", 2**32), Counter("aab").most_common(2**32)
(['a', 'b', 'c'], [('a', 2), ('b', 1)])
"""

from collections import Counter  # noqa: F401
from functools import cache
from heapq import nsmallest  # noqa: F401
from itertools import islice, repeat  # noqa: F401


@cache
def low_bits(n):
    return 0 if n == 0 else n % 2 + low_bits(n // 2)


def item_or_none(items, at):
    try:
        return items[at]
    except IndexError:
        return None


def sum_or_none(items, at):
    try:
        return items[at] + 1
    except IndexError:
        return None
