"""Sequence patterns, and calls that count digits, all of which compile.

>>> [kind(x) for x in ([], (7,), [1, 2], (3, 3), [0, 1, 2, 3], range(3), [[1, 2], 3], "ab", 5)]
['empty', 7, ('one and', 2), 'twins', ([1, 2], 3), ([1], 2), 6, 'no sequence', 'no sequence']
>>> kind(deque([4])), kind(namedtuple("Pair", "a b")(2, 2)), kind({1: 2}), kind(None)
(4, 'twins', 'no sequence', 'no sequence')
>>> rob((2, 7, 9, 3, 1, 8, 8, 2) * 3)
61
>>> digits(70, 40)
236644
"""

# all compiled
from collections import deque, namedtuple  # noqa: F401
from functools import cache


def kind(value):
    match value:
        case []:
            return "empty"
        case [only]:
            return only
        case [[a, b], c]:
            return a + b + c
        case [1, other] | [other, 1]:
            return "one and", other
        case (a, b) if a == b:
            return "twins"
        case [0, *middle, last]:
            return middle, last
        case [_, *_]:
            return "long"
    return "no sequence"


@cache
def rob(houses):
    match houses:
        case []:
            return 0
        case [only]:
            return only
        case [first, *rest]:
            return max(first + rob(tuple(rest[1:])), rob(tuple(rest)))


@cache
def digits(n, shift):
    if n < -70:
        return 0
    x = n * abs(n) << shift * (n % 3 == 1)
    counts = (
        bin(x).count("1"),
        bin(x).count("0"),
        bin(x)[2:].count("0"),
        format(x, "b").count("0"),
        f"{x:012b}".count("1"),
        "{:b}".format(n > 0).count("1"),
        len(bin(x)),
        len(bin(x)[2:]),
        len(f"{x:b}"),
        len(str(x)),
        len(str("ab"[: n % 3])),
    )
    total = digits(n - 1, shift)
    for count in counts:
        total = (total * 101 + count) % 1_000_003
    return total
