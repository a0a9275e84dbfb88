"""The ends of the range are chosen before the loop, and the places count up."""

from functools import cache

MOD = 10**9 + 7


def solve(pattern: str) -> int:
    n = len(pattern)

    @cache
    def orders(i: int, smaller: int) -> int:
        """Ways to go on, when so many of the unused numbers are less than the last."""
        if i == n:
            return 1
        low, high = (smaller, n - i) if pattern[i] == "<" else (0, smaller)
        return sum(orders(i + 1, choice) for choice in range(low, high)) % MOD

    return sum(orders(0, first) for first in range(n + 1)) % MOD
