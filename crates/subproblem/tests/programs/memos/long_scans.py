"""A recursion that loops much and calls little is compiled too.

>>> rises(2000, 100)
100
"""

# auto: run = table

from functools import cache


def rises(width, depth):
    @cache
    def run(left):
        total = 0
        k = 0
        while k < width:
            total += k % 2
            k += 1
        return 0 if left == 0 else run(left - 1) + total // (width // 2)

    return run(depth)
