"""The loop is over every earlier square, and a filter keeps those within reach."""

from functools import cache


def solve(squares: list[int], reach: int) -> int:
    @cache
    def total(i: int) -> int:
        return squares[i] + max((total(j) for j in range(i) if i - j <= reach), default=0)

    return total(len(squares) - 1)
