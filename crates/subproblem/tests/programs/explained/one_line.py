"""Base cases in a conditional expression.

>>> rolls(12), rolls(0), rolls(-2)
(1936, 1, 0)
"""

from functools import cache


@cache
def rolls(left):
    return 0 if left < 0 else 1 if left == 0 else sum(rolls(left - face) for face in range(1, 7))
