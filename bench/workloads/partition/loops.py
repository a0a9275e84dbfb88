"""Partition equal subset sum, bottom-up in one row of bools."""


def solve(nums: list[int]) -> bool:
    total = sum(nums)
    if total % 2:
        return False
    half = total // 2
    can_make = [True] + [False] * half
    for num in nums:
        for target in range(half, num - 1, -1):
            can_make[target] = can_make[target] or can_make[target - num]
    return can_make[half]
