"""The group's total grows in the loop."""

from functools import cache
from math import inf


def solve(loads: list[int], groups: int) -> float:
    @cache
    def least(start: int, parts: int) -> float:
        if start == len(loads):
            return 0
        if parts == 0:
            return inf
        best, total = inf, 0
        for last in range(start, len(loads)):
            total += loads[last]
            best = min(best, total**2 + least(last + 1, parts - 1))
        return best

    return least(0, groups)
