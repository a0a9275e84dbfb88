"""The days count up, and the sale is chosen with `if`."""

from functools import cache


def solve(prices: list[int], trades: int) -> int:
    days = len(prices)

    @cache
    def profit(day: int, done: int) -> int:
        if done == trades or day >= days:
            return 0
        best = profit(day + 1, done)
        for sold in range(day + 1, days):
            gain = prices[sold] - prices[day] + profit(sold + 1, done + 1)
            if gain > best:
                best = gain
        return best

    return profit(0, 0)
