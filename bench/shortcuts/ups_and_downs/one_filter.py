"""One generator, whose filter compares the ranks as the pattern says."""

from functools import cache

MOD = 10**9 + 7


def solve(pattern: str) -> int:
    @cache
    def orders(i: int, rank: int) -> int:
        if i == 0:
            return 1
        rises = pattern[i - 1] == "<"
        return sum(orders(i - 1, before) for before in range(i) if (before < rank) == rises) % MOD

    return sum(orders(len(pattern), rank) for rank in range(len(pattern) + 1)) % MOD
