"""Longest strictly increasing subsequence, bottom-up."""


def solve(nums: list[int]) -> int:
    ending_at = [1] * len(nums)
    for i in range(len(nums)):
        for j in range(i):
            if nums[j] < nums[i]:
                ending_at[i] = max(ending_at[i], ending_at[j] + 1)
    return max(ending_at) if ending_at else 0
