"""A helper gives a leap's cost, and the stones count up."""

from functools import cache
from math import inf


def solve(heights: list[int], fee: int) -> float:
    def leap(start: int, end: int) -> int:
        rise = heights[end] - heights[start]
        return rise * rise + fee

    @cache
    def cost(i: int) -> float:
        if i == len(heights) - 1:
            return 0
        best = inf
        for j in range(i + 1, len(heights)):
            option = leap(i, j) + cost(j)
            if option < best:
                best = option
        return best

    return cost(0)
