"""The size is added inside a loop that counts down from infinity."""

from functools import cache
from itertools import accumulate
from math import inf


def solve(piles: list[int]) -> float:
    before = list(accumulate(piles, initial=0))

    @cache
    def cost(low: int, high: int) -> float:
        if low + 1 >= high:
            return 0
        best = inf
        for cut in range(high - 1, low, -1):
            option = cost(low, cut) + cost(cut, high) + before[high] - before[low]
            if option < best:
                best = option
        return best

    return cost(0, len(piles))
