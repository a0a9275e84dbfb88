"""Items are tuples, and `break` ends the loop when the copies no longer fit."""

from functools import cache


def solve(weights: list[int], values: list[int], stock: list[int], capacity: int) -> int:
    items = list(zip(weights, values, stock))

    @cache
    def best(count: int, room: int) -> int:
        if count == 0:
            return 0
        weight, value, copies = items[count - 1]
        result = 0
        for taken in range(copies + 1):
            if taken * weight > room:
                break
            result = max(result, best(count - 1, room - taken * weight) + taken * value)
        return result

    return best(len(items), capacity)
