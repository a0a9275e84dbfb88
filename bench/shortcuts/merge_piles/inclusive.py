"""Both ends are inclusive, and the pile's size is the sum of a slice."""

from functools import cache


def solve(piles: list[int]) -> int:
    @cache
    def cost(i: int, j: int) -> int:
        if i == j:
            return 0
        return sum(piles[i : j + 1]) + min(cost(i, k) + cost(k + 1, j) for k in range(i, j))

    return cost(0, len(piles) - 1)
