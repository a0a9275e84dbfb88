"""A tuple that one state hands on to another is one object.

>>> pair(6000) is pair(5000), fresh(6000) is fresh(6000), fresh(6000) is fresh(5000)
(True, True, False)
"""

# package: skip, since it can't see that its caller uses `is`

from functools import cache


@cache
def pair(n):
    return (1, 2) if n == 0 else pair(n - 1)


@cache
def fresh(n):
    return (1, 2) if n == 0 else (fresh(n - 1)[0], 2)
