"""The objects that the standard library makes have their members.

>>> fib(10)
89
>>> info = fib.cache_info()
>>> info, info == fib.cache_info(), info == (8, 11, None, 11), info.hits, info[1]
(CacheInfo(hits=8, misses=11, maxsize=None, currsize=11), True, True, 8, 11)
>>> hits, misses, _, _ = info
>>> hits, misses, info._asdict(), type(info) is type(fib.cache_info())
(8, 11, {'hits': 8, 'misses': 11, 'maxsize': None, 'currsize': 11}, True)
>>> fib.cache_parameters()
{'maxsize': None, 'typed': False}
>>> point = namedtuple("Point", "x y")(1, 2)
>>> point._replace(y=1), point._replace(y=1).count(1), point.index(2)
(Point(x=1, y=1), 2, 1)
>>> point._replace(z=1)
Traceback (most recent call last):
ValueError: Got unexpected field names: ['z']
>>> [Fraction(3.141592653589793).limit_denominator(most) for most in (1, 10, 100, 1000)]
[Fraction(3, 1), Fraction(22, 7), Fraction(311, 99), Fraction(355, 113)]
>>> Fraction(-0.1).limit_denominator(), Fraction(3, 2).limit_denominator(1)
(Fraction(-1, 10), Fraction(1, 1))
>>> Fraction(-6, 4).as_integer_ratio()
(-3, 2)
"""

from collections import namedtuple  # noqa: F401
from fractions import Fraction  # noqa: F401
from functools import cache


@cache
def fib(n):
    return 1 if n < 2 else fib(n - 1) + fib(n - 2)
