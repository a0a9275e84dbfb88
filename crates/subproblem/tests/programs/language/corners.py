"""A range is searched by arithmetic, and `finally` can raise again.

>>> huge = range(2, 10**15, 3)
>>> huge.index(10**15 - 2), huge.count(5), huge.count(6), True in huge, 2**70 in huge, range(9, 0, -2).index(3)
(333333333333332, 1, 0, False, False, 3)
>>> huge.index(6)
Traceback (most recent call last):
ValueError: 6 is not in range
>>> passing_through()
Traceback (most recent call last):
KeyError: 1
"""


def passing_through():
    try:
        return {}[1]
    finally:
        raise
