"""The loop's variable is the number of days for which the share was held."""

from functools import cache


def solve(prices: list[int], trades: int) -> int:
    @cache
    def profit(left: int, day: int) -> int:
        if left == 0 or day == 0:
            return 0
        sale = max(profit(left - 1, day - held) - prices[day - held] for held in range(1, day + 1))
        return max(profit(left, day - 1), prices[day] + sale)

    return profit(trades, len(prices) - 1)
