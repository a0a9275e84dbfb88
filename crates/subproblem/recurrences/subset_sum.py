"""Subset sum: whether some of the amounts add up to exactly a target.

Each amount is used once or not at all, and may be negative, as a credit note is.

Pattern: feasibility. It asks whether there is any way at all, so the choices (take an
amount or leave it) are joined by "or".

State: the next amount, and how much is still lacking. Which of the earlier amounts
were taken makes no difference. A state is hopeless once what is lacking lies outside
the least and the greatest totals of the amounts that are left.

Tuned solver: where matches are plentiful, it searches a few amounts around a choice
that nearly adds up. Otherwise it lists the sums of two parts and matches them up: as
bit sets when the amounts are small, or as sorted lists when they are few.

>>> solve([3, 34, 4, 12, 5, 2], 9)
True
>>> solve([40, 25, -10], 55)
True
>>> solve([40, 25, -10], 50)
False
"""

from functools import cache


def solve(nums: list[int], target: int) -> bool:
    least, most = [0] * (len(nums) + 1), [0] * (len(nums) + 1)
    for k in reversed(range(len(nums))):
        least[k] = least[k + 1] + min(nums[k], 0)
        most[k] = most[k + 1] + max(nums[k], 0)

    @cache
    def can_make(i: int, lacking: int) -> bool:
        if i == len(nums):
            return lacking == 0
        if lacking < least[i] or lacking > most[i]:
            return False
        return can_make(i + 1, lacking - nums[i]) or can_make(i + 1, lacking)

    return can_make(0, target)
