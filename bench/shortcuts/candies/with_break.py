"""A loop over the child's limit, which `break` ends when the sweets run out."""

from functools import cache

MOD = 10**9 + 7


def solve(limits: list[int], sweets: int) -> int:
    @cache
    def ways(children: int, left: int) -> int:
        if children == 0:
            return int(left == 0)
        total = 0
        for given in range(limits[children - 1] + 1):
            if given > left:
                break
            total = (total + ways(children - 1, left - given)) % MOD
        return total

    return ways(len(limits), sweets)
