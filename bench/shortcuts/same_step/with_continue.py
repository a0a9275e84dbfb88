"""`continue` skips the other values, and the caller is a loop."""

from functools import cache


def solve(nums: list[int], step: int) -> int:
    @cache
    def after(i: int) -> int:
        wanted, longest = nums[i] + step, 0
        for j in range(i + 1, len(nums)):
            if nums[j] != wanted:
                continue
            if after(j) >= longest:
                longest = after(j) + 1
        return longest

    best = 0
    for i in reversed(range(len(nums))):
        best = max(best, after(i) + 1)
    return best
