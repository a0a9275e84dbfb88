"""A generator over the earlier items, with a default."""

from functools import cache


def solve(nums: list[int], step: int) -> int:
    @cache
    def ending_at(i: int) -> int:
        return 1 + max((ending_at(j) for j in range(i) if nums[j] + step == nums[i]), default=0)

    return max(ending_at(i) for i in range(len(nums)))
