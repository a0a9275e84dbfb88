"""A filter on prefix sums keeps the pages that fit."""

from functools import cache
from itertools import accumulate

MOD = 998_244_353


def solve(blocks: list[int], height: int) -> int:
    before = [0, *accumulate(blocks)]

    @cache
    def ways(end: int) -> int:
        if end == 0:
            return 1
        return (
            sum(ways(start) for start in range(end) if before[end] - before[start] <= height) % MOD
        )

    return ways(len(blocks))
