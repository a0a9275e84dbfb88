"""The state is the weight so far, and a filter keeps it within the capacity."""

from functools import cache


def solve(weights: list[int], values: list[int], stock: list[int], capacity: int) -> int:
    @cache
    def best(i: int, load: int) -> int:
        if i == len(weights):
            return 0
        return max(
            k * values[i] + best(i + 1, load + k * weights[i])
            for k in range(stock[i] + 1)
            if load + k * weights[i] <= capacity
        )

    return best(0, 0)
