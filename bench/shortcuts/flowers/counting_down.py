"""The loop runs backwards, and one `if` tests both the height and the gain."""

from functools import cache


def solve(heights: list[int], beauty: list[int]) -> int:
    @cache
    def ending_at(i: int) -> int:
        best = 0
        for j in range(i - 1, -1, -1):
            if heights[i] > heights[j] and ending_at(j) > best:
                best = ending_at(j)
        return best + beauty[i]

    return max(map(ending_at, range(len(heights))))
