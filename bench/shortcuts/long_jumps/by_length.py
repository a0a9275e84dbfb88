"""The loop's variable is the jump's length, and a guard keeps it on the board."""

from functools import cache
from math import inf


def solve(squares: list[int], reach: int) -> float:
    @cache
    def total(i: int) -> float:
        if i == 0:
            return squares[0]
        best = -inf
        for length in range(1, reach + 1):
            if i - length >= 0:
                best = max(best, total(i - length) + squares[i])
        return best

    return total(len(squares) - 1)
