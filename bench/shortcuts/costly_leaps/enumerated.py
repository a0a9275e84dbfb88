"""The loop enumerates a slice."""

from functools import cache


def solve(heights: list[int], fee: int) -> int:
    @cache
    def cost(i: int) -> int:
        if i == 0:
            return 0
        here = heights[i]
        return fee + min([cost(j) + (here - there) ** 2 for j, there in enumerate(heights[:i])])

    return cost(len(heights) - 1)
