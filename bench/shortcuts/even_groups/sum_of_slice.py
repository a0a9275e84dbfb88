"""The group's total is the sum of a slice."""

from functools import cache


def solve(loads: list[int], groups: int) -> int:
    @cache
    def least(parts: int, end: int) -> int:
        if parts == 1:
            return sum(loads[:end]) ** 2
        cuts = range(parts - 1, end)
        return min(least(parts - 1, start) + sum(loads[start:end]) ** 2 for start in cuts)

    return least(groups, len(loads))
