"""One loop for the colours below, and one for those above."""

from functools import cache


def solve(costs: list[list[int]]) -> int:
    houses, colours = len(costs), len(costs[0])

    @cache
    def cheapest(house: int, colour: int) -> int:
        if house == houses - 1:
            return costs[house][colour]
        best = 10**18
        for other in range(colour):
            best = min(best, cheapest(house + 1, other))
        for other in range(colour + 1, colours):
            best = min(best, cheapest(house + 1, other))
        return best + costs[house][colour]

    return min([cheapest(0, colour) for colour in range(colours)])
