"""Each flower is a tuple, and `continue` skips those that are too short."""

from functools import cache


def solve(heights: list[int], beauty: list[int]) -> int:
    flowers = [(0, 0), *zip(heights, beauty)]

    @cache
    def starting_at(i: int) -> int:
        height, worth = flowers[i]
        best = worth
        for j in range(i + 1, len(flowers)):
            if flowers[j][0] <= height:
                continue
            best = max(best, worth + starting_at(j))
        return best

    return starting_at(0)
