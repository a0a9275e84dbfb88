"""The state is the colour that is forbidden, and `continue` skips it."""

from functools import cache
from math import inf


def solve(costs: list[list[int]]) -> float:
    @cache
    def cheapest(house: int, previous: int) -> float:
        if house == len(costs):
            return 0
        best = inf
        for colour, cost in enumerate(costs[house]):
            if colour == previous:
                continue
            best = min(best, cost + cheapest(house + 1, colour))
        return best

    return cheapest(0, -1)
